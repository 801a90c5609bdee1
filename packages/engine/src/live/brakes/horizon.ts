// Splits history in two. A decision reads the near sessions, which it can depend on, and only a summary of the far ones.

import { randomUUID } from "node:crypto";
import { Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { digest, hash } from "../../base/text/hash.ts";
import { Catalog, type IndexedBatch } from "../../domain/session/catalog.ts";
import {
  foldersOf,
  type IndexedSession,
  locationOfFolder,
  visibilityFrom,
} from "../../history/sessions/session-index.ts";
import { Journal } from "../../store/journal/journal.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import { scopeAround } from "../../store/project/scope.ts";
import type { BrakeAttempt } from "../brake-state/attempt.ts";
import { dayAround } from "../brake-state/day.ts";
import type { Checkpoint, UnlistedFamilies } from "../follow/checkpoint.ts";
import { type FollowedFamily, followFamily, revisionOfAll } from "../follow/followed-family.ts";

/** Sessions that were active this recently may well go on. A horizon of this age is drawn again. */
const DAY_MS = 24 * 3_600_000;
const MARKS_PER_PAGE = 1024;

/** The summary of the sessions that are not read. */
interface FarSummary extends UnlistedFamilies {
  /** The project whose families `revision` is of. */
  readonly project: string | null;
  readonly folders: ReturnType<typeof foldersOf>;
  /** One session for each place under the brakes, since workflows are looked for wherever one has run. */
  readonly places: readonly IndexedSession[];
}

interface Horizon {
  /** The revision of the horizon's pages of marks. */
  readonly id: string;
  readonly at: number;
  /** When a future-dated fact gets its time, which outdates the horizon. */
  readonly dueAt: number | null;
  /** The last batch that the horizon has taken in. */
  readonly last: Pick<IndexedBatch, "sequence" | "id">;
  /** The batches of the sessions that are read. */
  readonly near: readonly number[];
  readonly far: FarSummary;
  readonly pages: number;
  /** The digest of the locations by which the far sessions were placed. */
  readonly locations: string;
}

export interface BrakedHistory {
  /** The families under the brakes. */
  readonly families: readonly FollowedFamily[];
  /** Undefined if `families` is the whole history. */
  readonly far: FarSummary | undefined;
}

const nameOf = ({ harness, session }: Pick<IndexedBatch, "harness" | "session">): string => `${harness} ${session}`;
/** A batch belongs to a family by its session, or by history that it shares. */
const marksOf = (batch: IndexedBatch): number[] => [hash(nameOf(batch)), ...batch.marks];
const pageOf = (mark: number, pages: number): number => Math.abs(mark) % pages;

/** The horizon's snapshot. Forgetting changes a session with no new batch, so it is the revision. */
const horizonKeyOf = Effect.fnUntraced(function* ({ project, cwd }: BrakeAttempt) {
  const journal = yield* Journal;
  return {
    name: `horizon ${JSON.stringify([project, (yield* locationOfFolder(cwd)).project])}`,
    revision: String(yield* journal.countForgotten()),
  };
});

const arrange = Effect.fnUntraced(function* (
  { project, cwd }: BrakeAttempt,
  batches: readonly IndexedBatch[],
  far?: FarSummary,
) {
  const catalog = new Catalog();
  for (const batch of batches) catalog.add(batch);
  const visibility = yield* visibilityFrom(cwd, "everything", [
    ...(far?.folders ?? []),
    ...foldersOf(catalog.families()),
  ]);
  const all = catalog.families().map((entries) => followFamily(visibility.place(entries)));
  const scope = scopeAround(project);
  const families = all.filter(({ members }) => members.some((entry) => scope(entry.project)));
  const past: BrakedHistory = { families, far };
  return { past, all, dueAt: catalog.dueAt, locations: digest(JSON.stringify(visibility.locations.all)) };
});

/** History up to the horizon. Undefined if there is none, or if anything beyond may have changed or be needed. */
export const nearPast = Effect.fnUntraced(function* (attempt: BrakeAttempt) {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  const { name, revision } = yield* horizonKeyOf(attempt);
  const horizon = snapshots.get<Horizon>(name, revision);
  if (!horizon || attempt.at >= (horizon.dueAt ?? Number.POSITIVE_INFINITY)) return undefined;
  if (horizon.far.lastAt >= dayAround(attempt.at).since) return undefined;
  // Snapshots can outlast their journal.
  const [last, ...added] = yield* journal.indexedBatches(horizon.last.sequence - 1, Number.MAX_SAFE_INTEGER);
  if (last?.id !== horizon.last.id) return undefined;

  const marks = [hash(nameOf(attempt)), ...added.flatMap(marksOf)];
  for (const [page, own] of groupBy(marks, (mark) => pageOf(mark, horizon.pages))) {
    const far = snapshots.get<number[]>(`${name} ${page}`, horizon.id);
    const sought = new Set(own);
    if (!far || far.some((mark) => sought.has(mark))) return undefined;
  }
  const batches = [...(yield* journal.indexedBatchesAt(horizon.near)), ...added];
  const { past, locations } = yield* arrange(attempt, batches, horizon.far);
  if (locations !== horizon.locations) return undefined;
  const latest = added.at(-1);
  if (latest) {
    const near = batches.map((batch) => batch.sequence);
    const { sequence, id } = latest;
    snapshots.put(name, revision, { ...horizon, near, last: { sequence, id } } satisfies Horizon);
  }
  return { past, isOld: attempt.at - horizon.at > DAY_MS };
});

/** All of the past, and a way to draw the horizon around what a project's checkpoint still needs. */
export const wholePast = Effect.fnUntraced(function* (attempt: BrakeAttempt) {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  const { name, revision } = yield* horizonKeyOf(attempt);
  const batches = yield* journal.indexedBatches(0, Number.MAX_SAFE_INTEGER);
  const { past, all, dueAt, locations } = yield* arrange(attempt, batches);

  const drawHorizon = (project: string | null, { at, kept, watched }: Checkpoint): void => {
    const last = batches.at(-1);
    if (!last) return;
    const since = Math.min(at, attempt.at - DAY_MS, dayAround(attempt.at).since);
    const needed = new Set([...kept, ...watched.map(([key]) => key)]);
    // A reading can reach its end with no new batch, so its session is read each time, as the asker's is.
    const open = new Set([attempt, ...batches.filter(({ complete }) => !complete)].map(nameOf));
    const namesIn = ({ members }: FollowedFamily): string[] =>
      members.map(({ harness, id }) => nameOf({ harness, session: id }));
    const isFar = (one: FollowedFamily): boolean =>
      one.lastAt < since && !needed.has(one.key) && !namesIn(one).some((own) => open.has(own));
    const far = all.filter(isFar);
    const braked = past.families.filter(isFar);
    const sessions = new Set(far.flatMap(namesIn));
    const sides = groupBy(batches, (batch) => sessions.has(nameOf(batch)));
    const marks = sides.get(true)?.flatMap(marksOf) ?? [];
    const places = braked.flatMap(({ members }) => members);
    const horizon: Horizon = {
      id: randomUUID(),
      at: attempt.at,
      dueAt: Number.isFinite(dueAt) ? dueAt : null,
      last: { sequence: last.sequence, id: last.id },
      near: sides.get(false)?.map(({ sequence }) => sequence) ?? [],
      far: {
        project,
        revision: revisionOfAll(braked.filter(({ members }) => members.some((entry) => entry.project === project))),
        lastAt: far.reduce((latest, { lastAt }) => Math.max(latest, lastAt), 0),
        folders: foldersOf(far.map(({ members }) => members)),
        places: [...new Map(places.map((one) => [`${one.project}\n${one.checkout}\n${one.cwd}`, one])).values()],
      },
      pages: Math.floor(marks.length / MARKS_PER_PAGE) + 1,
      locations,
    };
    const pages = groupBy(marks, (mark) => pageOf(mark, horizon.pages));
    for (let page = 0; page < horizon.pages; page++)
      snapshots.put(`${name} ${page}`, horizon.id, pages.get(page) ?? []);
    snapshots.put(name, revision, horizon);
  };
  return { past, drawHorizon };
});
