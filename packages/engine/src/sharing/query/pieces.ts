// Puts pieces of work together from their sessions' turns, as their own machine judged them. Nothing is inferred again.
import { Effect } from "effect";
import { groupBy, sortedBy } from "../../base/collections.ts";
import type { PlacedTrack } from "../../domain/run/run.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { WorkTurn } from "../../domain/work/turn.ts";
import type { Server } from "../database/server.ts";
import type { SessionBody } from "../rows/session-rows.ts";

type StoredRow = Omit<Piece, "turns" | "rework" | "marked"> & { readonly key: string };

/** The pieces by their keys. A piece is whole only if `sessions` has all of its sessions. */
export const piecesOf = Effect.fnUntraced(function* (
  server: Server,
  sessions: readonly (PlacedTrack & Pick<SessionBody, "turnPlaces">)[],
) {
  const placed = sessions.flatMap((session) =>
    session.turns.flatMap((record, index) => {
      const place = session.turnPlaces[index];
      if (!place) return [];
      const turn: WorkTurn = { ...record, session, index, rank: place.number, steps: [], subjects: [] };
      return { ...place, turn };
    }),
  );
  const byPiece = groupBy(placed, ({ piece }) => piece);
  const stored = yield* server.all<StoredRow>(
    `SELECT key, id, name, named_by AS "namedBy", project, branches, to_json(pull_requests) AS "pullRequests", delivered
     FROM pieces WHERE key = ANY ($1)`,
    [...byPiece.keys()],
  );
  return new Map(
    stored.map(({ key, ...piece }): [string, Piece] => {
      const own = sortedBy(byPiece.get(key) ?? [], ({ number }) => [number]);
      const byId = new Map(own.map(({ turn }) => [turn.id, turn]));
      const rework = own.flatMap(({ turn, rework: verdict }) =>
        verdict ? [[turn, { ...verdict, shownBy: byId.get(verdict.shownBy) ?? turn }] as const] : [],
      );
      const marked = own.flatMap(({ turn, isMarked }) => (isMarked ? turn : []));
      return [key, { ...piece, turns: [...byId.values()], rework: new Map(rework), marked: new Set(marked) }];
    }),
  );
});
