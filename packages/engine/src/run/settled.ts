// The past of a project's runs no longer changes, so a follower folds it once and keeps only what the present needs.
import { digest } from "../excerpt/hash.ts";
import type { Stay } from "../stay/stay.ts";
import { PATIENCE, type Pin } from "./fold.ts";
import type { PlacedTrack, Run } from "./run.ts";

/** The stays in a step that a fold meets before an instant. */
export function settledStays<Kind extends Pick<Stay, "at" | "step">>(stays: readonly Kind[], at: number): Kind[] {
  const end = stays.findIndex((stay) => stay.at !== null && stay.at >= at);
  return stays.slice(0, end < 0 ? undefined : end).filter(({ step }) => step !== null);
}

/** All that a fold takes from some kin before an instant. It is empty if that is nothing. */
export function signatureOf(kin: readonly PlacedTrack[], at: number): string {
  if (kin.every((session) => settledStays(session.stays, at).length === 0)) return "";
  const clipped = ({ id, version, step, args, branch, at: from, endedAt, spans, phases }: Stay): unknown[] => [
    [id, version, step, args, branch, from, endedAt && Math.min(endedAt, at), phases],
    spans.filter(([start]) => start < at).map(([start, end]) => [start, Math.min(end, at)]),
  ];
  return digest(
    JSON.stringify(kin.map((one) => [one.id, one.parent, one.checkout, settledStays(one.stays, at).map(clipped)])),
  );
}

/** The sessions of every run that a later stay can join, or that a watched session has worked on. */
export function sessionsNeeded(
  runs: readonly Run[],
  watched: ReadonlySet<PlacedTrack>,
  corrections: readonly Pin[],
  at: number,
): Set<PlacedTrack> {
  const joined = new Set(corrections.map(({ joins }) => joins));
  const needed = runs.filter(
    ({ horizon, stays }) =>
      horizon >= at - PATIENCE.cycle || stays.some(({ session, stay }) => watched.has(session) || joined.has(stay.id)),
  );
  return new Set([...watched, ...needed.flatMap(({ stays }) => stays.map(({ session }) => session))]);
}

/** Pins under which a fold of these sessions alone gives their settled stays to the same runs. */
export function pinsOf(runs: readonly Run[], kept: ReadonlySet<PlacedTrack>, at: number): Pin[] {
  const settled = new Set([...kept].flatMap((session) => settledStays(session.stays, at)));
  return runs.flatMap(({ stays }) =>
    stays
      .filter(({ stay }) => settled.has(stay))
      .map(({ stay }, index, own) => ({ stay: stay.id, joins: own[index - 1]?.stay.id ?? null })),
  );
}
