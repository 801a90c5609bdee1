// A request that has no price gets its share of a total that the harness wrote, or else a relative's rates.

import { getOrCreate, groupBy } from "../../base/collections.ts";
import type { Observed } from "../../harness/observation.ts";
import type { PriceGap } from "../money/gaps.ts";
import { modelFamily, parseModelName, priceKey } from "../money/model-name.ts";
import { exactCost, nearestCost, type PriceList, type Request } from "../money/rates.ts";
import { addTokens, tokenCount, tokensIn } from "../money/tokens.ts";
import { firstTime, isAboutSession } from "../session/facts.ts";
import type { Session } from "../session/session.ts";

type Total = Observed<"cost-totalled">;

export interface Price {
  /** Undefined if the request has no price. */
  readonly usd: number | undefined;
  /** Set if `usd` is an estimate, or missing. */
  readonly gap?: PriceGap;
}

export type Pricing = (request: Request) => Price;

/** Prices the requests of one session. */
export function pricingOf(session: Session, parent: Session | undefined, prices: PriceList): Pricing {
  let shares: ReadonlyMap<Request, number> | undefined;
  const names = new Map<string, Pick<PriceGap, "model" | "key">>();
  const namesOf = (model: string, tier: string | undefined) =>
    getOrCreate(names, `${model} ${tier}`, () => ({
      model: modelFamily(model),
      key: priceKey(parseModelName(model), tier),
    }));
  return (request) => {
    const exact = exactCost(prices, request);
    if (exact !== undefined) return { usd: exact };
    const share = (shares ??= sharesOf(session, parent, prices)).get(request);
    const usd = share ?? nearestCost(prices, request);
    const named = request.model === null ? undefined : namesOf(request.model, request.tier);
    // No rate can price tokens that were not read.
    const isMendable = !request.unreadable;
    const gap: PriceGap = {
      model: named?.model ?? null,
      key: (isMendable && named?.key) || null,
      basis: share !== undefined ? "total" : usd === undefined ? "none" : "relative",
      relative: (isMendable && prices.nearest(request)?.relative) || null,
      requests: request.sums || 1,
      ...(!isMendable && { lacksTokens: true }),
    };
    return { usd, gap };
  };
}

/** Estimated dollars, for the session's requests that `exactCost` cannot price and a total covers. */
function sharesOf(session: Session, parent: Session | undefined, prices: PriceList): Map<Request, number> {
  const shares = new Map<Request, number>();
  const requests = session.facts.filter((fact) => fact.type === "request-made");
  const bornAt = firstTime(session.facts.filter((fact) => !isAboutSession(fact)));
  const inherited = latestTotals(parent, bornAt);

  for (const [family, total] of latestTotals(session, Number.POSITIVE_INFINITY)) {
    const covered = requests.filter(
      ({ model, at }) =>
        (family === null || modelFamily(model ?? "") === family) && (at ?? 0) <= (total.at ?? Number.POSITIVE_INFINITY),
    );
    const costs = covered.map((request) => exactCost(prices, request));
    const unpriced = covered.filter((_, index) => costs[index] === undefined);
    const own = session.parent === null ? total.costUsd : ownPart(total, inherited.get(family), covered);
    const rest = own - costs.reduce<number>((sum, cost) => sum + (cost ?? 0), 0);
    const tokens = tokensIn(unpriced);
    if (rest <= 0 || tokens === 0) continue;
    for (const request of unpriced) shares.set(request, (rest * tokenCount(request.tokens)) / tokens);
  }
  return shares;
}

/** A fork's total goes on from its parent's. If the parent wrote none in time, the tokens tell the proportion. */
function ownPart(total: Total, inherited: Total | undefined, own: readonly Request[]): number {
  if (inherited) return total.costUsd - inherited.costUsd;
  return total.tokens ? total.costUsd * Math.min(1, tokensIn(own) / (tokenCount(total.tokens) || 1)) : 0;
}

/** The latest total of each model, or under null of the whole session. Totals are cumulative, so the largest wins. */
function latestTotals(session: Session | undefined, until: number): Map<string | null, Total> {
  const totals = (session?.facts ?? [])
    .filter((fact) => fact.type === "cost-totalled")
    .filter(({ at }) => (at ?? 0) <= until);
  const latest = new Map<string | null, Total>();
  for (const [family, ofFamily] of groupBy(totals, ({ model }) => (model === undefined ? null : modelFamily(model)))) {
    // One model can be totalled under two spellings, which add up.
    const parts = [...groupBy(ofFamily, ({ model }) => model).values()].map((all) =>
      all.reduce((best, total) => (total.costUsd > best.costUsd ? total : best)),
    );
    latest.set(family, parts.reduce(addTotals));
  }
  return latest;
}

function addTotals(a: Total, b: Total): Total {
  const tokens = a.tokens && b.tokens && addTokens(a.tokens, b.tokens);
  return {
    ...a,
    costUsd: a.costUsd + b.costUsd,
    at: a.at === null || b.at === null ? null : Math.max(a.at, b.at),
    tokens,
  };
}
