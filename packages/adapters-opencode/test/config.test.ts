import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { putAll } from "../../../test/support/scratch.ts";
import { opencode } from "../src/adapter.ts";
import { Store, T, TOKENS, text } from "./store.ts";

const USER = ".config/opencode/opencode.json";
const PROJECT = "shop/opencode.json";
const AUDIT = "Audit the code of $ARGUMENTS with care.";
const PROMPT = "Audit the code of the cart with care.";
const FREE = { providerID: "mybox", modelID: "home-made-8b", cost: 0 };

const commands = (templates) =>
  JSON.stringify({
    command: Object.fromEntries(Object.entries(templates).map(([name, template]) => [name, { template }])),
  });
const provider = (baseURL) => JSON.stringify({ provider: { mybox: { options: { baseURL } } } });

function configured(files, layout) {
  const store = new Store(layout);
  putAll(store.home.path, files);
  return store.session("ses_a", { directory: join(store.home.project, "src") });
}

const commandsIn = async (store) => (await store.read()).of("command-invoked").map(({ name, args }) => [name, args]);

function heard(store, event, properties) {
  const facts = [];
  const payload = { directory: store.home.project, properties: { sessionID: "ses_a", ...properties } };
  opencode.readHook({ event, at: T, payload }, { observe: (_, fact) => facts.push(fact) }, store.host);
  return facts;
}

test.each([PROJECT, `${PROJECT}c`, "shop/.opencode/opencode.json", USER, `${USER}c`])(
  "a command in %s",
  async (path) => {
    const store = configured({ [path]: commands({ audit: AUDIT }) })
      .user(PROMPT)
      .user("Audit the code, please");
    expect(await commandsIn(store)).toEqual([["audit", "the cart"]]);
  },
);

test.each([
  ["OPENCODE_CONFIG", "x/opencode/opencode.json"],
  ["OPENCODE_CONFIG_DIR", "x/opencode"],
  ["XDG_CONFIG_HOME", "x"],
])("a command where %s points", async (name, path) => {
  const store = configured({ "x/opencode/opencode.json": commands({ audit: AUDIT }) }, "files").user(PROMPT);
  store.host.env[name] = join(store.home.path, path);
  expect(await commandsIn(store)).toEqual([["audit", "the cart"]]);
});

test("comments and trailing commas are allowed, and stay in strings", async () => {
  const config = `\ufeff{ // a "note\n "command": { /* x */ "see": { "template": "See http://a/*b*/ \\"[1,]\\"", }, // y\n }, }`;
  expect(await commandsIn(configured({ [PROJECT]: config }).user('See http://a/*b*/ "[1,]"'))).toEqual([
    ["see", undefined],
  ]);
});

test("the more precise template wins, in a file or not", async () => {
  const config = commands({ fast: "Ship what is on the branch. Skip the tests.", any: "Ship what is $1", go: "Go $1" });
  const store = configured({ [PROJECT]: config });
  store
    .user("Ship what is on the branch. Skip the tests.")
    .user("Ship what is on the branch.")
    .user("Ship what is left")
    .user("Go on");
  expect(await commandsIn(store)).toEqual([
    ["fast", undefined],
    ["git/ship", undefined],
    ["any", "left"],
  ]);
});

test.each(['{"command": {"a": "', "/*", "[]", '{"command": {"a": null, "b": {"template": 4}}, "provider": 1}'])(
  "the broken configuration %s hides nothing",
  async (broken) => {
    const store = configured({ [PROJECT]: broken, [USER]: commands({ audit: AUDIT }) }).user(PROMPT);
    mkdirSync(join(store.home.project, "opencode.jsonc"));
    expect(await commandsIn(store)).toEqual([["audit", "the cart"]]);
  },
);

test("neither a key nor a substituted value is kept", async () => {
  const config = {
    command: { deploy: { template: "Deploy the shop to $1 {env:WORD} now." } },
    provider: { mybox: { options: { baseURL: "http://me:marmalade@localhost/v1", apiKey: "marmalade" } } },
  };
  const store = configured({ [PROJECT]: JSON.stringify(config) }).user("Deploy the shop to staging marmalade now.");
  const { facts, pieces, of } = await store.reply(undefined, FREE).read();
  expect(of("command-invoked")).toMatchObject([{ name: "deploy" }]);
  expect(JSON.stringify([facts, pieces])).not.toContain("marmalade");
});

test("hooks report a configured command once: at its prompt if it can be recognised, else at its end", () => {
  const store = configured({ [PROJECT]: commands({ audit: AUDIT, go: "Go" }) });
  const keysOf = (name, prompt) =>
    [
      ...heard(store, "chat.message", { message: { id: "prompt" }, parts: [text(prompt)] }),
      ...heard(store, "command.executed", { name, messageID: "end" }),
    ].flatMap((fact) => (fact.type === "command-invoked" ? `${fact.name} ${fact.key}` : []));
  expect([...keysOf("audit", PROMPT), ...keysOf("go", "Go")]).toEqual(["audit prompt", "go end:command"]);
});

test.each([
  ["http://127.0.0.1:11434/v1", {}, 0],
  ["http://LOCALHOST:1234", {}, 0],
  ["http://[::1]:8080/v1", {}, 0],
  ["http://0.0.0.0:8000", {}, 0],
  ["http://localhost:11434", { modelID: "home-made" }, 0],
  ["http://localhost:8080", { modelID: "home-made" }, undefined],
  ["http://localhost:8080", { modelID: "claude-sonnet-4-5" }, undefined],
  ["http://localhost:8080", { modelID: "deepseek-chat" }, undefined],
  ["http://localhost:8080", { modelID: "openrouter/llama-3.3-70b" }, undefined],
  ["http://localhost:8080", { providerID: "local", modelID: "gpt-5" }, undefined],
  ["http://localhost:1234", { modelID: "gpt-5" }, undefined],
  ["http://localhost:4000", {}, undefined],
  ["http://localhost", { cost: 0.5 }, 0.5],
  ["http://localhost", { modelID: "big:cloud" }, undefined],
  ["http://localhost", { providerID: "other" }, undefined],
  ["https://127.0.0.1.example.test", {}, undefined],
  ["https://localhost@example.test", {}, undefined],
  ["{env:URL}", {}, undefined],
])("the cost at %s of %j, in the history and in hooks", async (url, more, cost) => {
  const store = configured({ [USER]: provider(url) })
    .user("Hello")
    .reply(undefined, { ...FREE, ...more });
  const info = { id: "msg_1", role: "assistant", tokens: TOKENS, ...FREE, ...more };
  const requests = [...(await store.read()).of("request-made"), ...heard(store, "message.updated", { info })];
  expect(requests.map(({ costUsd }) => costUsd)).toEqual([cost, cost]);
});

test.each([
  [provider("https://example.test"), undefined],
  ['{"provider": {"mybox": {"options": {"timeout": 9}}}}', 0],
])("the project's %s over the user's loopback address", async (config, cost) => {
  const store = configured({ [USER]: provider("http://localhost"), [PROJECT]: config }).user("Hello");
  expect((await store.reply(undefined, FREE).read()).of("request-made").map(({ costUsd }) => costUsd)).toEqual([cost]);
});
