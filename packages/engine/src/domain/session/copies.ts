// History that appears in several sessions belongs to the oldest, whichever was read first.

import { sortedBy } from "../../base/collections.ts";
import type { Observation } from "../../harness/observation.ts";
import { tokenCount } from "../money/tokens.ts";
import { FactMap, firstTime, isAboutSession, withFullerUsage } from "./facts.ts";
import type { Session } from "./session.ts";

/** Removes from each session the facts that an older one also has. The result has the oldest first. */
export function withoutCopies(family: readonly Session[]): readonly Session[] {
  if (family.length < 2) return family;
  const owners = new FactMap<{ session: string; facts: Observation[]; index: number }>();
  return oldestFirst(family).map((session) => {
    const facts: Observation[] = [];
    let copiedFrom: string | null = null;
    for (const fact of session.facts) {
      const owner = isAboutSession(fact) ? undefined : owners.get(fact);
      const original = owner?.facts[owner.index];
      if (!owner) owners.set(fact, { session: session.id, facts, index: facts.push(fact) - 1 });
      else if (original?.type === "request-made" && fact.type === "request-made") {
        owner.facts[owner.index] = withFullerUsage(original, fact);
      }
      copiedFrom = owner?.session ?? copiedFrom;
    }
    return { ...session, facts, parent: session.parent ?? copiedFrom };
  });
}

function oldestFirst(family: readonly Session[]): Session[] {
  const holders = new FactMap<number>();
  for (const session of family) for (const fact of session.facts) holders.set(fact, (holders.get(fact) ?? 0) + 1);
  const parents = new Map(family.map(({ id, parent }) => [id, parent]));
  const generation = (id: string): number => {
    const line = new Set<string>();
    for (let parent = parents.get(id); parent && !line.has(parent); parent = parents.get(parent)) line.add(parent);
    return line.size;
  };

  return sortedBy(family, (session) => {
    const facts = session.facts.filter((fact) => !isAboutSession(fact));
    const unshared = facts.filter((fact) => holders.get(fact) === 1);
    return [
      generation(session.id),
      // A copy may start later than the original, and may have its usage zeroed.
      firstTime(facts),
      facts.filter((fact) => fact.type === "request-made" && tokenCount(fact.tokens) === 0).length,
      // Failing those, the original is the one that stopped there, or that went on first.
      unshared.length === 0 ? Number.NEGATIVE_INFINITY : firstTime(unshared),
      facts.length,
      session.id,
    ];
  });
}
