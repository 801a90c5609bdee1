import { join } from "node:path";
import { followJsonl } from "@escouade/engine/adapter";
import { describe, expect, test } from "vitest";
import { put, scratch } from "../../../test/support/scratch.ts";
import { SampleReader } from "../../engine/src/admin/conformance/sample-reader.ts";
import { misplacedWork } from "../../engine/src/admin/conformance/work-checks.ts";
import { claude } from "../src/adapter.ts";
import { transcriptFormat } from "../src/transcript/format.ts";
import { TOKENS, Transcript, usageOf } from "./transcript.ts";

const LINK = "https://example.com/a/b/pull/204";
const MODES = ["turn-started", "command-invoked", "planning-started", "plan-proposed", "planning-ended"];
const working = () => new Transcript().type("Add gift cards to the cart page");
const typesOf = (facts) => facts.map(({ type }) => type);

/** Also checks that skimming gives what parsing does, and that the facts are in place. */
function factsOf(transcript, ...types) {
  const path = put(join(scratch(), "session.jsonl"), transcript.text());
  const pieces = [
    ...followJsonl(
      path,
      null,
      transcriptFormat(path, () => false),
    ),
  ];
  expect(pieces).toEqual([...followJsonl(path, null, { ...transcriptFormat(path, () => false), skim: undefined })]);
  const facts = pieces.flatMap(({ observations }) => [...observations.values()].flat());
  expect([
    pieces.flatMap(({ losses }) => losses),
    misplacedWork(
      facts.map((fact) => ["s", fact]),
      true,
    ),
  ]).toEqual([[], []]);
  return facts.filter(({ type }) => types.includes(type));
}

const progress = (transcript, data, call = transcript.call) =>
  transcript.row({ type: "progress", data, parentToolUseID: call });

describe("prompts", () => {
  test("have the cues of their words, and a command those of its arguments", () => {
    const typed = new Transcript().play("it is still broken", "/review SHOP-12").user("/review SHOP-12").reply();
    const [complaint, ...commands] = factsOf(typed, "turn-started");
    expect(complaint.cues).toContain("complaint");
    expect(commands).toMatchObject([1, 2].map(() => ({ cues: ["short"], tickets: ["SHOP-12"] })));
  });

  const queue = (transcript, operation, content) =>
    transcript.raw({
      type: "queue-operation",
      operation,
      timestamp: new Date((transcript.at += 1000)).toISOString(),
      sessionId: transcript.id,
      content,
    });
  const attach = (transcript, prompt) =>
    transcript.row({ attachment: { type: "queued_command", prompt }, type: "attachment" });

  test.each([
    ["leaves the queue", (one) => queue(one, "remove"), [[4]]],
    ["leaves the queue and is then attached", (one) => attach(queue(one, "remove"), "see PR 4"), [[4]]],
    ["is attached and then leaves the queue", (one) => queue(attach(one, "see PR 4"), "remove"), [[4]]],
    ["starts the next turn", (one) => queue(one, "dequeue"), []],
    ["is taken back", (one) => queue(queue(one, "popAll"), "remove"), []],
  ])("one typed in mid-turn that %s", (_, then, named) => {
    const added = factsOf(then(queue(working(), "enqueue", "see PR 4")), "prompt-added");
    expect(added.map(({ pullRequests }) => pullRequests)).toEqual(named);
  });

  test("two typed in mid-turn are two, and a notice between them is none", () => {
    const transcript = working();
    for (const text of ["see PR 4", "<task-notification>x", "see PR 5"])
      queue(queue(transcript, "enqueue", text), "remove");
    const added = factsOf(transcript, "prompt-added");
    expect([added.map(({ pullRequests }) => pullRequests), new Set(added.map(({ key }) => key)).size]).toEqual([
      [[4], [5]],
      2,
    ]);
  });
});

describe("plan mode", () => {
  const inMode = (transcript, permissionMode) => transcript.user("Plan gift cards", { permissionMode });

  test("is entered by a key, and left by accepting a plan", () => {
    const transcript = inMode(new Transcript(), "plan")
      .ask("ExitPlanMode", { plan: "# Plan: Gift cards" })
      .result()
      .reply();
    expect(factsOf(inMode(transcript, "default"), ...MODES)).toMatchObject([
      { type: "turn-started" },
      { type: "planning-started" },
      { type: "plan-proposed", title: "Gift cards" },
      { type: "planning-ended", accepted: true, title: "Gift cards" },
      { type: "turn-started" },
    ]);
  });

  test("is entered by a tool, outlasts a rejected plan, and is left by a key", () => {
    const transcript = working().ask("EnterPlanMode", {}).result().ask("ExitPlanMode", { plan: "# Cards" });
    const facts = factsOf(
      inMode(transcript.error("The user doesn't want to proceed with this tool use."), "default"),
      ...MODES,
    );
    expect(typesOf(facts)).toEqual([
      "turn-started",
      "planning-started",
      "plan-proposed",
      "turn-started",
      "planning-ended",
    ]);
    expect(facts.at(-1).accepted).toBeUndefined();
  });

  test("hands over to a new session, whose cues are not the plan's", () => {
    const { id } = new Transcript();
    const text = `Implement the following plan:\n\n# Gift cards\n\nTests still fail.\n\nread the full transcript at: /x/${id}.jsonl`;
    expect(factsOf(new Transcript().user(text), ...MODES)).toMatchObject([
      { cues: ["short"] },
      { type: "planning-ended", accepted: true, title: "Gift cards", from: id },
    ]);
  });
});

test("a reply on another branch or in another folder says so before its request", () => {
  const transcript = working().reply();
  for (const place of [{ branch: "cards" }, {}, { cwd: "/work-folder/shop/src" }, { branch: "HEAD" }])
    Object.assign(transcript, place).reply();
  const facts = factsOf(transcript, "place-changed", "request-made");
  expect(facts.map(({ type, branch, folder }) => (type === "request-made" ? "request" : [branch, folder]))).toEqual([
    "request",
    ["cards", undefined],
    "request",
    "request",
    ["cards", "/work-folder/shop/src"],
    "request",
    [undefined, undefined],
    "request",
  ]);
});

test("a switch of branch in another repository is put right by the next reply", () => {
  const transcript = working().ask("Bash", { command: "git -C ../other switch cards" }).result().reply();
  expect(factsOf(transcript, "operation-done", "place-changed").map(({ branch }) => branch)).toEqual(["cards", "main"]);
});

test("operations come with their result, and a denied call has none", () => {
  const transcript = working().ask("Bash", { command: "npm test" }).error("Exit code 1");
  transcript.ask("Bash", { command: "git push" }).error("The user doesn't want to proceed with this tool use.");
  transcript
    .ask("mcp__github__create_pull_request", { title: "Cards" })
    .result([], { content: [{ type: "text", text: LINK }] });
  expect(factsOf(transcript, "operation-done")).toMatchObject([
    { operation: "check", failed: true },
    { operation: "open-pull-request", title: "Cards", pullRequests: [204] },
  ]);
});

test.each([
  [
    "its progress",
    (one) => progress(one.wait(3600_000), { type: "bash_progress", elapsedTimeSeconds: 90 }).result(),
    [90_000],
  ],
  ["its duration", (one) => one.wait(3600_000).result({ durationMs: 75_000 }), [75_000]],
  ["a hook, which runs before the wait", (one) => progress(one, { type: "hook_progress" }).wait(3600_000).result(), []],
  ["nothing", (one) => one.wait(3600_000).result(), []],
])("a long call is timed by %s", (_, then, times) => {
  expect(factsOf(then(working().ask("Bash", { command: "sleep 90" })), "call-timed").map(({ ranMs }) => ranMs)).toEqual(
    times,
  );
});

describe("a sub-agent that progress records relay", () => {
  async function merged(hasFile) {
    const home = scratch();
    const parent = new Transcript({ path: join(home, ".claude", "projects", "shop", "session.jsonl") });
    parent.type("Add gift cards").ask("Agent", { subagent_type: "builder", prompt: "Build." });
    const child = parent.child().user("Build.").write("cards.js");
    for (const message of child.records) progress(parent, { type: "agent_progress", agentId: child.agentId, message });
    const last = { ...TOKENS, cacheRead: 2000 };
    child.reply("Built.", { tokens: last });
    parent.result({ status: "completed", agentId: child.agentId, usage: usageOf(last) }).reply();
    if (!hasFile) parent.children = [];
    parent.save();
    const [session] = (await new SampleReader(claude, { home, env: {} }).readAll()).sessions();
    return { call: parent.call, facts: session.facts.filter(({ agent }) => agent === child.agentId) };
  }

  test.each([true, false])("counts once, with its own file: %s", async (hasFile) => {
    const { call, facts } = await merged(hasFile);
    const of = (type) => facts.filter((fact) => fact.type === type);
    expect(of("request-made").map(({ tokens }) => tokens.cacheRead)).toEqual([1000, 2000]);
    expect(of("file-written")).toMatchObject([{ path: "/work-folder/shop/cards.js" }]);
    expect(of("subagent-started").some((fact) => fact.call === call)).toBe(true);
    expect([of("turn-started").length, of("turn-ended").length]).toEqual([1, 1]);
  });
});

test("hooks give a prompt's cues and mode, and a call's time and operations", () => {
  const facts = [];
  const hear = (hook_event_name, fields) =>
    claude.readHook(
      { payload: { session_id: "s", hook_event_name, ...fields }, at: 10 ** 6 },
      { observe: (_, fact) => facts.push(fact) },
    );
  hear("UserPromptSubmit", { prompt: "yes", permission_mode: "plan" });
  const call = { tool_use_id: "c", tool_name: "Bash", tool_input: { command: "gh pr create" } };
  hear("PostToolUse", { ...call, tool_response: { stdout: LINK, stderr: "" }, duration_ms: 70_000 });
  expect(facts.slice(1)).toMatchObject([
    { cues: ["go-ahead", "short"] },
    { type: "planning-started" },
    { program: "gh pr" },
    { type: "call-timed", ranMs: 70_000 },
    { type: "tool-ended" },
    { operation: "open-pull-request", pullRequests: [204] },
  ]);
});

describe("work in the background", () => {
  const launched = (input = { run_in_background: true }) =>
    working()
      .ask("Bash", { command: "npm test", ...input })
      .result({ backgroundTaskId: "b1" });
  const notice = (status) => `<task-notification><task-id>b1</task-id><status>${status}</status></task-notification>`;
  const polled = (task) =>
    launched()
      .ask("TaskOutput", {})
      .result({ task: { task_id: "b1", ...task } });

  test.each([
    ["never ends", launched(), []],
    ["passes", launched().reply().user(notice("completed")), [undefined]],
    ["fails", launched().reply().user(notice("failed")), [true]],
    ["is stopped", launched().reply().user(notice("killed")), []],
    ["was sent there by a person", launched({}).reply().user(notice("failed")), [true]],
    [
      "ends in mid-turn",
      launched().row({ type: "queue-operation", operation: "enqueue", content: notice("failed") }),
      [true],
    ],
    ["is seen running", polled({ status: "running" }), []],
    ["is seen to fail", polled({ status: "completed", exitCode: 1 }), [true]],
  ])("a check that %s", (_, transcript, failures) => {
    const done = factsOf(transcript, "operation-done").map(({ failed, at }) => [failed, at]);
    expect(done).toEqual(failures.map((failed) => [failed, transcript.at]));
  });

  test("counts once, though its end is told twice", () => {
    expect(factsOf(polled({ status: "failed" }).user(notice("failed")), "operation-done")).toHaveLength(1);
  });
});
