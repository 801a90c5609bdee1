// An `assistant` record: one block of a reply, with the usage of the whole reply so far.
import {
  asAmount,
  asCount,
  asksQuestion,
  asObject,
  asObjects,
  asText,
  excerpt,
  type JsonObject,
  type Observed,
} from "@escouade/engine/adapter";
import { confirmCommand, endTurn, promptText } from "./prompt.ts";
import type { Line } from "./state.ts";
import { readCall } from "./tools.ts";

/** The harness wrote the reply itself, and nothing was billed. */
const SYNTHETIC = "<synthetic>";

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

function readUsage(record: JsonObject, message: JsonObject, id: string, line: Line): void {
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

export function readAssistant(record: JsonObject, line: Line): void {
  const message = asObject(record.message) ?? {};
  const { at, agent, state } = line;
  if (record.isApiErrorMessage === true) {
    confirmCommand(record, line);
    const error = excerpt(promptText(message.content));
    line.observe({
      type: "request-failed",
      key: line.key,
      at,
      line: line.line,
      agent,
      status: asCount(record.apiErrorStatus),
      error,
    });
    return endTurn(line, line.key, "failed");
  }
  if (message.model === SYNTHETIC) return;

  confirmCommand(record, line);
  state.loaded = null;
  if (agent === undefined) state.turnIsOpen = true;
  const id = asText(message.id) ?? asText(record.requestId) ?? line.key;
  readUsage(record, message, id, line);

  let reply = asText(message.content);
  for (const block of asObjects(message.content)) {
    if (block.type === "tool_use") readCall(block, line);
    else if (block.type === "text") reply = asText(block.text) ?? "";
  }
  if (reply === undefined) return;
  if (agent === undefined && asksQuestion(reply))
    line.observe({ type: "question-asked", key: line.key, at, line: line.line });
  if (message.stop_reason === "end_turn" || message.stop_reason === "stop_sequence") endTurn(line, line.key, "done");
}
