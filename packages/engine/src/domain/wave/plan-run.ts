// The run of a plan, folded from its events: its state, and its place in the machine.
import { getInitialSnapshot, transition } from "xstate";
import type { PlanEvent, PlanOpening } from "./events.ts";
import { applyEvent, initialState } from "./fold.ts";
import { type WaveSnapshot, waveMachine } from "./machine.ts";
import type { WaveState } from "./state.ts";

export interface PlanRun extends WaveState {
  snapshot: WaveSnapshot;
  phase: Exclude<WaveSnapshot["value"], object> | "landing";
  isOver: boolean;
}

const placeIn = (snapshot: WaveSnapshot): Omit<PlanRun, keyof WaveState> => ({
  snapshot,
  phase: typeof snapshot.value === "string" ? snapshot.value : "landing",
  isOver: snapshot.status === "done",
});

export const openPlanRun = (opening: PlanOpening): PlanRun => ({
  ...initialState(opening),
  ...placeIn(getInitialSnapshot(waveMachine)),
});

/** What has happened is never refused, so the machine takes it with no invariant to hold. */
export function evolve(run: PlanRun, event: PlanEvent): void {
  if (!run.isOver)
    Object.assign(run, placeIn(transition(waveMachine, run.snapshot, { ...event, run, invariants: {} })[0]));
  applyEvent(run, event);
}
