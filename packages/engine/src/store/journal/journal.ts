import { Clock, Context, Data, Effect, Layer } from "effect";
import { monotonicFactory } from "ulid";
import { codeOf, reasonOf } from "../../base/errors.ts";
import { sqliteFault } from "../../base/sqlite-errors.ts";
import type { Event } from "../../domain/event.ts";
import type { SourceAppend } from "./append.ts";
import { Database } from "./database.ts";
import { countForgotten, ForgottenMarks } from "./forgotten.ts";
import { checkFormat, FormatRefusal, migrate } from "./format.ts";
import { historyStartOf } from "./history-start.ts";
import * as observations from "./observations.ts";
import {
  appendToStream,
  changedStreams,
  isImported,
  lastOf,
  readOfType,
  readStream,
  type StreamAppend,
} from "./streams.ts";

export class JournalError extends Data.TaggedError("JournalError")<{
  readonly message: string;
  readonly cause: unknown;
}> {}

export class VersionConflict extends Data.TaggedError("VersionConflict")<{ readonly stream: string }> {}

function adviceFor(cause: unknown): string {
  const fault = sqliteFault(cause);
  if (cause instanceof SyntaxError || fault === "damaged" || fault === "schema")
    return "It was left as it is. Move it aside and keep it, since it may hold history whose transcripts are gone, but first save what is readable with `escouade export --rescue FILE`";
  if (fault === "disk" || ["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(cause)))
    return "Free some space and try again; nothing was lost. `escouade export --rescue FILE` copies it to another disk";
  if (fault === "locked" || codeOf(cause) === "EBUSY") return "Another program holds it; close that one and try again";
  return "Check that the folder is yours and writable, or set ESCOUADE_HOME to one that is. `escouade export FILE` needs only to read it";
}

export function journalError(path: string, cause: unknown): JournalError {
  if (cause instanceof JournalError) return cause;
  const advice = cause instanceof FormatRefusal ? "" : `. ${adviceFor(cause)}`;
  return new JournalError({ message: `Cannot use the journal ${path}: ${reasonOf(cause)}${advice}.`, cause });
}

/** Runs an action on the journal at a path, and explains its failure. */
export const tryJournal = <Result>(path: string, action: () => Result): Effect.Effect<Result, JournalError> =>
  Effect.try({ try: action, catch: (cause) => journalError(path, cause) });

/** Opens a connection that is closed when the scope ends. */
export const scopedDatabase = (path: string, open = () => new Database(path)) =>
  Effect.acquireRelease(tryJournal(path, open), (database) => Effect.sync(() => database.close()));

function operationsOn(database: Database) {
  // Ids need only be unique, and the default source of randomness costs milliseconds for each.
  const newId = monotonicFactory(Math.random);
  const attempt = <Result>(action: () => Result) => tryJournal(database.path, action);
  const query =
    <Args extends unknown[], Result>(run: (database: Database, ...args: Args) => Result) =>
    (...args: Args): Effect.Effect<Result, JournalError> =>
      attempt(() => run(database, ...args));

  const read = query(readStream);
  const append = Effect.fnUntraced(function* (change: StreamAppend) {
    const now = yield* Clock.currentTimeMillis;
    const isDone = yield* attempt(() => database.transaction(() => appendToStream(database, change, now, newId)));
    if (!isDone) yield* new VersionConflict({ stream: change.stream });
  });
  const decide = (
    stream: string,
    rule: (past: readonly Event[]) => readonly Event[],
  ): Effect.Effect<readonly Event[], JournalError> =>
    Effect.gen(function* () {
      const past = yield* read(stream);
      const events = rule(past);
      if (events.length > 0) yield* append({ stream, expectedVersion: past.length, events });
      return [...past, ...events];
    }).pipe(Effect.catchTag("VersionConflict", () => decide(stream, rule)));

  return {
    read,
    readOfType: query(readOfType),
    /** Appends all the events or none. */
    append,
    /** Appends what a rule makes of a stream's past, asking it again if another process wrote first. Gives the whole stream. */
    decide,
    /** Commits pieces of readings with their positions. Gives those whose source another process advanced first. */
    appendObservations: (appends: readonly SourceAppend[]): Effect.Effect<SourceAppend[], JournalError> =>
      attempt(() =>
        database.transaction(() => {
          const refused: SourceAppend[] = [];
          const forgotten = new ForgottenMarks(database);
          for (const whole of appends) {
            const next = forgotten.admit(whole, newId);
            if (!next) continue;
            // A piece that follows a refused one would leave a gap, even if its version happened to fit.
            const followsRefused = refused.some(({ harness, path }) => harness === next.harness && path === next.path);
            if (followsRefused || !observations.appendToSource(database, next, newId)) refused.push(next);
          }
          return refused;
        }),
      ),
    checkFormat: query(checkFormat),
    /** Runs work on the journal as a whole, which brings its own queries. */
    withTables: <Result>(work: (database: Database, newId: () => string) => Result) =>
      attempt(() => work(database, newId)),
    forgotten: query(() => new ForgottenMarks(database)),
    countForgotten: query(countForgotten),
    isImported: query(isImported),
    changedStreams: query(changedStreams),
    lastOf: query(lastOf),
    historyStartOf: query(historyStartOf),
    knownSources: query(observations.knownSources),
    progressOf: query(observations.progressOf),
    sourceLosses: query(observations.sourceLosses),
    sessionsIn: query(observations.sessionsIn),
    observationsRevision: query(observations.observationsRevision),
    indexedBatches: query(observations.indexedBatches),
    indexedBatchesAt: query(observations.indexedBatchesAt),
    unfinishedReadings: query(observations.unfinishedReadings),
    readingsOf: query(observations.readingsOf),
  };
}

/** The event log, and the only truth. */
export class Journal extends Context.Service<Journal, ReturnType<typeof operationsOn>>()("escouade/Journal") {
  static layer(path: string): Layer.Layer<Journal, JournalError> {
    const open = () =>
      Database.shared(path).setUp((database) => {
        migrate(database);
        // With these settings a power cut can lose the last commits, which are read again, but cannot damage the file.
        if (database.hasWriteAheadLog) database.script("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000");
      });
    return Layer.effect(Journal, Effect.map(scopedDatabase(path, open), operationsOn));
  }
}
