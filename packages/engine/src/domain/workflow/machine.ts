// One run's way through a workflow. Each step is a state, and each well-founded return is a transition of its own.
import { and, assign, not, setup } from "xstate";
import { phaseInArguments } from "../../harness/kit/phase.ts";
import type { WorkflowGraph } from "./graph.ts";
import type { Step, Transition } from "./schema.ts";

/** What entering a step turned out to be. */
export interface Passage {
  readonly kind: "onward" | "return" | "lap";
  readonly from: string | null;
  readonly rework: boolean;
  /** For a return, how many times the run has come this way; in a prompt loop, how many turns it has played. */
  readonly count: number;
  readonly declared: boolean;
  readonly condition: string | null;
  readonly max: number | null;
}

interface Visit {
  /** The visit's position among the run's stays. */
  readonly number: number;
  readonly phase: number | undefined;
}

interface RunContext {
  readonly step: string | null;
  readonly stays: number;
  /** The latest visit to each step, since the last lap. */
  readonly passed: ReadonlyMap<string, Visit>;
  /** Returns since the last lap, by `from` and `to`. */
  readonly returns: ReadonlyMap<string, number>;
  /** During rework, the furthest step that the run had reached. */
  readonly reworkUpTo: string | null;
  readonly phase: number | undefined;
  /** The phase that the state files declared last, and the stay in which it last rose. */
  readonly declaredPhase: number | undefined;
  readonly phaseRoseIn: number;
  readonly passage: Passage;
}

/** Why a stay is offered to a run: a person said so, it serves one of the run's pieces, or it may begin the next. */
export type RunClaim = "joined" | "same piece" | "next piece";

interface Entry {
  readonly type: `enter ${string}`;
  readonly step: Step;
  readonly args: string;
  readonly claim: RunClaim;
}

type RunEvent =
  Entry | { readonly type: "state file written"; readonly phase: number; readonly previous: number | undefined };

const ONWARD: Passage = {
  kind: "onward",
  from: null,
  rework: false,
  count: 0,
  declared: false,
  condition: null,
  max: null,
};

const NEW_RUN: RunContext = {
  step: null,
  stays: 0,
  passed: new Map(),
  returns: new Map(),
  reworkUpTo: null,
  phase: undefined,
  declaredPhase: undefined,
  phaseRoseIn: 0,
  passage: ONWARD,
};

/** XState reads a dot in a state's name as a path. */
export const stateOf = (step: string): string => `step ${encodeURIComponent(step).replaceAll(".", "%2E")}`;
export const entryInto = (step: Step, args: string, claim: RunClaim): Entry => ({
  type: `enter ${stateOf(step.name)}`,
  step,
  args,
  claim,
});

type Moment = { readonly context: RunContext; readonly event: RunEvent };

/** Lifts a rule about entries to a guard or an action, which XState types for any event. */
function onEntry<Result, Params>(rule: (context: RunContext, entry: Entry, params: Params) => Result) {
  return ({ context, event }: Moment, params: Params): Result => rule(context, event as Entry, params);
}

function visit(context: RunContext, { step, args }: Entry, passage: Partial<Passage>): RunContext {
  const phase = phaseInArguments(args) ?? context.phase;
  const stays = context.stays + 1;
  return {
    ...context,
    step: step.name,
    stays,
    phase,
    passed: new Map(context.passed).set(step.name, { number: stays, phase }),
    passage: { ...ONWARD, from: context.step, rework: context.reworkUpTo !== null, ...passage },
  };
}

function hasMovedOn(context: RunContext, { step, args }: Entry): boolean {
  const last = context.passed.get(step.name);
  const phase = phaseInArguments(args);
  const before = last?.phase ?? context.phase;
  if (phase !== undefined && before !== undefined) return phase > before;
  return last !== undefined && context.phaseRoseIn > last.number;
}

export function createWorkflowMachine(graph: WorkflowGraph) {
  const { steps, transitions, promptLoop } = graph.workflow;
  const orderOf = (step: string | null): number => graph.step(step)?.order ?? -1;

  const kit = setup({
    types: { context: {} as RunContext, events: {} as RunEvent },
    guards: {
      isJoined: onEntry((_, { claim }) => claim === "joined"),
      isNextPiece: onEntry((_, { claim }) => claim === "next piece"),
      goesBack: onEntry((context, { step }) => step.order < orderOf(context.step)),
      goesNoFurther: onEntry((context, { step }) => step.order < orderOf(context.step) || step.name === context.step),
      wasPassed: onEntry((context, { step }) => context.passed.has(step.name)),
      isSurelyBehind: onEntry((context, { step }) => graph.isSurelyBehind(context.step, step.name)),
      hasMovedOn: onEntry(hasMovedOn),
    },
    actions: {
      goOn: assign(
        onEntry((context, entry) => {
          const isPast = context.reworkUpTo !== null && entry.step.order > orderOf(context.reworkUpTo);
          return visit(isPast ? { ...context, reworkUpTo: null } : context, entry, {});
        }),
      ),
      goBack: assign(
        onEntry((context, entry, declared: Transition | null) => {
          const way = JSON.stringify([context.step, entry.step.name]);
          const count = (context.returns.get(way) ?? 0) + 1;
          const furthest = [...context.passed.keys()].reduce(
            (a, b) => (orderOf(b) > orderOf(a) ? b : a),
            entry.step.name,
          );
          return visit({ ...context, returns: new Map(context.returns).set(way, count), reworkUpTo: furthest }, entry, {
            kind: "return",
            count,
            declared: declared !== null,
            condition: declared?.condition ?? null,
            max: declared?.max ?? null,
          });
        }),
      ),
      startLap: assign(
        onEntry((context, entry) => {
          // The steps before this one are not done again, so the new work has passed them too.
          const passed = new Map([...context.passed].filter(([name]) => orderOf(name) < entry.step.order));
          const phase = phaseInArguments(entry.args) ?? context.declaredPhase ?? context.phase;
          for (const name of passed.keys()) passed.set(name, { number: context.stays, phase });
          return visit({ ...context, passed, phase, returns: new Map(), reworkUpTo: null }, entry, { kind: "lap" });
        }),
      ),
      playPrompt: assign(
        onEntry((context, entry) =>
          visit(context, entry, {
            kind: context.stays === 0 ? "onward" : "lap",
            count: context.stays + 1,
            max: promptLoop?.maxTurns ?? null,
          }),
        ),
      ),
      notePhase: assign(({ context, event }) => {
        if (event.type !== "state file written") return {};
        const before = event.previous ?? context.declaredPhase;
        const rose = before !== undefined && event.phase > before;
        return { declaredPhase: event.phase, phaseRoseIn: rose ? context.stays : context.phaseRoseIn };
      }),
    },
  });
  type Way = Parameters<typeof kit.createStateConfig>[0]["always"];

  const target = (step: string): string => `#run.${stateOf(step)}`;

  /** Entering a step from anywhere, when no declared return leads there. */
  const undeclaredWays = (step: Step): Way => {
    const { name } = step;
    if (promptLoop) return [{ target: target(name), actions: "playPrompt" }];
    return [
      ...(graph.isEntry(step) ? ([{ guard: and(["goesBack", not("isJoined")]), target: "#run.over" }] as const) : []),
      { guard: and(["goesNoFurther", "hasMovedOn"]), target: target(name), actions: "startLap" },
      { guard: "isNextPiece", target: "#run.over" },
      {
        guard: and(["goesBack", "wasPassed", "isSurelyBehind"]),
        target: target(name),
        actions: { type: "goBack", params: null },
      },
      { target: target(name), actions: "goOn" },
    ];
  };
  const declaredWays = (transition: Transition): Way => [
    { guard: "hasMovedOn", target: target(transition.to), actions: "startLap" },
    { guard: "isNextPiece", target: "#run.over" },
    { target: target(transition.to), actions: { type: "goBack", params: transition } },
  ];
  const returnsFrom = ({ name }: Step): Transition[] =>
    transitions.filter(
      ({ from, to, back, isDoubtful }) => back && !isDoubtful && from === name && to !== name && graph.step(to),
    );

  return kit.createMachine({
    id: "run",
    context: NEW_RUN,
    initial: "ready",
    on: {
      "state file written": { actions: "notePhase" },
      ...Object.fromEntries(steps.map((step) => [`enter ${stateOf(step.name)}`, undeclaredWays(step)])),
    },
    states: {
      ready: {},
      ...Object.fromEntries(
        steps.map((step) => [
          stateOf(step.name),
          {
            on: Object.fromEntries(returnsFrom(step).map((back) => [`enter ${stateOf(back.to)}`, declaredWays(back)])),
          },
        ]),
      ),
      /** The entry was the start of other work, which needs a run of its own. */
      over: { type: "final" },
    },
  });
}

export type WorkflowMachine = ReturnType<typeof createWorkflowMachine>;
