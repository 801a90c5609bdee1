// What a request used, from the `usage` of its reply.
import {
  asAmount,
  asCount,
  asObject,
  asObjects,
  asText,
  type JsonObject,
  type Observed,
  TokenCounts,
} from "@escouade/engine/adapter";
import { latestReply, replyOf } from "./reply.ts";
import type { Line } from "./state.ts";

/** These values of `inference_geo` pin a request to no region. */
const ANYWHERE = new Set(["global", "not_available"]);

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
  const geo = asText(usage.inference_geo);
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
    region: geo === undefined || ANYWHERE.has(geo) ? undefined : geo,
    costUsd,
    // Every reply has an input and an output count, so a usage with neither is unreadable.
    unreadable: counts.unreadable ?? ((usage.input_tokens ?? usage.output_tokens ?? null) === null || undefined),
  };
}

export function readUsage(record: JsonObject, message: JsonObject, line: Line): void {
  const { usage } = message;
  if (usage === undefined || usage === null) return;
  const request = requestOf(line, line.key, message.model, usage, asAmount(record.costUSD));
  const reply = replyOf(record, message, request, line);
  // An advisor is another model, called inside this request and left out of its totals.
  const advice = asObjects(asObject(usage)?.iterations).filter((iteration) => iteration.type === "advisor_message");
  const { input, output, cacheRead, cacheWrite } = request.tokens;
  const size = input + output + cacheRead + cacheWrite + advice.length + (request.searches ?? 0);
  if (reply.size >= size) return;
  const { key } = reply.request;
  reply.request = { ...request, key };
  reply.size = size;
  line.observe(reply.request);
  advice.forEach((iteration, index) => {
    const advised = requestOf(line, `${key}:advisor:${index}`, iteration.model ?? record.advisorModel, iteration);
    line.observe({ ...advised, region: advised.region ?? request.region });
  });
}

/** The `WebSearch` tool searches in a request that leaves no record, so the reply that called it is charged. */
export function readSearches(details: JsonObject, call: string, line: Line): void {
  const reply = latestReply(line);
  // Older versions give no count, but list each search's results under its id.
  const count = asCount(details.searchCount) ?? asObjects(details.results).filter((one) => one.tool_use_id).length;
  if (!reply || count === 0) return;
  reply.searches = { ...reply.searches, [call]: count };
  const searches = Object.values(reply.searches).reduce((sum, one) => sum + one);
  // A reply whose own usage counts searches has counted these.
  if (searches > (reply.request.searches ?? 0)) line.observe({ ...reply.request, searches });
}
