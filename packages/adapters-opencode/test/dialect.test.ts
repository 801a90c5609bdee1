import { expect, test } from "vitest";
import { actionAsked, mcp, OTHER, READ, shell, Wire, write } from "../../engine/test/support/acp-wire.ts";
import { dialect } from "../src/dialect.ts";

const patchText = "*** Update File: a\n*** Move to: b\n*** Delete File: c\n*** Add File: d";
const files = [
  { type: "move", filePath: "/a", movePath: "/b" },
  { type: "delete", filePath: "/c" },
  { type: "add", filePath: "/d" },
];

test.each([
  ["bash", "execute", { command: "git push", workdir: "/x" }, shell("git push", "/x")],
  ["bash", "execute", {}, OTHER],
  ["write", "edit", { filepath: "/shop/a.js" }, write(["/shop/a.js"])],
  ["apply_patch", "edit", { patchText, filepath: "a, c, d" }, write(["b", "d"], ["a", "c"])],
  ["apply_patch", "edit", { files, filepath: "a, c, d" }, write(["/b", "/d"], ["/a", "/c"])],
  ["escouade_get_workflow", "other", {}, mcp("escouade", "get_workflow")],
  ["shell", "execute", { command: "git push", cwd: "/x" }, shell("git push", "/x")],
  ["edit", "edit", { path: "/shop/a.js" }, write(["/shop/a.js"])],
  ["subagent", "think", { agent: "general" }, READ],
  ["execute", "other", { code: "tools.notes.erase()" }, OTHER],
  ["todowrite", "other", {}, READ],
  ["doom_loop", "other", {}, OTHER],
])("the action of %s", (title, kind, rawInput, action) => {
  expect(actionAsked(dialect, { title, kind, rawInput: {} }, { title: "Another title", rawInput })).toEqual(action);
});

test("a command is announced once it is written, and fails by its exit code", () => {
  const wire = new Wire({ dialect }).open().prompt("go");
  wire.call({ title: "bash", kind: "execute", status: "pending", rawInput: { cwd: "/shop" } });
  wire.finish({ rawInput: { command: "npm test" }, rawOutput: { metadata: { exit: 1 } } });
  expect([wire.all("called"), wire.facts("tool-ended")]).toMatchObject([["bash: npm test"], [{ outcome: "failed" }]]);
});

test.each([
  ["1.19.5", []],
  ["2.2.5", [{ tokens: { input: 10, output: 5 } }]],
])("a turn's usage counts only where it is the whole turn's: %s", (version, requests) => {
  const wire = new Wire({ dialect });
  wire.request("to-agent", "initialize", {})({ result: { agentInfo: { version } } });
  wire
    .open()
    .prompt("go")
    .end({ usage: { inputTokens: 10, outputTokens: 5, totalTokens: 15 } });
  expect(wire.facts("request-made")).toMatchObject(requests);
});

test("in OpenCode 2, a sub-agent's calls are its own, and its words are no part of the reply", () => {
  const child = { _meta: { "opencode/child-session": { id: "ses_b" } } };
  const wire = new Wire({ dialect }).open().prompt("go");
  wire.call({ name: "subagent", status: "in_progress", rawInput: { agent: "general", prompt: "Help" } });
  wire.call({ ...child, toolCallId: "ses_b:1", name: "skill", status: "completed", rawInput: { id: "build" } });
  wire.say("Helped.", child).finish().say("Done.");
  expect(wire.facts("subagent-launched")).toMatchObject([{ role: "general" }]);
  expect(wire.facts("command-invoked")).toMatchObject([{ name: "build", agent: "ses_b" }]);
  expect(wire.all("said")).toEqual(["Done."]);
});
