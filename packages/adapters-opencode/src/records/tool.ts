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

const REJECTED = /^(?:Error: )?The user rejected permission/;
const FORBIDDEN = /^(?:Error: )?The user has specified a rule/;
const DISMISSED = /^(?:Error: )?The user dismissed this question/;
export const QUESTIONS = new Set(["question", "plan_enter", "plan_exit"]);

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
  if (part.type !== "tool" || !key || !tool || !state || state.status === "pending") return undefined;
  const time = asObject(state.time);
  return { key, tool, state, input: asObject(state.input) ?? {}, start: asTime(time?.start), end: asTime(time?.end) };
}

/** A refusal stops the agent, unless the person said what to do instead. */
export function stopsTurn({ state }: Call): boolean {
  const error = asText(state.error) ?? "";
  return DISMISSED.test(error) || (REJECTED.test(error) && !error.includes("following feedback"));
}

const shellOf = ({ tool, input }: Call): string | undefined => (tool === "bash" ? asText(input.command) : undefined);

export function callFacts(call: Call, message: Place): Observation[] {
  const { key, tool, state, input, start } = call;
  const place = { ...message, key, at: start ?? message.at };
  const facts: Observation[] = [{ type: "tool-called", ...place, tool, ...shellFacts(shellOf(call)) }];
  if (tool === "plan_exit" && place.agent === undefined) facts.push({ type: "plan-proposed", ...place });
  if (QUESTIONS.has(tool)) facts.push({ type: "question-asked", ...place, call: key });
  if (tool !== "task") return facts;
  const child = asText(asObject(state.metadata)?.sessionId);
  // A call that was refused, or that names no known agent, never gets a child.
  if (child === undefined && state.status !== "completed") return facts;
  const role = excerpt(asText(input.subagent_type));
  const prompt = asText(input.prompt);
  facts.push({ type: "subagent-launched", ...place, role, task: prompt && fingerprint(prompt) });
  if (child !== undefined) facts.push({ type: "work-started", ...place, child });
  return facts;
}

function operationFacts(call: Call, place: Place, failed: boolean): Observation[] {
  const operations = operationsOfCall(call.tool, call.input, shellOf(call));
  return operationsDone(operations, { ...place, failed, output: asText(call.state.output) });
}

function failureFacts(call: Call, error: string, place: Place): Observation[] {
  const denial: Observation = { type: "tool-ended", ...place, outcome: "denied" };
  if (REJECTED.test(error)) return [{ type: "permission-answered", ...place, granted: false }, denial];
  if (FORBIDDEN.test(error)) return [denial];
  const failure: Observation = { type: "tool-ended", ...place, outcome: "failed", error: excerpt(error) };
  return [failure, ...operationFacts(call, place, true)];
}

export function resultFacts(call: Call, message: Place, cwd: string | undefined): Observation[] {
  const { key, tool, state, input } = call;
  const place = { ...message, key, at: call.end ?? call.start ?? message.at };
  if (state.status === "error") return failureFacts(call, asText(state.error) ?? "", place);
  if (state.status !== "completed") return [];
  const exit = tool === "bash" ? asObject(state.metadata)?.exit : undefined;
  if (typeof exit === "number" && exit !== 0) return failureFacts(call, `Exit code ${exit}`, place);

  const facts: Observation[] = [{ type: "tool-ended", ...place, outcome: "ok" }, ...operationFacts(call, place, false)];
  const skill = tool === "skill" ? excerpt(asText(input.name)) : undefined;
  if (skill !== undefined) facts.push({ type: "command-invoked", ...place, name: skill, by: "agent" });
  if (QUESTIONS.has(tool)) facts.push({ type: "question-answered", ...place });
  if (tool === "plan_enter" && place.agent === undefined) facts.push({ type: "planning-started", ...place });
  if (tool === "plan_exit" && place.agent === undefined)
    facts.push({ type: "planning-ended", ...place, accepted: true });
  for (const [index, write] of writesOf(tool, state, cwd).entries())
    facts.push({ type: "file-written", ...place, key: index === 0 ? key : `${key}:${index}`, ...write });
  return facts;
}
