// A project's pieces as its turns and the corrections give them, which is all that runs depend on.
import { foldRuns, type Pin } from "../run/fold.ts";
import type { Machines, PlacedTrack, Run } from "../run/run.ts";
import type { WorkflowHistory } from "../workflow/history.ts";
import type { Common, Shared } from "./common.ts";
import { type Correction, correctPieces, type TurnIndex } from "./corrections.ts";
import type { Partition } from "./partition.ts";
import { findPieces } from "./pieces.ts";
import { type Turn, turnsOf } from "./turn.ts";

export interface WorkRules {
  readonly workflows: WorkflowHistory;
  readonly corrections: readonly Correction[];
}

export class Draft implements TurnIndex {
  readonly turns: readonly Turn[];
  readonly byId: ReadonlyMap<string, Turn>;
  readonly byStay: ReadonlyMap<string, Turn>;
  readonly partition: Partition;
  readonly common: Common;
  readonly #rules: WorkRules;

  /** `shared` is what the whole history showed, if these sessions are only a part of it. */
  constructor(sessions: readonly PlacedTrack[], rules: WorkRules, shared?: Shared) {
    this.#rules = rules;
    this.turns = turnsOf(sessions, rules.workflows);
    this.byId = new Map(this.turns.map((turn) => [turn.id, turn]));
    this.byStay = new Map(
      sessions.flatMap(({ stays, turns }) =>
        stays.map(({ id, turnIndex }) => [id, this.byId.get(turns[turnIndex]?.id ?? "") as Turn] as const),
      ),
    );
    ({ partition: this.partition, common: this.common } = findPieces(this.turns, shared));
    correctPieces(this.partition, rules.corrections, this);
  }

  pieceOfStay(stay: string): string {
    const turn = this.byStay.get(stay);
    return (this.partition.pieceOf(turn)?.[0] ?? turn)?.id ?? stay;
  }

  /** Of some of its sessions. `pins` give the stays that are settled to their runs. */
  runsOf(sessions: readonly PlacedTrack[], machines: Machines, pins: readonly Pin[] = []): Run[] {
    const { workflows, corrections } = this.#rules;
    const all = [...corrections.filter((one) => one.type === "run-corrected"), ...pins];
    return foldRuns(sessions, workflows, { pins: all, pieceOf: ({ id }) => this.pieceOfStay(id) }, machines);
  }
}
