// A project's turns, each in one piece at most, and the ways to move them.
import type { WorkTurn } from "./turn.ts";

const byRank = (one: WorkTurn, other: WorkTurn): number => one.rank - other.rank;

export class Partition {
  /** The turns of a piece share one list, in the order of time. */
  readonly #pieces = new Map<WorkTurn, readonly WorkTurn[]>();

  pieceOf(turn: WorkTurn | undefined): readonly WorkTurn[] | undefined {
    return turn && this.#pieces.get(turn);
  }

  all(): (readonly WorkTurn[])[] {
    return [...new Set(this.#pieces.values())].sort(([one], [other]) => (one?.rank ?? 0) - (other?.rank ?? 0));
  }

  /** Takes the turns from wherever they are, and makes one piece of them. */
  gather(turns: readonly WorkTurn[]): void {
    const taken = new Set(turns);
    for (const piece of new Set(turns.map((turn) => this.pieceOf(turn) ?? [])))
      this.#set(piece.filter((turn) => !taken.has(turn)));
    this.#set([...taken].sort(byRank));
  }

  /** Takes the turns out of their pieces. */
  release(turns: readonly WorkTurn[]): void {
    this.gather(turns);
    for (const turn of turns) this.#pieces.delete(turn);
  }

  /** Makes one piece of all the pieces that the turns are in. */
  join(turns: readonly WorkTurn[]): void {
    this.gather([...new Set(turns.map((turn) => this.pieceOf(turn) ?? [turn]))].flat());
  }

  /** The turn and all that follow it in its piece become a piece of their own, with any others that are given. */
  split(first: WorkTurn, others: readonly WorkTurn[] = []): void {
    this.gather([first, ...others, ...(this.pieceOf(first) ?? []).filter(({ rank }) => rank > first.rank)]);
  }

  #set(piece: readonly WorkTurn[]): void {
    for (const turn of piece) this.#pieces.set(turn, piece);
  }
}
