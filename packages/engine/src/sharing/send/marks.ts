// A mark tells a turn or a request from all others on any machine, and reveals nothing else about it.

import { isAboutSession } from "../../domain/session/facts.ts";
import type { Session } from "../../domain/session/session.ts";
import type { Observation } from "../../harness/observation.ts";
import { keyOf } from "../rows/keys.ts";

function markOf(harness: string, fact: Observation): string | undefined {
  const { type, key } = fact;
  // A key may hold a prompt's fingerprint, from which a short prompt could be guessed.
  if (type === "turn-started" && fact.agent !== undefined) return keyOf(harness, type, fact.agent, fact.at);
  if (type === "turn-started" && fact.prompt && key.includes(fact.prompt))
    return keyOf(harness, type, key.replace(fact.prompt, ""), fact.at);
  return type === "turn-started" || type === "request-made" || type === "units-spent"
    ? keyOf(harness, type, key)
    : undefined;
}

export const marksOf = ({ harness, facts }: Session): string[] => [
  ...new Set(facts.flatMap((fact) => markOf(harness, fact) ?? [])),
];

/** Drops facts that other records count. One with no mark goes with its agent's last mark, or else its first. */
export function withoutMarked(session: Session, elsewhere: ReadonlySet<string>): Session {
  const marks = session.facts.map((fact) => markOf(session.harness, fact));
  const latest = new Map<string | undefined, string>();
  for (const [index, { agent }] of session.facts.entries()) {
    const mark = marks[index];
    if (mark && !latest.has(agent)) latest.set(agent, mark);
  }
  const facts = session.facts.filter((fact, index) => {
    // A fork's total is kept, since only there is it known that a part belongs to another session.
    if (isAboutSession(fact)) return fact.type !== "cost-totalled" || session.parent !== null;
    const mark = marks[index] ?? latest.get(fact.agent) ?? latest.get(undefined) ?? "";
    latest.set(fact.agent, mark);
    return !elsewhere.has(mark);
  });
  return { ...session, facts };
}
