// What some turns have shown so far of the piece that they serve.
import type { StepRef } from "../stay/machine.ts";
import { keyOf, type WorkSubject } from "./subjects.ts";
import { isDelivery, type WorkTurn } from "./turn.ts";

export class Trail {
  readonly turns: WorkTurn[] = [];
  readonly subjects = new Map<string, WorkSubject>();
  readonly files = new Set<string>();
  /** The branches that the turns changed or delivered something on, the latest last. */
  readonly branches = new Set<string>();
  /** Whether all that the turns changed has been committed. */
  isDelivered = false;
  step: StepRef | undefined;
  /** The arguments of the doors that the turns went through. */
  readonly args = new Set<string>();
  endedAt: number | null = null;

  add(turns: readonly WorkTurn[]): void {
    for (const turn of turns) this.#add(turn);
  }

  #add(turn: WorkTurn): void {
    this.turns.push(turn);
    // Once work has begun, a prompt names many things in passing.
    for (const subject of turn.subjects)
      if (subject.isWorkedOn || this.files.size === 0) this.subjects.set(keyOf(subject), subject);
    for (const file of turn.files) this.files.add(file);
    for (const act of turn.acts) {
      if (act.kind !== "edit" && !isDelivery(act)) continue;
      this.isDelivered = act.kind !== "edit";
      // A push also ends the rebase of another piece's branch.
      if (act.on === undefined || act.kind === "push") continue;
      this.branches.delete(act.on);
      this.branches.add(act.on);
    }
    this.step = turn.steps.at(-1) ?? this.step;
    if (turn.steps.length > 0 && turn.typed?.args) this.args.add(turn.typed.args);
    if (turn.endedAt !== null) this.endedAt = Math.max(this.endedAt ?? turn.endedAt, turn.endedAt);
  }
}
