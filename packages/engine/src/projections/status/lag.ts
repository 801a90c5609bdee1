// A transcript is written late, so hooks may know first that an agent has come to wait.

import { FactMap, isOwn, lastTime } from "../../domain/session/facts.ts";
import type { Reading } from "../../domain/session/readings.ts";
import type { Turn } from "../../domain/session/turns.ts";
import type { Observation } from "../../harness/observation.ts";

const isAboutWaiting = ({ type }: Observation): boolean =>
  type === "question-asked" || type === "question-answered" || type === "request-failed";

/** A session's turns, where the last also has the questions, answers and failures that only a hook has reported. */
export function withHooksAhead(turns: readonly Turn[], readings: readonly Reading[]): readonly Turn[] {
  const turn = turns.at(-1);
  if (!turn) return turns;
  const { facts } = turn;
  const hooked = readings.flatMap(({ channel, observations }) =>
    channel === "hook" ? observations.filter(isOwn) : [],
  );
  const workedAt = lastTime(
    facts.filter(({ type }) => type === "turn-started" || type === "request-made" || type === "question-answered"),
  );
  if (!Number.isFinite(workedAt)) return turns;
  const endedAt = lastTime(facts.filter(({ type }) => type === "turn-ended"));
  const known = new FactMap<true>();
  for (const fact of facts) known.set(fact, true);
  const ahead: Observation[] = [];
  for (const fact of hooked) {
    // A question tool that was open when the turn ended waits no more.
    const since = fact.type === "question-asked" && fact.call !== undefined ? Math.max(workedAt, endedAt) : workedAt;
    if (!isAboutWaiting(fact) || known.get(fact) || fact.at === null || fact.at < since) continue;
    known.set(fact, true);
    ahead.push(fact);
  }
  return [...turns.slice(0, -1), { ...turn, facts: [...facts, ...ahead] }];
}
