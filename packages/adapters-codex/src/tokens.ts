import { asCount, asObject, type Tokens } from "@escouade/engine/adapter";

/** Codex's input includes what was read from the cache and written to it. Undefined if nothing was billed. */
export function tokensOf(value: unknown): Tokens | undefined {
  const usage = asObject(value);
  const prompt = asCount(usage?.input_tokens) ?? 0;
  const output = asCount(usage?.output_tokens) ?? 0;
  if (prompt + output === 0) return undefined;
  const cacheRead = Math.min(prompt, asCount(usage?.cached_input_tokens) ?? 0);
  const cacheWrite = Math.min(prompt - cacheRead, asCount(usage?.cache_write_input_tokens) ?? 0);
  return { input: prompt - cacheRead - cacheWrite, output, cacheRead, cacheWrite };
}
