import { join } from "node:path";
import { fingerprint } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { bill } from "../../engine/test/support/home.ts";
import { Store, T, TOKENS, text, tool } from "./store.ts";

const started = () => new Store().session("ses_a").user("Hello");
const SCOPE = "Scope this change: coupons\n\nNext step: /build";

test.each([
  ['Scope this change: "add a code"\n\nNext step: /build', [{ name: "scope", args: "add a code" }]],
  ["Ship what is on the branch.\n\nnow", [{ name: "git/ship", args: "now" }]],
  ["Edit the code for each task.\n\nNext step: /check", [{ name: "build", args: undefined }]],
  [
    "Gone.\n\nBase directory for this skill: /x/tidy\nRelative paths in this skill are.\n\n4",
    [{ name: "tidy", args: "4" }],
  ],
  [[{ type: "subtask", command: "review", prompt: "Look" }], [{ name: "review" }]],
  ["Please scope this change", []],
])("the command in %j, from a sub-folder", async (prompt, commands) => {
  const store = new Store();
  store.session("ses_a", { directory: join(store.home.project, "src") }).user(prompt);
  expect((await store.read()).of("command-invoked")).toMatchObject(commands);
});

test.each([
  [{}, 25, 0.5],
  [{ tokens: { ...TOKENS, total: 130 } }, 20, 0.5],
  [{ cost: 0 }, 25, undefined],
  [{ cost: 0, providerID: "ollama" }, 25, 0],
  [{ cost: 0, providerID: "llama.cpp" }, 25, 0],
  [{ cost: 0, providerID: "lmstudio" }, 25, 0],
  [{ cost: 0, providerID: "ollama-cloud" }, 25, undefined],
  [{ cost: 0, providerID: "ollama", modelID: "big:cloud" }, 25, undefined],
])("the usage of %j", async (message, output, costUsd) => {
  const { of } = await started().reply(undefined, message).read();
  expect(of("request-made")).toMatchObject([{ tokens: { input: 10, output, cacheRead: 60, cacheWrite: 40 }, costUsd }]);
});

test("each step of an early message is a request", async () => {
  const step = { type: "step-finish", tokens: TOKENS, cost: 0.1 };
  const { of } = await started()
    .reply([tool("read", {}), step, text("Done."), step], { finish: undefined })
    .read();
  expect(of("request-made").map(({ costUsd }) => costUsd)).toEqual([0.1, 0.1]);
  expect(of("turn-ended")).toMatchObject([{ outcome: "done" }]);
});

test("cancels, API errors and refusals end a turn", async () => {
  const empty = { tokens: {}, cost: 0, finish: undefined };
  const refusal = { status: "error", error: "The user rejected permission to use this specific tool call." };
  const { of } = await started()
    .reply([], { ...empty, error: { name: "MessageAbortedError" } })
    .user("Again")
    .reply([], { ...empty, error: { name: "APIError", data: { message: "Bad key", statusCode: 401 } } })
    .user("Again")
    .reply([tool("write", { filePath: "/a" }, refusal)])
    .read();
  expect(of("turn-ended").map(({ outcome }) => outcome)).toEqual(["interrupted", "failed", "interrupted"]);
  expect(of("request-failed")).toMatchObject([{ status: 401, error: "Bad key" }]);
  expect(of("request-made")).toHaveLength(1);
  expect(of("permission-answered")).toMatchObject([{ granted: false }]);
  expect(of("file-written")).toEqual([]);
});

test("tools give writes, phases, shell fingerprints and questions", async () => {
  const patchText = "*** Begin Patch\n*** Update File: STATE.md\n@@\n-Phase: 1\n+Phase: 2\n*** Delete File: /b.js\n";
  const store = started().reply([
    tool("apply_patch", { patchText }),
    tool("edit", { filePath: "/s.md", oldString: "Phase: 2", newString: "Phase: 3" }),
    tool("bash", { command: "npm test -- x" }, { metadata: { exit: 1 } }),
    tool("question", {}),
  ]);
  const { of } = await store.read();
  expect(of("file-written")).toMatchObject([
    { path: join(store.home.project, "STATE.md"), phase: 2, previousPhase: 1 },
    { path: "/b.js" },
    { path: "/s.md", phase: 3, previousPhase: 2 },
  ]);
  expect(of("tool-called")[2]).toMatchObject({ program: "npm test", fingerprint: fingerprint("npm test -- x") });
  expect(of("tool-ended").map(({ outcome }) => outcome)).toEqual(["ok", "ok", "failed", "ok"]);
  expect(of("question-answered")[0].key).toBe(of("question-asked")[0].call);
});

test("a compaction is no turn, costs its tokens, and leaves a question open", async () => {
  const store = new Store()
    .session("ses_a")
    .user(SCOPE)
    .reply([text("Which kind?")]);
  store.user([{ type: "compaction", auto: false }]).reply([text("So far")], { summary: true, parentID: store.last });
  store
    .user([text("Go on", { synthetic: true })])
    .user("Percent")
    .reply();
  const { of } = await store.read();
  expect(of("turn-started")).toHaveLength(2);
  expect(of("context-compacted")).toMatchObject([{ trigger: "manual" }]);
  expect((await store.home.replay()).sessions.map(bill)).toEqual(["scope:3"]);
});

test.each(["database", "files", "early"])("nested sub-agents and forks in the %s", async (layout) => {
  const task = (role, sessionId) => [
    tool("task", { subagent_type: role, prompt: "Look" }, { metadata: { sessionId } }),
  ];
  const store = new Store(layout).session("ses_a").user(SCOPE).reply(task("scout", "ses_b"));
  store.session("ses_b", { parentID: "ses_a" }).user(SCOPE).reply(task("digger", "ses_c"));
  store.session("ses_c", { parentID: "ses_b" }).user("Look").reply();
  store.session("ses_f", { title: "Work (fork #1)" }).user(SCOPE, { time: { created: T + 2000 } });
  store.reply(task("scout", "ses_b"), { time: { created: T + 3000, completed: T + 3500 } });
  store.user("Edit the code for each task. Next step: /check").reply();
  const { sessions } = await store.home.replay();
  expect(Object.fromEntries(sessions.map((session) => [session.id, bill(session)]))).toEqual({
    ses_a: "scope:3",
    ses_f: "build:1",
  });
  expect(sessions.find(({ id }) => id === "ses_a").stays[0].subagents).toEqual(["scout", "digger"]);
  expect(sessions.find(({ id }) => id === "ses_f").forkedFrom).toBe("ses_a");
});

test("a session in three stores counts once, with what only one of them has", async () => {
  const database = new Store().session("ses_a").user(SCOPE).reply();
  for (const layout of ["files", "early"])
    new Store(layout, database.home).session("ses_a").user(SCOPE).reply().reply();
  expect((await database.home.replay()).sessions.map(bill)).toEqual(["scope:2"]);
});

test("unknown and damaged records are counted once", async () => {
  const store = started()
    .reply([{ type: "hologram" }, text("Hi")])
    .reply();
  store.db.exec("UPDATE message SET data = '{' WHERE id = 'msg_000001'");
  expect((await store.read()).losses).toMatchObject([{ reason: "damaged" }, { reason: "unknown", detail: "hologram" }]);
  expect((await store.read()).losses).toEqual([]);
});
