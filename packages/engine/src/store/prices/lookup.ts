// A request's rates: the table's, else the supplement's, else a relative's. It loads the table, so import it late.

import { getOrCreate } from "../../base/collections.ts";
import {
  likelyName,
  lineageOf,
  type ModelName,
  parseModelName,
  plainModelName,
  priceKey,
  tierOf,
} from "../../domain/money/model-name.ts";
import {
  type PriceList,
  type Rate,
  type Rates,
  type Request,
  rateFor,
  scaled,
  scaledRates,
} from "../../domain/money/rates.ts";
import { byKinship, mayBeLocal, type Relative } from "../../domain/money/relatives.ts";
import { MODELS, PREMIUMS, SEARCHES, TIERS } from "./supplement.ts";
import { DAY_MS, modelsOf, type Quote, quote } from "./table.ts";

/** The table's provider for each family whose new models can be estimated. */
const MAKERS: ReadonlyMap<string, string> = new Map([
  ["claude", "anthropic"],
  ["gpt", "openai"],
  ["o", "openai"],
  ["gemini", "google"],
  ["grok", "x-ai"],
  ["composer", "cursor"],
  ["deepseek", "deepseek"],
  ["kimi", "moonshotai"],
  ["glm", "zhipuai"],
  ["minimax", "minimax"],
]);
const NOT_FOR_TEXT = /image|audio|voice|realtime|live|tts|transcribe|embedding/;

type Asked = Pick<Request, "model" | "tier" | "region" | "at">;

function supplied(base: string): Quote | undefined {
  const model = MODELS.get(base);
  if (!model) return undefined;
  const { rates, long } = model;
  const rate = (index: 0 | 1 | 2 | 3): Rate =>
    long ? { base: rates[index], tiers: [{ start: long.start, price: long.rates[index] }] } : rates[index];
  const longCacheWrite = base.startsWith("claude") ? scaled(rate(0), 2) : rate(3);
  return {
    id: base,
    rates: { input: rate(0), output: rate(1), cacheRead: rate(2), cacheWrite: rate(3), longCacheWrite },
    periodMs: DAY_MS,
  };
}

/** The table matches by prefix, so it would take `claude-opus-4-10` for `claude-opus-4-1`. */
function isSameVersion(base: string, { id }: Quote): boolean {
  const { version = 0 } = lineageOf(base);
  return version % 100 < 10 || version === lineageOf(id.toLowerCase()).version;
}

/** The model in the table. A date can have its own price, so the name is first tried as it is. */
function inTable(model: string, name: ModelName, tier: string | undefined, at: number | null): Quote | undefined {
  const { base, isCursors } = name;
  // Copilot and Cursor leave `-preview` out.
  const spellings = [...(name.tier ? [] : [plainModelName(model)]), base, `${base}-preview`];
  let found = isCursors ? quote(base, tier, at, "cursor") : undefined;
  for (const spelling of spellings) found ??= quote(spelling, tier, at);
  return found && isSameVersion(base, found) ? found : undefined;
}

/** A few fast models have an entry of their own, with their maker or with Cursor. */
function asOwnModel(key: string, tier: string, at: number | null): Quote | undefined {
  return [quote(key, undefined, at), quote(key, undefined, at, "cursor")].find((found) => found?.id.includes(tier));
}

/** The published rates of a model in a tier, before any regional premium. */
function published(model: string, reported: string | undefined, at: number | null): Quote | undefined {
  const name = parseModelName(model);
  const tier = tierOf(name, reported);
  const ordinary = () => inTable(model, name, undefined, at) ?? supplied(name.base);
  if (!tier) return ordinary();
  const key = priceKey(name, tier);
  const listed = asOwnModel(key, tier, at) ?? inTable(model, name, tier, at);
  if (listed) return listed;
  const factor = TIERS.get(key)?.factor;
  const base = factor === undefined ? undefined : ordinary();
  return base && { ...base, rates: scaledRates(base.rates, factor ?? 1) };
}

function premiumOf(model: string, reported: string | undefined): number {
  const { base, cloudRegion } = parseModelName(model);
  const region = reported ?? cloudRegion;
  if (region === undefined || region === "global") return 1;
  // Only a cloud has regions such as `us-east5`, and only Vertex writes `@`.
  const seller = cloudRegion !== undefined || region.includes("-") || model.includes("@") ? "cloud" : "maker";
  const { family, version = 0 } = lineageOf(base);
  return PREMIUMS.find((one) => one.family === family && one.seller === seller && version >= one.since)?.factor ?? 1;
}

/** A family's models that have a price today. */
function familyOf(family: string): Relative[] {
  const maker = MAKERS.get(family);
  if (maker === undefined) return [];
  return [...new Set([...modelsOf(maker), ...MODELS.keys()])].flatMap((name) => {
    const { base, tier } = parseModelName(name);
    const lineage = lineageOf(base);
    if (lineage.family !== family || tier || NOT_FOR_TEXT.test(base) || mayBeLocal(base)) return [];
    const rates = published(name, undefined, null)?.rates;
    return rates ? { ...lineage, name, dearness: rateFor(rates.input, 0) + rateFor(rates.output, 0) } : [];
  });
}

/** How much dearer a tier is for the first of these models that has it. */
function tierFactor(relatives: readonly string[], tier: string, at: number | null): number | undefined {
  for (const name of relatives) {
    const special = published(name, tier, at)?.rates;
    const ordinary = special && published(name, undefined, at)?.rates;
    if (special && ordinary) return rateFor(special.output, 0) / (rateFor(ordinary.output, 0) || 1);
  }
  return undefined;
}

/** Looking a model up costs a hundred times more than pricing a request, so it is done once per model and period. */
function remembered<Found>(
  find: (model: string, asked: Asked) => Found | undefined,
  periodOf: (model: string, asked: Asked) => number = () => DAY_MS,
): (asked: Asked) => Found | undefined {
  const known = new Map<string, { readonly periodMs: number; readonly byPeriod: Map<number, Found | undefined> }>();
  return (asked) => {
    const { model, tier, region, at } = asked;
    if (model === null) return undefined;
    const name = (tier ?? region) === undefined ? model : JSON.stringify([model, tier, region]);
    const { periodMs, byPeriod } = getOrCreate(known, name, () => ({
      periodMs: periodOf(model, asked),
      byPeriod: new Map(),
    }));
    const period = at === null ? -1 : Math.floor(at / periodMs);
    if (!byPeriod.has(period))
      byPeriod.set(period, find(model, { ...asked, at: at === null ? null : period * periodMs }));
    return byPeriod.get(period);
  };
}

export function listedLookup(): (asked: Asked) => Rates | undefined {
  return remembered(
    (model, { tier, region, at }) => {
      const rates = published(model, tier, at)?.rates;
      return rates && scaledRates(rates, premiumOf(model, region));
    },
    (model, { tier, at }) => published(model, tier, at)?.periodMs ?? DAY_MS,
  );
}

function nearestLookup(): PriceList["nearest"] {
  const families = new Map<string, Relative[]>();
  return remembered((model, { tier: reported, region, at }) => {
    const spelled = parseModelName(model);
    const name = parseModelName(likelyName(spelled.base));
    if (mayBeLocal(name.base)) return undefined;
    const lineage = lineageOf(name.base);
    const family = getOrCreate(families, lineage.family, () => familyOf(lineage.family));
    const relatives = byKinship(lineage, family).map((one) => one.name);
    // A model that lacks only its tier is its own nearest relative.
    const relative = published(name.base, undefined, at) ? name.base : relatives[0];
    const rates = relative === undefined ? undefined : published(relative, undefined, at)?.rates;
    if (relative === undefined || !rates) return undefined;
    const tier = spelled.tier ?? tierOf(name, reported);
    const factor = (tier && tierFactor(relatives, tier, at)) || 1;
    return { relative, rates: scaledRates(rates, factor * premiumOf(model, region)) };
  });
}

export function priceListWith(override: PriceList["override"]): PriceList {
  const listed = listedLookup();
  const nearest = nearestLookup();
  const makersRate = remembered((model) => SEARCHES.get(lineageOf(parseModelName(model).base).family)?.rate);
  return {
    override,
    listed,
    nearest,
    searchRate: (request) =>
      override(request)?.searches ?? (listed(request) ?? nearest(request)?.rates)?.searches ?? makersRate(request) ?? 0,
  };
}
