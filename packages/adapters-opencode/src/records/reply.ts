// An assistant message: a request, the tools that it called, and perhaps the end of the turn.

import type { JsonObject, Observation } from "@escouade/engine/adapter";
import { asCount, asksQuestion, asObject, asText, asTime, excerpt } from "@escouade/engine/adapter";
import type { LoopbackPort } from "./local-model.ts";
import type { Place } from "./place.ts";
import { callFacts, callOf, resultFacts, stopsTurn } from "./tool.ts";
import { hasUsage, request } from "./usage.ts";

export const completionOf = (message: JsonObject): number | undefined => asTime(asObject(message.time)?.completed);

export const isSummary = (message: JsonObject): boolean => message.summary === true;

function requests(
  message: JsonObject,
  parts: readonly JsonObject[],
  place: Place,
  portOf: LoopbackPort,
): Observation[] {
  const steps = parts.filter(({ type }) => type === "step-finish");
  // Early releases put a whole turn in one message, which keeps the tokens of its last step only.
  if (steps.length > 1 || (steps.length === 1 && !hasUsage(message)))
    return steps.map((step, index) =>
      request(message, step, index === 0 ? place : { ...place, key: `${place.key}:${index}` }, portOf),
    );
  // A subtask or a person's shell command is stored as a reply too, but has no step.
  const hasActed = parts.some(({ type }) => type === "step-start") && parts.some(callOf);
  return hasUsage(message) || hasActed ? [request(message, message, place, portOf)] : [];
}

/** How a completed message ended the turn, if its own record says that it did. */
export function endFacts(message: JsonObject, place: Place, finish = asText(message.finish)): Observation[] {
  const error = asObject(message.error);
  if (error?.name === "MessageAbortedError") return [{ type: "turn-ended", ...place, outcome: "interrupted" }];
  if (error) {
    const data = asObject(error.data);
    const text = excerpt(asText(data?.message) ?? asText(error.name));
    return [
      { type: "request-failed", ...place, status: asCount(data?.statusCode), error: text },
      { type: "turn-ended", ...place, outcome: "failed" },
    ];
  }
  const goesOn = finish === undefined || finish === "tool-calls" || finish === "unknown";
  return goesOn ? [] : [{ type: "turn-ended", ...place, outcome: "done" }];
}

export function compactionFacts(message: JsonObject, place: Place, cause?: JsonObject): Observation[] {
  if (message.error) return [];
  const trigger = typeof cause?.auto === "boolean" ? (cause.auto ? "auto" : "manual") : undefined;
  return [{ type: "context-compacted", ...place, trigger }];
}

/** Early releases give no `finish`: a message that has a reply after its last tool call is the turn's last. */
function finishOf(message: JsonObject, parts: readonly JsonObject[]): string | undefined {
  const last = parts.findLast(({ type }) => type === "text" || type === "tool");
  return asText(message.finish) ?? (last?.type === "text" ? "stop" : undefined);
}

/** For a message that is still being written, this gives only the facts that will stay true. */
export function replyFacts(
  message: JsonObject,
  parts: readonly JsonObject[],
  place: Place,
  portOf: LoopbackPort,
): Observation[] {
  const calls = parts.flatMap((part) => callOf(part) ?? []);
  const cwd = asText(asObject(message.path)?.cwd);
  const toolFacts = calls.flatMap((call) => [...callFacts(call, place), ...resultFacts(call, place, cwd)]);
  const facts = [...requests(message, parts, place, portOf), ...toolFacts.sort((a, b) => (a.at ?? 0) - (b.at ?? 0))];
  const at = completionOf(message);
  if (at === undefined) return facts;

  const end = { ...place, at };
  if (!message.error && calls.some(stopsTurn))
    return [...facts, { type: "turn-ended", ...end, outcome: "interrupted" }];
  const ending = endFacts(message, end, finishOf(message, parts));
  const reply = asText(parts.findLast(({ type }) => type === "text")?.text);
  if (ending.length > 0 && !message.error && !isSummary(message) && reply !== undefined && asksQuestion(reply))
    facts.push({ type: "question-asked", ...end });
  return [...facts, ...ending];
}
