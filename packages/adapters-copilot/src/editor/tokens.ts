// A turn's tokens. The log, the totals by model and the chat's own counts describe the same requests, so one is taken.
import { asCount, asObject, asObjects, asText, isBilled, type Observed, type Usage } from "@escouade/engine/adapter";
import { SUBAGENT_TOOL } from "../calls.ts";
import { PARTIAL, usageOf } from "../usage.ts";
import type { Call } from "./calls.ts";
import type { LoggedRequest } from "./debug-log.ts";
import { keyOfCall } from "./tools.ts";
import type { Turn } from "./turn.ts";

type Request = Observed<"request-made">;

/** An id has its provider before it, and totals may have the name that people read, such as `Claude Sonnet 4.5`. */
function modelNamed(name: unknown): string | undefined {
  const model = asText(name)?.split("/").at(-1)?.trim().toLowerCase().replace(/\s+/g, "-");
  return model === "auto" || model === "unknown" ? undefined : asText(model);
}

const modelOf = ({ metadata, request }: Turn): string | null =>
  modelNamed(metadata.resolvedModel) ?? modelNamed(request.modelId) ?? null;

/** Keys are ranks in the turn, so a better figure that is read later takes the place of a lesser one. */
function requestOf(turn: Turn, rank: number | string, model: unknown, usage: Usage): Request {
  const place = { key: `${turn.key}:${rank}`, at: turn.endedAt ?? turn.at, line: turn.line };
  return { type: "request-made", ...place, model: modelNamed(model) ?? modelOf(turn), ...usage };
}

export function requestsInLog(turn: Turn, logged: readonly LoggedRequest[], calls: readonly Call[]): Request[] {
  const launches = calls.filter(({ tool }) => tool === SUBAGENT_TOOL);
  const ranks = new Map<string | undefined, number>();
  const requests = logged.map(({ child, at, model, usage }): Request => {
    const rank = ranks.get(child) ?? 0;
    ranks.set(child, rank + 1);
    const launch = launches.find(({ id }) => child?.endsWith(`-${id}`));
    const request = requestOf(turn, child === undefined ? rank : `${child}:${rank}`, model, usage);
    return { ...request, at, agent: child && keyOfCall(turn, launch?.id ?? child) };
  });
  // A log may begin or end in mid-turn.
  const output = logged.reduce((sum, { usage }) => sum + usage.tokens.output, 0);
  if (turn.outcome === undefined || output >= (asCount(turn.request.completionTokens) ?? 0)) return requests;
  return [...requests, requestOf(turn, ranks.get(undefined) ?? 0, undefined, { ...usageOf({}), ...PARTIAL })];
}

/** Without totals, the chat has at most the turn's output and its last request's input, cached or not. */
export function requestsInChat(turn: Turn): Request[] {
  const { request, result, metadata, parts, outcome } = turn;
  const totals = asObjects(request.modelTotals)
    .map(({ model, cachedTokens, ...counts }) => ({
      model,
      usage: usageOf({ ...counts, cacheReadTokens: cachedTokens }),
    }))
    .filter(({ usage }) => isBilled(usage));
  if (totals.length > 0)
    return totals.map(({ model, usage }, rank) => ({ ...requestOf(turn, rank, model, usage), wholeTurn: true }));

  const last = asObject(result.usage) ?? {};
  const usage = usageOf({
    inputTokens: request.promptTokens ?? metadata.promptTokens ?? last.promptTokens,
    outputTokens: request.completionTokens ?? metadata.outputTokens ?? last.completionTokens,
  });
  const wasAnswered =
    parts.some(({ value, toolId }) => value ?? toolId) || asObjects(metadata.toolCallRounds).length > 0;
  const isCounted = isBilled(usage) || (outcome !== undefined && wasAnswered);
  return isCounted ? [requestOf(turn, 0, undefined, { ...usage, ...PARTIAL })] : [];
}
