// A hook's payload, as the facts that the transcript will also hold. Tool calls have the same ids in both.

import {
  asCount,
  asksQuestion,
  asObject,
  asText,
  excerpt,
  type HookCall,
  type Host,
  type Json,
  type JsonObject,
  type Reporter,
} from "@escouade/engine/adapter";
import { definedOn } from "./folders.ts";
import { commandOf, endTurn, readPrompt } from "./transcript/prompt.ts";
import { enterSession } from "./transcript/session.ts";
import { initialState, type Line, placeOf } from "./transcript/state.ts";
import { readCall, readCallStart, readResults } from "./transcript/tools.ts";

type Reader = (payload: JsonObject, line: Line) => void;

function readToolUse(payload: JsonObject, line: Line): void {
  readCall({ id: payload.tool_use_id, name: payload.tool_name, input: payload.tool_input }, line);
}

/** A shell's response has its two streams, and an MCP tool's is its content. */
function outputOf(response: Json | undefined): Json | undefined {
  const { stdout, stderr, content } = asObject(response) ?? {};
  return typeof stdout === "string" ? `${stdout}\n${asText(stderr) ?? ""}` : (content ?? response);
}

function readToolEnd(payload: JsonObject, line: Line): void {
  // Nothing is remembered from `PreToolUse`, but this payload repeats the call.
  const start = { ...line, at: line.at && line.at - (asCount(payload.duration_ms) ?? 0) };
  readToolUse(payload, start);
  // `duration_ms` leaves out the wait for permission.
  readCallStart({ toolUseId: payload.tool_use_id }, start);
  const hasFailed = payload.hook_event_name === "PostToolUseFailure";
  const result = {
    type: "tool_result",
    tool_use_id: payload.tool_use_id,
    is_error: hasFailed,
    content: hasFailed ? payload.error : outputOf(payload.tool_response),
  };
  readResults({ toolUseResult: payload.tool_response }, [result], line);
}

function readExpansion(payload: JsonObject, line: Line): void {
  const command = commandOf(asText(payload.command_name), asText(payload.command_args));
  if (command) line.observe({ type: "command-invoked", ...placeOf(line), ...command, by: "person" });
}

function readStop(payload: JsonObject, line: Line): void {
  const key = `${line.key}:${line.agent ?? "stop"}:${line.at}`;
  if (line.agent === undefined && asksQuestion(asText(payload.last_assistant_message) ?? ""))
    line.observe({ type: "question-asked", ...placeOf(line, key) });
  endTurn(line, key, payload.hook_event_name === "StopFailure" ? "failed" : "done");
}

function readSubagentStart(payload: JsonObject, line: Line): void {
  const { agent } = line;
  if (agent === undefined) return;
  line.observe({ type: "subagent-started", ...placeOf(line, agent), role: excerpt(asText(payload.agent_type)) });
  line.observe({ type: "turn-started", ...placeOf(line, `${agent}:${line.at}`), origin: "parent" });
}

function readCompaction(payload: JsonObject, line: Line): void {
  const trigger = payload.trigger === "manual" || payload.trigger === "auto" ? payload.trigger : undefined;
  line.observe({ type: "context-compacted", ...placeOf(line, `${line.session}:${line.at}`), trigger });
}

function readPermission(payload: JsonObject, line: Line): void {
  const tool = excerpt(asText(payload.tool_name));
  line.observe({ type: "permission-asked", ...placeOf(line, `${line.key}:${line.at}`), tool });
}

function readSessionEnd(_: JsonObject, line: Line): void {
  line.observe({ type: "session-ended", ...placeOf(line, `${line.session}:${line.at}`) });
}

const READERS: ReadonlyMap<string, Reader> = new Map<string, Reader>([
  ["SessionStart", () => {}],
  [
    "UserPromptSubmit",
    (payload, line) => readPrompt({ permissionMode: payload.permission_mode, cwd: payload.cwd }, payload.prompt, line),
  ],
  ["UserPromptExpansion", readExpansion],
  ["PreToolUse", readToolUse],
  ["PermissionRequest", readPermission],
  ["PostToolUse", readToolEnd],
  ["PostToolUseFailure", readToolEnd],
  ["SubagentStart", readSubagentStart],
  // Compactions and suggestions end like sub-agents of no type, which never started.
  ["SubagentStop", (payload, line) => (asText(payload.agent_type) ? readStop(payload, line) : undefined)],
  ["PostCompact", readCompaction],
  ["Stop", readStop],
  ["StopFailure", readStop],
  ["Interrupt", (_, line) => endTurn(line, `${line.key}:interrupt:${line.at}`, "interrupted")],
  ["SessionEnd", readSessionEnd],
]);

export const EVENTS = [...READERS.keys()];

export const eventOf = ({ payload, event }: HookCall): string => asText(payload.hook_event_name) ?? event ?? "";

/** Copilot CLI and Cursor run Claude Code's hooks too, with fields that it never sends. */
export function borrowerOf(payload: JsonObject): string | undefined {
  if (payload.cursor_version !== undefined) return "cursor";
  return payload.timestamp === undefined ? undefined : "copilot";
}

export const sessionOf = (payload: JsonObject): string | undefined =>
  borrowerOf(payload) ? undefined : asText(payload.session_id);

export const turnKeyOf = ({ payload, at }: HookCall, session: string): string =>
  asText(payload.prompt_id) ?? `${session}:${at}`;

export function readHook(call: HookCall, report: Reporter, host: Host): void {
  const { payload, at } = call;
  const name = eventOf(call);
  const read = READERS.get(name);
  const session = sessionOf(payload);
  if (!read || session === undefined) return;
  const line: Line = {
    state: initialState(),
    session,
    key: turnKeyOf(call, session),
    at,
    line: 0,
    agent: asText(payload.agent_id),
    isDefined: definedOn(host),
    observe: (observation) => report.observe(session, observation),
  };
  if (name === "SessionStart" || name === "UserPromptSubmit") enterSession({ cwd: payload.cwd }, line, false);
  read({ ...payload, hook_event_name: name, tool_input: asObject(payload.tool_input) }, line);
}
