// The orders of hooks and records that public captures of the CLI show.
import { join } from "node:path";
import { expect, test } from "vitest";
import { recordHook } from "../../../test/support/record-hook.ts";
import { put, scratch } from "../../../test/support/scratch.ts";
import { mergeSession } from "../../engine/src/domain/session/session.ts";
import { Home, way } from "../../engine/test/support/home.ts";
import { cursor } from "../src/adapter.ts";
import { COMMANDS, call, ENDED, jsonl, prompt, read, reply, transcriptsOf } from "./chat.ts";

const START = Date.parse("2026-10-27T09:12:00Z");
const TASK = { prompt: "Look.", subagent_type: "scout" };

function cli() {
  const home = new Home(COMMANDS);
  home.adapters = [cursor];
  return {
    home,
    hook(second, event, fields, id = "chat") {
      const chat = { conversation_id: id, generation_id: id, transcript_path: null, model: "default" };
      const payload = { ...chat, workspace_roots: [home.project], ...fields };
      recordHook(cursor, { at: START + second * 1000, event, payload }, { home: home.path, env: {} }, home.data);
    },
    write: (id, records, folder = home.project) =>
      put(join(transcriptsOf(home.path, folder), id, `${id}.jsonl`), jsonl(records)),
    sessions: async () => (await home.replay({ all: true })).sessions,
  };
}

const stop = (generation_id, more) => ({
  generation_id,
  status: "completed",
  input_tokens: 100_000,
  output_tokens: 0,
  ...more,
});
const shell = (command) => ({ tool_name: "Shell", tool_use_id: "c", tool_input: { command } });

test("a chat's first call can be refused, though it has no transcript yet", () => {
  const chat = { conversation_id: "a", generation_id: "a", transcript_path: null, workspace_roots: ["/shop"] };
  const gate = cursor.braking.gateOf({ at: 1, event: "preToolUse", payload: { ...chat, ...shell("ls") } });
  expect(gate).toMatchObject({ session: "a", shell: "ls" });
});

test("a sub-agent is no session before its transcript exists, nor before its parent's has the launch", async () => {
  const { hook, write, sessions } = cli();
  hook(0, "sessionStart");
  write("chat", [prompt("/scope")]);
  hook(1, "preToolUse", { tool_name: "Task", tool_use_id: "t", tool_input: TASK });
  hook(2, "afterAgentThought", { generation_id: "own-0-ab12", model: "gpt-5.4" }, "child");
  hook(3, "preToolUse", shell("ls"), "child");
  expect(await sessions()).toMatchObject([{ id: "chat" }]);
  write("child", [prompt("Look."), call("Write", { path: "notes.md" })]);
  expect(await sessions()).toMatchObject([{ id: "chat" }]);
  write("chat", [
    prompt("/scope"),
    call("CallDynamicTool", { namespace: "cursor", toolName: "Task", arguments: TASK }),
  ]);
  expect(await sessions()).toMatchObject([{ id: "chat", stays: [{ subagents: ["scout"], filesWritten: 1 }] }]);
});

test("only Cursor's own namespace holds its own tools, and an empty call launches nothing", () => {
  const other = call("CallDynamicTool", { namespace: "user-board", toolName: "Task", arguments: TASK });
  const { of } = read([prompt("go"), other, call("Task", {})]);
  expect(of("tool-called").map(({ tool }) => tool)).toEqual(["CallMcpTool", "Task"]);
  expect(of("subagent-launched")).toEqual([]);
});

test.each([
  "Perform any necessary follow-up actions in response to it.",
  "Briefly inform the user about the task result.",
  "The above subagent result is already visible.",
])("%j is no person's prompt", (text) => {
  expect(read([prompt(text)]).of("turn-started")).toMatchObject([{ origin: "notice" }]);
});

test("a prompt that is written again after a call is a compaction", () => {
  const { of } = read([prompt("go"), call("Shell", { command: "ls" }), prompt("go"), reply("Done."), ENDED]);
  expect([of("turn-started").length, of("context-compacted").length]).toEqual([1, 1]);
});

test("a stop hook's follow-up is no person's turn, and keeps its tokens", async () => {
  const { hook, write, sessions } = cli();
  write("chat", [prompt("/scope"), reply("Done."), prompt("Run the linter."), reply("Done."), ENDED]);
  hook(1, "beforeSubmitPrompt", { generation_id: "one", prompt: "/scope" });
  hook(5, "stop", stop("one", { model: "gpt-5.4", loop_count: 0 }));
  hook(8, "stop", stop("two", { model: "gpt-5.4", loop_count: 1 }));
  const [session] = await sessions();
  expect(session).toMatchObject({ turns: 1, requests: 2, costUsd: 0.5, activeMs: 7000, missing: [] });
  expect(way(session)).toBe("scope");
});

test("a compaction that a person asks for does not lengthen the turn before it", async () => {
  const { hook, write, sessions } = cli();
  write("chat", [prompt("go"), reply("Done."), ENDED]);
  hook(1, "beforeSubmitPrompt", { generation_id: "one", prompt: "go" });
  hook(5, "stop", stop("one"));
  hook(50, "preCompact", { generation_id: "two", trigger: "manual" });
  hook(55, "stop", { generation_id: "two", status: "completed" });
  expect(await sessions()).toMatchObject([{ turns: 1, activeMs: 4000 }]);
});

test.each([
  [["gpt-5.4", "gpt-5.4"], 1],
  [["gpt-5.4", "gpt-5.5"], null],
])("Auto's turn of short requests by %j costs %s", async (models, costUsd) => {
  const { hook, write, sessions } = cli();
  write("chat", [prompt("go"), reply("Done."), ENDED]);
  hook(1, "beforeSubmitPrompt", { generation_id: "one", prompt: "go" });
  for (const [rank, id] of models.entries())
    hook(2, "afterAgentThought", { generation_id: `one-${rank}-ab12`, model: `cursor-${id}-high`, model_id: id });
  hook(5, "stop", stop("one", { input_tokens: 400_000 }));
  expect(await sessions()).toMatchObject([{ requests: 1, costUsd }]);
});

test.each([
  [{ model: "opus-high-fast", model_id: "opus" }, "fast"],
  [{ model_id: "opus", model_params: [{ id: "speed", value: "fast" }] }, "fast"],
  [{ model_id: "opus", model_params: [{ id: "fast", value: "false" }] }, undefined],
  [{ model: "grok-4-fast", model_id: "grok-4-fast" }, undefined],
])("the tier of %j is %s", (fields, tier) => {
  const facts = [];
  const payload = { conversation_id: "chat", ...stop("one", fields) };
  cursor.readHook({ at: 1, event: "stop", payload }, { observe: (_, fact) => facts.push(fact) }, { home: "", env: {} });
  expect([facts[0].model, facts[0].tier]).toEqual([fields.model_id, tier]);
});

test("a chat that is resumed in another folder keeps the turns of both", async () => {
  const { home, write, sessions } = cli();
  write("chat", [prompt("one"), reply("Done."), prompt("three"), reply("Done."), ENDED]);
  write("chat", [prompt("two"), reply("Done."), ENDED], join(home.path, "elsewhere"));
  expect(await sessions()).toMatchObject([{ project: home.project, turns: 3 }]);
});

test.each([
  [1, [true]],
  [2, [undefined, undefined]],
])("with -p, a hook's result is given to %i checks only if it can be told which", (count, failed) => {
  const hooked = [];
  const payload = { conversation_id: "chat", ...shell("npm test"), failure_type: "error" };
  cursor.readHook({ at: START, event: "postToolUseFailure", payload }, { observe: (_, fact) => hooked.push(fact) }, {});
  const { facts } = read([prompt("go"), ...Array(count).fill(call("Shell", { command: "npm test" })), ENDED]);
  const reading = (channel, observations) => ({ source: channel, channel, number: 1, complete: true, observations });
  const merged = mergeSession("cursor", "chat", [reading("transcript", facts), reading("hook", hooked)]);
  expect(merged.facts.filter(({ type }) => type === "operation-done").map((fact) => fact.failed)).toEqual(failed);
});

test("transcripts are also found under XDG_CONFIG_HOME", () => {
  const home = scratch();
  const path = join(home, "xdg/cursor/projects/shop/agent-transcripts/a/a.jsonl");
  put(path, jsonl([prompt("go")]));
  expect(cursor.findHistory({ home, env: { XDG_CONFIG_HOME: join(home, "xdg") } }).sources).toMatchObject([{ path }]);
});
