// What a call's result says of the work behind it: how long that ran, and a relayed sub-agent's last request.
import { asAmount, asCount, asObject, callTimed, isLongCall, type JsonObject } from "@escouade/engine/adapter";
import { endTurn } from "./prompt.ts";
import { type Line, type OpenCall, placeOf } from "./state.ts";
import { requestOf } from "./usage.ts";

export const contextOf = (usage: JsonObject): number =>
  [usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens].reduce(
    (sum: number, count) => sum + (asCount(count) ?? 0),
    0,
  );

export function readDuration(details: JsonObject, call: OpenCall, line: Line): void {
  const { at } = line;
  if (at === null || !isLongCall(call.at, at)) return;
  const seconds = asAmount(details.durationSeconds);
  const ranMs =
    call.ranMs ??
    asAmount(details.totalDurationMs ?? details.durationMs) ??
    (seconds === undefined ? at - (call.startedAt ?? at) : seconds * 1000);
  for (const fact of callTimed(ranMs, placeOf(line, call.id))) line.observe(fact);
}

/** Progress records relay only requests that call a tool. The result has the usage of the last, which calls none. */
export function endRelay(details: JsonObject, { id, relayed }: OpenCall, outer: Line): void {
  if (!relayed) return;
  const line = { ...outer, agent: relayed.agent };
  const usage = asObject(details.usage);
  if (details.status === "async_launched") return;
  if (usage && relayed.model !== undefined && contextOf(usage) !== relayed.context)
    line.observe(requestOf(line, `${id}:last`, relayed.model, usage));
  endTurn(line, `${id}:end`, details.status === "completed" ? "done" : "interrupted");
}
