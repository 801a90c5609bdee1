// History that appears in several sessions belongs to the oldest, whichever was read first.

import { sortedBy } from "../../base/collections.ts";
import type { Observation } from "../../harness/observation.ts";
import { tokenCount } from "../money/tokens.ts";
import { FactMap, firstTime, isAboutSession, isOwn, withFullerUsage } from "./facts.ts";
import type { Session } from "./session.ts";

interface Owner {
  readonly session: string;
  readonly facts: Observation[];
  readonly index: number;
}

/**
 * An adapter's new version may key a request anew, while its original, whose file has gone, keeps the old key. In a
 * copied turn, the request's time and model then tell that it is the same one.
 */
const momentOf = (session: string | undefined, fact: Observation): string | undefined =>
  session !== undefined && fact.type === "request-made" && fact.at !== null && fact.sums === undefined
    ? JSON.stringify([session, fact.at, fact.model, fact.agent])
    : undefined;

/** Removes from each session the facts that an older one also has. The result has the oldest first. */
export function withoutCopies(family: readonly Session[]): readonly Session[] {
  if (family.length < 2) return family;
  const owners = new FactMap<Owner>();
  const byMoment = new Map<string | undefined, Owner>();
  return oldestFirst(family).map((session) => {
    const facts: Observation[] = [];
    let copiedFrom: string | null = null;
    let turnFrom: string | undefined;
    for (const fact of session.facts) {
      const owner = isAboutSession(fact) ? undefined : (owners.get(fact) ?? byMoment.get(momentOf(turnFrom, fact)));
      if (fact.type === "turn-started" && isOwn(fact))
        turnFrom = owner?.session === session.id ? undefined : owner?.session;
      const original = owner?.facts[owner.index];
      if (!owner) {
        const own = { session: session.id, facts, index: facts.push(fact) - 1 };
        const moment = momentOf(session.id, fact);
        owners.set(fact, own);
        if (moment !== undefined) byMoment.set(moment, own);
      } else if (original?.type === "request-made" && fact.type === "request-made") {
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
