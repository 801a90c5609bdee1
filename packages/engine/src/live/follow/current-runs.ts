// The runs that some sessions of a project are in, at a cost that does not grow with the project's history.

import { Effect } from "effect";
import { cached, MemoryCache } from "../../base/cache.ts";
import type { Machines, PlacedTrack } from "../../domain/run/run.ts";
import { signatureOf } from "../../domain/run/settled.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { DraftPieces } from "../../domain/work/draft.ts";
import { linksOf } from "../../domain/work/settled.ts";
import { placedTracksOf } from "../../history/sessions/fold.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import {
  type Checkpoint,
  makeCheckpoint,
  piecesBefore,
  type RunQuery,
  restOf,
  type UnlistedFamilies,
} from "./checkpoint.ts";
import type { FollowedFamily } from "./followed-family.ts";

/** A checkpoint of this age is renewed, to take in what has happened since. */
const LIFE_MS = 24 * 3_600_000;

/** Changes the sessions to what they would be after some attempt. */
type Supposition = (sessions: readonly PlacedTrack[]) => readonly PlacedTrack[];

/** Offers two ways to fold the sessions that the present depends on: under the last checkpoint, or a new one. */
export const runFolds = Effect.fnUntraced(function* (
  query: RunQuery,
  cache: MemoryCache,
  machines: Machines,
  suppose: Supposition = (own) => own,
) {
  const { project, rules, families, asked, now } = query;
  const { corrections, prices } = rules;
  const snapshots = yield* Snapshots;
  const workflows = rules.workflowsOf(project);
  const tracksOf = ({ key, revision, members }: FollowedFamily) => {
    const all = `${revision} ${workflows.revision} ${prices.revision}`;
    return cached(cache, `tracks ${project} ${key}`, all, placedTracksOf(members, rules, ALWAYS));
  };
  const sessionsOf = (some: readonly FollowedFamily[]) =>
    Effect.map(Effect.forEach(some, tracksOf), (all) => suppose(all.flat()));

  const holds = Effect.fnUntraced(function* ({ at, watched, rest, kept }: Checkpoint, unlisted?: UnlistedFamilies) {
    if (unlisted) {
      const listed = new Set(families.map(({ key }) => key));
      if (unlisted.lastAt >= at || !kept.every((key) => listed.has(key))) return false;
    }
    const signatures = new Map(watched);
    const live = families.filter((one) => asked.has(one) || one.lastAt >= at || signatures.has(one.key));
    if (restOf(families, live, unlisted?.revision) !== rest) return false;
    for (const family of live) {
      if (signatureOf(yield* tracksOf(family), at) !== (signatures.get(family.key) ?? "")) return false;
      signatures.delete(family.key);
    }
    return signatures.size === 0;
  });

  /** Undefined if a new turn takes up a piece that was left out, or changes which pieces the past served. */
  const foldUnder = Effect.fnUntraced(function* ({ at, pins, pieces, shared, ...checkpoint }: Checkpoint) {
    const kept = new Set(checkpoint.kept);
    const dormant = new Set(checkpoint.dormant);
    const sessions = yield* sessionsOf(
      families.filter((one) => asked.has(one) || one.lastAt >= at || kept.has(one.key)),
    );
    if (sessions.every(({ stays }) => stays.every(({ step }) => step === null))) return { sessions, runs: [] };
    const draft = new DraftPieces(sessions, { workflows, corrections }, shared);
    const wakes = draft.turns.some(
      (turn) => (turn.endedAt ?? 0) >= at && linksOf(turn, draft.common.isBranch).some((link) => dormant.has(link)),
    );
    if (wakes || piecesBefore(sessions, draft, at) !== pieces) return undefined;
    return { sessions, runs: draft.runsOf(sessions, machines, pins) };
  });

  const name = `checkpoint ${project}`;
  const revision = JSON.stringify([workflows.revision, corrections]);
  const renew = Effect.tap(makeCheckpoint(query, machines), (made) =>
    Effect.sync(() => snapshots.put(name, revision, made)),
  );
  const known = snapshots.get<Checkpoint>(name, revision);
  return {
    isOld: known !== undefined && now - known.at > LIFE_MS,
    renew,
    /** Folds under the last checkpoint, however old. Undefined if that no longer holds, or needs an unlisted family. */
    fromCheckpoint: Effect.fnUntraced(function* (unlisted?: UnlistedFamilies) {
      const current = known && (yield* holds(known, unlisted)) ? yield* foldUnder(known) : undefined;
      return known && current && { ...current, checkpoint: known };
    }),
    /** Folds under a new checkpoint, for which the query must list every family. */
    fromScratch: Effect.gen(function* () {
      const checkpoint = yield* renew;
      const current = yield* foldUnder(checkpoint);
      if (current) return { ...current, checkpoint };
      // Only the supposed attempt can upset a new checkpoint. Then everything is folded.
      const sessions = yield* sessionsOf(families);
      return {
        sessions,
        runs: new DraftPieces(sessions, { workflows, corrections }).runsOf(sessions, machines),
        checkpoint,
      };
    }),
  };
});

export const currentRuns = Effect.fnUntraced(function* (query: RunQuery, cache: MemoryCache, machines: Machines) {
  const { isOld, fromCheckpoint, fromScratch } = yield* runFolds(query, cache, machines);
  return (isOld ? undefined : yield* fromCheckpoint()) ?? (yield* fromScratch);
});
