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
  /** Dollars per thousand searches, if the model has a rate of its own. */
  readonly searches?: number | undefined;
}

export interface PriceList {
  /** The user's own rates. */
  override(request: Request): Rates | undefined;
  /** The published rates at the request's date, for its tier and region. */
  listed(request: Request): Rates | undefined;
  /** For a request with no published rates, an estimate from its model's nearest relative. */
  nearest(request: Request): { readonly relative: string; readonly rates: Rates } | undefined;
  /** Dollars per thousand searches. */
  searchRate(request: Request): number;
}

export function scaled(rate: Rate, factor: number): Rate {
  if (typeof rate === "number") return rate * factor;
  return { base: rate.base * factor, tiers: rate.tiers.map(({ start, price }) => ({ start, price: price * factor })) };
}

/** Tiers and regions multiply the price of tokens, and not that of searches. */
export const scaledRates = (rates: Rates, factor: number): Rates => ({
  input: scaled(rates.input, factor),
  output: scaled(rates.output, factor),
  cacheRead: scaled(rates.cacheRead, factor),
  cacheWrite: scaled(rates.cacheWrite, factor),
  longCacheWrite: scaled(rates.longCacheWrite, factor),
  searches: rates.searches,
});

export function rateFor(rate: Rate, prompt: number): number {
  if (typeof rate === "number") return rate;
  let chosen = { start: -1, price: rate.base };
  for (const tier of rate.tiers) if (prompt > tier.start && tier.start > chosen.start) chosen = tier;
  return chosen.price;
}

/** What a request's tokens cost. */
export function costAt(rates: Rates, { tokens, longCacheWrite = 0, sums, wholeTurn }: Request): number {
  const prompt = wholeTurn ? 0 : (tokens.input + tokens.cacheRead + tokens.cacheWrite) / (sums || 1);
  const microdollars =
    tokens.input * rateFor(rates.input, prompt) +
    tokens.output * rateFor(rates.output, prompt) +
    tokens.cacheRead * rateFor(rates.cacheRead, prompt) +
    (tokens.cacheWrite - longCacheWrite) * rateFor(rates.cacheWrite, prompt) +
    longCacheWrite * rateFor(rates.longCacheWrite, prompt);
  return microdollars / 1e6;
}

const searchCost = (prices: PriceList, request: Request): number =>
  request.searches ? (request.searches * prices.searchRate(request)) / 1000 : 0;

/** Prices a request by the user's override, else by the harness's own figure, else by its published rates. */
export function exactCost(prices: PriceList, request: Request): number | undefined {
  const { unreadable, costUsd } = request;
  const override = unreadable ? undefined : prices.override(request);
  if (override) return costAt(override, request) + searchCost(prices, request);
  // A harness's figure is for the tokens alone, and 0 says that the whole request was free.
  if (costUsd !== undefined) return costUsd && costUsd + searchCost(prices, request);
  const listed = unreadable ? undefined : prices.listed(request);
  return listed && costAt(listed, request) + searchCost(prices, request);
}

/** What a request would cost at the rates of its model's nearest relative. */
export function nearestCost(prices: PriceList, request: Request): number | undefined {
  const rates = request.unreadable ? undefined : prices.nearest(request)?.rates;
  return rates && costAt(rates, request) + searchCost(prices, request);
}

/** Prices a request by rates alone, so it also serves for one that was never made. */
export const listPrice = (prices: PriceList, request: Request): number | undefined =>
  exactCost(prices, { ...request, costUsd: undefined }) ?? nearestCost(prices, request);
