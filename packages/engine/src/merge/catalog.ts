// What can be known of every session without reading its facts: where it ran, and which others it shares history with.
import type { Observation } from "../events/observation.ts";
import { hash } from "../excerpt/hash.ts";
import { groupBy, sortedBy } from "./order.ts";
import { standing } from "./readings.ts";

export interface Place {
  readonly cwd: string;
  readonly repository?: string | undefined;
  readonly at: number | null;
  readonly isSubagent: boolean;
}

/** Worked out from a batch's observations, and stored beside them. */
export interface BatchIndex {
  readonly place: Place | null;
  /** Hashes of what two sessions have in common when one copies or launches the other. A false match costs only time. */
  readonly marks: Float64Array;
}

export function indexBatch(harness: string, session: string, observations: readonly Observation[]): BatchIndex {
  const markOf = (id: string): number => hash(`${harness} ${id}`);
  const marks = new Set([markOf(session)]);
  let place: Place | null = null;
  for (const fact of observations) {
    if (fact.type === "request-made" || fact.type === "turn-started") marks.add(hash(fact.key));
    else if (fact.type === "history-copied" && fact.from) marks.add(markOf(fact.from));
    else if (fact.type === "subagent-started" && fact.agent) marks.add(markOf(fact.agent));
    else if (fact.type === "work-started" && fact.child) marks.add(markOf(fact.child));
    else if (fact.type === "subagent-launched" && fact.apart && fact.task) marks.add(markOf(fact.task));
    else if (fact.type === "session-seen") {
      if (fact.task) marks.add(markOf(fact.task));
      if (fact.parent) marks.add(markOf(fact.parent));
      const isSubagent = fact.agent !== undefined;
      if (fact.cwd && (!place || (place.isSubagent && !isSubagent))) {
        place = { cwd: fact.cwd, repository: fact.repository, at: fact.at, isSubagent };
      }
    }
  }
  return { place, marks: Float64Array.from(marks) };
}

export interface IndexedBatch extends BatchIndex {
  readonly id: string;
  readonly harness: string;
  readonly session: string;
  readonly source: number;
  readonly reading: number;
  readonly complete: boolean;
}

export interface CatalogEntry {
  readonly harness: string;
  readonly id: string;
  /** Changes whenever the session's facts may have. */
  readonly revision: string;
  readonly cwd: string | null;
  readonly repository: string | null;
}

/** Every session, grouped with its kin. Most have none. The batches come in the journal's order. */
export function catalogOf(batches: readonly IndexedBatch[]): CatalogEntry[][] {
  const sessions = [...groupBy(batches, ({ harness, session }) => `${harness} ${session}`).values()];
  const families = familiesOf(sessions);
  return [...groupBy(sessions.entries(), ([index]) => families[index]).values()].map((members) =>
    members.flatMap(([, own]) => entryOf(own) ?? []),
  );
}

function entryOf(batches: readonly IndexedBatch[]): CatalogEntry | undefined {
  const last = batches.at(-1);
  if (!last) return undefined;
  const places = [...groupBy(batches, ({ source }) => source).values()].flatMap((own) => {
    const reading = standing(own)?.reading;
    return own.find((batch) => batch.reading === reading && batch.place)?.place ?? [];
  });
  const [place] = sortedBy(places, ({ isSubagent, at, cwd }) => [
    Number(isSubagent),
    at ?? Number.POSITIVE_INFINITY,
    cwd,
  ]);
  return {
    harness: last.harness,
    id: last.session,
    revision: `${last.id}.${batches.filter(({ complete }) => complete).length}`,
    cwd: place?.cwd ?? null,
    repository: place?.repository ?? null,
  };
}

/** For each session, a number that it shares with its kin. */
function familiesOf(sessions: readonly (readonly IndexedBatch[])[]): number[] {
  const links = sessions.map((_, index) => index);
  const rootOf = (index: number): number => {
    let root = index;
    while (links[root] !== root) root = links[root] ?? root;
    links[index] = root;
    return root;
  };
  // Sorting finds the repeated marks without a map of them all.
  const all = new Float64Array(sessions.flat().reduce((sum, { marks }) => sum + marks.length, 0));
  let filled = 0;
  for (const { marks } of sessions.flat()) {
    all.set(marks, filled);
    filled += marks.length;
  }
  all.sort();
  const repeated = new Set<number>();
  for (let index = 1; index < all.length; index++) if (all[index] === all[index - 1]) repeated.add(all[index] ?? 0);

  const holders = new Map<number, number>();
  sessions.forEach((batches, index) => {
    for (const { marks } of batches) {
      for (const mark of marks) {
        if (!repeated.has(mark)) continue;
        const holder = holders.get(mark) ?? index;
        holders.set(mark, holder);
        const isSameHarness = sessions[holder]?.[0]?.harness === batches[0]?.harness;
        if (isSameHarness) links[rootOf(index)] = rootOf(holder);
      }
    }
  });
  return links.map((_, index) => rootOf(index));
}
