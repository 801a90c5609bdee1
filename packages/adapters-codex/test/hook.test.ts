import { expect, test } from "vitest";
import { codex } from "../src/adapter.ts";

function factsOf(event, fields) {
  const facts = [];
  const payload = { session_id: "s", turn_id: "t", cwd: "/shop", hook_event_name: event, ...fields };
  codex.readHook({ payload, at: 5 }, { observe: (_, fact) => facts.push(fact) });
  return facts;
}

test("a prompt's first skill is a guess, and a shell variable is none", () => {
  expect(factsOf("UserPromptSubmit", { prompt: "in $HOME, for $5, $build then $check" })).toMatchObject([
    { type: "session-seen", cwd: "/shop" },
    { type: "turn-started", key: "t", origin: "person" },
    { type: "command-invoked", key: "t", name: "build", guessed: true },
  ]);
});

test("a failed request is reported, and a cancelled one is not", () => {
  const error = '{"error":{"message":"overloaded"}}';
  expect(factsOf("PostModelRequest", { status: "failed", error })).toMatchObject([
    { type: "request-failed", error: "overloaded" },
  ]);
  expect(factsOf("PostModelRequest", { status: "cancelled", token_usage: null })).toEqual([]);
});

test("a skill's file counts once it has been read", () => {
  const call = { tool_name: "Bash", tool_use_id: "c", tool_input: { command: "cat s/build/SKILL.md" } };
  expect(factsOf("PostToolUse", { ...call, tool_response: "# Build" })).toMatchObject([{ name: "build", by: "agent" }]);
  expect(factsOf("PostToolUse", { ...call, tool_response: "cat: s/build/SKILL.md: No such file" })).toEqual([]);
});

test("stops, interruptions and compaction", () => {
  expect(factsOf("Stop", { last_assistant_message: "Which one?" })).toMatchObject([
    { type: "question-asked" },
    { outcome: "done" },
  ]);
  expect(factsOf("Interrupt")).toMatchObject([{ outcome: "interrupted" }]);
  expect(factsOf("PostCompact", { trigger: "auto" })).toMatchObject([{ type: "context-compacted", trigger: "auto" }]);
});

test("an unknown payload has no facts", () => {
  expect(factsOf("Novelty")).toEqual([]);
  expect(factsOf("Stop", { session_id: 3 })).toEqual([]);
});
