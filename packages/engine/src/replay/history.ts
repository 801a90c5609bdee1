// Folds the sessions of some projects into stays and runs, from snapshots where they still hold.
import { Effect } from "effect";
import type { Problem } from "../adapter/contract.ts";
import { readWorkflows } from "../discovery/read-workflows.ts";
import { Journal } from "../journal/journal.ts";
import { Snapshots } from "../journal/snapshots.ts";
import { groupBy } from "../merge/order.ts";
import { mergeSession } from "../merge/session.ts";
import { loadPrices, type Prices } from "../prices/prices.ts";
import { foldRuns } from "../run/fold.ts";
import type { Machines, PlacedTrack, Run } from "../run/run.ts";
import { type Track, trackKin } from "../stay/track.ts";
import { ALWAYS, isAlways, type Window } from "../stay/window.ts";
import { WorkflowHistory } from "../workflow/history.ts";
import type { Archive, ArchivedSession, Scope } from "./archive.ts";

export const CORRECTIONS = "run corrections";

const NO_WORKFLOWS = new WorkflowHistory([]);

export interface FoldedHistory {
  readonly sessions: readonly PlacedTrack[];
  readonly runs: readonly Run[];
  readonly problems: readonly Problem[];
}

type WorkflowsOf = (project: string | null) => WorkflowHistory;

export const foldHistory = Effect.fnUntraced(function* (archive: Archive, scope: Scope, window: Window) {
  const families = archive.families.filter((family) => family.some(({ project }) => scope(project)));
  const { histories, problems } = yield* readWorkflows(
    new Set(families.flat().flatMap(({ project }) => project ?? [])),
  );
  const workflowsOf: WorkflowsOf = (project) => histories.get(project ?? "") ?? NO_WORKFLOWS;
  const prices = yield* loadPrices;

  const sessions: PlacedTrack[] = [];
  for (const family of families) {
    for (const track of yield* trackFamily(family, workflowsOf, prices, window)) {
      const { project = null, checkout = null } = family.find(({ id }) => id === track.id) ?? {};
      if (scope(project)) sessions.push({ ...track, project, checkout });
    }
  }

  const corrections = (yield* (yield* Journal).read(CORRECTIONS)).filter((event) => event.type === "run-corrected");
  const machines: Machines = new Map();
  const runs = [...groupBy(sessions, ({ project }) => project)].flatMap(([project, own]) =>
    foldRuns(own, workflowsOf(project), corrections, machines),
  );
  return { sessions, runs, problems } satisfies FoldedHistory;
});

/** Whether an edge of the window falls inside the session, so that its snapshot counts too much. */
function isCut({ since, until }: Window, { startedAt, endedAt }: Track): boolean {
  return startedAt !== null && endedAt !== null && [since, until].some((edge) => startedAt < edge && edge <= endedAt);
}

const trackFamily = Effect.fnUntraced(function* (
  family: readonly ArchivedSession[],
  workflowsOf: WorkflowsOf,
  prices: Prices,
  window: Window,
) {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  const fold = Effect.fnUntraced(function* (within: Window) {
    const kin = [];
    for (const { harness, id } of family) kin.push(mergeSession(harness, id, yield* journal.readingsOf(harness, id)));
    return trackKin(kin, {
      prices: yield* prices.list,
      window: within,
      workflowsOf: (session) => workflowsOf(family.find(({ id }) => id === session.id)?.project ?? null),
    });
  });

  const name = `tracks ${family[0]?.harness} ${family[0]?.id}`;
  const dependsOn = [
    prices.revision,
    ...family.map(({ revision, project }) => `${revision} ${workflowsOf(project).revision}`),
  ].join("\n");
  let tracks = snapshots.get<Track[]>(name, dependsOn);
  if (!tracks) {
    tracks = yield* fold(ALWAYS);
    snapshots.put(name, dependsOn, tracks);
  }
  return !isAlways(window) && tracks.some((track) => isCut(window, track)) ? yield* fold(window) : tracks;
});
