// Applies what a model has said of some turns. The rules still place all the others.
import { addTo, groupBy } from "../../base/collections.ts";
import type { EventOf } from "../event.ts";
import type { Correction, TurnIndex } from "./corrections.ts";
import type { Partition } from "./partition.ts";
import type { WorkTurn } from "./turn.ts";

export type TurnLabel = EventOf<"work-refined">["turns"][number];

/** The labels of one answer. */
export type Refinement = ReadonlyMap<WorkTurn, TurnLabel>;

/** The answers in order, each without the turns that were read again or dropped since. */
export function refinementsIn(corrections: readonly Correction[], byId: TurnIndex["byId"]): Refinement[] {
  const settled = new Set<string>();
  const refinements: Refinement[] = [];
  for (const correction of corrections.toReversed()) {
    if (correction.type === "work-refinement-dropped") for (const id of correction.turns) settled.add(id);
    if (correction.type !== "work-refined") continue;
    const labels = new Map<WorkTurn, TurnLabel>();
    for (const label of correction.turns) {
      const turn = byId.get(label.id);
      if (turn && !settled.has(label.id)) labels.set(turn, label);
      settled.add(label.id);
    }
    if (labels.size > 0) refinements.push(labels);
  }
  return refinements.reverse();
}

/**
 * A turn that the answer does not name stays with the named turn before it in its piece, or else with the one after.
 * So a piece goes on as history grows, and holds together across two answers. A marked turn stays in some piece.
 */
export function refinePieces(partition: Partition, labels: Refinement, isMarked: (turn: WorkTurn) => boolean): void {
  const numberOf = (turn: WorkTurn): number | null => labels.get(turn)?.piece ?? null;
  const isLoose = (turn: WorkTurn): boolean => labels.get(turn)?.piece === null && !isMarked(turn);
  partition.release([...labels.keys()].filter(isLoose));
  const placed = [...labels.keys()].filter((turn) => numberOf(turn) !== null);
  const pieces = groupBy(placed, numberOf);
  for (const turns of new Set(placed.map((turn) => partition.pieceOf(turn) ?? []))) {
    let number = turns.map(numberOf).find((one) => one !== null) ?? null;
    for (const turn of turns) {
      number = numberOf(turn) ?? number;
      if (numberOf(turn) === null) addTo(pieces, number, turn);
    }
  }
  // Emptying the old pieces at once spares going through a long one for each part that is taken from it.
  partition.release([...pieces.values()].flat());
  for (const turns of pieces.values()) partition.gather(turns);
}
