// Catches up, and gives what the journal then holds of each harness, with nothing that names a private project.
import { Effect } from "effect";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { Problem, Source } from "../../harness/kit/contract.ts";
import { foldHistory } from "../../history/sessions/fold.ts";
import { EVERYWHERE, openSessionIndex } from "../../history/sessions/session-index.ts";
import { replayInputsOf } from "../../history/workflow-usage/with-mined.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import { postmortemOf } from "../../projections/postmortem/postmortem.ts";
import { catchUp, type Listing } from "../../store/ingest/catch-up.ts";
import { mayHavePrivate, redactedPath } from "../../store/ingest/redacted-warnings.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import type { SourceLosses } from "../../store/journal/observations.ts";

export interface HarnessHistory {
  readonly postmortem: Postmortem;
  /** The transcripts that had something new until now, and those of them that could not be read. */
  readonly wereUnread: readonly Source[];
  readonly stillUnread: readonly Source[];
  readonly problems: readonly Problem[];
  readonly losses: readonly SourceLosses[];
}

export interface JournalSummary {
  readonly harnesses: ReadonlyMap<string, HarnessHistory>;
  readonly warnings: readonly string[];
}

const unreadIn = Effect.fnUntraced(function* ({ adapter, sources }: Listing) {
  const known = (yield* (yield* Journal).knownSources()).filter(({ harness }) => harness === adapter.harness);
  const stamps = new Map(known.map(({ path, stamp }) => [path, stamp]));
  return sources.filter(({ path, stamp }) => stamps.get(path) !== stamp);
});

/** Where any project is private, a path is given only if it holds a session that may be seen. */
const shownPath = Effect.fnUntraced(function* (path: string, listing: Listing, seen: ReadonlySet<string>) {
  const sessions = yield* (yield* Journal).sessionsIn(listing.adapter.harness, path);
  return sessions.some((id) => seen.has(id)) ? path : redactedPath(path, [listing]);
});

export const readRecorded = Effect.fnUntraced(function* (folder: string, listings: readonly Listing[]) {
  const { adapters } = yield* Installation;
  const hasPrivate = yield* mayHavePrivate;
  const stored = listings.filter(({ channel }) => channel === "transcript");
  const wereUnread = yield* Effect.forEach(stored, unreadIn);
  const allProblems = yield* catchUp(listings);
  const sessionIndex = yield* openSessionIndex(folder, "public");
  const inputs = yield* replayInputsOf(sessionIndex, EVERYWHERE);
  const { sessions, runs, pieces } = yield* foldHistory(inputs, ALWAYS);
  const allLosses = yield* (yield* Journal).sourceLosses();

  const recordedOf = Effect.fnUntraced(function* (listing: Listing, index: number) {
    const { harness } = listing.adapter;
    const own = sessions.filter((session) => session.harness === harness);
    const seen = new Set(own.map(({ id }) => id));
    const shown = (path: string) => (hasPrivate ? shownPath(path, listing, seen) : Effect.succeed(path));
    const channels = listings.filter(({ adapter }) => adapter.harness === harness);
    const paths = new Set(
      channels.flatMap(({ sources, problems }) => [...sources, ...problems]).map(({ path }) => path),
    );
    const recorded: HarnessHistory = {
      postmortem: postmortemOf({ sessions: own, runs, pieces, window: ALWAYS, adapters }),
      wereUnread: wereUnread[index] ?? [],
      stillUnread: yield* unreadIn(listing),
      problems: yield* Effect.forEach(
        allProblems.filter(({ path }) => paths.has(path)),
        ({ path, reason }) =>
          Effect.map(shown(path), (safe) => ({ path: safe, reason: reason.replaceAll(path, safe) })),
      ),
      losses: yield* Effect.forEach(
        allLosses.filter(({ path }) => paths.has(path)),
        (source) => Effect.map(shown(source.path), (path) => ({ ...source, path })),
      ),
    };
    return [harness, recorded] as const;
  });
  const examined: JournalSummary = {
    harnesses: new Map(yield* Effect.forEach(stored, recordedOf)),
    warnings: [...inputs.warnings, ...sessionIndex.privacy.warnings],
  };
  return examined;
});
