import { addGaps, type PriceGap } from "../../domain/money/gaps.ts";
import { addUnits, tokenCount } from "../../domain/money/tokens.ts";
import type { LedgerEntry } from "../../domain/stay/ledger.ts";
import type { Spend } from "../documents/totals.ts";

/** Sums of floats differ in their last digits with the order of adding, so those digits are dropped. */
export const roundUsd = (usd: number): number => Math.round(usd * 1e8) / 1e8;

/** What the sessions behind a figure can show. Where they cannot, a figure with no records is unknown and not zero. */
export interface Shown {
  readonly cost: boolean;
  readonly time: boolean;
}

/** An agent can state a cost and no usage. */
export const lacksTokens = ({ costUsd, tokens }: Pick<LedgerEntry, "costUsd" | "tokens">): boolean =>
  costUsd > 0 && tokenCount(tokens) === 0;

/** A tally as plain JSON, which can be added to another with nothing lost. */
export interface Sums
  extends Pick<
    LedgerEntry,
    "requests" | "tokens" | "costUsd" | "estimatedUsd" | "unpriced" | "gaps" | "activeMs" | "units"
  > {
  readonly shown: Shown;
}

/** A running sum of ledger entries. */
export class Tally {
  readonly #tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  readonly #sums = { requests: 0, costUsd: 0, estimatedUsd: 0, unpriced: 0, activeMs: 0, units: {} };
  readonly #shown = { cost: false, time: false };
  #gaps: readonly PriceGap[] | undefined;

  add(
    entries: readonly (Omit<Sums, "shown"> & { readonly busyMs?: number })[],
    shown: Shown,
    time: "activeMs" | "busyMs" = "activeMs",
  ): this {
    this.#shown.cost ||= shown.cost;
    this.#shown.time ||= shown.time;
    for (const entry of entries) {
      this.#sums.requests += entry.requests;
      this.#tokens.input += entry.tokens.input;
      this.#tokens.output += entry.tokens.output;
      this.#tokens.cacheRead += entry.tokens.cacheRead;
      this.#tokens.cacheWrite += entry.tokens.cacheWrite;
      this.#sums.costUsd += entry.costUsd;
      this.#sums.estimatedUsd += entry.estimatedUsd;
      this.#sums.unpriced += entry.unpriced;
      if (entry.gaps) this.#gaps = addGaps(this.#gaps ?? [], entry.gaps);
      if (entry.units) this.#sums.units = addUnits(this.#sums.units, entry.units);
      if (shown.time) this.#sums.activeMs += entry[time] ?? 0;
    }
    return this;
  }

  sums(): Sums {
    return {
      ...this.#sums,
      ...(this.#gaps && { gaps: this.#gaps }),
      tokens: { ...this.#tokens },
      shown: { ...this.#shown },
    };
  }

  spend(): Spend {
    const { requests, costUsd, estimatedUsd, unpriced, activeMs, units } = this.#sums;
    const tokens = { ...this.#tokens };
    const isPriced = this.#shown.cost && (requests === 0 || unpriced < requests);
    return {
      requests,
      tokens: this.#shown.cost && !lacksTokens({ costUsd, tokens }) ? tokens : null,
      costUsd: isPriced ? roundUsd(costUsd) : null,
      estimatedUsd: roundUsd(estimatedUsd),
      unpricedRequests: unpriced,
      planUnits: units,
      activeMs: this.#shown.time ? activeMs : null,
    };
  }
}

/** The spend of nothing at all, which is zero and not unknown. */
export const NO_SPEND: Spend = new Tally().add([], { cost: true, time: true }).spend();

export const spendOfSums = (all: readonly Sums[]): Spend =>
  all.length === 0 ? NO_SPEND : all.reduce((tally, sums) => tally.add([sums], sums.shown), new Tally()).spend();

export const costliestFirst = (a: Spend, b: Spend): number =>
  (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.requests - a.requests || (b.activeMs ?? 0) - (a.activeMs ?? 0);
