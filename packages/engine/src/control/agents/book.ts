// A delegation's stream, with its fold kept level with the journal.
import { Clock, Effect } from "effect";
import { Delegation } from "../../domain/agent/delegation.ts";
import type { DelegationEvent } from "../../domain/agent/events.ts";
import { STREAMS } from "../../domain/agent/ids.ts";
import type { Untimed } from "../../domain/define-event.ts";
import { Journal, type JournalError } from "../../store/journal/journal.ts";

export type Entry = Untimed<DelegationEvent>;

export interface Book {
  readonly delegation: Delegation;
  /** Folds what other processes have recorded. */
  readonly sync: Effect.Effect<void, JournalError>;
  /** Records at once those of the entries that the delegation takes as it stands, and gives how many they were. */
  record(...entries: Entry[]): Effect.Effect<number, JournalError>;
  /** Calls a function whenever a sync has folded something. Gives the way to stop. */
  listen(listener: () => void): () => void;
}

export const openBook = Effect.fnUntraced(function* (stream: string) {
  const journal = yield* Journal;
  const [opening] = yield* journal.read(stream, 0, 1);
  if (opening?.type !== "delegation-opened" || (yield* journal.isImported(stream))) return undefined;
  const delegation = new Delegation(opening);
  let version = 1;
  const listeners = new Set<() => void>();

  const sync = Effect.suspend(() => {
    const from = version;
    return Effect.map(journal.read(stream, from), (events) => {
      // Another fiber may have folded some of them meanwhile.
      const fresh = events.slice(version - from);
      for (const event of fresh) delegation.apply(event as DelegationEvent);
      version += fresh.length;
      if (fresh.length > 0) for (const listener of listeners) queueMicrotask(listener);
    });
  });
  const record: Book["record"] = (...entries) =>
    Effect.gen(function* () {
      const at = yield* Clock.currentTimeMillis;
      yield* sync;
      const events = entries.map((entry) => ({ ...entry, at })).filter((event) => delegation.takes(event));
      if (events.length > 0) yield* Effect.andThen(journal.append({ stream, expectedVersion: version, events }), sync);
      return events.length;
    }).pipe(Effect.catchTag("VersionConflict", () => record(...entries)));

  yield* sync;
  const book: Book = {
    delegation,
    sync,
    record,
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
  return book;
});

/** Every delegation that is kept, for a process that looks again and again. */
export class Shelf {
  readonly #books = new Map<string, Book>();
  #sequence = 0;

  /** Oldest first. */
  get books(): Book[] {
    return [...this.#books.values()];
  }

  /** Gives the books that have changed. */
  readonly sync = Effect.gen({ self: this }, function* () {
    const changed: Book[] = [];
    const streams = yield* (yield* Journal).changedStreams(STREAMS, this.#sequence);
    for (const { stream } of streams) {
      const book = this.#books.get(stream) ?? (yield* openBook(stream));
      if (!book) continue;
      yield* book.sync;
      this.#books.set(stream, book);
      changed.push(book);
    }
    this.#sequence = streams.reduce((last, { sequence }) => Math.max(last, sequence), this.#sequence);
    return changed;
  });

  drop(isDone: (book: Book) => boolean): void {
    for (const [stream, book] of this.#books) if (isDone(book)) this.#books.delete(stream);
  }
}
