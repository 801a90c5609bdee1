// A project's pieces as its turns and the corrections give them, which is all that runs depend on.

import { foldRuns, type Pin } from "../run/fold.ts";
import type { Machines, PlacedTrack, Run } from "../run/run.ts";
import type { Stay } from "../stay/stay.ts";
import type { WorkflowHistory } from "../workflow/history.ts";
import type { CommonLists, CommonNames } from "./common.ts";
import { type Correction, correctPieces, type TurnIndex } from "./corrections.ts";
import type { Partition } from "./partition.ts";
import { findPieces } from "./pieces.ts";
import { projectTurnsOf, type WorkTurn } from "./turn.ts";

export interface WorkRules {
  readonly workflows: WorkflowHistory;
  readonly corrections: readonly Correction[];
}

export class DraftPieces implements TurnIndex {
  readonly turns: readonly WorkTurn[];
  readonly byId: ReadonlyMap<string, WorkTurn>;
  readonly byStay: ReadonlyMap<string, WorkTurn>;
  readonly partition: Partition;
  readonly common: CommonNames;
  /** A person's corrections of runs. */
  readonly pins: readonly Pin[];
  readonly #workflows: WorkflowHistory;

  /** `shared` is what the whole history showed, if these sessions are only a part of it. */
  constructor(sessions: readonly PlacedTrack[], rules: WorkRules, shared?: CommonLists) {
    this.#workflows = rules.workflows;
    this.pins = rules.corrections.filter((one) => one.type === "run-corrected");
    this.turns = projectTurnsOf(sessions, rules.workflows);
    this.byId = new Map(this.turns.map((turn) => [turn.id, turn]));
    this.byStay = new Map(
      sessions.flatMap(({ stays, turns }) =>
        stays.map(({ id, turnIndex }) => [id, this.byId.get(turns[turnIndex]?.id ?? "") as WorkTurn] as const),
      ),
    );
    ({ partition: this.partition, common: this.common } = findPieces(this.turns, shared));
    correctPieces(this.partition, rules.corrections, this);
  }

  pieceOfStay(stay: string): string {
    const turn = this.byStay.get(stay);
    return (this.partition.pieceOf(turn)?.[0] ?? turn)?.id ?? stay;
  }

  /** The runs of some of the sessions. `pins` give the settled stays to their runs. */
  runsOf(sessions: readonly PlacedTrack[], machines: Machines, pins: readonly Pin[] = []): Run[] {
    const guide = { pins: [...this.pins, ...pins], pieceOf: ({ id }: Stay) => this.pieceOfStay(id) };
    return foldRuns(sessions, this.#workflows, guide, machines);
  }
}
