// Reports each request once. Newer versions write a usage record and repeat it in a `token_count`; older ones write
// only the `token_count`, often twice. One file can hold both ways.
import {
  asCount,
  asObject,
  asText,
  fingerprint,
  type JsonObject,
  jsonText,
  type Usage,
} from "@escouade/engine/adapter";
import { requestKey, requestMark, usageOf } from "../tokens.ts";
import { keyOf, type Line, placeOf } from "./state.ts";
import { observe, releaseEffects, turnKey } from "./turns.ts";

/** An id that is shorter than this was never meant to be unique. */
const LONG_ID = 20;

function reportRequest(key: string, model: string | undefined, usage: Usage, line: Line): void {
  const { tier, searches } = line.state;
  line.state.searches = undefined;
  observe(line, { type: "request-made", ...placeOf(line, key), model: model ?? null, ...usage, tier, searches });
  releaseEffects(line);
}

/** Of the search tool's actions only `search` is billed: opening a page, or finding text in one, is not. */
export function readSearch({ action, status = "completed" }: JsonObject, { state }: Line): void {
  if (status === "completed" && asObject(action)?.type === "search") state.searches = (state.searches ?? 0) + 1;
}

/** Two records in a row with one key are one request written twice, unless something shows that the thread went on. */
function recordKey(payload: JsonObject, usage: Usage, line: Line): string {
  const { state } = line;
  const response = asText(payload.response_id);
  if (response === undefined) return keyOf(line);
  const turn = asText(payload.turn_id);
  const own = requestMark(turn === undefined ? state.turn?.id : turnKey(state.thread, turn), usage);
  const key = requestKey(response, own);
  const progress = payload.thread_token_usage ?? (response.length < LONG_ID ? line.at : null);
  const mark = fingerprint(`${own} ${jsonText(progress)}`);
  const last = state.request?.key === key ? state.request : undefined;
  const reported = last?.mark === mark ? last.reported : last ? `${key}:${mark}` : key;
  state.request = { key, mark, reported };
  return reported;
}

export function readUsageRecord(payload: JsonObject, line: Line): void {
  const { state } = line;
  const usage = usageOf(payload.usage);
  if (!usage) return;
  state.awaitsEcho = true;
  state.inheritsTotal = false;
  reportRequest(recordKey(payload, usage, line), asText(payload.model) ?? state.model, usage, line);
}

export function readTokenCount(payload: JsonObject, line: Line): void {
  const { state } = line;
  const info = asObject(payload.info);
  const usage = asObject(info?.total_token_usage);
  if (!usage) return;
  // Totals that cannot be read still tell a request from its echo.
  const total = [usage.input_tokens, usage.output_tokens]
    .map((count) => asCount(count) ?? fingerprint(jsonText(count)))
    .join(":");
  if (total === state.total) return;
  const isCounted = state.awaitsEcho || state.inheritsTotal || state.copy !== undefined;
  state.total = total;
  state.awaitsEcho = state.inheritsTotal = false;
  // A total that starts again from nothing may still come with the last request's usage.
  const last = isCounted || total === "0:0" ? undefined : usageOf(info?.last_token_usage);
  // The key leaves out the line, which a migration changes.
  if (last) reportRequest(`${state.thread}:${line.at}:${total}`, state.model, last, line);
}
