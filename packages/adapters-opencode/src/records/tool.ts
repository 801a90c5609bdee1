// A tool part. Its facts go by the part's id, since some providers give the same call id again and again.

import type { JsonObject, Observation } from "@escouade/engine/adapter";
import {
  asObject,
  asText,
  asTime,
  excerpt,
  fingerprint,
  operationsDone,
  operationsOfCall,
  shellFacts,
} from "@escouade/engine/adapter";
import type { Place } from "./place.ts";
import { writesOf } from "./writes.ts";

const REJECTED = /^(?:Error: )?The user (?:rejected permission|declined this tool call)/;
const FORBIDDEN = /^(?:Error: )?The user has specified a rule/;
const DISMISSED = /^(?:Error: )?The user dismissed this question/;
const FAILED_CHILD = /^Subagent (?:failed|cancelled) \(sessionID: (\w+)\)/;
export const QUESTIONS = new Set(["question", "plan_enter", "plan_exit"]);
/** OpenCode 2 renamed these tools. The calls that it migrated keep the old names. */
export const SHELLS = new Set(["bash", "shell"]);
export const LAUNCHERS = new Set(["task", "subagent"]);

interface Call {
  readonly key: string;
  readonly tool: string;
  readonly state: JsonObject;
  readonly input: JsonObject;
  readonly start: number | undefined;
  readonly end: number | undefined;
}

/** Undefined for any other part, and while the model is still writing the call's input. */
export function callOf(part: JsonObject): Call | undefined {
  const key = asText(part.id);
  const tool = asText(part.tool);
  const state = asObject(part.state);
  if (part.type !== "tool" || !key || !tool || !state) return undefined;
  if (state.status === "pending" || state.status === "streaming") return undefined;
  const time = asObject(state.time);
  return { key, tool, state, input: asObject(state.input) ?? {}, start: asTime(time?.start), end: asTime(time?.end) };
}

/** An error is a text in version 1, and has a type and a message in version 2. */
const errorOf = ({ state }: Call): string => asText(state.error) ?? asText(asObject(state.error)?.message) ?? "";

export function childOf(call: Call): string | undefined {
  const metadata = asObject(call.state.metadata);
  return asText(metadata?.sessionId) ?? asText(metadata?.sessionID) ?? FAILED_CHILD.exec(errorOf(call))?.[1];
}

/** The call came back, and left its work running. */
const isBackground = ({ state }: Call): boolean =>
  state.status === "completed" && asObject(state.metadata)?.status === "running";

/** A refusal stops the agent, unless the person said what to do instead. */
export function stopsTurn(call: Call): boolean {
  const error = errorOf(call);
  return DISMISSED.test(error) || (REJECTED.test(error) && !error.includes("following feedback"));
}

const shellOf = ({ tool, input }: Call): string | undefined => (SHELLS.has(tool) ? asText(input.command) : undefined);

export function callFacts(call: Call, message: Place): Observation[] {
  const { key, tool, state, input, start } = call;
  const place = { ...message, key, at: start ?? message.at };
  const facts: Observation[] = [{ type: "tool-called", ...place, tool, ...shellFacts(shellOf(call)) }];
  if (tool === "plan_exit" && place.agent === undefined) facts.push({ type: "plan-proposed", ...place });
  if (QUESTIONS.has(tool)) facts.push({ type: "question-asked", ...place, call: key });
  if (!LAUNCHERS.has(tool)) return facts;
  const child = childOf(call);
  // A call that was refused, or that names no known agent, never gets a child.
  if (child === undefined && state.status !== "completed") return facts;
  const role = excerpt(asText(input.subagent_type) ?? asText(input.agent));
  const prompt = asText(input.prompt);
  facts.push({ type: "subagent-launched", ...place, role, task: prompt && fingerprint(prompt) });
  if (child !== undefined)
    facts.push({ type: "work-started", ...place, child, ...(isBackground(call) && { background: true }) });
  return facts;
}

function operationFacts(call: Call, place: Place, failed: boolean): Observation[] {
  const operations = operationsOfCall(call.tool, call.input, shellOf(call));
  return operationsDone(operations, { ...place, failed, output: asText(call.state.output) });
}

function failureFacts(call: Call, error: string, place: Place): Observation[] {
  const denial: Observation = { type: "tool-ended", ...place, outcome: "denied" };
  if (REJECTED.test(error)) return [{ type: "permission-answered", ...place, granted: false }, denial];
  if (FORBIDDEN.test(error) || asObject(call.state.error)?.type === "permission.rejected") return [denial];
  const failure: Observation = { type: "tool-ended", ...place, outcome: "failed", error: excerpt(error) };
  return [failure, ...operationFacts(call, place, true)];
}

export function resultFacts(call: Call, message: Place, cwd: string | undefined): Observation[] {
  const { key, tool, state, input } = call;
  const place = { ...message, key, at: call.end ?? call.start ?? message.at };
  if (state.status === "error") return failureFacts(call, errorOf(call), place);
  if (state.status !== "completed") return [];
  if (isBackground(call)) return [{ type: "tool-ended", ...place, outcome: "ok" }];
  const { exit, signal, timeout } = (SHELLS.has(tool) && asObject(state.metadata)) || {};
  if (timeout === true || asText(signal))
    return failureFacts(call, timeout ? "Timed out" : `Killed by ${signal}`, place);
  if (typeof exit === "number" && exit !== 0) return failureFacts(call, `Exit code ${exit}`, place);

  const facts: Observation[] = [{ type: "tool-ended", ...place, outcome: "ok" }, ...operationFacts(call, place, false)];
  const skill = tool === "skill" ? excerpt(asText(input.name) ?? asText(input.id)) : undefined;
  if (skill !== undefined) facts.push({ type: "command-invoked", ...place, name: skill, by: "agent" });
  if (QUESTIONS.has(tool)) facts.push({ type: "question-answered", ...place });
  if (tool === "plan_enter" && place.agent === undefined) facts.push({ type: "planning-started", ...place });
  if (tool === "plan_exit" && place.agent === undefined)
    facts.push({ type: "planning-ended", ...place, accepted: true });
  for (const [index, write] of writesOf(tool, state, cwd).entries())
    facts.push({ type: "file-written", ...place, key: index === 0 ? key : `${key}:${index}`, ...write });
  return facts;
}
