// Applies a person's corrections to pieces. They name turns and stays, whose ids outlast a new reading.
import type { EventOf } from "../event.ts";
import type { Partition } from "./partition.ts";
import type { WorkTurn } from "./turn.ts";

export type Correction = EventOf<
  "run-corrected" | "work-split" | "work-joined" | "rework-marked" | "work-refined" | "work-refinement-dropped"
>;

export interface TurnIndex {
  readonly byId: ReadonlyMap<string, WorkTurn>;
  /** The turn in which each stay began. */
  readonly byStay: ReadonlyMap<string, WorkTurn>;
}

/** Applies corrections in the order that they were made. Those of other projects name no turn of this one. */
export function correctPieces(
  partition: Partition,
  corrections: readonly Correction[],
  { byId, byStay }: TurnIndex,
): void {
  for (const correction of corrections) {
    if (correction.type === "run-corrected") {
      const turn = byStay.get(correction.stay);
      const other = byStay.get(correction.joins ?? "");
      if (turn && correction.joins === null) partition.split(turn);
      else if (turn && other && partition.pieceOf(turn) !== partition.pieceOf(other)) partition.join([turn, other]);
      continue;
    }
    if (correction.type !== "work-split" && correction.type !== "work-joined") continue;
    const [first, ...others] = correction.turns.flatMap((id) => byId.get(id) ?? []);
    if (first && correction.type === "work-split") partition.split(first, others);
    else if (first) partition.join([first, ...others]);
  }
}
