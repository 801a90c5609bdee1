// A source can lose what it once held: it is cut short, or deleted and made again. What was paid for stays counted.

import { addTo } from "../../base/collections.ts";
import type { Observation } from "../../harness/observation.ts";
import { FactMap, firstTime, isAboutSession, isSum, lastTime, withFullerUsage } from "./facts.ts";
import { currentReading, type Reading, withEarlierCommands } from "./readings.ts";

type Facts = readonly Observation[];
type SourceReading = Omit<Reading, "source" | "channel">;

interface RetainedFacts {
  readonly facts: Facts;
  /** The session whose history the source marks as copied. */
  readonly copiedFrom?: string | undefined;
  /** The facts that only an earlier reading has. */
  readonly carried: Facts;
}

/** The current reading's facts, plus the work that the source has lost since an earlier one. Oldest reading first. */
export function retainedFacts(readings: readonly SourceReading[]): RetainedFacts {
  const end = readings.findIndex((one) => one === currentReading(readings)) + 1;
  const upTo = readings.slice(0, end).filter(({ complete, rewritten }, index) => complete || rewritten || index === 0);
  let last: RetainedFacts = { facts: [], carried: [] };
  for (const reading of upTo) {
    const own = withoutMarkedCopies(
      reading === upTo.at(-1) ? withEarlierCommands(reading, readings.slice(0, end - 1)) : reading.observations,
    );
    last = last.facts.length === 0 ? { ...own, carried: [] } : following(last, reading, own);
  }
  return last;
}

function following(last: RetainedFacts, reading: SourceReading, own: Omit<RetainedFacts, "carried">): RetainedFacts {
  const places = placesOf(reading.observations);
  const isOverruled = overruling(reading, last.carried);
  const isGone = (fact: Observation): boolean =>
    fact.type !== "session-seen" && places.get(fact) === undefined && !isOverruled(fact);
  const work = last.facts.filter(
    (fact) => fact.type === "turn-started" || (fact.type === "request-made" && !isSum(fact)),
  );
  const isAnother = work.length > 0 && work.every(isGone);
  // A sum of requests has one key for the whole session, and starts from nothing in a source that is made again.
  const earlier = last.facts.map((fact) =>
    isAnother && isSum(fact) ? { ...fact, key: `${fact.key}:${reading.number}` } : fact,
  );
  const facts = reading.rewritten ? withFullestUsage(own.facts, earlier) : own.facts;
  const carried = earlier.filter(isGone);
  // If no request was lost, the source was only reworded, which may change the keys of all but its requests.
  if (!isAnother && !carried.some(({ type }) => type === "request-made")) return { ...own, facts, carried: [] };
  return { facts: interleaved(facts, earlier, carried), copiedFrom: own.copiedFrom ?? last.copiedFrom, carried };
}

function placesOf(facts: Facts): FactMap<number> {
  const places = new FactMap<number>();
  facts.forEach((fact, index) => void places.set(fact, index));
  return places;
}

/** A new adapter may rename or drop a fact. It overrules the old adapter for the time that the source still covers. */
function overruling({ observations, rewritten }: SourceReading, carried: Facts): (fact: Observation) => boolean {
  if (rewritten) return () => false;
  const first = observations.reduce((least, { at }) => Math.min(least, at ?? least), Number.POSITIVE_INFINITY);
  const last = lastTime(observations);
  const wasGone = new Set(carried);
  return (fact) => !wasGone.has(fact) && (fact.at === null || (fact.at >= first && fact.at <= last));
}

function withFullestUsage(facts: Facts, earlier: Facts): Facts {
  const places = placesOf(earlier);
  return facts.map((fact) => {
    const before = fact.type === "request-made" ? earlier[places.get(fact) ?? -1] : undefined;
    return fact.type === "request-made" && before?.type === "request-made" ? withFullerUsage(fact, before) : fact;
  });
}

/** Each run of carried facts goes after the fact that it followed, and after any new ones that are older than it. */
function interleaved(facts: Facts, earlier: Facts, carried: Facts): Facts {
  const places = placesOf(facts);
  const isCarried = new Set(carried);
  const runs = new Map<number, Observation[]>();
  let next = 0;
  for (const fact of earlier) {
    if (isCarried.has(fact)) addTo(runs, next, fact);
    else if (fact.type !== "session-seen") next = Math.max(next, (places.get(fact) ?? -1) + 1);
  }
  const parts: Facts[] = [];
  let done = 0;
  for (const [after, run] of runs) {
    const start = firstTime(run);
    let end = Math.max(done, after);
    while (Number.isFinite(start) && (facts[end]?.at ?? start) < start) end++;
    parts.push(facts.slice(done, end), run);
    done = end;
  }
  return [...parts, facts.slice(done)].flat();
}

function withoutMarkedCopies(facts: readonly Observation[]): { facts: readonly Observation[]; copiedFrom?: string } {
  const lastMarks = new Map<string | undefined, number>();
  for (let index = 0; index < facts.length; index++) {
    const fact = facts[index];
    if (fact?.type === "history-copied") lastMarks.set(fact.agent, index);
  }
  if (lastMarks.size === 0) return { facts };
  const mark = facts[lastMarks.get(undefined) ?? -1];
  const isKept = (fact: Observation, index: number): boolean =>
    isAboutSession(fact) || fact.type === "subagent-started" || index > (lastMarks.get(fact.agent) ?? -1);
  return { facts: facts.filter(isKept), copiedFrom: mark?.type === "history-copied" ? mark.from : undefined };
}
