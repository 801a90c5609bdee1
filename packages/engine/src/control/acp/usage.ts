// The tokens of a turn, from the result of its prompt.

import { asCount, type JsonObject } from "../../base/json.ts";
import { NO_TOKENS, tokenCount } from "../../domain/money/tokens.ts";
import type { Dialect } from "../../harness/kit/dialect.ts";
import { isBilled, TokenCounts, type Usage } from "../../harness/kit/token-counts.ts";
import type { Tokens } from "../../harness/observation.ts";

/** Agents differ on whether input includes the cache, and output the reasoning. Their total tells which. */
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

export class Meter {
  readonly #dialect: Dialect;
  #total = NO_TOKENS;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  /** By model, where the result names any. No tokens at all means that they were not counted. */
  read(result: JsonObject): (Usage & { model: string | undefined })[] {
    const byModel = this.#dialect.usageIn?.(result)?.map(({ model, usage }) => ({ model, ...usageOf(usage) }));
    const parts = byModel ?? [{ model: undefined, ...this.#ofTurn(usageOf(result.usage)) }];
    return parts.filter(isBilled);
  }

  #ofTurn(stated: Usage): Usage {
    if (!this.#dialect.isUsageCumulative) return stated;
    // The next total that can be read holds this turn's tokens.
    if (stated.unreadable || tokenCount(stated.tokens) === 0) return { ...stated, tokens: NO_TOKENS };
    const tokens = since(this.#total, stated.tokens);
    this.#total = stated.tokens;
    return { tokens };
  }
}
