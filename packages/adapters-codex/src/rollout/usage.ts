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
import { usageOf } from "../tokens.ts";
import { keyOf, type Line, placeOf } from "./state.ts";
import { observe, releaseEffects } from "./turns.ts";

function reportRequest(key: string, model: string | undefined, usage: Usage, line: Line): void {
  const { tier } = line.state;
  observe(line, { type: "request-made", ...placeOf(line, key), model: model ?? null, ...usage, tier });
  releaseEffects(line);
}

export function readUsageRecord(payload: JsonObject, line: Line): void {
  const { state } = line;
  const usage = usageOf(payload.usage);
  if (!usage) return;
  state.awaitsEcho = true;
  state.inheritsTotal = false;
  reportRequest(asText(payload.response_id) ?? keyOf(line), asText(payload.model) ?? state.model, usage, line);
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
  const last = isCounted ? undefined : usageOf(info?.last_token_usage);
  // The key leaves out the line, which a migration changes.
  if (last) reportRequest(`${state.thread}:${line.at}:${total}`, state.model, last, line);
}
