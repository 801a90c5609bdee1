// The turns of one digest, and their numbers. Nothing is stored: the digest's id says how to find them again.
import { groupBy } from "../../../base/collections.ts";
import { digest } from "../../../base/text/hash.ts";
import { isInside, type Window } from "../../../domain/stay/window.ts";
import type { WorkTurn } from "../../../domain/work/turn.ts";

export const MAX_TURNS = 400;

export interface Batch {
  /** The ids of the oldest and the newest turn, and a hash of all. */
  readonly id: string;
  /** Session by session, so that a piece is a few ranges. A turn's number is its place here, from 1. */
  readonly turns: readonly WorkTurn[];
}

export interface LeftOut {
  readonly turns: number;
  /** The `--until` that gives the turns before these. Null if they have no time. */
  readonly until: string | null;
}

function batchOf(oldestFirst: readonly WorkTurn[]): Batch {
  const turns = [...groupBy(oldestFirst, ({ session }) => session).values()].flat();
  const sum = digest(turns.map(({ id }) => id).join()).slice(0, 6);
  return { id: `${oldestFirst[0]?.id}-${oldestFirst.at(-1)?.id}-${sum}`, turns };
}

/** The newest turns of a window. A turn among them that has no time, or a wrong one, goes with its neighbours. */
export function newestBatch(all: readonly WorkTurn[], window: Window): Batch & { readonly leftOut: LeftOut } {
  const isWanted = ({ at }: WorkTurn): boolean => isInside(window, at);
  const span = all.slice(all.findIndex(isWanted), all.findLastIndex(isWanted) + 1);
  const taken = span.slice(-MAX_TURNS);
  const older = span.slice(0, -MAX_TURNS);
  const at = older.findLast((turn) => turn.at !== null)?.at ?? null;
  const until = at === null ? null : new Date(at + 1).toISOString();
  return { ...batchOf(taken), leftOut: { turns: older.length, until } };
}

/** Undefined unless exactly the same turns are there. Later turns change nothing. */
export function findBatch(all: readonly WorkTurn[], id: string): Batch | undefined {
  const [from = -1, to = -1] = id.split("-", 2).map((end) => all.findIndex((turn) => turn.id === end));
  const batch = from >= 0 && to >= from ? batchOf(all.slice(from, to + 1)) : undefined;
  return batch?.id === id ? batch : undefined;
}
