import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../../test/support/scratch.ts";
import { launcherIn } from "../../engine/src/store/harness-setup/launcher.ts";
import { claude } from "../src/adapter.ts";

/** The events that `install` would hook, where `claude` on the PATH is a link to this file. */
function eventsWith(program, version) {
  const home = scratch();
  chmodSync(put(join(home, program), ""), 0o755);
  if (version) put(join(home, "package/package.json"), JSON.stringify({ name: "@anthropic-ai/claude-code", version }));
  mkdirSync(join(home, "bin"));
  symlinkSync(join(home, program), join(home, "bin/claude"));
  const [hooks] = claude.setup.additions({ home, env: { PATH: join(home, "bin") } }, launcherIn(home));
  return Object.keys(hooks.handlers);
}

test.each([
  ["share/claude/versions/2.1.335", undefined, true],
  ["share/claude/versions/2.1.334", undefined, false],
  ["Caskroom/claude-code/2.2.0/claude", undefined, true],
  ["package/bin/claude.exe", "2.1.1000", true],
  ["package/cli.js", "2.1.101", false],
  ["shims/claude", undefined, false],
])("Interrupt is hooked only in a release that has it: %s %s", (program, version, isHooked) => {
  const events = eventsWith(program, version);
  expect([events.includes("Interrupt"), events.includes("StopFailure")]).toEqual([isHooked, true]);
});

test("a release that drops its settings over an unknown event gets only the early events", () => {
  expect(eventsWith("package/cli.js", "2.1.50").sort().join(" ")).toBe(
    "PostToolUse PreToolUse SessionEnd SessionStart Stop SubagentStop UserPromptSubmit",
  );
});

test("Interrupt ends the turn", () => {
  const facts = [];
  const payload = { hook_event_name: "Interrupt", session_id: "s", prompt_id: "p", source: "user", reason: "stop" };
  claude.readHook({ payload, at: 5 }, { observe: (_, fact) => facts.push(fact) }, { home: scratch(), env: {} });
  expect(facts).toMatchObject([{ type: "turn-ended", outcome: "interrupted", at: 5 }]);
});
