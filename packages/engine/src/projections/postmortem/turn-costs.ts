// What each turn cost, and which part of that was rework of which cause.
import type { PlacedTrack } from "../../domain/run/run.ts";
import type { LedgerEntry } from "../../domain/stay/ledger.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { WorkTurn } from "../../domain/work/turn.ts";
import type { ReworkCause } from "../../domain/work/vocabulary.ts";
import type { StayRow } from "./rows.ts";

/** Some of a turn's entries, all in one stay. */
export interface Portion {
  readonly row: StayRow;
  readonly entries: readonly LedgerEntry[];
  /** `unknown` where the turn's facts are gone. */
  readonly verdict: ReworkCause | "first try" | "unknown";
}

export interface Placement {
  readonly piece: Piece;
  readonly turn: WorkTurn;
  readonly number: number;
}

export class PieceIndex {
  readonly #places = new Map<string, Placement>();

  constructor(pieces: readonly Piece[]) {
    for (const piece of pieces)
      for (const [index, turn] of piece.turns.entries()) this.#places.set(turn.id, { piece, turn, number: index + 1 });
  }

  ofTurn(id: string | undefined): Placement | undefined {
    return this.#places.get(id ?? "");
  }

  /** A sum over a whole session is in no turn, and in a piece only if the session serves no other. */
  pieceOf({ turns }: PlacedTrack, { turnIndex }: Pick<LedgerEntry, "turnIndex">): Piece | undefined {
    if (turnIndex !== undefined) return this.ofTurn(turns[turnIndex]?.id)?.piece;
    const served = new Set(turns.flatMap(({ id }) => this.ofTurn(id)?.piece ?? []));
    return served.size === 1 ? [...served][0] : undefined;
  }

  /** A person's mark outranks a workflow's return, and that outranks what is inferred. */
  verdictOn({ session, view }: Pick<StayRow, "session" | "view">, turnIndex: number | undefined): Portion["verdict"] {
    const record = session.turns[turnIndex ?? -1];
    const place = this.ofTurn(record?.id);
    const cause = place?.piece.rework.get(place.turn)?.cause;
    if (place?.piece.marked.has(place.turn)) return cause ?? "first try";
    if (view.rework) return "return";
    if (record) return cause ?? (record.cues === null ? "unknown" : "first try");
    // A sum cannot be shared out between a first try and its rework.
    const isClean = session.turns.every(({ id, cues }) => cues !== null && !this.#isRework(id));
    return isClean ? "first try" : "unknown";
  }

  #isRework(id: string): boolean {
    const place = this.ofTurn(id);
    return place?.piece.rework.has(place.turn) ?? false;
  }
}

export const isRework = (portion: Portion): portion is Portion & { readonly verdict: ReworkCause } =>
  portion.verdict !== "first try" && portion.verdict !== "unknown";
