// The past of a project's runs no longer changes, so a follower folds it once and keeps only what the present needs.

import { groupBy } from "../../base/collections.ts";
import { digest } from "../../base/text/hash.ts";
import type { Stay } from "../stay/stay.ts";
import { MAX_PARALLEL, PATIENCE, type Pin } from "./fold.ts";
import type { PlacedTrack, Run } from "./run.ts";

/** The stays in a step that a fold meets before an instant. */
export function settledStays({ stays }: PlacedTrack, at: number): Stay[] {
  const end = stays.findIndex((stay) => stay.at !== null && stay.at >= at);
  return stays.slice(0, end < 0 ? undefined : end).filter(({ step }) => step !== null);
}

/** A digest of all that a fold takes from a family before an instant. Empty if that is nothing. */
export function signatureOf(family: readonly PlacedTrack[], at: number): string {
  if (family.every((session) => settledStays(session, at).length === 0)) return "";
  const clipped = ({ id, version, step, args, branch, at: from, endedAt, spans, phases }: Stay): unknown[] => [
    [id, version, step, args, branch, from, endedAt && Math.min(endedAt, at), phases],
    spans.filter(([start]) => start < at).map(([start, end]) => [start, Math.min(end, at)]),
  ];
  return digest(
    JSON.stringify(family.map((one) => [one.id, one.parent, one.checkout, settledStays(one, at).map(clipped)])),
  );
}

/** The runs that another piece's stay can still join as a lap, and those that a person has joined a stay to. */
export function openRuns(runs: readonly Run[], corrections: readonly Pin[], at: number): Run[] {
  const joined = new Set(corrections.map(({ joins }) => joins));
  const entries = runs
    .filter(({ horizon }) => horizon >= at - PATIENCE.cycle)
    .flatMap((run) =>
      run.stays.map(({ stay, graph, session }) => ({ run, stay, key: `${graph.workflow.id} ${session.checkout}` })),
    )
    .sort((one, other) => (other.stay.at ?? 0) - (one.stay.at ?? 0));
  const latest = [...groupBy(entries, ({ key }) => key).values()].flatMap((own) =>
    [...new Set(own.map(({ run }) => run))].slice(0, MAX_PARALLEL),
  );
  return [...latest, ...runs.filter(({ stays }) => stays.some(({ stay }) => joined.has(stay.id)))];
}

/** Pins under which a fold of these sessions alone gives their settled stays to the same runs. */
export function pinsOf(runs: readonly Run[], kept: ReadonlySet<PlacedTrack>, at: number): Pin[] {
  const settled = new Set([...kept].flatMap((session) => settledStays(session, at)));
  return runs.flatMap(({ stays }) =>
    stays
      .filter(({ stay }) => settled.has(stay))
      .map(({ stay }, index, own) => ({ stay: stay.id, joins: own[index - 1]?.stay.id ?? null })),
  );
}
