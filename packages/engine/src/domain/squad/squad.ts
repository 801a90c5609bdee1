// A squad, folded from its events: its books, and its place in the machine.
import { getInitialSnapshot, transition } from "xstate";
import type { SquadEvent, SquadOpening } from "./events.ts";
import { enter } from "./fold/enter.ts";
import { openBooks } from "./fold/open.ts";
import { isLifecycle, type SquadSnapshot, squadMachine } from "./machine.ts";
import type { Phase, SquadState } from "./state.ts";

export class Squad {
  readonly books: SquadState;
  state: SquadSnapshot = getInitialSnapshot(squadMachine);

  constructor(opening: SquadOpening) {
    this.books = openBooks(opening);
    enter(this.books, opening);
  }

  get phase(): Phase {
    return this.state.value;
  }

  /** What has happened is never refused, so the machine takes it whatever its guards say. */
  apply(event: SquadEvent): void {
    if (isLifecycle(event))
      [this.state] = transition(squadMachine, this.state, { ...event, books: this.books, isFact: true });
    enter(this.books, event);
  }
}
