// Tokens, from three kinds of event that do not overlap. Several other events only repeat them.
import {
  asCount,
  asObject,
  asText,
  excerpt,
  isBilled,
  type JsonObject,
  TokenCounts,
  type Tokens,
  type Usage,
} from "@escouade/engine/adapter";
import type { Place } from "../calls.ts";
import type { Event, ModelTotal } from "./state.ts";
import { turnOf } from "./turns.ts";
import { readRequestCredits } from "./units.ts";

/** The input figure holds both cache figures. The short names are those of early compactions. */
function usageOf(stated: unknown): Usage {
  const counts = new TokenCounts();
  const usage = counts.group(stated);
  const cacheRead = counts.count(usage.cacheReadTokens ?? usage.cachedInput);
  const cacheWrite = counts.count(usage.cacheWriteTokens);
  const input = Math.max(0, counts.count(usage.inputTokens ?? usage.input) - cacheRead - cacheWrite);
  const output = counts.count(usage.outputTokens ?? usage.output);
  return { tokens: { input, output, cacheRead, cacheWrite }, unreadable: counts.unreadable };
}

function readRequest(event: Event, usage: JsonObject, place: Place): void {
  const chosen = event.place.agent === undefined && event.state.model !== "auto" ? event.state.model : undefined;
  const model = asText(usage.model) ?? chosen ?? null;
  event.observe({ type: "request-made", ...place, model, ...usageOf(usage) });
  readRequestCredits(event, usage, place);
}

export function readUsage(event: Event): void {
  const usage = asObject(event.data.usage);
  if (!usage) return;
  event.state.hasUsageRecords = true;
  readRequest(event, usage, event.place);
}

export function readCompaction(event: Event): void {
  const { data, place, observe } = event;
  const usage = asObject(data.compactionTokensUsed);
  // A compaction between turns is the harness's own work. As the agent's, it would reopen the turn before.
  const agent = place.agent ?? (turnOf(event) ? undefined : `compaction:${place.key}`);
  if (usage) readRequest(event, usage, { ...place, agent });
  if (data.success === false) {
    const error = excerpt(asText(data.error));
    return observe({ type: "request-failed", ...place, status: asCount(data.statusCode), error });
  }
  const trigger = data.trigger === undefined ? undefined : data.trigger === "manual" ? "manual" : "auto";
  observe({ type: "context-compacted", ...place, trigger, tokensBefore: asCount(data.preCompactionTokens) });
}

function minusInherited(total: ModelTotal, inherited: ModelTotal | undefined): ModelTotal {
  if (!inherited) return total;
  const left = (bucket: keyof Tokens): number => total.tokens[bucket] - inherited.tokens[bucket];
  const tokens = {
    input: left("input"),
    output: left("output"),
    cacheRead: left("cacheRead"),
    cacheWrite: left("cacheWrite"),
  };
  // A total below the parent's was counted from zero.
  if (Object.values(tokens).some((count) => count < 0)) return total;
  return { ...total, requests: total.requests - inherited.requests, tokens };
}

/** Without usage records, all that is known is each model's total since the session began, compaction aside. */
export function readModelTotals({ data, place, session, state, observe }: Event): void {
  if (state.hasUsageRecords) return;
  state.totals = Object.entries(asObject(data.modelMetrics) ?? {}).map(([model, metrics]) => ({
    model,
    requests: asCount(asObject(asObject(metrics)?.requests)?.count) ?? 0,
    ...usageOf(asObject(metrics)?.usage),
  }));
  for (const total of state.totals) {
    const inherited = state.inherited.find(({ model }) => model === total.model);
    const { model, requests, ...usage } = minusInherited(total, inherited);
    if (!isBilled(usage)) continue;
    const key = `${session}:total:${model}`;
    observe({ type: "request-made", ...place, key, model: model || null, ...usage, sums: Math.max(1, requests) });
  }
}
