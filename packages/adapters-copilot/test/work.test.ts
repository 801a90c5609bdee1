import { expect, test } from "vitest";
import { misplacedWork } from "../../engine/src/admin/conformance/work-checks.ts";
import { copilot } from "../src/adapter.ts";
import { Events, read } from "./events.ts";

const LINK = "https://example.com/a/b/pull/204";
const MODES = ["turn-started", "command-invoked", "planning-started", "plan-proposed", "planning-ended"];
const working = () => new Events().say("Add gift cards");
const printed = (content) => ({ result: { content } });
const exited = (code, text = "") => printed(`${text}\n<shellId: 0 completed with exit code ${code}>`);

function factsOf(events, ...types) {
  const { facts } = read(events.save());
  expect(
    misplacedWork(
      facts.map((fact) => ["s", fact]),
      true,
    ),
  ).toEqual([]);
  return facts.filter(({ type }) => types.includes(type));
}

test("a prompt has the cues of its words, and one typed in mid-turn is added", () => {
  const events = new Events().type("review", "SHOP-12").say("see PR 4", { delivery: "steering" });
  events
    .say("a notice", { source: "system" })
    .reply("Done.")
    .say("look", { attachments: [{ type: "file", path: "/a.PNG" }] });
  expect(factsOf(events, "turn-started", "prompt-added")).toMatchObject([
    { cues: ["short"], tickets: ["SHOP-12"] },
    { type: "prompt-added", pullRequests: [4] },
    { cues: ["image"] },
  ]);
});

test("a branch is reported when the harness names it, and never again", () => {
  const events = working().reply("Done.").say("More");
  events.add("session.context_changed", { cwd: "/work-tree/other", branch: "cards" }).reply("Done.");
  events.add("session.resume", { context: { cwd: "/work-tree/other", branch: "HEAD" } }).say("More");
  expect(
    factsOf(events, "turn-started", "place-changed").map(({ type, branch, folder }) => [type, branch, folder]),
  ).toEqual([
    ["turn-started", "main", undefined],
    ["place-changed", "main", undefined],
    ["turn-started", undefined, undefined],
    ["place-changed", "cards", "/work-tree/other"],
    ["turn-started", undefined, undefined],
    ["place-changed", undefined, undefined],
  ]);
});

test("plan mode lasts until a plan is approved", () => {
  const events = new Events().add("session.mode_changed", { newMode: "plan" }).type("scope");
  for (const answer of ["Make it shorter.", "Plan approved! Exited plan mode."])
    events.call("exit_plan_mode", { summary: "## Gift cards" }, printed(answer));
  expect(factsOf(events.reply("Done.").say("More"), ...MODES)).toMatchObject([
    { type: "turn-started" },
    { type: "command-invoked" },
    { type: "planning-started" },
    { type: "plan-proposed", title: "Gift cards" },
    { type: "plan-proposed" },
    { type: "planning-ended", accepted: true, title: "Gift cards" },
    { type: "turn-started" },
  ]);
});

test("a prompt in another mode ends plan mode with no acceptance", () => {
  const events = new Events().say("Think", { agentMode: "plan" }).reply("Done.").say("Never mind");
  expect(factsOf(events, "planning-started", "planning-ended").map(({ type, accepted }) => [type, accepted])).toEqual([
    ["planning-started", undefined],
    ["planning-ended", undefined],
  ]);
});

test("operations come with their result, and a denied call has none", () => {
  const events = working()
    .call("bash", { command: "npm test" }, exited(1))
    .call("bash", { command: "gh pr create" }, exited(0, LINK));
  events.call("bash", { command: "git push" }, { success: false, error: { code: "denied" } });
  events.call(
    "github-mcp-server-merge_pull_request",
    { pullNumber: 204 },
    { success: false, error: { code: "failure" } },
  );
  expect(factsOf(events, "operation-done")).toMatchObject([
    { operation: "check", failed: true },
    { operation: "open-pull-request", pullRequests: [204], failed: undefined },
    { operation: "merge-pull-request", pullRequests: [204], failed: true },
  ]);
});

test.each([
  ["a later call", (events) => events.call("read_bash", { shellId: "0" }, exited(1))],
  ["a notice", (events) => events.add("system.notification", { kind: { shellId: "0", exitCode: 1 } })],
])("a check that outlives its call counts once %s says how it ended", (_, end) => {
  const events = working().call("bash", { command: "npm test" }, printed("<command with shellId: 0 is still running>"));
  expect(factsOf(events, "operation-done")).toEqual([]);
  expect(factsOf(end(end(events)), "operation-done")).toMatchObject([
    { key: "call-2/0", operation: "check", failed: true },
  ]);
});

test.each([
  ["1.0.102", true, [70_000]],
  ["1.0.102", false, [171_000]],
  ["0.0.400", false, []],
])("in version %s, a long call that asks for permission: %s", (copilotVersion, asks, times) => {
  const events = working().add("tool.execution_start", {
    toolCallId: "c",
    toolName: "bash",
    arguments: { command: "sleep 70" },
  });
  const pass = (seconds) => Array.from({ length: seconds }, () => events.add("hook.start"));
  events.records[0].data.copilotVersion = copilotVersion;
  events.add(asks ? "permission.requested" : "hook.start", { requestId: "r", permissionRequest: { toolCallId: "c" } });
  pass(99);
  events.add(asks ? "permission.completed" : "hook.start", { requestId: "r", result: { kind: "approved" } });
  pass(69);
  events.add("tool.execution_complete", { toolCallId: "c", success: true });
  expect(factsOf(events, "call-timed").map(({ ranMs }) => ranMs)).toEqual(times);
});

test("hooks give the cues of a skill's arguments, operations, and a plan's approval", () => {
  const facts = [];
  const hear = (event, fields) =>
    copilot.readHook(
      { payload: { sessionId: "s", ...fields }, event, at: 5 },
      { observe: (_, fact) => facts.push(fact) },
    );
  const after = (toolName, toolArgs, textResultForLlm) =>
    hear("postToolUse", { toolName, toolArgs, toolResult: { textResultForLlm } });
  const body = "It is still broken.\nARGUMENTS: SHOP-12\n</skill-context>";
  hear("userPromptSubmitted", {
    prompt: `The user explicitly invoked the "/fix" skill.\n<skill-context name="fix">\n${body}`,
  });
  after("bash", { command: "npm test" }, exited(1).result.content);
  after("exit_plan_mode", { summary: "# Cards" }, "Plan approved!");
  expect(facts.slice(1)).toMatchObject([
    { cues: ["short"], tickets: ["SHOP-12"] },
    { type: "command-invoked" },
    { operation: "check", failed: true },
    { type: "question-answered" },
    { type: "planning-ended", accepted: true, title: "Cards" },
  ]);
});
