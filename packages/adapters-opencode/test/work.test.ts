import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { misplacedWork } from "../../engine/src/admin/conformance/work-checks.ts";
import { opencode } from "../src/adapter.ts";
import { Store, text, tool } from "./store.ts";

const LINK = "https://example.com/a/b/pull/204";
const MODES = ["turn-started", "planning-started", "plan-proposed", "planning-ended"];
const PLAN = { agent: "plan" };
const BUILD = { agent: "build" };
const session = () => new Store().session("ses_a");

async function factsOf(store, ...types) {
  const { facts } = await store.read();
  expect(
    misplacedWork(
      facts.map((fact) => [fact.session, fact]),
      true,
    ),
  ).toEqual([]);
  return facts.filter(({ type }) => types.includes(type));
}

test("a command has the cues of its arguments, and none if they cannot be told from its template", async () => {
  const store = session().user("Check the change with care. If it fails, go back to build.\n\nSHOP-12").reply();
  store.user("Look at what fails.\nBase directory for this skill: /x/gone\n\nyes").reply();
  store.user([{ type: "subtask", command: "gone", prompt: "It is still broken." }]).reply();
  store.user([text("look"), { type: "file", mime: "image/png" }]).reply();
  expect((await factsOf(store, "turn-started")).map(({ cues, tickets }) => [cues, tickets])).toEqual([
    [["short"], ["SHOP-12"]],
    [["go-ahead", "short"], undefined],
    [undefined, undefined],
    [["image"], undefined],
  ]);
});

test("plan mode ends with a prompt to another agent, across a summary and a pause in the reading", async () => {
  const store = session().user("Think", PLAN).reply(undefined, PLAN);
  store.user([{ type: "compaction" }], PLAN).reply(undefined, { agent: "compaction", summary: true });
  expect((await factsOf(store, ...MODES)).map(({ type }) => type)).toEqual(["turn-started", "planning-started"]);
  store.user("Build", BUILD).reply(undefined, BUILD).user("More", BUILD);
  expect((await factsOf(store, ...MODES)).map(({ type }) => type)).toEqual([
    "turn-started",
    "planning-ended",
    "turn-started",
  ]);
});

test("the agent enters and leaves plan mode by its tools", async () => {
  const store = session()
    .user("Add cards", BUILD)
    .reply([tool("plan_enter", {})], BUILD);
  store.reply([tool("plan_exit", {}, { status: "error", error: "The user dismissed this question" })], PLAN);
  store
    .reply([tool("plan_exit", {})], PLAN)
    .user([text("Go.", { synthetic: true })], BUILD)
    .reply(undefined, BUILD);
  expect((await factsOf(store.user("More", BUILD), ...MODES)).slice(1)).toMatchObject([
    { type: "planning-started" },
    { type: "plan-proposed" },
    { type: "plan-proposed" },
    { type: "planning-ended", accepted: true },
    { type: "turn-started" },
  ]);
});

test("operations come with their result, and a refused call has none", async () => {
  const store = session()
    .user("Ship")
    .reply([
      tool(
        "bash",
        { command: "git switch -c cards && npm test" },
        { output: "Switched to a new branch 'cards'", metadata: { exit: 1 } },
      ),
      tool("bash", { command: "git push" }, { status: "error", error: "The user has specified a rule" }),
      tool("github_create_pull_request", { title: "Cards" }, { output: LINK }),
    ]);
  expect(await factsOf(store, "operation-done")).toMatchObject([
    { operation: "switch-branch", branch: "cards", failed: undefined },
    { operation: "check", failed: true },
    { operation: "open-pull-request", title: "Cards", pullRequests: [204] },
  ]);
});

test("a sub-agent's edits are its own, in its root's session", async () => {
  const store = session().user("Add cards").session("ses_b", { parentID: "ses_a" });
  store.user("Build.", PLAN).reply([tool("write", { filePath: "/shop/cards.js", content: "" })]);
  expect(await factsOf(store, "file-written", "planning-started")).toMatchObject([
    { session: "ses_a", agent: "ses_b", path: "/shop/cards.js" },
  ]);
});

test("hooks give a prompt's cues and mode, and an operation after its request", () => {
  const facts = [];
  const home = scratch();
  const hear = (event, payload) =>
    opencode.readHook(
      { event, at: 5, payload: { ...payload, directory: home } },
      { observe: (_, fact) => facts.push(fact) },
      { home, env: {} },
    );
  hear("chat.message", { output: { message: { id: "m", sessionID: "s", ...PLAN }, parts: [text("yes")] } });
  const part = { id: "p", sessionID: "s", messageID: "r", ...tool("bash", { command: "ls; git switch cards" }) };
  hear("message.part.updated", { properties: { part } });
  expect(facts).toMatchObject([
    { cues: ["go-ahead", "short"] },
    { type: "planning-started" },
    { type: "request-made" },
    { programs: ["ls", "git switch"] },
    { type: "tool-ended" },
    { operation: "switch-branch", branch: "cards" },
  ]);
});
