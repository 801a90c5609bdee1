import type { Observed } from "../../harness/observation.ts";

export type Request = Observed<"request-made">;

/** Dollars per million tokens. A tier's price applies to the whole request once its prompt is longer than `start`. */
export type Rate =
  number | { readonly base: number; readonly tiers: readonly { readonly start: number; readonly price: number }[] };

export interface Rates {
  readonly input: Rate;
  readonly output: Rate;
  readonly cacheRead: Rate;
  readonly cacheWrite: Rate;
  readonly longCacheWrite: Rate;
  /** Dollars per thousand searches. */
  readonly searches: number;
}

export interface PriceList {
  /** The user's own rates. */
  override(request: Request): Rates | undefined;
  /** The price table's rates at the request's date. */
  listed(request: Request): Rates | undefined;
}

function rateFor(rate: Rate, prompt: number): number {
  if (typeof rate === "number") return rate;
  let chosen = { start: -1, price: rate.base };
  for (const tier of rate.tiers) if (prompt > tier.start && tier.start > chosen.start) chosen = tier;
  return chosen.price;
}

export function costAt(rates: Rates, { tokens, longCacheWrite = 0, searches = 0, sums, wholeTurn }: Request): number {
  const prompt = wholeTurn ? 0 : (tokens.input + tokens.cacheRead + tokens.cacheWrite) / (sums || 1);
  const microdollars =
    tokens.input * rateFor(rates.input, prompt) +
    tokens.output * rateFor(rates.output, prompt) +
    tokens.cacheRead * rateFor(rates.cacheRead, prompt) +
    (tokens.cacheWrite - longCacheWrite) * rateFor(rates.cacheWrite, prompt) +
    longCacheWrite * rateFor(rates.longCacheWrite, prompt);
  return microdollars / 1e6 + (searches * rates.searches) / 1000;
}

/** Prices a request by the user's override, else by the harness's own figure, else by the table. */
export function exactCost(prices: PriceList, request: Request): number | undefined {
  if (request.unreadable) return request.costUsd;
  const override = prices.override(request);
  if (override) return costAt(override, request);
  if (request.costUsd !== undefined) return request.costUsd;
  const listed = prices.listed(request);
  return listed && costAt(listed, request);
}
