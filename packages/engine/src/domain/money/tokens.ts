import type { Tokens } from "../../harness/observation.ts";

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const tokenCount = (tokens: Tokens): number =>
  tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;

export const tokensIn = (spenders: readonly { readonly tokens: Tokens }[]): number =>
  spenders.reduce((sum, { tokens }) => sum + tokenCount(tokens), 0);

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}

type Units = Readonly<Record<string, number>>;

/** Different units are different measures of the same work, and are never added to each other. */
export function addUnits(a: Units, b: Units): Units {
  const sums = new Map(Object.entries(a));
  for (const [unit, amount] of Object.entries(b))
    sums.set(unit, Math.round(((sums.get(unit) ?? 0) + amount) * 1e9) / 1e9);
  return Object.fromEntries(sums);
}
