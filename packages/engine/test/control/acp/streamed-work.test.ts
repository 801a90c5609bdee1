import { expect, test } from "vitest";
import { dialect as claude } from "../../../../adapters-claude/src/dialect.ts";
import { dialect as codex } from "../../../../adapters-codex/src/dialect.ts";
import { dialect as copilot } from "../../../../adapters-copilot/src/dialect.ts";
import { dialect as cursor } from "../../../../adapters-cursor/src/dialect.ts";
import { dialect as opencode } from "../../../../adapters-opencode/src/dialect.ts";
import { Wire } from "../../support/acp-wire.ts";

const LINK = "https://example.com/a/b/pull/204";
const MODES = ["turn-started", "command-invoked", "planning-started", "plan-proposed", "planning-ended"];
const working = (dialect) => new Wire({ dialect }).open().prompt("go");
const shell = (command) => ({ kind: "execute", rawInput: { command } });
const typesOf = (facts) => facts.map(({ type }) => type);
const after = (wire, ms) => Object.assign(wire, { at: wire.at + ms });

test("a prompt's cues are those of its words, without its command's name", () => {
  const wire = new Wire().open().prompt("/review SHOP-12").end().prompt("it is still broken").end();
  wire.request("to-agent", "session/prompt", { prompt: [{ type: "image" }, { type: "text", text: "look" }] });
  const [command, complaint, image] = wire.facts("turn-started");
  expect([command.cues, command.tickets, image.cues]).toEqual([["short"], ["SHOP-12"], ["image"]]);
  expect(complaint.cues).toContain("complaint");
});

test.each([
  ["a text", { rawOutput: LINK }],
  ["a stream", { rawOutput: { stdout: LINK } }],
  ["content", { content: [{ type: "content", content: { type: "text", text: LINK } }] }],
  ["a terminal", { _meta: { terminal_output: { data: LINK } } }],
])("a pull request's number is read from %s", (_, ending) => {
  const wire = working().call(shell("git push && gh pr create")).finish(ending);
  expect(wire.facts("tool-called")).toMatchObject([{ programs: ["git push", "gh pr"] }]);
  expect(wire.facts("operation-done")).toMatchObject([
    { operation: "push" },
    { operation: "open-pull-request", pullRequests: [204] },
  ]);
});

test("output that was streamed before the end counts", () => {
  const wire = working(codex).call(shell("git commit -F m"));
  for (const data of ["[main 1a2b3c4] Add", " cards\n"])
    wire.update("tool_call_update", { toolCallId: "c", _meta: { terminal_output_delta: { data } } });
  expect(wire.finish().facts("operation-done")).toMatchObject([{ operation: "commit", title: "Add cards" }]);
});

test("a check fails with its command, and a refused one is none", () => {
  const failed = working(copilot)
    .call(shell("npm test"))
    .finish({ rawOutput: { content: "<shellId: 0 completed with exit code 1>" } });
  expect(failed.facts("operation-done")).toMatchObject([{ operation: "check", failed: true }]);
  expect(working().call(shell("npm test")).ask("no").finish().facts("operation-done")).toEqual([]);
});

test.each([
  [claude, { name: "mcp__github__merge_pull_request", rawInput: { pullNumber: 4 } }],
  [codex, { rawInput: { server: "github", tool: "merge_pull_request", arguments: { pullNumber: 4 } } }],
  [copilot, { title: "github-merge_pull_request", rawInput: { pullNumber: 4 } }],
  [opencode, { title: "github_merge_pull_request", rawInput: { pullNumber: 4 } }],
  [cursor, { rawInput: { providerIdentifier: "github", toolName: "merge_pull_request", args: { pullNumber: 4 } } }],
])("an MCP tool is an operation in dialect %#", (dialect, call) => {
  const facts = working(dialect)
    .call({ kind: "other", ...call })
    .finish()
    .facts("operation-done");
  expect(facts).toMatchObject([{ operation: "merge-pull-request", pullRequests: [4] }]);
});

test("a call is timed from the last answer that the agent waited for", () => {
  const wire = working().call(shell("npm test"));
  const answer = wire.request("from-agent", "session/request_permission", {
    toolCall: { toolCallId: "c" },
    options: [{ optionId: "y", kind: "allow_once" }],
  });
  after(wire, 8 * 3600_000);
  answer({ result: { outcome: { optionId: "y" } } });
  after(wire, 89_000).finish();
  expect(wire.facts("call-timed", "tool-ended")).toMatchObject([
    { type: "call-timed", ranMs: 90_000 },
    { type: "tool-ended" },
  ]);
});

test("the time that a person takes over a question is no call's", () => {
  const wire = working().call({ kind: "other" });
  const answer = wire.request("from-agent", "elicitation/create", {});
  after(wire, 600_000);
  answer({ result: { action: "cancel" } });
  expect(wire.finish().facts("call-timed")).toEqual([]);
});

test.each([
  [{ modes: { currentModeId: "plan" } }],
  [{ modes: { currentModeId: "https://example.com/session-modes#plan" } }],
  [
    {
      configOptions: [
        { id: "collaboration_mode", currentValue: "plan" },
        { id: "mode", currentValue: "read-only" },
      ],
    },
  ],
])("a session that opens with %j plans from its first prompt on", (settings) => {
  const wire = new Wire().open("/shop", settings).prompt("/scope cards");
  expect(typesOf(wire.facts(...MODES))).toEqual(["turn-started", "command-invoked", "planning-started"]);
});

test("a switch of mode counts at once in a turn, and between turns with the next prompt", () => {
  const wire = working().update("current_mode_update", { currentModeId: "plan" }).end();
  wire.request("to-agent", "session/set_mode", { modeId: "default" })({ result: {} });
  wire.update("current_mode_update", { currentModeId: "default" }).prompt("go").end().prompt("go");
  expect(typesOf(wire.facts(...MODES))).toEqual([
    "turn-started",
    "planning-started",
    "turn-started",
    "planning-ended",
    "turn-started",
  ]);
});

test.each([
  [claude, { name: "ExitPlanMode", rawInput: { plan: "# Cards" } }, {}, "Cards", true],
  [opencode, { title: "plan_exit" }, {}, undefined, true],
  [copilot, { rawInput: { summary: "# Cards", actions: [] } }, { content: "Plan approved!" }, "Cards", true],
  [copilot, { rawInput: { summary: "# Cards", actions: [] } }, { content: "Make it shorter." }, "Cards", false],
  [cursor, { rawInput: { _toolName: "createPlan", name: "Cards" } }, {}, "Cards", false],
])("plan %# is proposed, and accepted only if the stream says so", (dialect, call, rawOutput, title, isAccepted) => {
  const wire = working(dialect)
    .call({ kind: "other", ...call })
    .finish({ rawOutput });
  expect(wire.facts("plan-proposed").map((fact) => fact.title)).toEqual([title]);
  expect(wire.facts("planning-ended").map((fact) => [fact.accepted, fact.title])).toEqual(
    isAccepted ? [[true, title]] : [],
  );
});
