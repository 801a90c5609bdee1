// What a brake refused did not happen, though a transcript or an earlier hook may show it.

import { groupBy } from "../../base/collections.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import { isModeSwitch, isOwn, isTyped } from "./facts.ts";

export const isRefusal = (fact: Observation): fact is Observed<"attempt-refused"> => fact.type === "attempt-refused";

/** Removes the last prompt and its commands, if it has that key and nothing has come of it. */
export function withoutLastPrompt(facts: readonly Observation[], key: string): readonly Observation[] {
  const index = facts.findLastIndex((fact) => isOwn(fact) && !isTyped(fact) && !isModeSwitch(fact));
  const start = facts[index];
  if (start?.type !== "turn-started" || (start.key !== key && start.id !== key)) return facts;
  return facts.filter((fact, at) => at < index || !isOwn(fact));
}

/** Removes the refused facts that a key identifies. The refusals of calls stay, because `overlay` needs them. */
export function withoutRefused(facts: readonly Observation[], refusals: readonly Observed<"attempt-refused">[]) {
  const calls = new Set(refusals.flatMap(({ of, key }) => (of === "turn-started" ? [] : `${of} ${key}`)));
  let kept: Observation[] = [];
  for (const fact of facts) {
    if (isRefusal(fact) && fact.of === "turn-started") kept = [...withoutLastPrompt(kept, fact.key)];
    else if (!calls.has(`${fact.type} ${fact.key}`)) kept.push(fact);
  }
  return kept;
}

/** What calls that ask for the same thing have in common, whatever their keys. */
export function callKindOf(fact: Observation): string | undefined {
  if (isRefusal(fact)) return `${fact.of} ${fact.name}`;
  if (fact.type === "subagent-launched") return `${fact.type} ${fact.role}`;
  return fact.type === "command-invoked" && fact.by === "agent" ? `${fact.type} ${fact.name}` : undefined;
}

/** For channels that share no key: a turn cannot hold more calls of a kind than its hooks saw go ahead. */
export function withoutRefusedCalls(facts: readonly Observation[], fromHooks: readonly Observation[]) {
  if (!fromHooks.some(isRefusal)) return facts;
  const byKind = groupBy(facts, callKindOf);
  const refused = [...groupBy(fromHooks, callKindOf)].flatMap(([kind, attempts]) => {
    const calls = (kind !== undefined && byKind.get(kind)) || [];
    const surplus = calls.length - attempts.filter((attempt) => !isRefusal(attempt)).length;
    return calls.filter((_, index) => attempts[index]?.type === "attempt-refused").slice(0, Math.max(0, surplus));
  });
  return facts.filter((fact) => !refused.includes(fact));
}
