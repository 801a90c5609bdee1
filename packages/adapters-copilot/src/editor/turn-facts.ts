// One turn of a chat as facts, in order.
import { asksQuestion, asObject, asObjects, asText, excerpt, type Observation } from "@escouade/engine/adapter";
import { CREDITS } from "../usage.ts";
import type { Turn } from "./turn.ts";
import { factsOfPrompt } from "./typed-prompt.ts";

export const promptIn = ({ request: { message } }: Turn): string => asText(asObject(message)?.text ?? message) ?? "";

/** The text after the last call. Parts with no kind are the reply's own words. */
export function replyIn({ parts }: Turn): string {
  return parts
    .slice(parts.findLastIndex(({ toolId }) => toolId !== undefined) + 1)
    .map(({ kind, value }) => (kind === undefined ? (asText(value) ?? "") : kind === "inlineReference" ? "file" : ""))
    .join("");
}

export function openingOf(turn: Turn): Observation[] {
  const { key, at, line, request } = turn;
  // The editor wakes the agent when a command ends, and words the press of a button such as "Continue" as a prompt.
  if (request.isSystemInitiated === true || asText(request.confirmation) !== undefined)
    return [{ type: "turn-started", key, at, line, origin: "notice" }];
  const isConfirmed = asObjects(asObject(request.message)?.parts).some(({ kind }) => kind === "prompt");
  const hasImage = asObjects(asObject(request.variableData)?.variables).some(({ kind }) => kind === "image");
  return factsOfPrompt({ text: promptIn(turn), isConfirmed, hasImage }, { key, at, line });
}

/** `lastAt` is the time of the turn's latest fact, for a turn whose end has none. */
export function closingOf(turn: Turn, credits: number, lastAt: number | null): Observation[] {
  const { key, line, outcome, result } = turn;
  if (outcome === undefined) return [];
  const place = { key, at: turn.endedAt ?? lastAt, line };
  const facts: Observation[] = [];
  if (credits > 0) facts.push({ type: "units-spent", ...place, unit: CREDITS, amount: credits });
  if (outcome === "failed")
    facts.push({ type: "request-failed", ...place, error: excerpt(asText(asObject(result.errorDetails)?.message)) });
  if (outcome === "done" && asksQuestion(replyIn(turn))) facts.push({ type: "question-asked", ...place });
  return [...facts, { type: "turn-ended", ...place, outcome }];
}
