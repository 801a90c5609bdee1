// Chats in VS Code, by file and by hook.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { recordHook } from "../../../test/support/record-hook.ts";
import { put, scratch } from "../../../test/support/scratch.ts";
import { bill, Home, way } from "../../engine/test/support/home.ts";
import { copilot } from "../src/adapter.ts";
import { MODEL, read, START } from "./events.ts";

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const timeOf = (rank) => START + rank * 60_000;

/** A finished turn, which takes ten seconds. */
const turn = (rank, text, more = {}) => ({
  requestId: `request_${rank}`,
  timestamp: timeOf(rank),
  message: { text, parts: [{ kind: text.startsWith("/") ? "prompt" : "text" }] },
  modelId: `copilot/${MODEL}`,
  response: [{ value: "Done." }],
  modelState: { value: 1 },
  result: { timings: { totalElapsed: 10_000 } },
  ...more,
});

const logged = (rank, second, outputTokens) => ({
  type: "llm_request",
  ts: timeOf(rank) + second * 1000,
  dur: 500,
  attrs: { model: MODEL, inputTokens: 100, cachedTokens: 60, outputTokens },
});

function editor(user = ".config/Code/User") {
  const home = new Home();
  home.adapters = [copilot];
  const storage = join(home.path, user, "workspaceStorage", "a1");
  const logs = join(storage, "GitHub.copilot-chat", "debug-logs", "chat");
  put(join(storage, "workspace.json"), JSON.stringify({ folder: pathToFileURL(home.project).href }));
  return {
    home,
    storage,
    logs,
    save: (requests, ...edits) =>
      put(
        join(storage, "chatSessions", "chat.jsonl"),
        lines([{ kind: 0, v: { sessionId: "chat", requests } }, ...edits]),
      ),
    log: (name, records) => put(join(logs, `${name}.jsonl`), lines(records)),
  };
}

const factsOf = (path, type) => read(path).facts.filter((fact) => fact.type === type);

test.each([
  "Library/Application Support/Code - Insiders/User",
  "AppData/Roaming/VSCodium/User",
  ".vscode-server/data/User",
])("an old chat in %s has its steps, times and title, and a cost that is marked", async (user) => {
  const { home, storage } = editor(user);
  const requests = [turn(0, "/scope the cart"), turn(1, "Follow instructions in [design.prompt.md](file:///d).")];
  put(join(storage, "chatSessions", "old.json"), JSON.stringify({ customTitle: "Cart", requests }));
  put(join(storage, "chatSessions", "empty.json"), JSON.stringify({ requests: [] }));
  const { sessions, totals, warnings } = await home.replay();
  expect(warnings.join()).not.toContain("old.json");
  expect(warnings).toContainEqual(expect.stringMatching(/^No full token count for \d requests? to /));
  expect(warnings.join()).not.toContain("No price");
  expect(sessions).toMatchObject([{ id: "old", title: "Cart" }]);
  expect(way(sessions[0])).toBe("scope design");
  expect(totals).toMatchObject({ turns: 2, activeMs: 20_000, unpricedRequests: 2 });
});

test("edits set, cut, add and delete, and a key from the file reaches nothing else", () => {
  const path = editor().save(
    [turn(0, "a"), turn(1, "undone")],
    { kind: 2, k: ["requests"], i: 1, v: [turn(2, "c", { isCanceled: true })] },
    { kind: 3, k: ["requests", 1, "isCanceled"] },
    { kind: 1, k: ["requests", 0, "modelState"], v: { value: 2 } },
    { kind: 1, k: ["__proto__", "isPolluted"], v: true },
    { kind: 1, k: ["constructor", "prototype", "isPolluted"], v: true },
    { kind: 1, k: ["requests", "length"], v: 4e9 },
    { kind: 1, k: ["requests", 4e9], v: {} },
    { kind: 2, k: ["requests"], i: 4e9 },
    { kind: 7 },
  );
  expect(factsOf(path, "turn-ended")).toMatchObject([
    { key: "request_0", outcome: "interrupted" },
    { key: "request_2", outcome: "done" },
  ]);
  expect(read(path).losses).toMatchObject([{ reason: "damaged", count: 4 }, { reason: "unknown" }]);
  expect({}.isPolluted).toBeUndefined();
});

test("calls have their outcomes, edits their files, and sub-agents their own calls", () => {
  const call = (id, name, args) => ({ id: `${id}__vscode-1`, name, arguments: JSON.stringify(args) });
  const part = (toolCallId, toolId, more) => ({ kind: "toolInvocationSerialized", toolCallId, toolId, ...more });
  const terminal = (original, exitCode) => ({
    toolSpecificData: { kind: "terminal", commandLine: { original }, terminalCommandState: { exitCode } },
  });
  const toolCalls = [
    call("a", "run_in_terminal", { command: "npm test" }),
    call("b", "replace_string_in_file", { filePath: "c:/shop/STATE.md", oldString: "Phase: 1", newString: "Phase: 2" }),
    call("c", "create_file", { filePath: "c:\\shop\\failed.js" }),
    call("d", "runSubagent", { agentName: "reviewer", prompt: "Look" }),
    call("e", "run_in_terminal", { command: "git push" }),
  ];
  const response = [
    part("own-id", "run_in_terminal", terminal("npm test", 1)),
    { kind: "textEditGroup", uri: { scheme: "file", path: "/c:/shop/STATE.md" } },
    part("d", "runSubagent"),
    part("f", "copilot_readFile", { subAgentInvocationId: "d" }),
    part("e", "run_in_terminal", { ...terminal("git push"), isConfirmed: { type: 5 } }),
    { value: "Shall I go on?" },
  ];
  const path = editor().save([turn(0, "a", { response, result: { metadata: { toolCallRounds: [{ toolCalls }] } } })]);
  expect(
    factsOf(path, "tool-ended")
      .map(({ outcome }) => outcome)
      .join(),
  ).toBe("failed,ok,ok,ok,denied,ok");
  expect(factsOf(path, "operation-done")).toMatchObject([{ operation: "check", failed: true }]);
  expect(factsOf(path, "file-written")).toMatchObject([{ path: "C:\\shop\\STATE.md", phase: 2, previousPhase: 1 }]);
  const [launch] = factsOf(path, "subagent-launched");
  expect(factsOf(path, "subagent-started")).toMatchObject([{ call: launch.key, agent: launch.key, role: "reviewer" }]);
  expect(factsOf(path, "tool-called").at(-1)).toMatchObject({ tool: "copilot_readFile", agent: launch.key });
  expect(factsOf(path, "question-asked")).toHaveLength(1);
});

test("each turn takes its tokens from the best source that it has", async () => {
  const { home, save, log } = editor();
  const partial = { promptTokens: 900, completionTokens: 30, copilotCredits: 1.5 };
  const modelTotals = [{ model: "Claude Sonnet 4.6", inputTokens: 1000, cachedTokens: 800, outputTokens: 40 }];
  const response = [{ toolId: "runSubagent", toolCallId: "call_1", toolSpecificData: { kind: "subagent" } }];
  const path = save([
    turn(0, "/scope", { ...partial, modelTotals, response }),
    turn(1, "/design", { ...partial, modelTotals }),
    turn(2, "/build", partial),
  ]);
  log("main", [logged(0, 1, 10), logged(0, 5, 20)]);
  log("runSubagent-scout-call_1", [logged(0, 3, 4)]);
  log("title-b2", [logged(0, 2, 1000)]);
  const { sessions, totals } = await home.replay();
  expect(bill(sessions[0])).toBe("scope:3 design:1 build:1");
  expect(sessions[0].stays.map(({ tokens }) => tokens.output)).toEqual([34, 40, 30]);
  expect(totals).toMatchObject({ requests: 5, unpricedRequests: 1, tokens: { input: 1220, cacheRead: 980 } });
  expect(sessions[0].planUnits).toEqual({ "AI credits": 4.5 });
  expect(factsOf(path, "request-made").at(-2)).toMatchObject({ model: MODEL, wholeTurn: true });
});

test("a chat that is read as it grows counts once, though its log comes late and is later deleted", async () => {
  const { home, save, log, logs } = editor();
  const figures = async () => {
    const { turns, requests, tokens, unpricedRequests } = (await home.replay()).totals;
    return [turns, requests, tokens?.output, unpricedRequests];
  };
  const first = turn(0, "/scope", { promptTokens: 100, completionTokens: 30 });
  log("main", [logged(0, 1, 10)]);
  save([{ ...first, modelState: { value: 0 }, result: undefined }]);
  expect(await figures()).toEqual([1, 1, 10, 0]);
  save([first]);
  expect(await figures()).toEqual([1, 2, 10, 1]);
  log("main", [logged(0, 1, 10), logged(0, 5, 20)]);
  expect(await figures()).toEqual([1, 2, 30, 0]);
  rmSync(logs, { recursive: true });
  save([first, turn(1, "/design", { completionTokens: 5 })]);
  expect(await figures()).toEqual([2, 3, 35, 1]);
});

test("in a workspace of several folders, a chat belongs to the one that it edits", async () => {
  const { home, storage, save } = editor();
  const folders = [{ path: "notes" }, { path: home.project }];
  const file = put(join(home.path, "all.code-workspace"), JSON.stringify({ folders }));
  put(join(home.path, "notes", "todo.md"), "");
  put(join(storage, "workspace.json"), JSON.stringify({ workspace: pathToFileURL(file).href }));
  const uri = pathToFileURL(join(home.project, "cart.js")).href;
  save([turn(0, "/build", { response: [{ kind: "textEditGroup", uri }] })]);
  expect((await home.replay()).sessions.map(way)).toEqual(["build"]);
});

const hookCall = (event, name, fields) => ({
  event,
  at: START,
  payload: {
    hook_event_name: name,
    session_id: "chat",
    timestamp: new Date(START).toISOString(),
    cwd: "/shop",
    ...fields,
  },
});

test("a chat that hooks saw too is one session", async () => {
  const { home, save } = editor();
  const send = (seconds, event, name, fields) => {
    const timestamp = new Date(START + seconds * 1000).toISOString();
    const call = hookCall(event, name, { timestamp, cwd: home.project, ...fields });
    recordHook(copilot, call, { home: home.path, env: {} }, home.data);
  };
  send(1, "userPromptSubmitted", "UserPromptSubmit", { prompt: "/scope the cart" });
  send(2, "userPromptSubmitted", "UserPromptSubmit", { prompt: "Look around", session_id: "toolu_1" });
  send(9, "agentStop", "Stop");
  send(61, "userPromptSubmitted", "UserPromptSubmit", { prompt: "/design" });
  expect((await home.replay()).sessions.map(way)).toEqual(["scope design"]);
  save([turn(0, "/scope the cart")]);
  const { sessions, totals } = await home.replay();
  expect([sessions.map(way), totals.turns]).toEqual([["scope design"], 2]);
});

test("the editor is refused in its own form, also through Claude Code's hooks", () => {
  const refusal = (...call) => copilot.braking.gateOf(hookCall(...call)).refusal("No", false);
  const tool = { tool_name: "run_in_terminal", tool_input: { command: "ls" } };
  const transcript_path = "C:\\Code\\GitHub.copilot-chat\\transcripts\\chat.jsonl";
  expect(refusal("userPromptSubmitted", "UserPromptSubmit")).toMatchObject({ continue: false, stopReason: "No" });
  expect(refusal(undefined, "UserPromptSubmit", { transcript_path })).toMatchObject({ continue: false });
  expect(refusal(undefined, "PreToolUse", { ...tool, tool_use_id: "a" }).hookSpecificOutput).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: "No",
  });
  expect(refusal(undefined, "PreToolUse", tool)).toEqual({
    permissionDecision: "deny",
    permissionDecisionReason: "No",
  });
  expect(copilot.braking.gateOf(hookCall("preToolUse", "PreToolUse", tool)).shell).toBe("ls");
});

test("an exported chat can be named", () => {
  const path = put(join(scratch(), "chat.json"), JSON.stringify({ requests: [turn(0, "a")] }));
  expect(copilot.findTranscript(path)).toHaveLength(1);
  expect(factsOf(path, "turn-started")).toHaveLength(1);
});
