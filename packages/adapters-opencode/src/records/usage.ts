// Tokens and cost, from an assistant message or from one of its steps.

import type { JsonObject, Observed, Usage } from "@escouade/engine/adapter";
import { asAmount, asCount, asText, isBilled, TokenCounts } from "@escouade/engine/adapter";
import { isLocal, type LoopbackPort } from "./local-model.ts";
import type { Place } from "./place.ts";

function usageOf(record: JsonObject): Usage {
  const counts = new TokenCounts();
  const stated = counts.group(record.tokens);
  const cache = counts.group(stated.cache);
  const all = [stated.input, stated.output, stated.reasoning, cache.read, cache.write];
  const [input = 0, output = 0, reasoning = 0, cacheRead = 0, cacheWrite = 0] = all.map((one) => counts.count(one));
  // Older releases count reasoning inside the output. Only the total tells, unless it could not fit there.
  const isApart = asCount(stated.total) === input + output + reasoning + cacheRead + cacheWrite || reasoning > output;
  const tokens = { input, output: isApart ? output + reasoning : output, cacheRead, cacheWrite };
  return { tokens, unreadable: counts.unreadable };
}

export const hasUsage = (record: JsonObject): boolean => isBilled(usageOf(record));

export function request(
  message: JsonObject,
  usage: JsonObject,
  place: Place,
  portOf?: LoopbackPort,
): Observed<"request-made"> {
  return {
    type: "request-made",
    ...place,
    model: asText(message.modelID) ?? null,
    ...usageOf(usage),
    costUsd: asAmount(usage.cost) ?? (isLocal(message, portOf) ? 0 : undefined),
  };
}
