// A squad, folded from its events: its state, and its place in the machine.
import { getInitialSnapshot, transition } from "xstate";
import type { SquadEvent, SquadOpening } from "./events.ts";
import { applyEvent } from "./fold/apply-event.ts";
import { initialState } from "./fold/initial-state.ts";
import { isLifecycle, type SquadSnapshot, squadMachine } from "./machine.ts";
import type { SquadState } from "./state.ts";

export interface Squad extends SquadState {
  snapshot: SquadSnapshot;
  phase: SquadSnapshot["value"];
}

export function openSquad(opening: SquadOpening): Squad {
  const snapshot = getInitialSnapshot(squadMachine);
  const squad = { ...initialState(opening), snapshot, phase: snapshot.value };
  applyEvent(squad, opening);
  return squad;
}

/** What has happened is never refused, so the machine takes it whatever its guards say. */
export function evolve(squad: Squad, event: SquadEvent): void {
  if (isLifecycle(event)) {
    [squad.snapshot] = transition(squadMachine, squad.snapshot, { ...event, squad, isFact: true });
    squad.phase = squad.snapshot.value;
  }
  applyEvent(squad, event);
}
