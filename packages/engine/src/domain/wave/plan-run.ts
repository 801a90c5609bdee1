// The run of a plan, folded from its events: its books, and its place in the machine.
import { createActor } from "xstate";
import type { Move, PlanEvent, PlanOpening } from "./events.ts";
import { enter, openBooks } from "./fold.ts";
import { INVARIANTS, type Invariants } from "./invariants.ts";
import { type WaveSnapshot, waveMachine } from "./machine.ts";
import type { WaveState } from "./state.ts";

type Phase = Exclude<WaveSnapshot["value"], object> | "landing";

export class PlanRun {
  readonly books: WaveState;
  readonly #actor = createActor(waveMachine).start();
  readonly #invariants: Invariants;

  constructor(opening: PlanOpening, invariants: Invariants = INVARIANTS) {
    this.books = openBooks(opening);
    this.#invariants = invariants;
  }

  get state(): WaveSnapshot {
    return this.#actor.getSnapshot();
  }

  get phase(): Phase {
    const { value } = this.state;
    return typeof value === "string" ? value : "landing";
  }

  get isOver(): boolean {
    return this.state.status === "done";
  }

  /** Why an event may not be recorded now. */
  objectionTo(event: PlanEvent): string | undefined {
    const { books, state, phase } = this;
    if ("seat" in event && event.seat !== null && !books.seats.has(event.seat))
      return `The plan has no agent ${event.seat}.`;
    if (this.isOver || !state.can({ ...event, books, invariants: {} }))
      return `That cannot be done while the run is ${WORDS[phase]}.`;
    if (state.can({ ...event, books, invariants: this.#invariants })) return undefined;
    for (const [name, invariant] of Object.entries(this.#invariants)) {
      const broken = invariant(books, event);
      if (broken) return `${broken} (${name})`;
    }
    return undefined;
  }

  apply(event: PlanEvent): void {
    this.#actor.send({ ...event, books: this.books, invariants: {} });
    enter(this.books, event);
  }

  /** Enters the moves that the machine takes, and gives their events. */
  play(moves: Iterable<Move>, at: number): PlanEvent[] {
    const events: PlanEvent[] = [];
    for (const move of moves) {
      const event = { ...move, at };
      if (this.objectionTo(event) !== undefined) continue;
      this.apply(event);
      events.push(event);
    }
    return events;
  }
}

const WORDS: Readonly<Record<Phase, string>> = {
  review: "waiting for its review",
  between: "between waves",
  executing: "at work on a wave",
  merging: "merging a wave",
  clearing: "clearing a wave away",
  landing: "landing",
  closing: "closing",
  abandoning: "being abandoned",
  complete: "complete",
  abandoned: "abandoned",
};
