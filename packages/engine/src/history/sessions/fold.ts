// Folds the sessions of some projects into stays, pieces of work and runs, from snapshots where they still hold.

import { Effect } from "effect";
import { addTo, groupBy } from "../../base/collections.ts";
import type { Machines, PlacedTrack, Run } from "../../domain/run/run.ts";
import { mergeFamily, type SessionReadings } from "../../domain/session/family.ts";
import { legsOf } from "../../domain/session/legs.ts";
import type { Session } from "../../domain/session/session.ts";
import { type Track, trackSessions } from "../../domain/stay/track.ts";
import { ALWAYS, isAlways, type Window } from "../../domain/stay/window.ts";
import type { Correction } from "../../domain/work/corrections.ts";
import { type AgentGroup, foldWork, type Piece } from "../../domain/work/fold.ts";
import { WorkflowHistory } from "../../domain/workflow/history.ts";
import { type ProjectWorkflows, readWorkflows } from "../../project-files/workflows/read-workflows.ts";
import { loadConfig } from "../../store/config/config.ts";
import { problemWarning } from "../../store/ingest/warnings.ts";
import { Journal, type JournalError } from "../../store/journal/journal.ts";
import { Snapshots, snapshot } from "../../store/journal/snapshots.ts";
import { loadPrices, type PriceError, type Prices } from "../../store/prices/prices.ts";
import { readAgentGroups } from "./agent-groups.ts";
import type { Family, Scope, SessionIndex } from "./session-index.ts";

/** The stream of all corrections, to runs and to pieces of work. */
export const CORRECTIONS = "run corrections";

export const NO_WORKFLOWS = new WorkflowHistory([]);

/** What the sessions of a scope are folded under. */
export interface FoldRules {
  readonly scope: Scope;
  readonly prices: Prices;
  readonly corrections: readonly Correction[];
  workflowsOf(project: string | null): WorkflowHistory;
  /** The projects whose workflows include what was mined from their history. */
  readonly mined?: ReadonlySet<string | null>;
  /** Leaves facts out of a session before it is folded. The session's revision must then differ too. */
  readonly narrow?: (session: Session) => Session;
  /** Replaces the fold of a family, for a caller that wants more from the same pass than its tracks. */
  readonly track?: (family: Family) => Effect.Effect<Track[], JournalError | PriceError, Journal | Snapshots>;
}

/** All that the fold of a scope depends on, gathered before any session's facts are read. */
export interface FoldInputs extends FoldRules {
  readonly families: readonly Family[];
  readonly groups: readonly AgentGroup[];
  /** What each project's files declare. */
  readonly declared: ReadonlyMap<string, ProjectWorkflows>;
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

export const foldInputsOf = (index: SessionIndex, scope: Scope) =>
  Effect.flatMap(index.familiesIn(scope), (families) => foldInputsFor(families, scope));

export const foldInputsFor = Effect.fnUntraced(function* (families: readonly Family[], scope: Scope) {
  const { byProject, problems } = yield* readWorkflows(groupBy(families.flat(), ({ project }) => project));
  const config = yield* loadConfig;
  const inputs: FoldInputs = {
    scope,
    families,
    declared: byProject,
    prices: yield* loadPrices(config),
    corrections: yield* readCorrections,
    groups: yield* readAgentGroups(),
    warnings: [
      ...problems.map(problemWarning),
      ...(config.unknown ?? []).map(
        (name) => `"${name}" in config.yml is not a setting of this version, and has no effect.`,
      ),
    ],
    workflowsOf: (project) => byProject.get(project ?? "")?.history ?? NO_WORKFLOWS,
  };
  return inputs;
});

/** A family that spans projects is in each of them. */
export function familiesByProject({ families, scope }: FoldInputs): Map<string | null, Family[]> {
  const byProject = new Map<string | null, Family[]>();
  for (const family of families)
    for (const project of new Set(family.map((session) => session.project)))
      if (scope(project)) addTo(byProject, project, family);
  return byProject;
}

export function familyRevision(family: Family, { prices, workflowsOf }: FoldRules): string {
  return [
    prices.revision,
    ...family.map(({ revision, project }) => `${revision} ${workflowsOf(project).revision}`),
  ].join("\n");
}

/** Changes whenever the result of the fold may. */
export function revisionOf(inputs: FoldInputs): string {
  const places = inputs.families.flat().map(({ project, checkout }) => [project, checkout, inputs.scope(project)]);
  return JSON.stringify([
    inputs.families.map((family) => familyRevision(family, inputs)),
    places,
    inputs.corrections,
    inputs.groups,
  ]);
}

/** The tracks of those sessions of a family that are in the scope. */
export const placedTracksOf = Effect.fnUntraced(function* (family: Family, inputs: FoldRules, window: Window) {
  const fold = inputs.track?.(family) ?? trackFamily(family, inputs, ALWAYS);
  let tracks = yield* snapshot(`tracks ${snapshotKey(family, inputs)}`, familyRevision(family, inputs), fold);
  // A future-dated fact lies outside every window, wherever the rest of its session lies.
  if (!isAlways(window) && tracks.some((track) => isCut(window, track) || track.doubts?.length))
    tracks = yield* trackFamily(family, inputs, window);
  return tracks
    .map((track): PlacedTrack => ({ ...track, ...placeIn(family, track) }))
    .filter(({ project }) => inputs.scope(project));
});

export const foldHistory = Effect.fnUntraced(function* (
  inputs: FoldInputs,
  window: Window,
  machines: Machines = new Map(),
) {
  const sessions: PlacedTrack[] = [];
  for (const family of inputs.families) sessions.push(...(yield* placedTracksOf(family, inputs, window)));

  const { corrections, groups } = inputs;
  const folds = Array.from(
    groupBy(sessions, ({ project }) => project),
    ([project, own]) => foldWork(own, { workflows: inputs.workflowsOf(project), corrections }, groups, machines),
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

export const familyKey = ([first]: Family): string => `${first?.harness} ${first?.id}`;

/** Mining needs the fold without what it finds, so the two folds of a family must not replace each other. */
export const snapshotKey = (family: Family, { mined }: FoldRules): string =>
  `${family.some(({ project }) => mined?.has(project)) ? "mined" : "declared"} ${familyKey(family)}`;

/** Where one of a family's sessions ran. */
export function placeIn(family: Family, { id }: { readonly id: string }): Pick<PlacedTrack, "project" | "checkout"> {
  const { project = null, checkout = null } = family.find((entry) => entry.id === id) ?? {};
  return { project, checkout };
}

export const readingsOfFamily = Effect.fnUntraced(function* (family: Family) {
  const journal = yield* Journal;
  const members: SessionReadings[] = [];
  for (const { harness, id, leg } of family)
    if (!leg) members.push({ id, readings: yield* journal.readingsOf(harness, id) });
  return members;
});

/** The real sessions of a family and their legs, each with its own facts. */
export const sessionsOf = Effect.fnUntraced(function* (family: Family, narrow?: FoldRules["narrow"]) {
  const whole = mergeFamily(family[0]?.harness ?? "", yield* readingsOfFamily(family));
  const sessions = whole.flatMap((session) => legsOf(session, family));
  return narrow ? sessions.map(narrow) : sessions;
});

export const trackFamily = Effect.fnUntraced(function* (
  family: Family,
  { prices, workflowsOf, narrow }: Pick<FoldRules, "prices" | "workflowsOf" | "narrow">,
  window: Window,
) {
  return trackSessions(yield* sessionsOf(family, narrow), {
    prices: yield* prices.list,
    window,
    workflowsOf: (session) => workflowsOf(placeIn(family, session).project),
  });
});
