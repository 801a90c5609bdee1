// Folds the sessions of some projects into stays, pieces of work and runs, from snapshots where they still hold.
import { Effect } from "effect";
import { addTo, groupBy } from "../../base/collections.ts";
import type { Machines, PlacedTrack, Run } from "../../domain/run/run.ts";
import { mergeKin, type SessionReadings } from "../../domain/session/kin.ts";
import type { Session } from "../../domain/session/session.ts";
import { type Track, trackKin } from "../../domain/stay/track.ts";
import { ALWAYS, isAlways, type Window } from "../../domain/stay/window.ts";
import type { Correction } from "../../domain/work/corrections.ts";
import { type Crew, foldWork, type Piece } from "../../domain/work/fold.ts";
import { WorkflowHistory } from "../../domain/workflow/history.ts";
import { readWorkflows } from "../../project-files/workflows/read-workflows.ts";
import { loadConfig } from "../../store/config/config.ts";
import { problemWarning } from "../../store/ingest/warnings.ts";
import { Journal, type JournalError } from "../../store/journal/journal.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import { loadPrices, type PriceError, type Prices } from "../../store/prices/prices.ts";
import { readCrews } from "./orchestrated.ts";
import type { Family, Scope, SessionIndex } from "./session-index.ts";

/** The stream of all corrections, to runs and to pieces of work. */
export const CORRECTIONS = "run corrections";

export const NO_WORKFLOWS = new WorkflowHistory([]);

/** What the sessions of a scope are folded under. */
export interface Rules {
  readonly scope: Scope;
  readonly prices: Prices;
  readonly corrections: readonly Correction[];
  workflowsOf(project: string | null): WorkflowHistory;
  /** Leaves facts out of a session before it is folded. Its revision must then differ too. */
  readonly narrow?: (session: Session) => Session;
  /** Takes the place of a whole family's fold, for a caller that wants more from it than its tracks. */
  readonly track?: (family: Family) => Effect.Effect<Track[], JournalError | PriceError, Journal | Snapshots>;
}

/** All that the fold of a scope depends on, gathered before any session's facts are read. */
export interface FoldInputs extends Rules {
  readonly families: readonly Family[];
  readonly crews: readonly Crew[];
  readonly warnings: readonly string[];
}

export interface FoldedHistory {
  readonly sessions: readonly PlacedTrack[];
  readonly runs: readonly Run[];
  readonly pieces: readonly Piece[];
}

export const readCorrections: Effect.Effect<readonly Correction[], JournalError, Journal> = Effect.gen(function* () {
  return (yield* (yield* Journal).read(CORRECTIONS)) as readonly Correction[];
});

export const foldInputsOf = Effect.fnUntraced(function* (archive: SessionIndex, scope: Scope) {
  const families = yield* archive.familiesIn(scope);
  const { byProject, problems } = yield* readWorkflows(groupBy(families.flat(), ({ project }) => project));
  const config = yield* loadConfig;
  const grounds: FoldInputs = {
    scope,
    families,
    prices: yield* loadPrices(config),
    corrections: yield* readCorrections,
    crews: yield* readCrews(),
    warnings: [
      ...problems.map(problemWarning),
      ...(config.unknown ?? []).map(
        (name) => `"${name}" in config.yml is not a setting of this version, and has no effect.`,
      ),
    ],
    workflowsOf: (project) => byProject.get(project ?? "")?.history ?? NO_WORKFLOWS,
  };
  return grounds;
});

/** A family that spans projects is in each of them. */
export function familiesByProject({ families, scope }: FoldInputs): Map<string | null, Family[]> {
  const byProject = new Map<string | null, Family[]>();
  for (const family of families)
    for (const project of new Set(family.map((session) => session.project)))
      if (scope(project)) addTo(byProject, project, family);
  return byProject;
}

export function familyRevision(family: Family, { prices, workflowsOf }: Rules): string {
  return [
    prices.revision,
    ...family.map(({ revision, project }) => `${revision} ${workflowsOf(project).revision}`),
  ].join("\n");
}

/** Changes whenever the fold may. */
export function revisionOf(grounds: FoldInputs): string {
  const places = grounds.families.flat().map(({ project, checkout }) => [project, checkout, grounds.scope(project)]);
  return JSON.stringify([
    grounds.families.map((family) => familyRevision(family, grounds)),
    places,
    grounds.corrections,
    grounds.crews,
  ]);
}

/** The sessions of a family that are in the scope. */
export const placedTracksOf = Effect.fnUntraced(function* (family: Family, grounds: Rules, window: Window) {
  const snapshots = yield* Snapshots;
  const name = `tracks ${family[0]?.harness} ${family[0]?.id}`;
  const revision = familyRevision(family, grounds);
  let tracks = snapshots.get<Track[]>(name, revision);
  if (!tracks) {
    tracks = yield* grounds.track?.(family) ?? trackFamily(family, grounds, ALWAYS);
    snapshots.put(name, revision, tracks);
  }
  // What is misdated lies outside every window, wherever the rest of its session lies.
  if (!isAlways(window) && tracks.some((track) => isCut(window, track) || track.doubts?.length))
    tracks = yield* trackFamily(family, grounds, window);
  return tracks.flatMap((track): PlacedTrack[] => {
    const { project = null, checkout = null } = family.find(({ id }) => id === track.id) ?? {};
    return grounds.scope(project) ? [{ ...track, project, checkout }] : [];
  });
});

export const foldHistory = Effect.fnUntraced(function* (
  grounds: FoldInputs,
  window: Window,
  machines: Machines = new Map(),
) {
  const sessions: PlacedTrack[] = [];
  for (const family of grounds.families) sessions.push(...(yield* placedTracksOf(family, grounds, window)));

  const { corrections, crews } = grounds;
  const folds = Array.from(
    groupBy(sessions, ({ project }) => project),
    ([project, own]) => foldWork(own, { workflows: grounds.workflowsOf(project), corrections }, crews, machines),
  );
  const history: FoldedHistory = {
    sessions,
    runs: folds.flatMap(({ runs }) => runs),
    pieces: folds.flatMap(({ pieces }) => pieces),
  };
  return history;
});

/** Whether an edge of the window falls inside the session, so that its snapshot counts too much. */
export function isCut({ since, until }: Window, { startedAt, endedAt }: Pick<Track, "startedAt" | "endedAt">): boolean {
  return startedAt !== null && endedAt !== null && [since, until].some((edge) => startedAt < edge && edge <= endedAt);
}

/** The real sessions of a family, each with its own facts. */
export const sessionsOf = Effect.fnUntraced(function* (family: Family, narrow?: Rules["narrow"]) {
  const journal = yield* Journal;
  const members: SessionReadings[] = [];
  for (const { harness, id } of family) members.push({ id, readings: yield* journal.readingsOf(harness, id) });
  const sessions = mergeKin(family[0]?.harness ?? "", members);
  return narrow ? sessions.map(narrow) : sessions;
});

export const trackFamily = Effect.fnUntraced(function* (
  family: Family,
  { prices, workflowsOf, narrow }: Pick<Rules, "prices" | "workflowsOf" | "narrow">,
  window: Window,
) {
  return trackKin(yield* sessionsOf(family, narrow), {
    prices: yield* prices.list,
    window,
    workflowsOf: (session) => workflowsOf(family.find(({ id }) => id === session.id)?.project ?? null),
  });
});
