// The one place that knows `@pydantic/genai-prices`. Its table is large, so import this only to price something.

import {
  calcPrice,
  type ModelInfo,
  type ModelPrice,
  type Provider,
  REMOTE_DATA_JSON_URL,
  updatePrices,
  waitForUpdate,
} from "@pydantic/genai-prices";
import { orUndefined } from "../../base/errors.ts";
import { type Rates, scaled } from "../../domain/money/rates.ts";

export const PUBLISHED_TABLE: string = REMOTE_DATA_JSON_URL;

export const DAY_MS = 86_400_000;
const MINUTE_MS = 60_000;

const bundledTable = waitForUpdate();
let isBundledInUse = true;
let providersInUse: readonly Provider[] = [];

function use(providers: Provider[]): void {
  providersInUse = providers;
  updatePrices(({ setProviderData }) => setProviderData(providers));
}

/** Puts a downloaded table in force, over the bundled one. Throws if it is no price table. Returns its number of models. */
export async function useTable(downloaded: unknown): Promise<number> {
  const bundled = (await bundledTable) ?? [];
  if (downloaded === undefined) {
    if (!isBundledInUse) use([...bundled]);
    providersInUse = bundled;
    isBundledInUse = true;
    return bundled.flatMap(({ models }) => models).length;
  }
  if (!isTable(downloaded)) throw new Error("it is not a genai-prices table");
  // After an upgrade the bundled table can be the newer one, so its models are kept.
  const merged = downloaded.map((provider) => {
    const ids = new Set(provider.models.map(({ id }) => id));
    const others = bundled.find(({ id }) => id === provider.id)?.models.filter(({ id }) => !ids.has(id)) ?? [];
    return { ...provider, models: [...provider.models, ...others] };
  });
  use([...merged, ...bundled.filter(({ id }) => !downloaded.some((provider) => provider.id === id))]);
  isBundledInUse = false;
  return downloaded.flatMap(({ models }) => models).length;
}

function isTable(value: unknown): value is Provider[] {
  const isModel = (model: Partial<ModelInfo> | null): boolean =>
    typeof model?.id === "string" && model.match instanceof Object && model.prices instanceof Object;
  const isProvider = (provider: Partial<Provider> | null): boolean =>
    typeof provider?.id === "string" && Array.isArray(provider.models) && provider.models.every(isModel);
  return Array.isArray(value) && value.length > 0 && value.every(isProvider);
}

export const modelsOf = (provider: string): string[] =>
  providersInUse.find(({ id }) => id === provider)?.models.map(({ id }) => id.toLowerCase()) ?? [];

function ratesOf(price: ModelPrice, isClaude: boolean): Rates | undefined {
  const { input_mtok: input, output_mtok: output, web_searches_kcount: searches } = price;
  if (input === undefined || output === undefined) return undefined;
  const cacheWrite = price.cache_write_mtok ?? input;
  return {
    input,
    output,
    cacheRead: price.cache_read_mtok ?? input,
    cacheWrite,
    longCacheWrite: price.cache_write_1h_mtok ?? (isClaude ? scaled(input, 2) : cacheWrite),
    searches: typeof searches === "number" ? searches : undefined,
  };
}

export interface Quote {
  /** The entry that matched. */
  readonly id: string;
  readonly rates: Rates;
  /** For how long the rates hold, from a multiple of this. */
  readonly periodMs: number;
}

/** A name's rates at a date. Without a provider, its maker's. */
export function quote(
  name: string,
  tier: string | undefined,
  at: number | null,
  providerId?: string,
): Quote | undefined {
  const options = {
    providerId,
    timestamp: at === null ? undefined : new Date(at),
    priceContext: tier ? { service_tier: tier, speed: tier } : undefined,
  };
  // A downloaded entry that this version cannot read leaves its model unpriced.
  const found = orUndefined(() => calcPrice({}, name, options));
  if (!found) return undefined;
  const { id, prices, price_variants: variants = [] } = found.model;
  // The ordinary price of a tier that the table does not list would be a made-up figure.
  if (tier && !variants.some(({ when }) => Object.values(when).includes(tier)))
    return tier === "fast" ? quote(name, "priority", at, providerId) : undefined;
  const rates = ratesOf(found.model_price, name.includes("claude"));
  const variesByHour = Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === "time_of_date");
  return rates && { id, rates, periodMs: variesByHour ? MINUTE_MS : DAY_MS };
}
