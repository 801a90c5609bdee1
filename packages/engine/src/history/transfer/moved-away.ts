// An export of one project holds nothing of what its sessions did after a move to another.

import { groupBy } from "../../base/collections.ts";
import { FactMap, isAboutSession } from "../../domain/session/facts.ts";
import { mergeFamily, rootsAmong } from "../../domain/session/family.ts";
import { legsOf } from "../../domain/session/legs.ts";
import type { Observation } from "../../harness/observation.ts";
import type { Locations } from "../../store/project/locations.ts";
import { movesAmong } from "../sessions/moved-sessions.ts";
import type { JournalEntries, StoredSource } from "./entries.ts";

type Departures = ReadonlyMap<string, readonly string[]>;
type FactTest = (fact: Observation) => boolean;

/** The folders of other projects that each session was moved to, by its harness and id. */
export function departuresIn(
  sources: readonly StoredSource[],
  starts: Starts,
  locations: Locations,
): Map<string, string[]> {
  const parts = sources.flatMap(({ line, sessions }) =>
    sessions.map(({ id, places }) => ({ key: `${line.harness} ${id}`, places })),
  );
  const departures = new Map<string, string[]>();
  for (const [key, own] of groupBy(parts, (part) => part.key)) {
    const movedTo = own.flatMap(({ places }) => places.flatMap((place) => place.movedTo ?? []));
    const { cwd = null, at: firstAt = null } = starts.get(key) ?? {};
    const start = locations.of(cwd, firstAt);
    const moves = start ? movesAmong(start, { movedTo, firstAt }, locations) : [];
    if (moves.length > 0)
      departures.set(
        key,
        moves.flatMap(({ folders }) => folders),
      );
  }
  return departures;
}

type Starts = ReadonlyMap<string, { readonly cwd: string; readonly at: number | null }>;

/** The sessions that were moved out of a project or into it, by their harness and id. */
export function movedAcross(departures: Departures, starts: Starts, locations: Locations, project: string): string[] {
  return Array.from(departures).flatMap(([key, folders]) => {
    const { cwd = null, at = null } = starts.get(key) ?? {};
    return [cwd, ...folders].some((folder) => locations.of(folder, at)?.project === project) ? key : [];
  });
}

/**
 * For each session that was moved, and each of its sub-agents, tests whether a fact is the project's.
 * A session that began elsewhere has none.
 */
export function factsAtHome(
  entries: JournalEntries,
  departures: Departures,
  starts: Starts,
  locations: Locations,
  project: string,
): Map<string, FactTest> {
  const isHome = (folder: string | undefined, at: number | null): boolean =>
    locations.of(folder ?? null, at)?.project === project;
  const tests = new Map<string, FactTest>();
  for (const family of departures.size > 0 ? entries.families() : []) {
    const harness = family[0]?.harness ?? "";
    const keyOf = (id: string): string => `${harness} ${id}`;
    if (!family.some(({ id }) => departures.has(keyOf(id)))) continue;
    const members = family.map(({ id }) => ({ id, readings: entries.readingsOfSession(harness, id) }));
    // Only what counts at home is kept, since a hook's copy of a turn does not say where it ran.
    const counted = new FactMap<true>();
    for (const session of mergeFamily(harness, members)) {
      const away = { id: "", leg: { of: session.id, folders: departures.get(keyOf(session.id)) ?? [] } };
      const first = legsOf(session, [session, away]).find(({ id }) => id === session.id);
      for (const fact of first?.facts ?? []) counted.set(fact, true);
    }
    for (const [id, root] of rootsAmong(harness, members)) {
      const folders = departures.get(keyOf(root));
      if (!folders) continue;
      const start = starts.get(keyOf(root));
      const isOwn = isHome(start?.cwd, start?.at ?? null);
      tests.set(keyOf(id), (fact) => {
        if (!isOwn) return false;
        if (fact.type === "session-seen") return fact.cwd === undefined || isHome(fact.cwd, fact.at);
        // A move is the last fact of the turn before it.
        if (fact.type === "place-changed" && fact.moved && fact.folder) return !folders.includes(fact.folder);
        // A title or a total may be of the work in either project.
        return fact.type === "history-copied" || (!isAboutSession(fact) && counted.get(fact) === true);
      });
    }
  }
  return tests;
}
