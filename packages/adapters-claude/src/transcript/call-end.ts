// What a call's result says of the work behind it: how long that ran, and a relayed sub-agent's last request.
import { asAmount, asCount, asObject, type JsonObject } from "@escouade/engine/adapter";
import { endTurn } from "./prompt.ts";
import type { Line, OpenCall } from "./state.ts";
import { requestOf } from "./usage.ts";

/** A shorter call is the agent's time with no proof. */
const LONG_MS = 60_000;

export const isLong = (call: OpenCall, endedAt: number | null): boolean =>
  call.at !== null && endedAt !== null && endedAt - call.at > LONG_MS;

export const contextOf = (usage: JsonObject): number =>
  [usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens].reduce(
    (sum: number, count) => sum + (asCount(count) ?? 0),
    0,
  );

export function readDuration(details: JsonObject, call: OpenCall, line: Line): void {
  const { at, agent } = line;
  if (at === null || !isLong(call, at)) return;
  const seconds = asAmount(details.durationSeconds);
  const ranMs =
    call.ranMs ??
    asAmount(details.totalDurationMs ?? details.durationMs) ??
    (seconds === undefined ? at - (call.startedAt ?? at) : seconds * 1000);
  if (ranMs > LONG_MS)
    line.observe({ type: "call-timed", key: call.id, at, line: line.line, agent, ranMs: Math.round(ranMs) });
}

/** Progress relays only the requests that call a tool. The result has the usage of the last, which calls none. */
export function endRelay(details: JsonObject, { id, relayed }: OpenCall, outer: Line): void {
  if (!relayed) return;
  const [line, usage] = [{ ...outer, agent: relayed.agent }, asObject(details.usage)];
  if (details.status === "async_launched") return;
  if (usage && relayed.model !== undefined && contextOf(usage) !== relayed.context)
    line.observe(requestOf(line, `${id}:last`, relayed.model, usage));
  endTurn(line, `${id}:end`, details.status === "completed" ? "done" : "interrupted");
}
