// What a request used, from the `usage` of its reply.
import {
  asAmount,
  asObject,
  asObjects,
  asText,
  type JsonObject,
  type Observed,
  TokenCounts,
} from "@escouade/engine/adapter";
import type { Line } from "./state.ts";

export function requestOf(
  line: Line,
  key: string,
  model: unknown,
  stated: unknown,
  costUsd?: number,
): Observed<"request-made"> {
  const counts = new TokenCounts();
  const usage = counts.group(stated);
  const split = counts.group(usage.cache_creation);
  const long = counts.count(split.ephemeral_1h_input_tokens);
  const cacheWrite = counts.count(
    usage.cache_creation_input_tokens ?? long + counts.count(split.ephemeral_5m_input_tokens),
  );
  return {
    type: "request-made",
    key,
    at: line.at,
    line: line.line,
    agent: line.agent,
    model: asText(model) ?? null,
    tokens: {
      input: counts.count(usage.input_tokens),
      output: counts.count(usage.output_tokens),
      cacheRead: counts.count(usage.cache_read_input_tokens),
      cacheWrite,
    },
    longCacheWrite: Math.min(long, cacheWrite) || undefined,
    searches: counts.count(asObject(usage.server_tool_use)?.web_search_requests) || undefined,
    tier: usage.speed === "fast" ? "fast" : undefined,
    costUsd,
    // Every reply has an input and an output count, so a usage with neither is unreadable.
    unreadable: counts.unreadable ?? ((usage.input_tokens ?? usage.output_tokens ?? null) === null || undefined),
  };
}

export function readUsage(record: JsonObject, message: JsonObject, id: string, line: Line): void {
  const { usage } = message;
  if (usage === undefined || usage === null) return;
  const request = requestOf(line, id, message.model, usage, asAmount(record.costUSD));
  // An advisor is another model, called inside this request and left out of its totals.
  const advice = asObjects(asObject(usage)?.iterations).filter((iteration) => iteration.type === "advisor_message");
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
