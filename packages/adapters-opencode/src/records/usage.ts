// Tokens and cost, from an assistant message or from one of its steps.

import type { JsonObject, Observed, Tokens } from "@escouade/engine/adapter";
import { asAmount, asCount, asObject, asText } from "@escouade/engine/adapter";
import type { Place } from "./place.ts";

const LOCAL_PROVIDER =
  /(?:^|[^a-z])(?:local(?:host|ai)?|ollama|lm.?studio|llama.?(?:cpp|server|swap|file)|vllm|sglang|o?mlx|jan|koboldcpp|gpt4all)(?:$|[^a-z])/i;
/** Ollama also relays to models that it hosts. */
const HOSTED = /[-:_]cloud$/i;

/** Whether a provider is configured with an address on this computer. */
export type IsLoopback = (provider: string) => boolean;

function isLocal(message: JsonObject, isLoopback?: IsLoopback): boolean {
  const [provider, model] = [asText(message.providerID) ?? "", asText(message.modelID) ?? ""];
  return (
    (LOCAL_PROVIDER.test(provider) || isLoopback?.(provider) === true) && !HOSTED.test(provider) && !HOSTED.test(model)
  );
}

function tokensOf(record: JsonObject): Tokens {
  const tokens = asObject(record.tokens);
  const cache = asObject(tokens?.cache);
  const counts = [tokens?.input, tokens?.output, tokens?.reasoning, cache?.read, cache?.write];
  const [input = 0, output = 0, reasoning = 0, cacheRead = 0, cacheWrite = 0] = counts.map(asCount);
  // Older releases count reasoning inside the output. Only the total tells, unless it could not fit there.
  const isApart = tokens?.total === input + output + reasoning + cacheRead + cacheWrite || reasoning > output;
  return { input, output: isApart ? output + reasoning : output, cacheRead, cacheWrite };
}

export const hasUsage = (record: JsonObject): boolean => Object.values(tokensOf(record)).some((count) => count > 0);

export function request(
  message: JsonObject,
  usage: JsonObject,
  place: Place,
  isLoopback?: IsLoopback,
): Observed<"request-made"> {
  return {
    type: "request-made",
    ...place,
    model: asText(message.modelID) ?? null,
    tokens: tokensOf(usage),
    costUsd: asAmount(usage.cost) ?? (isLocal(message, isLoopback) ? 0 : undefined),
  };
}
