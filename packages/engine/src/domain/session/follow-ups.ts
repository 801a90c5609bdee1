// A hook can hand the agent a new prompt as it stops. Hooks may show only the end of the turn that this begins.

import type { Observation, Observed } from "../../harness/observation.ts";
import { isOwn } from "./facts.ts";

const isFollowUpEnd = (fact: Observation): boolean => fact.type === "turn-ended" && fact.followUp === true;

/** A start that `withFollowUps` made. Other channels cannot tell its prompt from a person's. */
export const isFollowUp = ({ origin, id, key }: Observed<"turn-started">): boolean => origin === "notice" && id === key;

/** Gives each such turn a start, at the end of the turn before it. */
export function withFollowUps(facts: readonly Observation[]): readonly Observation[] {
  if (!facts.some(isFollowUpEnd)) return facts;
  const nextKeys = new Map<Observation, string>();
  let lastEnd: Observation | undefined;
  for (const fact of facts.filter(isOwn)) {
    if (lastEnd && isFollowUpEnd(fact)) nextKeys.set(lastEnd, fact.key);
    if (fact.type === "turn-started") lastEnd = undefined;
    if (fact.type === "turn-ended") lastEnd = fact;
  }
  return facts.flatMap((fact): Observation[] => {
    const key = nextKeys.get(fact);
    const { at, line } = fact;
    return key === undefined ? [fact] : [fact, { type: "turn-started", key, id: key, at, line, origin: "notice" }];
  });
}
