// Where turns end. What the harness calls a turn is one request with its tools.
import { asCount, asksQuestion, asObjects, asText, excerpt, type Observed } from "@escouade/engine/adapter";
import { type Event, type OpenTurn, remember, take } from "./state.ts";

export const turnOf = ({ place, state }: Event): OpenTurn | undefined =>
  state.turns.find(({ agent }) => agent === place.agent);

export function openTurn({ place: { agent }, state }: Event): void {
  take(state.turns, (turn) => turn.agent === agent);
  remember(state.turns, { agent });
  if (agent === undefined) state.notice = undefined;
}

export function endTurn({ place, state, observe }: Event, outcome: Observed<"turn-ended">["outcome"]): void {
  if (take(state.turns, ({ agent }) => agent === place.agent)) observe({ type: "turn-ended", ...place, outcome });
}

/** Ends all open turns, once the harness's process is gone. */
export function cutTurns({ place, state, observe }: Event, at: number | null): void {
  for (const { agent } of state.turns.splice(0)) {
    const key = agent === undefined ? place.key : `${place.key}:${agent}`;
    observe({ type: "turn-ended", key, at, line: place.line, agent, outcome: "interrupted" });
  }
  state.skills = [];
  state.notice = undefined;
}

function wakeOnNotice(event: Event): void {
  const { notice } = event.state;
  if (!notice || event.place.agent !== undefined) return;
  const { place, ...about } = notice;
  event.observe({ type: "turn-started", ...place, origin: "notice", ...about });
  openTurn(event);
}

export function readRequestStart(event: Event): void {
  wakeOnNotice(event);
  openTurn(event);
}

export function readReply(event: Event): void {
  const { data, place, state } = event;
  // The harness fetches the result that a notice is about with a reply of its own, before any request.
  wakeOnNotice(event);
  if (place.agent === undefined) state.model = asText(data.model) ?? state.model;
  const turn = turnOf(event);
  if (!turn) return;
  const text = asText(data.content);
  const isLaterChunk = (asCount(data.chunkIndex) ?? 0) > 0;
  if (asObjects(data.toolRequests).length > 0) turn.reply = "calls";
  else if (!isLaterChunk || (turn.reply !== "calls" && text !== undefined))
    turn.reply = asksQuestion(text ?? "") ? "question" : "answer";
}

/** In autopilot, the agent stops by calling a tool. */
export function readTaskComplete(event: Event): void {
  const turn = turnOf(event);
  if (turn && event.data.success !== false) turn.reply = "answer";
}

export function readRequestEnd(event: Event): void {
  const { place } = event;
  const reply = turnOf(event)?.reply;
  if (reply === "question" && place.agent === undefined) event.observe({ type: "question-asked", ...place });
  if (reply === "question" || reply === "answer") endTurn(event, "done");
}

export function readError(event: Event): void {
  const { data, place } = event;
  const status = asCount(data.statusCode);
  if (status === undefined && !turnOf(event)) return;
  event.observe({ type: "request-failed", ...place, status, error: excerpt(asText(data.message)) });
  endTurn(event, "failed");
}
