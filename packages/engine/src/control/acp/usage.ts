// The tokens of a turn, from the result of its prompt.

import { asCount, type JsonObject } from "../../base/json.ts";
import { NO_TOKENS, tokenCount } from "../../domain/money/tokens.ts";
import type { Dialect } from "../../harness/kit/dialect.ts";
import { isBilled, TokenCounts, type Usage } from "../../harness/kit/token-counts.ts";
import type { Tokens } from "../../harness/observation.ts";

/** Agents differ on whether input includes the cache and output the reasoning. The stated total tells which. */
function usageOf(stated: unknown): Usage {
  const counts = new TokenCounts();
  const usage = counts.group(stated);
  const count = (field: string): number => counts.count(usage[field]);
  const input = count("inputTokens");
  const output = count("outputTokens");
  const thought = count("thoughtTokens");
  const cacheRead = count("cachedReadTokens");
  const cacheWrite = count("cachedWriteTokens");
  const cached = cacheRead + cacheWrite;
  const rest = (asCount(usage.totalTokens) ?? 0) - input - output;
  const includesCache = rest !== cached && (rest === 0 || rest === thought) && input >= cached;
  const leavesThoughtOut = rest === thought + (includesCache ? 0 : cached);
  const tokens = {
    input: includesCache ? input - cached : input,
    output: leavesThoughtOut ? (asCount(output + thought) ?? output) : output,
    cacheRead,
    cacheWrite,
  };
  return { tokens, unreadable: counts.unreadable };
}

/** A count that fell has started again from zero. */
function since(before: Tokens, now: Tokens): Tokens {
  const rise: Tokens = {
    input: now.input - before.input,
    output: now.output - before.output,
    cacheRead: now.cacheRead - before.cacheRead,
    cacheWrite: now.cacheWrite - before.cacheWrite,
  };
  return Object.values(rise).some((count) => count < 0) ? now : rise;
}

/** Makes the reader of one session's results. It gives the usage by model, where a result names any. */
export function usageReader(dialect: Dialect): (result: JsonObject) => (Usage & { model: string | undefined })[] {
  let total = NO_TOKENS;
  function ofTurn(stated: Usage): Usage {
    if (!dialect.isUsageCumulative) return stated;
    // The next total that can be read holds this turn's tokens.
    if (stated.unreadable || tokenCount(stated.tokens) === 0) return { ...stated, tokens: NO_TOKENS };
    const tokens = since(total, stated.tokens);
    total = stated.tokens;
    return { tokens };
  }
  return (result) => {
    const byModel = dialect.usageIn?.(result)?.map(({ model, usage }) => ({ model, ...usageOf(usage) }));
    // A result with no tokens at all was not counted.
    return (byModel ?? [{ model: undefined, ...ofTurn(usageOf(result.usage)) }]).filter(isBilled);
  };
}
