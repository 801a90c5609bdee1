import { expect, test } from "vitest";
import { actionAsked, mcp, OTHER, READ, shell, Wire, write } from "../../engine/test/support/acp-wire.ts";
import { dialect } from "../src/dialect.ts";

test.each([
  ["Bash", "execute", { command: "git push" }, shell("git push")],
  ["Monitor", "other", { command: "tail -f log" }, shell("tail -f log")],
  ["NotebookEdit", "edit", { notebook_path: "/shop/a.ipynb" }, write(["/shop/a.ipynb"])],
  ["mcp__notes__erase", "other", { command: "ls" }, mcp("notes", "erase")],
  ["Skill", "other", { skill: "build" }, READ],
  ["WebFetch", "fetch", { url: "https://example.test" }, READ],
  ["ExitPlanMode", "switch_mode", { plan: "Build it." }, OTHER],
  ["CronCreate", "other", {}, OTHER],
])("the action of %s", (toolName, kind, rawInput, action) => {
  expect(actionAsked(dialect, { kind, rawInput: {}, _meta: { claudeCode: { toolName } } }, { rawInput })).toEqual(
    action,
  );
});

test("a sub-agent's call goes to its launch, and its words are no reply", () => {
  const ofChild = { _meta: { claudeCode: { parentToolUseId: "second" } } };
  const wire = new Wire({ dialect }).open().prompt("go");
  for (const toolCallId of ["first", "second"]) wire.call({ toolCallId, name: "Agent", rawInput: { prompt: "Look." } });
  wire.call({ name: "Read", kind: "read", ...ofChild }).say("Found it.", ofChild);
  const [, launch, started] = wire.facts("subagent-launched", "subagent-started");
  expect([started.call, wire.all("said"), wire.all("called").length]).toEqual([launch.key, [], 2]);
});
