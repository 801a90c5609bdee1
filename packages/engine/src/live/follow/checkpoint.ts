// A checkpoint is what a follower keeps of a project's past, after folding all of it once.
import { Effect } from "effect";
import { digest } from "../../base/text/hash.ts";
import type { Pin } from "../../domain/run/fold.ts";
import type { Machines, PlacedTrack } from "../../domain/run/run.ts";
import { openRuns, pinsOf, settledStays, signatureOf } from "../../domain/run/settled.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { CommonLists } from "../../domain/work/common.ts";
import { DraftPieces } from "../../domain/work/draft.ts";
import { sessionsNeeded } from "../../domain/work/settled.ts";
import { type FoldRules, placedTracksOf } from "../../history/sessions/fold.ts";
import { type FollowedFamily, revisionOfAll } from "./followed-family.ts";

/** Facts come a little late, so the last hour is not settled. */
const MARGIN_MS = 3_600_000;

export interface Checkpoint {
  readonly at: number;
  /** The families that may go on, each with its signature. */
  readonly watched: readonly (readonly [key: string, signature: string])[];
  /** The revision of all the other families, which must not change. */
  readonly rest: number;
  readonly kept: readonly string[];
  readonly pins: readonly Pin[];
  /** What the whole history showed to be shared by many pieces. Absent if all of it is kept. */
  readonly shared: CommonLists | undefined;
  readonly dormant: readonly number[];
  /** Which pieces the settled stays serve. What comes later can change that, and the pins with it. */
  readonly pieces: string;
}

/** Families that a question leaves out. */
export interface UnlistedFamilies {
  /** The combined revision of the unlisted families. */
  readonly revision: number;
  /** The time of their latest activity. */
  readonly lastAt: number;
}

export interface RunQuery {
  readonly project: string | null;
  /** Rules whose scope is `project`. */
  readonly rules: FoldRules;
  readonly families: readonly FollowedFamily[];
  readonly asked: ReadonlySet<FollowedFamily>;
  readonly now: number;
}

export const restOf = (all: readonly FollowedFamily[], watched: readonly FollowedFamily[], unlisted = 0): number =>
  (((revisionOfAll(all) + unlisted) % 2 ** 52) - revisionOfAll(watched) + 2 ** 52) % 2 ** 52;

export function piecesBefore(sessions: readonly PlacedTrack[], draft: DraftPieces, at: number): string {
  const settled = sessions.flatMap((session) => settledStays(session, at));
  return digest(
    settled
      .map(({ id }) => `${id} ${draft.pieceOfStay(id)}`)
      .sort()
      .join(),
  );
}

export const makeCheckpoint = Effect.fnUntraced(function* (
  { project, rules, families, asked, now }: RunQuery,
  machines: Machines,
) {
  const at = now - MARGIN_MS;
  const under = { workflows: rules.workflowsOf(project), corrections: rules.corrections };
  const tracks = new Map<FollowedFamily, PlacedTrack[]>();
  for (const family of families) {
    // Runs do not depend on what was spent, which is most of a track.
    const slim = (yield* placedTracksOf(family.members, rules, ALWAYS)).map((track) => ({
      ...track,
      stays: track.stays.map((stay) => ({ ...stay, ledger: [], did: [] })),
    }));
    tracks.set(family, slim);
  }
  const of = (some: readonly FollowedFamily[]): PlacedTrack[] => some.flatMap((family) => tracks.get(family) ?? []);
  const draft = new DraftPieces(of(families), under);
  const runs = draft.runsOf(of(families), machines);
  const watched = families.filter((family) => asked.has(family) || family.lastAt >= at);
  const open = openRuns(runs, draft.pins, at);
  const { sessions: needed, dormant } = sessionsNeeded(draft, runs, open, new Set(of(watched)), at);
  const kept = families.filter((family) => of([family]).some((session) => needed.has(session)));
  const shared = kept.length < families.length ? draft.common.shared : undefined;
  const checkpoint: Checkpoint = {
    at,
    watched: watched.map((family) => [family.key, signatureOf(of([family]), at)]),
    rest: restOf(families, watched),
    kept: kept.map(({ key }) => key),
    pins: pinsOf(runs, new Set(of(kept)), at),
    shared,
    dormant,
    pieces: piecesBefore(of(kept), shared ? new DraftPieces(of(kept), under, shared) : draft, at),
  };
  return checkpoint;
});
