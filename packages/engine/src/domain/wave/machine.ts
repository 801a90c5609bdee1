// Review, then wave after wave, then the landing. An event that the machine does not take is never recorded.
import { type SnapshotFrom, setup } from "xstate";
import type { PlanEvent } from "./events.ts";
import type { Invariants } from "./invariants.ts";
import type { WaveState } from "./state.ts";

/** A recorded event is applied with no invariants, and so is never refused. */
type Step = PlanEvent & { readonly run: WaveState; readonly invariants: Invariants };

/** A transition that stays where it is, guarded by these invariants. */
const when = (...names: (keyof Invariants)[]) => ({
  guard: ({ event }: { readonly event: Step }): boolean =>
    !names.some((name) => event.invariants[name]?.(event.run, event)),
  // XState takes a transition with no target and no action for one that is forbidden.
  actions: (): void => {},
});
const freely = when();
const abandon = { "plan-abandoned": "abandoning" } as const;
const revise = { "plan-revised": when("I1", "I3"), "plan-reviewed": freely } as const;

export const waveMachine = setup({ types: { events: {} as Step } }).createMachine({
  id: "waves",
  initial: "review",
  on: {
    "plan-written": freely,
    "plan-restaffed": freely,
    "plan-warned": freely,
    "plan-stopped": freely,
    "plan-blocked": freely,
    "plan-resumed": freely,
    "command-ran": freely,
    "seat-joined": freely,
    "seat-paused": freely,
    "seat-dismissed": freely,
    "seat-vacated": freely,
  },
  states: {
    review: { on: { ...abandon, ...revise, "plan-reviewed": "between" } },
    between: {
      on: {
        ...abandon,
        ...revise,
        "wave-begun": { ...when("I1", "I2", "I3"), target: "executing" },
        "landing-begun": { ...when("I2", "I3"), target: "landing" },
      },
    },
    executing: {
      on: {
        ...abandon,
        ...revise,
        "worktree-made": freely,
        "seat-filled": when("I1", "I3"),
        "seat-prompted": when("I2"),
        "seat-answered": freely,
        "seat-inspected": freely,
        "seat-sent-back": freely,
        "seat-retried": freely,
        "seat-held": freely,
        "seat-redirected": freely,
        "seat-replaced": freely,
        "seat-excused": when("I6"),
        "claim-made": when("I6"),
        "deviation-declared": when("I6"),
        "report-filed": when("I1", "I3", "I5"),
        "note-sent": freely,
        "notes-steered": freely,
        "notes-delivered": freely,
        "branch-blamed": freely,
        "merge-begun": { ...when("I1", "I2", "I4"), target: "merging" },
      },
    },
    merging: {
      on: {
        ...abandon,
        "branch-merged": when("I3", "I5"),
        "branch-blamed": "executing",
        "plan-stopped": "executing",
        "wave-verified": { ...when("I3"), target: "clearing" },
      },
    },
    clearing: { on: { ...abandon, "wave-cleared": { ...when("I3"), target: "between" } } },
    landing: {
      initial: "verifying",
      on: { "plan-stopped": "between" },
      states: {
        verifying: { on: { "landing-verified": "moving", "plan-abandoned": "#waves.abandoning" } },
        // A run cannot be abandoned here, since the user's branch may already have moved. That branch may also move
        // first.
        moving: { on: { "plan-landed": "#waves.closing", "landing-begun": "verifying" } },
      },
    },
    closing: { on: { "plan-closed": { ...when("I3"), target: "complete" } } },
    abandoning: { on: { "plan-reviewed": freely, "plan-closed": { ...when("I3"), target: "abandoned" } } },
    complete: { type: "final" },
    abandoned: { type: "final" },
  },
});

export type WaveSnapshot = SnapshotFrom<typeof waveMachine>;
