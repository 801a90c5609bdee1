// Tool calls, their permissions and their results. A write counts only once its result says that it worked.
import {
  absolutePath,
  asObject,
  asObjects,
  asText,
  callTimed,
  excerpt,
  type JsonObject,
  operationsDone,
  operationsOfCall,
  type Write,
} from "@escouade/engine/adapter";
import {
  argumentsOf,
  exitCodeIn,
  factsOfApproval,
  factsOfCall,
  isQuestion,
  isShell,
  shellOf,
  titleOf,
} from "../calls.ts";
import { factsOfWrites, writesOf } from "../writes.ts";
import { type Event, type OpenCall, remember, take } from "./state.ts";
import { endOperations, startWork } from "./work.ts";

const SHELL_ID = /<[^<>]*shellId: ([\w.-]+)[^<>]*>\s*$/;
const AGENT_ID = /agent_id: ([\w-]+)/;

export function readCall({ data, place: eventPlace, state, observe }: Event): void {
  const id = asText(data.toolCallId);
  const tool = asText(data.toolName);
  if (id === undefined || tool === undefined) return;
  const place = { ...eventPlace, key: id };
  const args = argumentsOf(data.arguments);
  for (const fact of factsOfCall(tool, args, place)) observe(fact);
  if (isQuestion(tool)) observe({ type: "question-asked", ...place, call: id });
  remember(state.calls, {
    id,
    tool,
    writes: writesOf(tool, args, state.cwd),
    wakes: tool === "write_agent" ? excerpt(asText(args.agent_id)) : undefined,
    isBackground: tool === "task" && args.mode === "background",
    operations: operationsOfCall(tool, args, shellOf(tool, args)),
    title: titleOf(tool, args),
    shell: /^read_(?:bash|powershell)$/.test(tool) ? excerpt(asText(args.shellId)) : undefined,
    runsSince: state.showsPermissions ? place.at : null,
  });
}

export function readPermissionRequest({ data, place, state, observe }: Event): void {
  const id = asText(data.requestId);
  const call = asText(asObject(data.permissionRequest)?.toolCallId);
  if (id === undefined) return;
  remember(state.permissions, { id, call: call ?? id, at: place.at });
  observe({ type: "permission-asked", ...place, key: call ?? id });
}

export function readPermissionAnswer({ data, place, state, observe }: Event): void {
  const request = take(state.permissions, ({ id }) => id === data.requestId);
  const kind = asText(asObject(data.result)?.kind) ?? "";
  const granted = kind.startsWith("approved");
  const isByPerson =
    data.decisionSource === undefined
      ? granted || kind === "denied-interactively-by-user"
      : data.decisionSource === "human_response";
  if (!request) return;
  // Other calls may have been held up behind this one.
  for (const call of state.calls) call.runsSince = place.at;
  const elapsed = place.at === null || request.at === null ? undefined : Math.max(0, place.at - request.at);
  // A rule's answer ends the wait too, and took none of a person's time.
  const waitedMs = isByPerson ? elapsed : 0;
  observe({ type: "permission-answered", ...place, key: asText(data.toolCallId) ?? request.call, granted, waitedMs });
}

/** Older versions give the exit code only at the end of the output. */
function exitCodeOf(data: JsonObject, ending: string): number | undefined {
  const code = asObject(data.shellExecution)?.exitCode;
  return typeof code === "number" ? code : exitCodeIn(ending);
}

/** The result has the real paths, where it has any; only the arguments have the text. */
function writesDone({ data, state }: Event, { writes }: OpenCall): readonly Write[] {
  const paths = asObjects(data.fileEdits).flatMap(({ path }) => asText(path) ?? []);
  if (paths.length === 0) return writes;
  return paths.map((edited) => {
    const path = absolutePath(edited, state.cwd);
    return { ...(writes.length === 1 && paths.length === 1 ? writes[0] : writes.find((w) => w.path === path)), path };
  });
}

/** How long a call ran without waiting. A sub-agent's call has no such time, since its own records tell. */
function ranMsOf({ place, state }: Event, { id, tool, runsSince }: OpenCall): number | undefined {
  const hasWaited = isQuestion(tool) || tool === "task" || state.permissions.some(({ call }) => call === id);
  return hasWaited || runsSince === null || place.at === null ? undefined : place.at - runsSince;
}

export function readResult(event: Event): void {
  const { data, state, observe } = event;
  const call = take(state.calls, ({ id }) => id === data.toolCallId);
  if (!call) return;
  const place = { ...event.place, key: call.id };
  const error = data.success === false ? (asObject(data.error) ?? {}) : undefined;
  if (error?.code === "denied" || error?.code === "rejected")
    return observe({ type: "tool-ended", ...place, outcome: "denied" });
  for (const fact of callTimed(ranMsOf(event, call), place)) observe(fact);
  const reportFailure = (reason: string | undefined, output?: string): void => {
    observe({ type: "tool-ended", ...place, outcome: "failed", error: reason });
    for (const fact of operationsDone(call.operations, { ...place, failed: true, output })) observe(fact);
  };
  if (error) return reportFailure(excerpt(asText(error.message)));
  const output = asText(asObject(data.result)?.content) ?? "";
  const ending = isShell(call.tool) ? output.slice(-1000) : "";
  const code = exitCodeOf(data, ending);
  if (code) reportFailure(`exit code ${code}`, output);
  else observe({ type: "tool-ended", ...place, outcome: "ok" });
  const polledCode = call.shell === undefined ? undefined : exitCodeOf(data, output);
  const polled = state.work.findLast(({ id }) => id === call.shell);
  if (polledCode !== undefined) endOperations(event, polled, polledCode !== 0, output);
  if (code) return;

  if (isQuestion(call.tool)) observe({ type: "question-answered", ...place });
  for (const fact of factsOfApproval(call.tool, output, call.title, place)) {
    observe(fact);
    state.isPlanning = state.wasPlanning = false;
  }
  for (const fact of factsOfWrites(writesDone(event, call), place)) observe(fact);
  const child = call.wakes ?? (call.isBackground ? AGENT_ID.exec(output)?.[1] : undefined);
  const running = child ?? (code === undefined ? SHELL_ID.exec(ending)?.[1] : undefined);
  if (running !== undefined || call.isBackground) startWork(event, call, running ?? call.id, child);
  else for (const fact of operationsDone(call.operations, { ...place, failed: false, output })) observe(fact);
}
