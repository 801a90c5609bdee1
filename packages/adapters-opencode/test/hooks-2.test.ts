import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { opencode } from "../src/adapter.ts";

const AT = 1798779952317;
const callOf = (event, data) => ({
  event,
  at: AT,
  payload: { version: "2.2.5", root: "ses_a", directory: "/shop", data: { sessionID: "ses_a", ...data } },
});

function heard(event, data) {
  const facts = [];
  const observe = (session, fact) => facts.push({ session, ...fact });
  opencode.readHook(callOf(event, data), { observe }, { home: scratch(), env: {} });
  return facts;
}

test("a skill that a person picks is a typed command, and no word of the prompt is kept", () => {
  const facts = heard("prompt", { messageID: "msg_1", text: "@build CANARY", skills: [{ id: "build" }] });
  expect(facts).toMatchObject([
    { type: "session-seen", cwd: "/shop", version: "2.2.5" },
    { type: "turn-started", key: "msg_1", origin: "person" },
    { type: "command-invoked", name: "build", by: "person" },
  ]);
  expect(JSON.stringify(facts)).not.toContain("CANARY");
});

test("a sub-agent's request counts for the session that it works for, with its reasoning", () => {
  const tokens = { input: 1, output: 20, reasoning: 5, cache: { read: 3, write: 4 } };
  const step = { sessionID: "ses_b", assistantMessageID: "msg_2", model: { id: "m" }, tokens, cost: 0.5 };
  expect(heard("session.step.ended", step)).toMatchObject([
    { session: "ses_a", agent: "ses_b", key: "msg_2", model: "m", costUsd: 0.5, tokens: { output: 25, cacheRead: 3 } },
  ]);
});

test("a command fails by its exit code, and a write names its file", () => {
  const done = (name, input, metadata) =>
    heard("session.tool.success", { assistantMessageID: "msg_2", id: "c", call: { name, input }, metadata });
  expect(done("shell", { command: "false" }, { exit: 1 }).at(-1)).toMatchObject({ key: "msg_2:c", outcome: "failed" });
  expect(done("write", { path: "/shop/a.js", content: "x" }).at(-1)).toMatchObject({ path: "/shop/a.js" });
});

test.each([
  ["shell", { command: "ls" }, { shell: "ls" }],
  ["skill", { id: "build" }, { effects: [{ type: "command-invoked", name: "build" }] }],
  ["subagent", { agent: "scout" }, { effects: [{ type: "subagent-launched", role: "scout" }] }],
])("a brake sees what %s would do", (tool, input, gate) => {
  const call = callOf("execute.before", { tool, input, messageID: "msg_2", id: "c" });
  expect(opencode.braking.gateOf(call)).toMatchObject({ session: "ses_a", cwd: "/shop", ...gate });
});

test("a sub-agent's shell command belongs to the session that it works for", () => {
  const sessionOf = (id) =>
    opencode.waking.sessionOf({ env: { OPENCODE_SESSION_ID: id, ESCOUADE_OPENCODE_ROOTS: '{"ses_b":"ses_a"}' } });
  expect(["ses_b", "ses_c"].map(sessionOf)).toEqual(["ses_a", "ses_c"]);
});
