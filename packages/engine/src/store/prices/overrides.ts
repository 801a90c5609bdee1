import { getOrCreate } from "../../base/collections.ts";
import { modelFamily, plainModelName } from "../../domain/money/model-name.ts";
import type { Rates, Request } from "../../domain/money/rates.ts";
import type { Override } from "../config/schema.ts";

/** Cache prices that the user leaves out follow Anthropic's proportions. */
function ratesOf({ input, output, cacheRead, cacheWrite, cacheWrite1h }: Override): Rates {
  return {
    input,
    output,
    cacheRead: cacheRead ?? input * 0.1,
    cacheWrite: cacheWrite ?? input * 1.25,
    longCacheWrite: cacheWrite1h ?? input * 2,
    searches: 0,
  };
}

/** An override is found under the model's name as recorded, its plain name, or that without its date. */
export function overrideLookup(overrides: Readonly<Record<string, Override>>): (request: Request) => Rates | undefined {
  const byName = new Map(Object.entries(overrides).map(([name, override]) => [name.toLowerCase(), ratesOf(override)]));
  if (byName.size === 0) return () => undefined;
  const found = new Map<string, Rates | null>();
  return ({ model, tier }) => {
    if (model === null) return undefined;
    const suffix = tier ? `-${tier}` : "";
    const lookUp = (): Rates | null =>
      [model.toLowerCase(), plainModelName(model), modelFamily(model)]
        .map((name) => byName.get(name + suffix))
        .find((rates) => rates !== undefined) ?? null;
    return getOrCreate(found, model + suffix, lookUp) ?? undefined;
  };
}
