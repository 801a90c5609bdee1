// A project's pieces of work as rows, each session with its own part of them.
import { addTo } from "../../base/collections.ts";
import type { PlacedTrack } from "../../domain/run/run.ts";
import type { Stay } from "../../domain/stay/stay.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { ReworkCause, Signal } from "../../domain/work/vocabulary.ts";
import type { Round, WorkView } from "../../projections/documents/work.ts";
import type { StayRow } from "../../projections/postmortem/rows.ts";
import { PieceIndex } from "../../projections/postmortem/turn-costs.ts";
import { workOf } from "../../projections/postmortem/work.ts";
import { RedactedWork } from "../redact/redacted-work.ts";
import { keyOf } from "./keys.ts";
import { type RowOrigin, some, spendFigures } from "./rows.ts";

/** A turn as its own machine judged it. */
export interface TurnPlace {
  /** The piece's key. */
  readonly piece: string;
  readonly number: number;
  /** `shownBy` is a turn's id. */
  readonly rework?: { readonly cause: ReworkCause; readonly signal: Signal; readonly shownBy: string } | undefined;
  readonly isMarked?: true | undefined;
}

export class ProjectWork {
  readonly index: PieceIndex;
  readonly redacted: RedactedWork;
  readonly #keys: ReadonlyMap<Piece, string>;
  /** The rounds of rework, by the session of their first turn. */
  readonly #rounds = new Map<unknown, (readonly [Piece, Round, number: number])[]>();

  /** `views` are the pieces' views over all time. */
  constructor(pieces: readonly Piece[], views: readonly WorkView[], { sender, privacy }: RowOrigin) {
    this.index = new PieceIndex(pieces);
    this.redacted = new RedactedWork(pieces, sender, privacy);
    // A piece's id is too short to tell it from all of a team's.
    this.#keys = new Map(pieces.map((piece) => [piece, keyOf("work", piece.turns[0]?.session.id, piece.id)]));
    for (const { id, rounds } of views) {
      const { piece } = this.index.ofTurn(id) ?? {};
      if (!piece) continue;
      for (const [rank, round] of rounds.entries())
        addTo(this.#rounds, piece.turns[(round.turns[0] ?? 1) - 1]?.session, [piece, round, rank + 1]);
    }
  }

  keyOf(piece: Piece): string {
    return this.#keys.get(piece) ?? "";
  }

  /** The name of the piece in which a stay began. */
  nameAt(session: PlacedTrack, stay: Stay): string | undefined {
    const piece = this.index.pieceOf(session, stay);
    return piece && this.redacted.nameOf(piece).name;
  }

  /** `rows` are the session's, and `key` is that of its record. */
  rowsOf(session: PlacedTrack, rows: readonly StayRow[], key: string) {
    const { work, rework } = workOf([{ session, rows }], this.index, ALWAYS, undefined);
    const { all: turns, unjudged, inOtherLanguage: in_other_language, onNoBranch: on_no_branch } = rework.turns;
    return {
      counts: { turns, unjudged, in_other_language, on_no_branch },
      turnPlaces: session.turns.map(({ id }) => this.#placeOf(id)),
      parts: work.flatMap((view) => {
        const { piece } = this.index.ofTurn(view.id) ?? {};
        return piece ? { session: key, ...this.#partRow(piece, view) } : [];
      }),
      rounds: (this.#rounds.get(session) ?? []).map(([piece, round, number]) => ({
        session: key,
        piece: this.keyOf(piece),
        number,
        cause: round.cause,
        signal: round.signal,
        began: round.startedAt,
        ended: round.endedAt,
        turns: round.turns.length,
        cost_usd: round.costUsd,
        active_ms: round.activeMs,
      })),
    };
  }

  #placeOf(id: string): TurnPlace | null {
    const place = this.index.ofTurn(id);
    if (!place) return null;
    const { piece, turn, number } = place;
    const verdict = piece.rework.get(turn);
    return {
      piece: this.keyOf(piece),
      number,
      rework: verdict && { cause: verdict.cause, signal: verdict.signal, shownBy: verdict.shownBy.id },
      isMarked: piece.marked.has(turn) || undefined,
    };
  }

  #partRow(piece: Piece, view: WorkView) {
    const { name, namedBy } = this.redacted.nameOf(piece);
    return {
      piece: this.keyOf(piece),
      id: piece.id,
      name,
      named_by: namedBy,
      branches: piece.branches,
      pull_requests: piece.pullRequests,
      delivered: piece.delivered,
      started: view.startedAt,
      finished: view.endedAt,
      first_try_usd: view.firstTryUsd,
      rework_usd: view.reworkUsd,
      rework_ms: view.reworkMs,
      unknown_usd: some(view.reworkUnknownUsd),
      ...spendFigures(view),
      turns: some(view.turns),
    };
  }
}
