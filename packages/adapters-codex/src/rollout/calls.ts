// Tool calls. A call and its output are always written; newer versions add an item between them, which says more.
// In code mode the call is a script, and only the items show what it ran.
import {
  asCount,
  asObject,
  asObjects,
  asText,
  asTime,
  callTimed,
  excerpt,
  fingerprint,
  isLongCall,
  type JsonObject,
  operationsDone,
  operationsOfCall,
  parseObject,
  shellFacts,
} from "@escouade/engine/adapter";
import { skillAt, skillReadBy, skillReadByScript } from "../skills.ts";
import {
  commandText,
  PATCH,
  POLL,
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
import { OK, outputText, printedIn, processIn, type Result, ranMsIn, resultOf } from "./output.ts";
import { type Line, type OpenCall, placeOf } from "./state.ts";
import { reportLaunch, reportWork } from "./subagents.ts";
import { observe, observeEffect } from "./turns.ts";

/** Calls that never get an output are forgotten past this many. */
const MAX_OPEN_CALLS = 100;

function reportCall({ id, tool, at }: OpenCall, command: string | undefined, line: Line): void {
  observe(line, { type: "tool-called", ...placeOf(line, id), at, tool, ...shellFacts(command) });
}

interface Ending {
  readonly at: number | null;
  readonly ranMs: number | undefined;
  readonly output: string | undefined;
}

function reportResult(call: OpenCall, { outcome, error }: Result, { at, ranMs, output }: Ending, line: Line): void {
  const { id: key, skill } = call;
  const place = { ...placeOf(line, key), at };
  if (outcome === "denied") observe(line, { type: "permission-answered", ...place, granted: false });
  else for (const fact of callTimed(ranMs, place)) observe(line, fact);
  observe(line, { type: "tool-ended", ...place, outcome, error });
  if (outcome === "denied") return;
  const done = { ...place, key: call.polls ?? key, failed: outcome === "failed", output };
  for (const fact of operationsDone(call.operations, done)) observeEffect(line, fact);
  if (outcome !== "ok") return;
  if (skill) observeEffect(line, { type: "command-invoked", ...place, name: skill, by: "agent" });
  for (const write of call.writes ?? [])
    observeEffect(line, { type: "file-written", ...place, key: `${key}:${write.path}`, ...write });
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
  call.operations = operationsOfCall(tool, input, command);
  if (command !== undefined) {
    call.skill = skillReadBy(command);
    if (/^apply_?patch\b/.test(command)) call.writes = distinctWrites(command, asText(input.workdir) ?? state.cwd);
  } else if (tool === PATCH) {
    call.writes = distinctWrites(asText(payload.input) ?? asText(input.input) ?? "", state.cwd);
  } else if (tool === POLL) {
    const polled = state.processes.find((one) => Number(one.id) === input.session_id);
    state.processes = state.processes.filter((one) => one !== polled);
    [call.operations, call.polls] = [polled?.operations, polled?.call];
  } else if (tool === SPAWN) {
    const message = asText(input.message);
    call.role = roleOf(input);
    call.task = message && fingerprint(message);
  } else if (tool === QUESTION) {
    observe(line, { type: "question-asked", ...placeOf(line, id), call: id });
  } else if (tool === "send_message" || wakesSubagent(tool)) call.target = targetOf(input);
}

/** What a command did is known only once it has ended. */
function keepIfRunning(call: OpenCall, text: string, { state }: Line): void {
  const id = processIn(text);
  const { operations } = call;
  if (id === undefined || !operations) return;
  if (state.processes.push({ id, call: call.polls ?? call.id, operations }) > MAX_OPEN_CALLS) state.processes.shift();
  call.operations = undefined;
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
  keepIfRunning(call, text, line);
  const ranMs = isLongCall(call.at, line.at) ? ranMsIn(text) : undefined;
  reportResult(call, result, { at: line.at, ranMs, output: call.operations && printedIn(text) }, line);
  if (result !== OK) return;

  const { id: key, tool, target } = call;
  if (tool === QUESTION) observe(line, { type: "question-answered", ...placeOf(line, key) });
  else if (tool === "send_message" && target)
    observe(line, { type: "message-sent", ...placeOf(line, key), to: target });
  else if (!call.hasItems) {
    const child = asText(answer?.agent_id) ?? excerpt(asText(answer?.task_name));
    if (child) reportLaunch(call, child, line);
    else if (target) reportWork(key, call.at, target, line);
  }
}

/** The call that an item is the account of. One made inside a script is reported here, having no other record. */
function callOf(item: JsonObject, times: JsonObject, line: Line, tool: string, command?: string): OpenCall | undefined {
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
  const at = asTime(times.completed_at_ms) ?? line.at;
  const { secs, nanos } = asObject(item.duration) ?? {};
  const isLong = isLongCall(asTime(times.started_at_ms) ?? call.at, at);
  const ranMs = isLong ? (asCount(secs) ?? 0) * 1000 + (asCount(nanos) ?? 0) / 1e6 : undefined;
  const output = call.operations && (asText(item.aggregated_output) ?? outputText(asObject(item.result)?.content));
  reportResult(call, result, { at, ranMs, output }, line);
}

export function readCommand(item: JsonObject, times: JsonObject, line: Line): void {
  if (item.source === "user_shell") return;
  const command = commandText(item.command);
  const call = callOf(item, times, line, SHELL, command);
  if (!call) return;
  call.skill = skillReadBy(command ?? "");
  call.operations = operationsOfCall(SHELL, {}, command);
  line.state.processes = line.state.processes.filter((one) => one.call !== call.id);
  for (const part of asObjects(item.parsed_cmd))
    if (part.type === "read") call.skill ??= skillAt(asText(part.path) ?? "");
  endItem(call, item, times, line);
}

export function readFileChange(item: JsonObject, times: JsonObject, line: Line): void {
  const call = callOf(item, times, line, PATCH);
  const changes = asObject(item.changes);
  if (!call) return;
  if (changes) call.writes = writesOfChanges(changes, line.state.cwd);
  endItem(call, item, times, line);
}

export function readMcpCall(item: JsonObject, times: JsonObject, line: Line): void {
  const call = callOf(item, times, line, `mcp__${asText(item.server) ?? ""}__${asText(item.tool) ?? ""}`);
  if (!call) return;
  call.operations ??= operationsOfCall(call.tool, asObject(item.arguments) ?? {});
  endItem(call, item, times, line);
}
