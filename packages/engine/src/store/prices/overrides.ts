import { getOrCreate } from "../../base/collections.ts";
import { modelFamily, parseModelName, plainModelName, priceKey } from "../../domain/money/model-name.ts";
import type { Rates, Request } from "../../domain/money/rates.ts";
import type { Override } from "../config/schema.ts";

/** Cache prices that the user leaves out follow Anthropic's proportions. */
function ratesOf({ input, output, cacheRead, cacheWrite, cacheWrite1h, searches }: Override): Rates {
  return {
    input,
    output,
    cacheRead: cacheRead ?? input * 0.1,
    cacheWrite: cacheWrite ?? input * 1.25,
    longCacheWrite: cacheWrite1h ?? input * 2,
    searches,
  };
}

/** The keys that can price a request, the most exact first. One with no tier never prices a request that has one. */
function keysOf(model: string, tier: string | undefined): string[] {
  const name = parseModelName(model);
  const ending = name.tier ?? tier;
  const spellings = [model.toLowerCase(), plainModelName(model), modelFamily(model)];
  const withTier = (spelling: string): string =>
    ending === undefined || (name.tier && spelling.includes(ending)) ? spelling : `${spelling}-${ending}`;
  return [...spellings.map(withTier), priceKey(name, tier)];
}

export function overrideLookup(overrides: Readonly<Record<string, Override>>): (request: Request) => Rates | undefined {
  const byName = new Map(Object.entries(overrides).map(([name, override]) => [name.toLowerCase(), ratesOf(override)]));
  if (byName.size === 0) return () => undefined;
  const found = new Map<string, Rates | null>();
  return ({ model, tier }) => {
    if (model === null) return undefined;
    const lookUp = (): Rates | null =>
      keysOf(model, tier)
        .map((key) => byName.get(key))
        .find((rates) => rates !== undefined) ?? null;
    return getOrCreate(found, tier ? `${model}-${tier}` : model, lookUp) ?? undefined;
  };
}
