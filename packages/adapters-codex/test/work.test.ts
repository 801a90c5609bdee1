import { followJsonl } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { misplacedWork } from "../../engine/src/admin/conformance/work-checks.ts";
import { codex } from "../src/adapter.ts";
import { rolloutFormat } from "../src/rollout/format.ts";
import { bare } from "./rollout.ts";

const LINK = "https://example.com/a/b/pull/204";
const HAND_OVER = "A previous agent produced the plan below to do the task.\n\n# Gift cards\n\nTests still fail.";
const MODES = ["turn-started", "command-invoked", "planning-started", "plan-proposed", "planning-ended"];
const working = (options) => bare(options).start().says("Add gift cards");
const inMode = (rollout, mode) => rollout.start().add("turn_context", { collaboration_mode: { mode } });
const exited = (code, text = "", seconds = 0.1) =>
  `Chunk ID: a\nWall time: ${seconds} seconds\nProcess exited with code ${code}\nOutput:\n${text}`;
const command = (line, fields) => ({
  command: ["bash", "-lc", line],
  parsed_cmd: [],
  source: "agent",
  status: "completed",
  aggregated_output: "",
  ...fields,
});

/** Also checks that skimming gives what parsing does, and that the facts are in place. */
function factsOf(rollout, ...types) {
  const { path } = rollout.save();
  const format = rolloutFormat(path, { home: scratch(), env: {} });
  const pieces = [...followJsonl(path, null, format)];
  expect(pieces).toEqual([...followJsonl(path, null, { ...format, skim: undefined })]);
  const facts = pieces.flatMap(({ observations }) => [...observations.values()].flat());
  expect(
    misplacedWork(
      facts.map((fact) => ["s", fact]),
      true,
    ),
  ).toEqual([]);
  return facts.filter(({ type }) => types.includes(type));
}

test("a prompt's cues leave out its skills and what an editor put before it", () => {
  const rollout = bare().start().says("[$review](/x/review/SKILL.md) SHOP-12", "review").end();
  rollout
    .start()
    .says("# Context from my IDE setup:\n\n## Active file: notes.md\n\n## My request for Codex:\nyes")
    .end();
  rollout
    .start()
    .item("UserMessage", { content: [{ type: "local_image" }, { type: "text", text: "look" }] })
    .end();
  rollout
    .start()
    .event("user_message", { message: "look", images: ["data:"], local_images: [] })
    .end();
  expect(factsOf(rollout, "turn-started").map(({ cues, documents, tickets }) => [cues, documents, tickets])).toEqual([
    [["short"], undefined, ["SHOP-12"]],
    [["go-ahead", "short"], undefined, undefined],
    [["image"], undefined, undefined],
    [["image"], undefined, undefined],
  ]);
});

test("words typed in mid-turn are added to it, unless they load a skill", () => {
  const rollout = working().request().says("see PR 4").request().says("$check PR 5", "check").request().end();
  expect(factsOf(rollout, "turn-started", "prompt-added").slice(1)).toMatchObject([
    { type: "prompt-added", pullRequests: [4] },
    { type: "turn-started", pullRequests: [5] },
  ]);
});

test("plan mode starts after a prompt's skills, and ends when its plan is accepted", () => {
  const rollout = inMode(bare(), "plan").says("$scope cards", "scope").request();
  rollout.item("Plan", { text: "# Gift cards\n\nAdd them." }).end();
  inMode(rollout, "default").says("Implement the plan.").request().end();
  inMode(rollout, "default").says("Implement the plan.").request().end();
  expect(factsOf(rollout, ...MODES)).toMatchObject([
    { type: "turn-started" },
    { type: "command-invoked" },
    { type: "planning-started" },
    { type: "plan-proposed", title: "Gift cards" },
    { type: "turn-started" },
    { type: "planning-ended", accepted: true, title: "Gift cards" },
    { type: "turn-started" },
  ]);
});

test("plan mode can be left with no plan, and a plan handed to a new thread", () => {
  const left = inMode(inMode(bare(), "plan").says("Think").request().end(), "default").says("Never mind").request();
  expect(factsOf(left, "planning-ended").map(({ accepted }) => accepted)).toEqual([undefined]);
  expect(factsOf(bare().start().says(HAND_OVER).request(), ...MODES)).toMatchObject([
    { cues: ["short"] },
    { type: "planning-ended", accepted: true, title: "Gift cards" },
  ]);
});

test("the first branch is never repeated, and another folder is reported once", () => {
  const rollout = working({ git: { branch: "main" } })
    .request()
    .end();
  for (const text of ["One", "Two"]) rollout.start().add("turn_context", { cwd: "/other" }).says(text).request().end();
  expect(factsOf(rollout, "turn-started", "place-changed").map(({ branch, folder }) => branch ?? folder)).toEqual([
    undefined,
    undefined,
    "/other",
    undefined,
  ]);
});

test("operations are read from a call's output, from an item, and from an MCP tool", () => {
  const rollout = working()
    .call("exec_command", { cmd: "git commit -F m" })
    .request()
    .output(exited(0, "[main 1a2b3c4] Add cards"));
  rollout.call("exec_command", { cmd: "npm test" }).request().output(exited(1));
  rollout.call("exec_command", { cmd: "npm test" }).request().output(exited(0));
  rollout.item("CommandExecution", command("git push && gh pr create", { aggregated_output: LINK }));
  rollout.item("CommandExecution", command("git push", { status: "declined" }));
  rollout.item("McpToolCall", {
    server: "github",
    tool: "create_pull_request",
    arguments: { title: "Tax" },
    result: { content: [{ text: '{"number":7}' }] },
  });
  expect(factsOf(rollout, "operation-done")).toMatchObject([
    { operation: "commit", title: "Add cards" },
    { operation: "check", failed: true },
    { operation: "check", failed: undefined },
    { operation: "push" },
    { operation: "open-pull-request", pullRequests: [204] },
    { operation: "open-pull-request", title: "Tax", pullRequests: [7] },
  ]);
});

test("a check that outlives its call counts when a later call sees it end", () => {
  const running = "Chunk ID: a\nWall time: 1.0 seconds\nProcess running with session ID 7\nOutput:\n";
  const rollout = working().call("exec_command", { cmd: "npm test" }).request().output(running);
  const key = `${rollout.callId}/0`;
  for (const output of [running, exited(1)]) rollout.call("write_stdin", { session_id: 7 }).request().output(output);
  expect(factsOf(rollout, "operation-done")).toMatchObject([{ key, operation: "check", failed: true }]);
});

test("a switch of branch follows the request that made it, even where usage is written late", () => {
  const rollout = working({ legacy: true })
    .call("shell", { command: ["git", "switch", "cards"] })
    .output("Exit code: 0\n")
    .request();
  expect(factsOf(rollout, "request-made", "operation-done")).toMatchObject([
    { type: "request-made" },
    { branch: "cards" },
  ]);
});

test.each([
  [exited(0, "", 90.5), [90_500]],
  ["Exit code: 0\nWall time: 75 seconds\nOutput:\n", [75_000]],
  ['{"output":"","metadata":{"exit_code":0,"duration_seconds":61}}', [61_000]],
  [exited(0), []],
  ["Wall time: 3600.0 seconds\naborted by user", []],
])("a call that comes back after an hour with %j", (output, times) => {
  const rollout = working().call("exec_command", { cmd: "sleep 90" }).request().wait(3600_000).output(output);
  expect(factsOf(rollout, "call-timed").map(({ ranMs }) => ranMs)).toEqual(times);
});

test("an item is timed by its duration", () => {
  const rollout = working()
    .wait(3600_000)
    .item("CommandExecution", command("sleep 90", { duration: { secs: 90, nanos: 5e8 } }));
  rollout.records.at(-1).payload.started_at_ms -= 3600_000;
  expect(factsOf(rollout, "call-timed")).toMatchObject([{ ranMs: 90_500 }]);
});

test("hooks give a prompt's cues, a hand-over, and a call's programs and operations", () => {
  const facts = [];
  const hear = (hook_event_name, fields) => {
    const payload = { session_id: "s", turn_id: "t", hook_event_name, ...fields };
    codex.readHook({ payload, at: 5 }, { observe: (_, fact) => facts.push(fact) }, { home: scratch(), env: {} });
  };
  const call = { tool_use_id: "c", tool_name: "Bash", tool_input: { command: "ls; gh pr create" } };
  hear("UserPromptSubmit", { prompt: HAND_OVER });
  hear("PreToolUse", call);
  hear("PostToolUse", { ...call, tool_response: LINK });
  expect(facts.slice(1)).toMatchObject([
    { cues: ["short"] },
    { type: "planning-ended", title: "Gift cards" },
    { programs: ["ls", "gh pr"] },
    { key: "c/0", operation: "open-pull-request", pullRequests: [204] },
  ]);
});
