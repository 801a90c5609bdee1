import { fingerprint, isBilled, TokenCounts, type Usage } from "@escouade/engine/adapter";

/** Codex's input includes what was read from the cache and written to it. Undefined if nothing was billed. */
export function usageOf(value: unknown): Usage | undefined {
  const counts = new TokenCounts();
  const stated = counts.group(value);
  const prompt = counts.count(stated.input_tokens);
  const output = counts.count(stated.output_tokens);
  const cacheRead = Math.min(prompt, counts.count(stated.cached_input_tokens));
  const cacheWrite = Math.min(prompt - cacheRead, counts.count(stated.cache_write_input_tokens));
  const tokens = { input: prompt - cacheRead - cacheWrite, output, cacheRead, cacheWrite };
  const usage = { tokens, unreadable: counts.unreadable };
  return isBilled(usage) ? usage : undefined;
}

const OPENAI_ID = /^resp_(?!(.)\1{7})[\da-f]{48,}$/;

/** What tells a request from most others, and is the same in a hook and in a rollout. */
export const requestMark = (turn: string | undefined, { tokens }: Usage): string =>
  fingerprint([turn, tokens.input, tokens.cacheRead, tokens.cacheWrite, tokens.output].join(" "));

/** OpenAI gives each response its own id, but a relay may give one id to them all. */
export const requestKey = (response: string, mark: string): string =>
  OPENAI_ID.test(response) ? response : `${response}:${mark}`;
