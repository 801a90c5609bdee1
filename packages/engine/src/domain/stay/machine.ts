// Where one agent is: in a step, or outside. Each change of `context.place` is a new stay.
import { and, assign, not, or, setup } from "xstate";
import type { StepHint, WorkflowGraph } from "../workflow/graph.ts";
import type { Step } from "../workflow/schema.ts";

export interface StepRef {
  readonly graph: WorkflowGraph;
  readonly step: Step;
}

export interface StayPlace {
  /** Null when outside. */
  readonly in: StepRef | null;
}

interface StayContext {
  readonly place: StayPlace | null;
  /** Whether the stay's door has been loaded during the current turn. */
  readonly doorIsLoaded: boolean;
}

/** A turn whose prompt is no door, with what it goes on to do. */
interface PlainTurn {
  readonly type: "turn without a typed door";
  /** The doors that the agent invokes in it. */
  readonly doors: readonly StepRef[];
  readonly signals: readonly StepHint[];
  readonly editsSameFile: boolean;
  /** Whether the prompt answers, goes on with or asks about the turn before. */
  readonly carriesOn: boolean;
}

type StayEvent =
  | PlainTurn
  | { readonly type: "door typed" | "door invoked"; readonly door: StepRef }
  | { readonly type: "signal"; readonly signal: StepHint };

const isSameWorkflow = (a: StepRef, b: StepRef): boolean => a.graph.workflow.id === b.graph.workflow.id;

/** A skill that the agent calls in passing, which says nothing of where it is. */
function isHelper(door: StepRef, current: StepRef | null): boolean {
  const leadsNowhere = !door.graph.leadsOn(door.step) && !door.graph.isFinal(door.step);
  return leadsNowhere || (current !== null && !isSameWorkflow(door, current));
}

/** The step that a hint points to: the current step if that mentions it, else the only later one that does. */
function signalled({ graph, step }: StepRef, signal: StepHint): Step | undefined {
  const mentioning = graph.stepsMentioning(signal);
  if (mentioning.includes(step)) return step;
  const later = mentioning.filter(({ order }) => order > step.order);
  return later.length === 1 ? later[0] : undefined;
}

function movedBy({ place }: StayContext, event: StayEvent): StepRef | undefined {
  const step = place?.in && event.type === "signal" ? signalled(place.in, event.signal) : undefined;
  return place?.in && step && step !== place.in.step ? { graph: place.in.graph, step } : undefined;
}

const plain =
  (rule: (turn: PlainTurn, current: StepRef | null) => boolean) =>
  ({ context, event }: { context: StayContext; event: StayEvent }): boolean =>
    event.type === "turn without a typed door" && rule(event, context.place?.in ?? null);

export const stayMachine = setup({
  types: { context: {} as StayContext, events: {} as StayEvent },
  guards: {
    isHelper: ({ context, event }) => "door" in event && isHelper(event.door, context.place?.in ?? null),
    isSameDoor: ({ context: { place }, event }) =>
      "door" in event &&
      !!place?.in &&
      isSameWorkflow(event.door, place.in) &&
      event.door.step.name === place.in.step.name,
    doorIsLoaded: ({ context }) => context.doorIsLoaded,
    pointsToLaterStep: ({ context, event }) => movedBy(context, event) !== undefined,
    invokesDoor: plain(({ doors }, current) => doors.some((door) => !isHelper(door, current))),
    signalsStep: plain(({ signals }, current) => signals.some((signal) => current && signalled(current, signal))),
    goesOnWithWork: plain(({ editsSameFile, carriesOn }) => editsSameFile || carriesOn),
  },
  actions: {
    goOutside: assign({ place: () => ({ in: null }), doorIsLoaded: false }),
    enterByDoor: assign({ place: ({ event }) => ({ in: "door" in event ? event.door : null }), doorIsLoaded: true }),
    // The door of a step that was entered by a signal often comes just after, and is the same visit.
    enterBySignal: assign({
      place: ({ context, event }) => ({ in: movedBy(context, event) ?? null }),
      doorIsLoaded: true,
    }),
    startTurn: assign({ doorIsLoaded: false }),
  },
}).createMachine({
  id: "stay",
  context: { place: null, doorIsLoaded: false },
  initial: "unplaced",
  on: {
    "door typed": { target: ".inStep", actions: "enterByDoor" },
    "door invoked": {
      guard: and([not("isHelper"), not(and(["isSameDoor", "doorIsLoaded"]))]),
      target: ".inStep",
      actions: "enterByDoor",
    },
  },
  states: {
    unplaced: {
      on: {
        "turn without a typed door": { target: "outside", actions: "goOutside" },
      },
    },
    outside: {},
    inStep: {
      on: {
        "turn without a typed door": [
          { guard: or(["invokesDoor", "signalsStep", "goesOnWithWork"]), actions: "startTurn" },
          { target: "outside", actions: "goOutside" },
        ],
        signal: { guard: "pointsToLaterStep", actions: "enterBySignal" },
      },
    },
  },
});
