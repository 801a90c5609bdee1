// A squad's stream, with its fold kept level with the journal.
import { Effect } from "effect";
import type { SquadEvent } from "../../domain/squad/events.ts";
import { Squad } from "../../domain/squad/squad.ts";
import { SQUAD_STREAMS } from "../../domain/squad/stream.ts";
import { endsOfStreams, type Folded, openFolded } from "../../store/journal/folded.ts";
import { Journal } from "../../store/journal/journal.ts";

export interface SquadBook extends Folded<Squad, SquadEvent> {
  readonly squad: Squad;
}

export const openSquadBook = Effect.fnUntraced(function* (id: string) {
  const [opening] = yield* (yield* Journal).read(SQUAD_STREAMS + id, 0, 1);
  if (opening?.type !== "squad-opened") return undefined;
  const book = yield* openFolded<SquadEvent, Squad>(SQUAD_STREAMS + id, () => new Squad(opening));
  return Object.defineProperty(book, "squad", { get: () => book.fold }) as SquadBook;
});

/** Every squad's opening, oldest first, and whether it is still live. */
export const listSquads = Effect.fnUntraced(function* (after = 0) {
  return (yield* endsOfStreams(SQUAD_STREAMS, after)).flatMap(({ first: opening, last, sequence }) =>
    opening?.type === "squad-opened" ? [{ opening, sequence, isLive: last?.type !== "squad-archived" }] : [],
  );
});
