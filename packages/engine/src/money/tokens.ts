import type { Tokens } from "../events/observation.ts";

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const tokenCount = (tokens: Tokens): number =>
  tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}
