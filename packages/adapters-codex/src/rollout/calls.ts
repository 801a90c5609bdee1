// Tool calls. A call and its output are always written; newer versions add an item between them, which says more.
// In code mode the call is a script, and only the items show what it ran.
import {
  asObject,
  asObjects,
  asText,
  asTime,
  excerpt,
  fingerprint,
  type JsonObject,
  parseObject,
  programOf,
} from "@escouade/engine/adapter";
import { skillAt, skillReadBy, skillReadByScript } from "../skills.ts";
import {
  commandText,
  PATCH,
  QUESTION,
  roleOf,
  SCRIPT,
  SHELL,
  SPAWN,
  targetOf,
  toolName,
  wakesSubagent,
} from "../tools.ts";
import { distinctWrites, writesOfChanges } from "../writes.ts";
import { OK, outputText, type Result, resultOf } from "./output.ts";
import type { Line, OpenCall } from "./state.ts";
import { reportLaunch, reportWork } from "./subagents.ts";
import { observe, observeEffect } from "./turns.ts";

/** Calls that never get an output are forgotten past this many. */
const MAX_OPEN_CALLS = 100;

function reportCall({ id, tool, at }: OpenCall, command: string | undefined, line: Line): void {
  observe(line, {
    type: "tool-called",
    key: id,
    at,
    line: line.line,
    agent: line.state.agent,
    tool,
    fingerprint: command && fingerprint(command),
    program: command && programOf(command),
  });
}

function reportResult(call: OpenCall, { outcome, error }: Result, at: number | null, line: Line): void {
  const { id: key, skill } = call;
  const { agent } = line.state;
  if (outcome === "denied")
    observe(line, { type: "permission-answered", key, at, line: line.line, agent, granted: false });
  observe(line, { type: "tool-ended", key, at, line: line.line, agent, outcome, error });
  if (outcome !== "ok") return;
  if (skill)
    observeEffect(line, { type: "command-invoked", key, at, line: line.line, agent, name: skill, by: "agent" });
  for (const { path, phase, previousPhase } of call.writes ?? [])
    observeEffect(line, {
      type: "file-written",
      key: `${key}:${path}`,
      at,
      line: line.line,
      agent,
      path,
      phase,
      previousPhase,
    });
}

function takeCall(id: unknown, { state }: Line): OpenCall | undefined {
  const index = state.calls.findIndex((open) => open.id === id);
  return index < 0 ? undefined : state.calls.splice(index, 1)[0];
}

export function readCall(payload: JsonObject, line: Line): void {
  const { state, at } = line;
  const id = asText(payload.call_id);
  const tool = payload.type === "local_shell_call" ? SHELL : toolName(asText(payload.name) ?? "");
  if (id === undefined || tool === "") return line.report.lose("damaged", line.line);
  const call: OpenCall = { id, tool, at };
  if (state.calls.push(call) > MAX_OPEN_CALLS) state.calls.shift();
  state.inheritsTotal = false;
  state.held ??= [];
  if (tool === SCRIPT) {
    call.skill = skillReadByScript(asText(payload.input) ?? "");
    return;
  }

  const input = asObject(payload.action) ?? parseObject(asText(payload.arguments) ?? "{}") ?? {};
  const command = tool === SHELL ? commandText(input.cmd ?? input.command) : undefined;
  reportCall(call, command, line);
  if (command !== undefined) {
    call.skill = skillReadBy(command);
    if (/^apply_?patch\b/.test(command)) call.writes = distinctWrites(command, asText(input.workdir) ?? state.cwd);
  } else if (tool === PATCH) {
    call.writes = distinctWrites(asText(payload.input) ?? asText(input.input) ?? "", state.cwd);
  } else if (tool === SPAWN) {
    const message = asText(input.message);
    call.role = roleOf(input);
    call.task = message && fingerprint(message);
  } else if (tool === QUESTION) {
    observe(line, { type: "question-asked", key: id, at, line: line.line, agent: state.agent, call: id });
  } else if (tool === "send_message" || wakesSubagent(tool)) call.target = targetOf(input);
}

export function readOutput(payload: JsonObject, line: Line): void {
  const call = takeCall(payload.call_id, line);
  if (!call) return;
  const text = outputText(payload.output);
  let result = resultOf(text);
  if (call.tool === SCRIPT) {
    // A script is a call in its own right only where its items do not tell the whole story.
    if (call.hasItems && result === OK) return;
    reportCall(call, undefined, line);
  }
  const answer = call.tool === SPAWN || call.tool === QUESTION ? parseObject(text) : {};
  if (!answer && result === OK) result = { outcome: "failed", error: excerpt(text) };
  reportResult(call, result, line.at, line);
  if (result !== OK) return;

  const { id: key, tool, target } = call;
  const { at, state } = line;
  if (tool === QUESTION) observe(line, { type: "question-answered", key, at, line: line.line, agent: state.agent });
  else if (tool === "send_message" && target)
    observe(line, { type: "message-sent", key, at, line: line.line, agent: state.agent, to: target });
  else if (!call.hasItems) {
    const child = asText(answer?.agent_id) ?? excerpt(asText(answer?.task_name));
    if (child) reportLaunch(call, child, line);
    else if (target) reportWork(key, call.at, target, line);
  }
}

/** The call that an item is the account of. One made inside a script is reported here, having no other record. */
function callOf(
  item: JsonObject,
  times: JsonObject,
  tool: string,
  command: string | undefined,
  line: Line,
): OpenCall | undefined {
  const id = asText(item.id) ?? asText(item.call_id);
  const open = takeCall(id, line);
  if (open || id === undefined) return open;
  const script = line.state.calls.findLast((call) => call.tool === SCRIPT);
  if (script) [script.hasItems, script.skill] = [true, undefined];
  const call: OpenCall = { id, tool, at: asTime(times.started_at_ms) ?? line.at };
  reportCall(call, command, line);
  return call;
}

function endItem(call: OpenCall, item: JsonObject, times: JsonObject, line: Line): void {
  const error = (): string | undefined => excerpt(asText(item.stderr) ?? asText(item.aggregated_output));
  const result: Result =
    item.status === "declined"
      ? { outcome: "denied" }
      : item.status === "failed" || item.success === false
        ? { outcome: "failed", error: error() }
        : OK;
  reportResult(call, result, asTime(times.completed_at_ms) ?? line.at, line);
}

export function readCommand(item: JsonObject, times: JsonObject, line: Line): void {
  if (item.source === "user_shell") return;
  const command = commandText(item.command);
  const call = callOf(item, times, SHELL, command, line);
  if (!call) return;
  call.skill = skillReadBy(command ?? "");
  for (const part of asObjects(item.parsed_cmd))
    if (part.type === "read") call.skill ??= skillAt(asText(part.path) ?? "");
  endItem(call, item, times, line);
}

export function readFileChange(item: JsonObject, times: JsonObject, line: Line): void {
  const call = callOf(item, times, PATCH, undefined, line);
  const changes = asObject(item.changes);
  if (!call) return;
  if (changes) call.writes = writesOfChanges(changes, line.state.cwd);
  endItem(call, item, times, line);
}

export function readMcpCall(item: JsonObject, times: JsonObject, line: Line): void {
  const call = callOf(item, times, `mcp__${asText(item.server) ?? ""}__${asText(item.tool) ?? ""}`, undefined, line);
  if (call) endItem(call, item, times, line);
}
