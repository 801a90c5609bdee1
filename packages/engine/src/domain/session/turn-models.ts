// A turn's usage may name no model, though other facts of that turn do.

import type { Observation } from "../../harness/observation.ts";
import { isOwn } from "./facts.ts";
import { turnsOf } from "./turns.ts";

export const isModelUse = (fact: Observation) => fact.type === "model-used";

/** Names the model of such usage. If several worked in the turn, the share of each is unknown, so it names none. */
export function withTurnModels(facts: readonly Observation[]): readonly Observation[] {
  if (!facts.some(isModelUse)) return facts;
  const named = new Map<Observation, Observation>();
  for (const turn of turnsOf(facts.filter(isOwn))) {
    const [first, ...others] = turn.facts.filter(isModelUse);
    if (!first || others.some(({ model, tier }) => model !== first.model || tier !== first.tier)) continue;
    for (const fact of turn.facts)
      if (fact.type === "request-made" && fact.model === null)
        named.set(fact, { ...fact, model: first.model, tier: first.tier });
  }
  return facts.map((fact) => named.get(fact) ?? fact);
}
