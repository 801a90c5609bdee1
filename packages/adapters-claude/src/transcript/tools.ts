// Tool calls and their results. A write, a skill or a message counts only once its result says that it worked.

import {
  asObject,
  asObjects,
  asText,
  declaredPhase,
  excerpt,
  fingerprint,
  type JsonObject,
  mayDeclarePhase,
  operationsDone,
  operationsOfCall,
  planTitle,
  shellFacts,
} from "@escouade/engine/adapter";
import { endByPoll, leaveRunning, POLLS } from "./background.ts";
import { endRelay, readDuration } from "./call-end.ts";
import { endPlanning, startPlanning } from "./plan-mode.ts";
import { bareCommand, commandOf, promptText } from "./prompt.ts";
import { type Line, type OpenCall, placeOf } from "./state.ts";
import { protocolOf, readTeamEffect, TEAM_TOOLS, taskChangeOf, teamOf } from "./team.ts";
import { readSearches } from "./usage.ts";

/** Calls that never get a result are forgotten past this many. */
const MAX_OPEN_CALLS = 200;
const MAX_EARLY_RESULTS = 8;
const WRITERS = new Set(["Write", "Edit", "MultiEdit", "NotebookEdit"]);
export const LAUNCHERS = new Set(["Agent", "Task"]);
export const QUESTIONS = new Set(["AskUserQuestion", "ExitPlanMode"]);
const REJECTED = "The user doesn't want to proceed";

const OTHERS_WITH_DETAILS = ["ExitPlanMode", "Workflow", "Skill", "SlashCommand", "SendMessage", "WebSearch"];
const WITH_DETAILS = new Set([...WRITERS, ...LAUNCHERS, ...TEAM_TOOLS, ...POLLS, ...OTHERS_WITH_DETAILS]);

/** Whether the result's `toolUseResult` says more than that the call worked. */
export const needsDetails = (tool: string): boolean => WITH_DETAILS.has(tool);

function writeOf(input: JsonObject): OpenCall["write"] {
  const path = asText(input.file_path) ?? asText(input.notebook_path);
  if (path === undefined) return undefined;
  if (!mayDeclarePhase(path)) return { path };
  const edits = [input, ...asObjects(input.edits)];
  const phaseIn = (field: string): number | undefined =>
    edits.map((edit) => declaredPhase(asText(edit[field]))).find((phase) => phase !== undefined);
  return { path, phase: phaseIn("content") ?? phaseIn("new_string"), previousPhase: phaseIn("old_string") };
}

export function loadedBy(tool: string, input: JsonObject): OpenCall["command"] {
  if (tool === "Skill") return commandOf(asText(input.skill) ?? asText(input.command), asText(input.args));
  return tool === "SlashCommand" ? bareCommand(asText(input.command)?.trim() ?? "") : undefined;
}

export const shellOf = (tool: string, input: JsonObject): string | undefined =>
  tool === "Bash" || tool === "PowerShell" ? asText(input.command) : undefined;

export const roleOf = (input: JsonObject): string => excerpt(asText(input.subagent_type)) ?? "general-purpose";

export function readCall(block: JsonObject, line: Line): void {
  const key = asText(block.id);
  const tool = asText(block.name);
  if (key === undefined || tool === undefined) return;
  const input = asObject(block.input) ?? {};
  const { at, agent, state } = line;
  const shell = shellOf(tool, input);
  line.observe({ type: "tool-called", key, at, line: line.line, agent, tool, ...shellFacts(shell) });
  const title = tool === "ExitPlanMode" ? planTitle(asText(input.plan)) : undefined;
  if (tool === "ExitPlanMode" && agent === undefined)
    line.observe({ type: "plan-proposed", key, at, line: line.line, title });

  if (LAUNCHERS.has(tool)) {
    const prompt = asText(input.prompt);
    const task = prompt && fingerprint(prompt);
    line.observe({ type: "subagent-launched", ...placeOf(line, key), role: roleOf(input), task });
  } else if (QUESTIONS.has(tool)) {
    line.observe({ type: "question-asked", ...placeOf(line, key), call: key });
  }
  const open: OpenCall = {
    id: key,
    tool,
    at,
    operations: operationsOfCall(tool, input, shell),
    title,
    write: WRITERS.has(tool) ? writeOf(input) : undefined,
    command: loadedBy(tool, input),
    isBackground: (shell !== undefined && input.run_in_background === true) || tool === "Monitor",
    recipient: tool === "SendMessage" ? (excerpt(asText(input.to) ?? asText(input.recipient)) ?? "*") : undefined,
    name: LAUNCHERS.has(tool) ? excerpt(asText(input.name)) : undefined,
    protocol: tool === "SendMessage" ? protocolOf(input) : undefined,
    task: taskChangeOf(tool, input),
  };
  const early = state.early.find(({ id }) => id === key);
  if (early) readResult({}, { is_error: early.error !== null, content: early.error }, open, line);
  else if (state.calls.push(open) > MAX_OPEN_CALLS) state.calls.shift();
}

export function readCallStart(record: JsonObject, line: Line): void {
  const call = line.state.calls.find(({ id }) => id === record.toolUseId);
  if (call) call.startedAt = line.at ?? undefined;
}

/** Returns false if the content holds no result. */
export function readResults(record: JsonObject, content: unknown, line: Line): boolean {
  const results = asObjects(content).filter((block) => block.type === "tool_result");
  for (const result of results) {
    const index = line.state.calls.findIndex(({ id }) => id === result.tool_use_id);
    const [call] = index < 0 ? [] : line.state.calls.splice(index, 1);
    if (call) readResult(record, result, call, line);
    else keepEarly(result, line);
  }
  return results.length > 0;
}

function keepEarly(result: JsonObject, { state }: Line): void {
  const id = asText(result.tool_use_id);
  const error = result.is_error === true ? (excerpt(promptText(result.content)) ?? "") : null;
  if (id !== undefined && state.early.push({ id, error }) > MAX_EARLY_RESULTS) state.early.shift();
}

function readResult(record: JsonObject, result: JsonObject, call: OpenCall, line: Line): void {
  const { at, agent } = line;
  const key = call.id;
  const error = result.is_error === true ? promptText(result.content) : undefined;
  const decision = asObject(record.permissionDecision);
  const wasRejected = error?.startsWith(REJECTED) ?? false;
  const wasDenied = wasRejected || decision?.decision === "reject" || record.toolDenialKind !== undefined;

  if (wasRejected || asText(decision?.source)?.startsWith("user")) {
    const answeredAt = wasDenied ? at : (call.startedAt ?? null);
    const waitedMs = answeredAt === null || call.at === null ? undefined : Math.max(0, answeredAt - call.at);
    const answer = { at: answeredAt ?? at, granted: !wasDenied, waitedMs };
    line.observe({ type: "permission-answered", ...placeOf(line, key), ...answer });
  }
  const details = asObject(record.toolUseResult) ?? {};
  endRelay(details, call, line);
  if (!wasDenied) readDuration(details, call, line);
  const outcome = wasDenied ? "denied" : error === undefined ? "ok" : "failed";
  const firstLine =
    outcome === "failed" ? excerpt(error?.slice(0, 1000).replace(/<\/?tool_use_error>/g, "")) : undefined;
  line.observe({ type: "tool-ended", key, at, line: line.line, agent, outcome, error: firstLine });
  // A person, or a time limit, can also send a call to the background.
  const task = asText(details.backgroundTaskId);
  if (call.operations && outcome === "ok" && (call.isBackground || task !== undefined)) {
    leaveRunning({ id: key, task, agent, operations: call.operations }, line);
  } else if (call.operations && !wasDenied) {
    const output = error ?? promptText(result.content);
    for (const fact of operationsDone(call.operations, { ...placeOf(line, key), failed: outcome === "failed", output }))
      line.observe(fact);
    // The switch may have been in another repository, and the next reply knows.
    if (call.operations.some(({ operation }) => operation.endsWith("-branch"))) line.state.branch = null;
  }
  if (outcome !== "ok") return;
  if (call.tool === "EnterPlanMode") startPlanning({ ...line, key });
  if (call.tool === "ExitPlanMode")
    endPlanning({ ...line, key }, { accepted: true, title: call.title ?? planTitle(asText(details.plan)) });
  if (QUESTIONS.has(call.tool)) line.observe({ type: "question-answered", ...placeOf(line, key) });
  if (needsDetails(call.tool) || call.isBackground) readEffect(details, call, line);
}

function readEffect(details: JsonObject, call: OpenCall, line: Line): void {
  if (POLLS.has(call.tool)) return endByPoll(details, line);
  if (TEAM_TOOLS.has(call.tool)) return readTeamEffect(details, call, line);
  if (call.tool === "WebSearch") return readSearches(details, call.id, line);
  if (details.success === false) return;
  const place = placeOf(line, call.id);
  if (call.write) {
    // A hook may have rewritten the input, and only the result has the real path.
    const path = asText(details.filePath) ?? call.write.path;
    const { phase } = call.write;
    const previousPhase =
      call.write.previousPhase ?? (phase === undefined ? undefined : declaredPhase(asText(details.originalFile)));
    line.observe({ type: "file-written", ...place, path, phase, previousPhase });
  } else if (call.command) {
    const name = commandOf(asText(details.commandName), undefined)?.name ?? call.command.name;
    line.state.loaded = name;
    line.observe({ type: "command-invoked", ...place, name, args: call.command.args, by: "agent" });
  } else if (call.recipient) {
    line.observe({ type: "message-sent", ...place, to: call.recipient, kind: call.protocol });
    // A message to a sub-agent's id, as against a teammate's name, sets it to work again.
    if (/^a[\da-f]+$/.test(call.recipient) && call.recipient.length > 6)
      line.observe({ type: "work-started", ...place, child: call.recipient });
  }
  const team = details.status === "teammate_spawned" ? teamOf(details, line.session) : undefined;
  // A name that is taken gets a suffix, which only the result shows.
  const child = team
    ? (excerpt(asText(details.name)) ?? call.name)
    : (asText(details.agentId) ?? asText(details.runId));
  const background = details.status === "async_launched" || undefined;
  if (!call.recipient && (child !== undefined || call.isBackground))
    line.observe({ type: "work-started", ...place, child, background, team });
}
