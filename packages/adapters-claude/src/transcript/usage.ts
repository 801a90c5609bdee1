// What a request used, from the `usage` of its reply.
import {
  asAmount,
  asCount,
  asObject,
  asObjects,
  asText,
  type JsonObject,
  type Observed,
} from "@escouade/engine/adapter";
import type { Line } from "./state.ts";

export function requestOf(
  line: Line,
  key: string,
  model: unknown,
  usage: JsonObject,
  costUsd?: number,
): Observed<"request-made"> {
  const split = asObject(usage.cache_creation);
  const long = asCount(split?.ephemeral_1h_input_tokens) ?? 0;
  const cacheWrite =
    asCount(usage.cache_creation_input_tokens) ?? long + (asCount(split?.ephemeral_5m_input_tokens) ?? 0);
  return {
    type: "request-made",
    key,
    at: line.at,
    line: line.line,
    agent: line.agent,
    model: asText(model) ?? null,
    tokens: {
      input: asCount(usage.input_tokens) ?? 0,
      output: asCount(usage.output_tokens) ?? 0,
      cacheRead: asCount(usage.cache_read_input_tokens) ?? 0,
      cacheWrite,
    },
    longCacheWrite: Math.min(long, cacheWrite) || undefined,
    searches: asCount(asObject(usage.server_tool_use)?.web_search_requests) || undefined,
    tier: usage.speed === "fast" ? "fast" : undefined,
    costUsd,
  };
}

export function readUsage(record: JsonObject, message: JsonObject, id: string, line: Line): void {
  const usage = asObject(message.usage);
  if (!usage) return;
  const request = requestOf(line, id, message.model, usage, asAmount(record.costUSD));
  // An advisor is another model, called inside this request and left out of its totals.
  const advice = asObjects(usage.iterations).filter((iteration) => iteration.type === "advisor_message");
  const { input, output, cacheRead, cacheWrite } = request.tokens;
  const size = input + output + cacheRead + cacheWrite + advice.length;
  const last = line.state.request;
  if (last?.id === id && last.size >= size) return;
  line.state.request = { id, size };
  line.observe(request);
  advice.forEach((iteration, index) => {
    line.observe(requestOf(line, `${id}:advisor:${index}`, iteration.model ?? record.advisorModel, iteration));
  });
}
