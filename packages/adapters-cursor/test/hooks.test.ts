import { join } from "node:path";
import { fingerprint } from "@escouade/engine/adapter";
import { expect, it } from "vitest";
import { put, scratch } from "../../../test/support/scratch.ts";
import { cursor } from "../src/adapter.ts";

function hook(event, fields, home = scratch()) {
  const facts = [];
  const payload = {
    hook_event_name: event,
    conversation_id: "chat",
    generation_id: "turn",
    model: "default",
    cwd: "",
    workspace_roots: [join(home, "shop")],
    user_email: "dev@example.com",
    ...fields,
  };
  const report = { observe: (session, fact) => facts.push({ session, ...fact }) };
  cursor.readHook({ payload, event: undefined, at: 1000 }, report, { home, env: {} });
  expect(JSON.stringify(facts)).not.toContain("example.com");
  return facts;
}

it.each([
  ["/scope a code", true],
  ["Write what is in and out.\n\na code", undefined],
])("starts a turn and finds its command in %j", (prompt, guessed) => {
  const home = scratch();
  put(join(home, "shop/.cursor/commands/scope.md"), "Write what is in and out.");
  const facts = hook("beforeSubmitPrompt", { prompt }, home);
  expect(facts).toMatchObject([
    { type: "session-seen", session: "chat", cwd: join(home, "shop") },
    { type: "turn-started", key: "turn", at: 1000, prompt: fingerprint("/scope a code") },
    { type: "command-invoked", key: "turn", name: "scope", args: "a code" },
  ]);
  expect(facts[2].guessed).toBe(guessed);
});

it.each(["/home/dev/shop/src/cart.js ZEBRA is broken", "/tmp ZEBRA is full"])("keeps no text of %j", (prompt) => {
  expect(JSON.stringify(hook("beforeSubmitPrompt", { prompt }))).not.toMatch(/ZEBRA|cart/);
});

it("gives a turn's tokens one key, with the cache taken out of the input", () => {
  const usage = { input_tokens: 100, output_tokens: 7, cache_read_tokens: 60, cache_write_tokens: 0 };
  const tokens = { input: 40, output: 7, cacheRead: 60, cacheWrite: 0 };
  expect(hook("afterAgentResponse", { ...usage, text: "Go on?" })).toMatchObject([
    { type: "request-made", key: "turn", model: null, tokens },
    { type: "question-asked" },
  ]);
  expect(hook("stop", { ...usage, status: "completed", model: "gpt-5" })).toMatchObject([
    { type: "request-made", key: "turn", model: "gpt-5", tokens },
    { type: "turn-ended", outcome: "done" },
  ]);
});

it("gives both stops of an interruption one key, and no tokens", () => {
  expect(["aborted", "error"].flatMap((status) => hook("stop", { status }))).toMatchObject([
    { type: "turn-ended", key: "turn", outcome: "interrupted" },
    { type: "turn-ended", key: "turn" },
  ]);
});

it("tells an edit from the reading that shares its id", () => {
  const tool = (tool_name) => ({ tool_name, tool_use_id: "a\nb", tool_input: { file_path: "/new.md" } });
  expect(hook("preToolUse", tool("Read"))[0].key).not.toBe(hook("preToolUse", tool("Write"))[0].key);
  expect(hook("postToolUseFailure", { ...tool("Read"), error_message: "File not found: /new.md" })).toEqual([]);
  const edits = [{ old_string: "Phase: 1", new_string: "Phase: 2" }];
  expect(hook("afterFileEdit", { file_path: "/new.md", edits })).toMatchObject([
    { type: "file-written", path: "/new.md", previousPhase: 1, phase: 2 },
  ]);
});

it.each([
  ["postToolUse", { tool_output: '{"exitCode":0}' }, "ok"],
  ["postToolUse", { tool_output: '{"exitCode":2}' }, "failed"],
  ["postToolUseFailure", { failure_type: "timeout" }, "failed"],
  ["postToolUseFailure", { failure_type: "permission_denied" }, "denied"],
])("ends a shell call at %s with %j", (event, fields, outcome) => {
  expect(hook(event, { tool_name: "Shell", tool_use_id: "c", ...fields })).toMatchObject([{ key: "c", outcome }]);
});

it("gives a launch one key, whichever hook shows it", () => {
  const launch = { type: "subagent-launched", session: "chat", key: "c", role: "scout", task: fingerprint("Look.") };
  const tool_input = { subagent_type: "scout", prompt: "Look." };
  expect(hook("preToolUse", { tool_name: "Task", tool_use_id: "c", tool_input })[1]).toMatchObject(launch);
  expect(hook("subagentStart", { subagent_id: "c", subagent_type: "scout", task: "Look." })).toMatchObject([launch]);
});

it("reports compaction, and nothing for what it does not know", () => {
  expect(hook("preCompact", { trigger: "auto", context_tokens: 9 })).toMatchObject([
    { type: "context-compacted", trigger: "auto", tokensBefore: 9 },
  ]);
  expect([...hook("novelty"), ...hook("stop", { conversation_id: null })]).toEqual([]);
});
