// A stream of a squad or a plan, with its fold kept level with the journal.
import { Clock, Effect, Semaphore } from "effect";
import type { Event } from "../../domain/event.ts";
import { Journal, type JournalError } from "./journal.ts";

export interface Folded<Fold, Own extends Event> {
  /** It is replaced when another process has written first, so it is not to be kept. */
  readonly fold: Fold;
  /** How many events it has. */
  readonly version: number;
  /** Folds what other processes have recorded, and gives it. */
  readonly sync: Effect.Effect<readonly Own[], JournalError>;
  /** Records the events that a rule has entered in the fold. If another process wrote first, the rule is asked again. */
  write<Outcome extends object>(
    rule: (fold: Fold, at: number) => Outcome & { readonly events?: readonly Own[] },
  ): Effect.Effect<Outcome, JournalError>;
}

/** `start` gives the fold of the stream's first event. */
export const openFolded = Effect.fnUntraced(function* <Own extends Event, Fold extends { apply(event: Own): void }>(
  stream: string,
  start: () => Fold,
) {
  const journal = yield* Journal;
  const turn = yield* Semaphore.make(1);
  let fold = start();
  let version = 1;

  const sync = Effect.suspend(() =>
    Effect.map(journal.read(stream, version), (read) => {
      const events = read as readonly Own[];
      for (const event of events) fold.apply(event);
      version += events.length;
      return events;
    }),
  );
  const write: Folded<Fold, Own>["write"] = (rule) =>
    Effect.gen(function* () {
      yield* sync;
      const outcome = rule(fold, yield* Clock.currentTimeMillis);
      const { events = [] } = outcome;
      if (events.length === 0) return outcome;
      yield* journal.append({ stream, expectedVersion: version, events }).pipe(
        // The fold holds events that the journal does not.
        Effect.tapError(() => Effect.sync(() => ([fold, version] = [start(), 1]))),
      );
      version += events.length;
      return outcome;
    }).pipe(Effect.catchTag("VersionConflict", () => write(rule)));

  yield* sync;
  const book: Folded<Fold, Own> = {
    get fold() {
      return fold;
    },
    get version() {
      return version;
    },
    sync: turn.withPermit(sync),
    write: (rule) => turn.withPermit(write(rule)),
  };
  return book;
});

/** The first and the last event of each stream with a prefix that has grown since a sequence. None is folded, and none was imported. */
export const endsOfStreams = Effect.fnUntraced(function* (prefix: string, after: number) {
  const journal = yield* Journal;
  const ends = [];
  for (const { stream, sequence } of yield* journal.changedStreams(prefix, after)) {
    if (yield* journal.isImported(stream)) continue;
    const [first] = yield* journal.read(stream, 0, 1);
    const last = yield* journal.lastOf(stream);
    ends.push({ first, last, sequence });
  }
  return ends;
});

/** The id that follows a number of this home's own. It passes over those that an import has taken. */
export const nextId = Effect.fnUntraced(function* (prefix: string, stem: string, earlier: number) {
  const journal = yield* Journal;
  let rank = 0;
  for (let free = 0; free <= earlier; ) if (!(yield* journal.isImported(`${prefix}${stem}_${++rank}`))) free++;
  return `${stem}_${rank}`;
});
