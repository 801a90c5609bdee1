// Tokens, from usage records and compactions. Several other events only repeat them.
import { asCount, asObject, asText, excerpt, type JsonObject } from "@escouade/engine/adapter";
import type { Place } from "../calls.ts";
import { signatureOf, usageOf } from "../usage.ts";
import { type Event, remember, take } from "./state.ts";
import { countCompaction } from "./stretch.ts";
import { turnOf } from "./turns.ts";
import { readRequestCredits } from "./units.ts";

function readRequest(event: Event, usage: JsonObject, place: Place): void {
  const chosen = event.place.agent === undefined && event.state.model !== "auto" ? event.state.model : undefined;
  const model = asText(usage.model) ?? chosen ?? null;
  const counts = usageOf(usage);
  // A request's row can be read before its event is written.
  if (take(event.state.stretch.rows, (signature) => signature === signatureOf(counts))) return;
  event.observe({ type: "request-made", ...place, model, ...counts });
  readRequestCredits(event, usage, place);
}

export function readUsage(event: Event): void {
  const usage = asObject(event.data.usage);
  if (!usage) return;
  event.state.hasUsageRecords = true;
  readRequest(event, usage, event.place);
}

export function readCompaction(event: Event): void {
  const { data, place, state, observe } = event;
  const usage = asObject(data.compactionTokensUsed);
  // A compaction between turns is the harness's own work. As the agent's, it would reopen the turn before.
  const agent = place.agent ?? (turnOf(event) ? undefined : `compaction:${place.key}`);
  if (usage) readRequest(event, usage, { ...place, agent });
  if (usage && !state.hasUsageRecords) remember(state.compactions, signatureOf(usageOf(usage)));
  if (data.success === false) {
    const error = excerpt(asText(data.error));
    return observe({ type: "request-failed", ...place, status: asCount(data.statusCode), error });
  }
  countCompaction(event, usage && { model: asText(usage.model) ?? "", requests: 1, ...usageOf(usage) });
  const trigger = data.trigger === undefined ? undefined : data.trigger === "manual" ? "manual" : "auto";
  observe({ type: "context-compacted", ...place, trigger, tokensBefore: asCount(data.preCompactionTokens) });
}
