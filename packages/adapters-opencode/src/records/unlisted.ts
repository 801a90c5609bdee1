// What an OpenCode 2 session spent beyond its rows: the request for its title, and messages that were undone.

import { asAmount, asCount, asObject, type JsonObject, type Observed } from "@escouade/engine/adapter";
import type { Session, Spend } from "./session.ts";

/** OpenCode sends the title's model at most 8,000 characters of the conversation. */
const MAX_TITLE_TOKENS = 6000;
/** Dollars are counted in whole billionths, which add up exactly. */
const UNITS_PER_USD = 1e9;

export const NO_SPEND: Spend = [0, 0, 0, 0, 0];

export function spendOf(row: JsonObject): Spend {
  const tokens = asObject(row.tokens);
  const cache = asObject(tokens?.cache);
  const count = (value: unknown): number => asCount(value) ?? 0;
  const cost = Math.round((asAmount(row.cost) ?? 0) * UNITS_PER_USD);
  const output = count(tokens?.output) + count(tokens?.reasoning);
  return [count(tokens?.input), output, count(cache?.read), count(cache?.write), cost];
}

export const plus = (a: Spend, b: Spend, sign = 1): Spend => [
  a[0] + sign * b[0],
  a[1] + sign * b[1],
  a[2] + sign * b[2],
  a[3] + sign * b[3],
  a[4] + sign * b[4],
];

/** The request that makes `listed` up to the session's own totals. Nothing names its model. */
export function unlistedRequest(session: Session, listed: Spend, start: number): Observed<"request-made"> | undefined {
  const [input, output, cacheRead, cacheWrite, cost] = plus(session.spent ?? NO_SPEND, listed, -1);
  const size = input + output + cacheRead + cacheWrite;
  if (size === 0 || Math.min(input, output, cacheRead, cacheWrite) < 0) return undefined;
  const key = `${session.id}:unlisted`;
  const tokens = { input, output, cacheRead, cacheWrite };
  const costUsd = cost > 0 ? cost / UNITS_PER_USD : undefined;
  const request = { type: "request-made", key, line: 0, model: null, tokens, costUsd } as const;
  if (size > MAX_TITLE_TOKENS) return { ...request, at: session.updated ?? start, sums: 1 };
  // A title that nobody can price would leave every session of a subscription or a local model marked as incomplete.
  return costUsd === undefined ? undefined : { ...request, at: start, agent: key };
}
