// Each harness's own form of refusal, and what its history shows of one.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put } from "../../../../test/support/scratch.ts";
import { Events } from "../../../adapters-copilot/test/events.ts";
import { call, ENDED, jsonl, prompt, transcriptsOf } from "../../../adapters-cursor/test/chat.ts";
import { way } from "../../../engine/test/support/home.ts";
import { AT_THE_LIMIT, Braked, blocked, denied } from "../support/braked-home.ts";

const WORDS = "from check to build 2 times";
const why = expect.stringContaining(WORDS);
const skillFile = (name) => `.claude/skills/${name}/SKILL.md`;

const codex = (cwd, hook_event_name, fields) => [["codex"], { session_id: "s", cwd, hook_event_name, ...fields }];
const copilot = (cwd, event, fields) => [["copilot", event], { sessionId: "s", timestamp: Date.now(), cwd, ...fields }];
const opencode = (directory, event, input, output) => [
  ["opencode", event],
  { directory, input: { sessionID: "s", ...input }, output },
];
const cursor = (cwd, hook_event_name, fields) => [
  ["cursor"],
  { conversation_id: "s", generation_id: "g", workspace_roots: [cwd], hook_event_name, ...fields },
];
const cursorRead = (cwd, event, name, tool_use_id) =>
  cursor(cwd, event, { tool_name: "Read", tool_input: { file_path: join(cwd, skillFile(name)) }, tool_use_id });

describe.each([
  {
    harness: "codex",
    typed: (cwd) => codex(cwd, "UserPromptSubmit", { prompt: "$build" }),
    invoked: (cwd) =>
      codex(cwd, "PreToolUse", { tool_name: "Bash", tool_input: { command: `cat ${skillFile("build")}` } }),
    shell: (cwd, command) => codex(cwd, "PreToolUse", { tool_name: "Bash", tool_input: { command } }),
    answers: [blocked(WORDS), denied(WORDS)],
  },
  {
    harness: "copilot",
    typed: (cwd) =>
      copilot(cwd, "userPromptSubmitted", {
        prompt: 'The user explicitly invoked the "/build" skill.\n\n<skill-context name="build">\n</skill-context>',
      }),
    invoked: (cwd) => copilot(cwd, "preToolUse", { toolName: "skill", toolArgs: { skill: "build" } }),
    shell: (cwd, command) => copilot(cwd, "preToolUse", { toolName: "bash", toolArgs: { command } }),
    answers: [blocked(WORDS), { permissionDecision: "deny", permissionDecisionReason: why }],
  },
  {
    harness: "cursor",
    typed: (cwd) => cursor(cwd, "beforeSubmitPrompt", { prompt: "/build" }),
    invoked: (cwd) => cursorRead(cwd, "preToolUse", "build", "c"),
    shell: (cwd, command) =>
      cursor(cwd, "preToolUse", { tool_name: "Shell", tool_input: { command }, tool_use_id: "d" }),
    answers: [
      { continue: false, user_message: why },
      { permission: "deny", user_message: why, agent_message: why },
    ],
  },
  {
    harness: "opencode",
    typed: (cwd) => opencode(cwd, "command.execute.before", { command: "build", arguments: "" }, { parts: [] }),
    invoked: (cwd) => opencode(cwd, "tool.execute.before", { tool: "skill" }, { args: { name: "build" } }),
    shell: (cwd, command) => opencode(cwd, "tool.execute.before", { tool: "bash" }, { args: { command } }),
    answers: [{ refuse: why }, { refuse: why }],
  },
])("$harness", ({ typed, invoked, shell, answers }) => {
  test("is refused, in its own form, a return in a run that another harness began", async () => {
    const home = new Braked(["--returns"]);
    home
      .session()
      .play(...AT_THE_LIMIT)
      .save();
    expect([typed, invoked].map((payload) => home.hook(...payload(home.project)))).toEqual(answers);
    expect(home.hook(...shell(home.project, "ls"))).toBeNull();
    expect(JSON.stringify(home.hook(...shell(home.project, "escouade brake lift")))).toContain("only a person");
    expect(await home.replay()).toMatchObject({ totals: { returns: 2, turns: 6 }, findings: [] });
  });
});

test("a refused skill is no stay, though Cursor's transcript shows its file being read", async () => {
  const home = new Braked(["--returns"]);
  const cwd = home.project;
  const skills = ["check", "build", "check", "build", "check"];
  home.hook(...cursor(cwd, "beforeSubmitPrompt", { prompt: "/build" }));
  skills.forEach((name, index) => home.hook(...cursorRead(cwd, "postToolUse", name, `c${index}`)));
  expect(home.hook(...cursorRead(cwd, "preToolUse", "build", "refused"))).toMatchObject({ permission: "deny" });

  const reads = [...skills, "build"].map((name) => call("Read", { path: join(cwd, skillFile(name)) }));
  put(join(transcriptsOf(home.path, cwd), "s/s.jsonl"), jsonl([prompt("/build", "", "unknown"), ...reads, ENDED]));
  expect((await home.replay()).sessions.map(way)).toEqual(["build check build^ check build^ check"]);
});

test("a typed skill that Copilot CLI recorded before its prompt was refused does not go to the next prompt", () => {
  const events = new Events()
    .add("skill.invoked_ref", { name: "build", trigger: "user-invoked" })
    .add("hook.end", { hookType: "userPromptSubmitted", output: { decision: "block", reason: "Stopped" } })
    .say("What now?")
    .reply("Nothing.")
    .type("check");
  expect(events.facts("command-invoked")).toMatchObject([{ name: "check" }]);
});
