import { TokenCounts, type Usage } from "@escouade/engine/adapter";

export const CREDITS = "AI credits";

/** Marks a request whose tokens were recorded only in part. They are counted, and get no price. */
export const PARTIAL = { unreadable: true, partial: true } as const;

/** The input figure holds both cache figures. The short names are those of early compactions. */
export function usageOf(stated: unknown): Usage {
  const counts = new TokenCounts();
  const usage = counts.group(stated);
  const cacheRead = counts.count(usage.cacheReadTokens ?? usage.cachedInput);
  const cacheWrite = counts.count(usage.cacheWriteTokens);
  const input = Math.max(0, counts.count(usage.inputTokens ?? usage.input) - cacheRead - cacheWrite);
  const output = counts.count(usage.outputTokens ?? usage.output);
  return { tokens: { input, output, cacheRead, cacheWrite }, unreadable: counts.unreadable };
}

/** Tells one request from its neighbours, where two records of it share no id. */
export const signatureOf = ({ tokens }: Usage): string =>
  `${tokens.input + tokens.cacheRead + tokens.cacheWrite}:${tokens.output}`;
