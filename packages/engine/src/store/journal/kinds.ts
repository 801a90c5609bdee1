// Finds the streams of a kind of orchestrated work, and folds none of them.
import { Effect } from "effect";
import { type DrivenKind, type Kind, type Opening, opens } from "../../domain/kind.ts";
import { Journal } from "./journal.ts";

/** The streams that have grown since a sequence, oldest first, imported ones included. */
export const streamsOf = Effect.fnUntraced(function* <First extends Opening>(kind: Kind<First>, after = 0) {
  const journal = yield* Journal;
  const found: { stream: string; sequence: number; opening: First }[] = [];
  for (const { stream, sequence } of yield* journal.changedStreams(kind.prefix, after)) {
    const opening: { readonly type: string } | undefined = (yield* journal.read(stream, 0, 1))[0];
    if (opens(kind, opening)) found.push({ stream, sequence, opening });
  }
  return found;
});

/** The work that this home runs or ran. Work that is open but not live waits for a person, and needs no driver. */
export const listDriven = Effect.fnUntraced(function* <First extends Opening>(kind: DrivenKind<First>, after = 0) {
  const journal = yield* Journal;
  const own: { opening: First; sequence: number; isOpen: boolean; isLive: boolean }[] = [];
  for (const { stream, sequence, opening } of yield* streamsOf(kind, after)) {
    if (yield* journal.isImported(stream)) continue;
    const last = (yield* journal.lastOf(stream))?.type;
    const isOpen = last !== kind.closing;
    own.push({ opening, sequence, isOpen, isLive: isOpen && last !== kind.pausing });
  }
  return own;
});
