import { addUnits, tokenCount } from "../../domain/money/tokens.ts";
import type { LedgerEntry } from "../../domain/stay/ledger.ts";
import type { Spend } from "../documents/totals.ts";

/** Sums of floats depend on their order in the last digits. Nobody is billed those. */
export const roundUsd = (usd: number): number => Math.round(usd * 1e8) / 1e8;

/** What the sessions behind a figure can show. Where they cannot, nothing recorded means unknown and not zero. */
export interface Shown {
  readonly cost: boolean;
  readonly time: boolean;
}

/** An agent can state a cost and no usage. */
export const lacksTokens = ({ costUsd, tokens }: Pick<LedgerEntry, "costUsd" | "tokens">): boolean =>
  costUsd > 0 && tokenCount(tokens) === 0;

/** A tally as plain JSON, which can be added to another with nothing lost. */
export interface Sums
  extends Pick<LedgerEntry, "requests" | "tokens" | "costUsd" | "estimatedUsd" | "unpriced" | "activeMs" | "units"> {
  readonly shown: Shown;
}

/** A running sum of ledger entries. */
export class Tally {
  #requests = 0;
  #input = 0;
  #output = 0;
  #cacheRead = 0;
  #cacheWrite = 0;
  #costUsd = 0;
  #estimatedUsd = 0;
  #unpriced = 0;
  #activeMs = 0;
  #units: Spend["planUnits"] = {};
  #showsCost = false;
  #showsTime = false;

  add(
    entries: readonly (Omit<Sums, "shown"> & { readonly busyMs?: number })[],
    shown: Shown,
    time: "activeMs" | "busyMs" = "activeMs",
  ): this {
    this.#showsCost ||= shown.cost;
    this.#showsTime ||= shown.time;
    for (const entry of entries) {
      this.#requests += entry.requests;
      this.#input += entry.tokens.input;
      this.#output += entry.tokens.output;
      this.#cacheRead += entry.tokens.cacheRead;
      this.#cacheWrite += entry.tokens.cacheWrite;
      this.#costUsd += entry.costUsd;
      this.#estimatedUsd += entry.estimatedUsd;
      this.#unpriced += entry.unpriced;
      if (entry.units) this.#units = addUnits(this.#units, entry.units);
      if (shown.time) this.#activeMs += entry[time] ?? 0;
    }
    return this;
  }

  get #tokens(): Sums["tokens"] {
    return { input: this.#input, output: this.#output, cacheRead: this.#cacheRead, cacheWrite: this.#cacheWrite };
  }

  sums(): Sums {
    return {
      requests: this.#requests,
      tokens: this.#tokens,
      costUsd: this.#costUsd,
      estimatedUsd: this.#estimatedUsd,
      unpriced: this.#unpriced,
      activeMs: this.#activeMs,
      units: this.#units,
      shown: { cost: this.#showsCost, time: this.#showsTime },
    };
  }

  spend(): Spend {
    const tokens = this.#tokens;
    const isPriced = this.#showsCost && (this.#requests === 0 || this.#unpriced < this.#requests);
    return {
      requests: this.#requests,
      tokens: this.#showsCost && !lacksTokens({ costUsd: this.#costUsd, tokens }) ? tokens : null,
      costUsd: isPriced ? roundUsd(this.#costUsd) : null,
      estimatedUsd: roundUsd(this.#estimatedUsd),
      unpricedRequests: this.#unpriced,
      planUnits: this.#units,
      activeMs: this.#showsTime ? this.#activeMs : null,
    };
  }
}

/** The spend of nothing at all, which is zero and not unknown. */
export const NO_SPEND: Spend = new Tally().add([], { cost: true, time: true }).spend();

export const spendOfSums = (all: readonly Sums[]): Spend =>
  all.length === 0 ? NO_SPEND : all.reduce((tally, sums) => tally.add([sums], sums.shown), new Tally()).spend();

export const costliestFirst = (a: Spend, b: Spend): number =>
  (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.requests - a.requests || (b.activeMs ?? 0) - (a.activeMs ?? 0);
