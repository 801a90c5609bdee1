import { describe, expect, test } from "vitest";
import { actionAsked, mcp, OTHER, READ, shell, Wire, write } from "../../support/acp-wire.ts";

const inTurn = (options) => new Wire(options).open().prompt("go");
const at = (...paths) => paths.map((path) => ({ path }));
const tokens = (input, output, cacheRead = 0, cacheWrite = 0) => ({ input, output, cacheRead, cacheWrite });
const EDIT = { kind: "edit", locations: at("a.js") };

const SECTIONS = `*** Begin Patch
*** Add File: new.js
+1
*** Update File: old.js
*** Move to: moved.js
*** Update File: kept.js
*** Delete File: gone.js
*** End Patch`;
const UNIFIED = `--- a/kept.js\n+++ b/kept.js\n@@ -1 +1 @@\n-1\n+2\n--- a/gone.js\n+++ /dev/null\nrename from a\nrename to b`;

describe("what a call would do", () => {
  test.each([
    ["a command", { kind: "execute", rawInput: { command: "git push", cwd: "/x" } }, shell("git push", "/x")],
    [
      "argv",
      { kind: "execute", rawInput: { command: ["sh", "-c", "echo 'a'; rm b"] } },
      shell(`sh -c 'echo '\\''a'\\''; rm b'`),
    ],
    [
      "a program and its arguments",
      { kind: "execute", rawInput: { command: "git", args: ["push"] } },
      shell("git push"),
    ],
    ["argv that is not all words", { kind: "execute", title: "ls", rawInput: { command: ["ls", {}] } }, OTHER],
    ["a quoted title", { kind: "execute", title: "`CI=1 git push`" }, shell("CI=1 git push")],
    ["a bare title", { kind: "execute", title: "git push" }, shell("git push")],
    ["a title that describes", { kind: "execute", title: "Publish the work" }, OTHER],
    ["a title that names the tool", { kind: "execute", title: "bash" }, OTHER],
    ["a title that is cut short", { kind: "execute", title: "cd src && git…" }, OTHER],
    ["a title beside an unknown input", { kind: "execute", title: "ls", rawInput: { script: "rm a" } }, OTHER],
    ["a command called a read", { kind: "read", rawInput: { command: "cat a > b" } }, shell("cat a > b")],
    ["a search", { kind: "search", rawInput: { path: "src" } }, READ],
    ["a read with a diff", { kind: "read", content: [{ type: "diff", path: "a" }] }, write(["a"])],
    [
      "an edit",
      { ...EDIT, rawInput: { path: "b" }, content: [{ type: "diff", path: "c" }] },
      write(["a.js", "c", "b"]),
    ],
    ["an edit of nothing named", { kind: "edit", title: "Edit File" }, write([])],
    ["a patch", { kind: "edit", rawInput: SECTIONS }, write(["new.js", "moved.js", "kept.js"], ["old.js", "gone.js"])],
    [
      "a diff of many files",
      { ...EDIT, rawInput: { diff: UNIFIED } },
      write(["a.js", "kept.js", "b"], ["gone.js", "a"]),
    ],
    [
      "a new file, with a preview that spells it another way",
      { ...EDIT, rawInput: { diff: "--- a/dev/null\n+++ b/shop/a.js\n@@ -1,0 +1,1 @@\n+x\n" } },
      write(["a.js"]),
    ],
    ["a deletion", { kind: "delete", locations: at("a") }, write([], ["a"])],
    ["a move", { kind: "move", locations: at("a", "b"), rawInput: { from: "a", to: "b" } }, write(["b"], ["a"])],
    ["a move either way", { kind: "move", locations: at("a", "b") }, write(["a", "b"], ["a", "b"])],
    ["a move to anywhere", { kind: "move", locations: at("a") }, write([])],
    ["an MCP tool", { kind: "read", name: "mcp__db__run", rawInput: { command: "ls" } }, mcp("db", "run")],
    ["a change of mode", { kind: "switch_mode" }, OTHER],
    ["an unknown tool with a command", { kind: "other", rawInput: { command: "ls" } }, OTHER],
    ["a call of no kind", {}, OTHER],
  ])("%s", (_, call, action) => {
    expect(actionAsked(undefined, call)).toEqual(action);
  });

  test("a request for permission cannot hide what its call has shown", () => {
    expect(actionAsked(undefined, EDIT, { kind: "other", locations: at("b.js") })).toEqual(write(["a.js", "b.js"]));
  });

  test("a call does not grow with each request for it", () => {
    const wire = inTurn().call(EDIT);
    for (const path of ["b", "c", "d"]) wire.ask("no", { locations: at(path) });
    expect(wire.action).toEqual(write(["a.js", "b", "d"]));
  });

  test("an id that is used again has nothing of its earlier call", () => {
    const wire = inTurn().call({ kind: "read" }).finish();
    expect(wire.ask("yes").action).toEqual(OTHER);
  });

  test.each([
    ["many", 300, ""],
    ["large", 3, "x".repeat(2 ** 20)],
  ])("a call that never ends is forgotten after %s others", (_, count, content) => {
    const wire = inTurn().call(EDIT);
    for (let id = 0; id < count; id++) wire.call({ ...EDIT, toolCallId: `${id}`, rawInput: { content } });
    expect(wire.normaliser.actionOf({ toolCallId: "c" })).toEqual(OTHER);
    expect(wire.normaliser.actionOf({ toolCallId: `${count - 1}` })).toEqual(write(["a.js"]));
  });
});

describe("a tool call", () => {
  test("is announced once it has its input, masked, and runs once", () => {
    const command = `deploy --token ghp_${"a1".repeat(18)}`;
    const wire = inTurn().call({ kind: "execute", status: "pending", rawInput: {} });
    wire.update("tool_call_update", { toolCallId: "c", rawInput: { command } }).ask("yes").finish().finish();
    expect(wire.all("called")).toEqual([expect.stringMatching(/^execute: deploy --token (?!.*a1a1)/)]);
    expect(wire.all("ran")).toEqual([shell(command)]);
    expect(wire.facts("permission-answered")).toMatchObject([{ granted: true, waitedMs: 1000 }]);
  });

  test("that was refused did nothing, though it is called completed", () => {
    const wire = inTurn().call(EDIT).ask("no").finish();
    expect([wire.all("ran"), wire.facts("tool-ended", "file-written")]).toMatchObject([[], [{ outcome: "denied" }]]);
  });

  test("that shows only by asking ran once it is allowed, and no more if it ends", () => {
    const wire = inTurn().ask("yes", EDIT);
    expect(wire.all("ran")).toEqual([write(["a.js"])]);
    expect(wire.finish().all("ran")).toHaveLength(1);
  });

  test("that failed ran, and wrote no file", () => {
    const wire = inTurn().call(EDIT).finish({ status: "failed", rawOutput: "No such file\nat line 1" });
    expect(wire.all("ran")).toEqual([write(["a.js"])]);
    expect(wire.facts("tool-ended", "file-written")).toMatchObject([{ outcome: "failed", error: "No such file" }]);
  });

  test("gives the phase that its diff declares", () => {
    const diff = { type: "diff", path: "STATE.md", oldText: "Phase: 2", newText: "Phase: 3" };
    const wire = inTurn().call({ kind: "edit", status: "completed", content: [diff] });
    expect(wire.facts("file-written")).toMatchObject([{ path: "/shop/STATE.md", phase: 3, previousPhase: 2 }]);
  });

  test("under another session is a sub-agent's, whose words and cost are not the agent's", () => {
    const wire = inTurn()
      .update("subagent_update", { sessionId: "child" })
      .update("subagent_update", { sessionId: "child" });
    wire.update("tool_call", { ...EDIT, toolCallId: "c", status: "completed" }, "child");
    wire.update("agent_message_chunk", { content: { text: "Done." } }, "child");
    wire.update("usage_update", { cost: { amount: 1, currency: "USD" } }, "child");
    const [launch, ...rest] = wire.facts("subagent-launched", "subagent-started", "file-written");
    expect(rest).toMatchObject([{ agent: "child", call: launch.key }, { agent: "child" }]);
    expect(["ran", "called", "said", "costUsd"].map((field) => wire.all(field).length)).toEqual([1, 0, 0, 0]);
  });
});

test("a write through the client counts if the client made it", () => {
  const wire = inTurn();
  wire.request("from-agent", "fs/write_text_file", { path: "/shop/a", content: "" })({ result: null });
  wire.request("from-agent", "fs/write_text_file", { path: "/shop/b", content: "" })({ error: { code: -32000 } });
  expect(wire.facts("file-written")).toMatchObject([{ path: "/shop/a" }]);
});

describe("usage", () => {
  const spent = (wire) => wire.facts("request-made").map((request) => request.tokens);
  const cached = { inputTokens: 100, outputTokens: 20, cachedReadTokens: 60, cachedWriteTokens: 10 };

  test.each([
    ["cache apart", { ...cached, totalTokens: 190 }, tokens(100, 20, 60, 10)],
    ["cache included", { ...cached, totalTokens: 120 }, tokens(30, 20, 60, 10)],
    ["no total", cached, tokens(100, 20, 60, 10)],
    ["reasoning included", { ...cached, thoughtTokens: 5, totalTokens: 190 }, tokens(100, 20, 60, 10)],
    ["reasoning apart", { ...cached, thoughtTokens: 5, totalTokens: 195 }, tokens(100, 25, 60, 10)],
    ["cache included and reasoning apart", { ...cached, thoughtTokens: 5, totalTokens: 125 }, tokens(30, 25, 60, 10)],
  ])("with %s", (_, usage, expected) => {
    expect(spent(inTurn().end({ usage }))).toEqual([expected]);
  });

  test("that is cumulative counts each token once, and may restart", () => {
    const wire = new Wire({ dialect: { isUsageCumulative: true } }).open();
    for (const count of [10, 0, 10, 25, 4]) wire.prompt("go").end({ usage: { outputTokens: count } });
    expect(spent(wire)).toEqual([tokens(0, 10), tokens(0, 15), tokens(0, 4)]);
  });

  test("goes to the model that was set last", () => {
    const usage = { outputTokens: 1 };
    const wire = new Wire().open("/shop", { configOptions: [{ id: "m", category: "model", currentValue: "a" }] });
    wire.prompt("go").end({ usage }).request("to-agent", "session/set_model", { modelId: "b" })({ result: {} });
    wire.request("to-agent", "session/set_model", { modelId: "c" })({ error: { code: -32602 } });
    expect(wire.prompt("go").end({ usage }).facts("request-made")).toMatchObject([{ model: "a" }, { model: "b" }]);
  });

  test("in another currency is no cost in dollars", () => {
    expect(inTurn().total(3, "EUR").total(0).total(0.5).all("costUsd")).toEqual([0.5]);
  });
});

describe("a turn", () => {
  test("ends as its result says", () => {
    const wire = inTurn().end().prompt("go").end({ stopReason: "cancelled" });
    wire.prompt("go").end({ stopReason: "max_tokens" }).prompt("go").end({}, { message: "Overloaded" });
    expect(wire.facts("turn-ended").map(({ outcome }) => outcome)).toEqual(["done", "interrupted", "failed", "failed"]);
    expect(wire.facts("request-failed")).toMatchObject([{ error: "Overloaded" }]);
  });

  test("asks a question only if its reply ends on one", () => {
    expect(inTurn().say("Which").say(" one?").end().facts("question-asked")).toHaveLength(1);
    expect(inTurn().say("Which one?").call({ kind: "read" }).say("This.").end().facts("question-asked")).toEqual([]);
  });

  test("keeps what follows a name only if the agent offers that command", () => {
    const wire = new Wire().update("available_commands_update", { availableCommands: [{ name: "build" }] }).open();
    wire.prompt("/build phase 2", "A briefing.").end().prompt("/tmp is full").end().prompt("/etc/hosts is wrong");
    expect(wire.facts("command-invoked").map(({ name, args, guessed }) => [name, args, guessed])).toEqual([
      ["build", "phase 2", undefined],
      ["tmp", undefined, true],
    ]);
  });
});

test("a replay counts for nothing, even after the load has been answered", () => {
  const replay = (wire) =>
    wire
      .update("user_message_chunk", { content: { text: "go" } })
      .say("Done.")
      .call(EDIT)
      .finish()
      .total(1);
  const wire = replay(new Wire().load("/shop", replay));
  expect(wire.all("facts")).toMatchObject([{ session: "s", observation: { type: "session-seen", cwd: "/shop" } }]);
  expect(["isReplayedPrompt", "said", "called", "ran", "costUsd"].map((field) => wire.all(field).length)).toEqual([
    2, 0, 0, 0, 0,
  ]);
  expect(wire.prompt("go on").say("Again.").all("said")).toEqual(["Again."]);
});

test("an input of any depth is taken in", () => {
  const nested = JSON.parse(`${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`);
  expect(
    inTurn()
      .call({ ...EDIT, rawInput: nested })
      .ask("yes").action,
  ).toEqual(write(["a.js"]));
});
