// One agent's life. An event that the machine does not take is never recorded, so each agent settles once.

import { assign, type SnapshotFrom, setup } from "xstate";
import type { AgentEvent, Stop, StopCause } from "./events.ts";

/** An agent that takes its supervisor down each time is not started for ever. */
const MAX_INTERRUPTIONS = 3;
const MAX_NOTES = 100;

type Happened<Type extends AgentEvent["type"]> = Extract<AgentEvent, { readonly type: Type }>;

interface Launch {
  readonly mark: string;
  readonly at: number;
  readonly pid?: number;
  readonly identity?: string | null;
}

export interface AgentContext {
  /** The launch whose processes may be running. */
  readonly launch: Launch | null;
  readonly session: string | null;
  readonly isLoadable: boolean;
  readonly prompts: number;
  /** For an agent that takes turns, the number of the last turn that has reached each point. */
  readonly turns: {
    readonly queued: number;
    readonly sent: number;
    readonly recalled: number;
    readonly finished: number;
  };
  readonly terms: Happened<"terms-set">["terms"] | null;
  readonly startedAt: number | null;
  /** When the agent entered its current state. */
  readonly since: number | null;
  /** The working time of the turns that were cut short. */
  readonly ranMs: number;
  readonly interruptions: number;
  readonly gates: readonly Happened<"gate-opened">[];
  readonly gatesOpened: number;
  readonly answers: ReadonlyMap<string, boolean>;
  readonly notes: readonly Happened<"agent-noted">[];
  readonly limit: Happened<"usage-limit-hit"> | null;
  /** Whether the agent's last turn ended at a usage limit. */
  readonly wasLimited: boolean;
  readonly stop: (Omit<Stop, "cause"> & { readonly cause: StopCause | "crash" | undefined }) | null;
  readonly settlement: Happened<"agent-settled"> | null;
}

const kit = setup({
  types: { context: {} as AgentContext, events: {} as AgentEvent },
  guards: {
    isOpenGate: ({ context, event }) => "gate" in event && context.gates.some(({ gate }) => gate === event.gate),
    hasRoomForNote: ({ context }) => context.notes.length < MAX_NOTES,
    // Work that was begun is never begun again: it goes on in its own session, or not at all.
    canGoOn: ({ context }) =>
      context.interruptions < MAX_INTERRUPTIONS && (context.prompts === 0 || context.isLoadable),
  },
  actions: {
    stamp: assign(({ event }) => ({ since: event.at ?? null })),
    interrupt: assign(({ context, event }) => ({
      gates: [],
      session: context.prompts === 0 ? null : context.session,
      ranMs: context.ranMs + ("ranMs" in event ? event.ranMs : 0),
      interruptions: context.interruptions + 1,
    })),
    release: assign({ launch: null }),
    giveUp: assign(({ context }) => ({
      limit: null,
      stop: {
        ending: "failed" as const,
        cause: "crash" as const,
        reason:
          context.interruptions > MAX_INTERRUPTIONS
            ? `Its supervisor died ${context.interruptions} times.`
            : "Its supervisor died, and this harness cannot load a session again.",
      },
    })),
  },
});

const stopAsked = {
  target: "#agent.stopping",
  actions: kit.assign(({ event }) =>
    event.type === "stop-asked"
      ? { stop: { ending: event.ending, reason: event.reason, cause: event.cause }, gates: [], limit: null }
      : {},
  ),
} as const;

const turnFinished = {
  target: "#agent.running.ready",
  actions: kit.assign(({ context: { turns }, event }) => ({
    turns: { ...turns, finished: turns.queued },
    gates: [],
    ranMs: 0,
    interruptions: 0,
    since: event.at,
  })),
} as const;

const parked = { target: "#agent.queued", actions: "release" } as const;

export const agentMachine = kit.createMachine({
  id: "agent",
  context: {
    launch: null,
    session: null,
    isLoadable: false,
    prompts: 0,
    turns: { queued: 0, sent: 0, recalled: 0, finished: 0 },
    terms: null,
    startedAt: null,
    since: null,
    ranMs: 0,
    interruptions: 0,
    gates: [],
    gatesOpened: 0,
    answers: new Map(),
    notes: [],
    limit: null,
    wasLimited: false,
    stop: null,
    settlement: null,
  },
  initial: "queued",
  on: {
    "agent-noted": {
      guard: "hasRoomForNote",
      actions: assign({ notes: ({ context, event }) => [...context.notes, event] }),
    },
    "terms-set": { actions: assign({ terms: ({ event }) => event.terms }) },
    "turn-queued": {
      guard: ({ context: { turns }, event }) => event.turn === turns.finished + 1 && event.turn > turns.queued,
      actions: assign({ turns: ({ context, event }) => ({ ...context.turns, queued: event.turn }) }),
    },
    "turn-withdrawn": {
      actions: assign({ turns: ({ context, event }) => ({ ...context.turns, recalled: event.turn }) }),
    },
    "process-started": {
      guard: ({ context }) => context.launch !== null && context.launch.pid === undefined,
      actions: assign({
        launch: ({ context, event: { pid, identity } }) => context.launch && { ...context.launch, pid, identity },
      }),
    },
  },
  states: {
    queued: {
      on: {
        "launch-begun": {
          // A usage limit outlasts the launch that met it.
          guard: ({ context }) => context.limit === null,
          target: "running",
          actions: assign(({ context, event: { mark, at } }) => ({
            launch: { mark, at },
            startedAt: context.startedAt ?? at,
          })),
        },
        "resume-asked": { guard: ({ context }) => context.limit !== null, actions: assign({ limit: null }) },
        "stop-asked": stopAsked,
      },
    },
    running: {
      initial: "starting",
      on: {
        "stop-asked": stopAsked,
        "agent-interrupted": [
          { guard: "canGoOn", target: "queued", actions: ["interrupt", "release"] },
          { target: "stopping", actions: ["interrupt", "giveUp"] },
        ],
      },
      states: {
        starting: {
          entry: "stamp",
          on: {
            "session-opened": {
              target: "ready",
              actions: assign(({ event: { session, isLoadable } }) => ({ session, isLoadable })),
            },
          },
        },
        ready: { on: { "prompt-sent": "working", "turn-finished": turnFinished, "agent-parked": parked } },
        working: {
          entry: [
            "stamp",
            assign({
              prompts: ({ context }) => context.prompts + 1,
              turns: ({ context: { turns } }) => ({ ...turns, sent: turns.queued }),
              wasLimited: false,
            }),
          ],
          on: {
            "prompt-sent": { target: "working", reenter: true },
            "turn-finished": turnFinished,
            "gate-opened": {
              actions: assign(({ context, event }) => ({
                gates: [...context.gates, event],
                gatesOpened: context.gatesOpened + 1,
              })),
            },
            "gate-answered": {
              guard: "isOpenGate",
              actions: assign(({ context, event }) => ({
                gates: context.gates.filter(({ gate }) => gate !== event.gate),
                answers: new Map(context.answers).set(event.gate, event.granted),
              })),
            },
            "usage-limit-hit": {
              target: "limited",
              actions: assign(({ context, event }) => ({
                limit: event,
                wasLimited: true,
                gates: [],
                ranMs: context.ranMs + event.ranMs,
              })),
            },
          },
        },
        limited: {
          entry: "stamp",
          on: { "resume-asked": { target: "ready", actions: assign({ limit: null }) }, "agent-parked": parked },
        },
      },
    },
    stopping: {
      on: {
        "agent-settled": {
          target: "settled",
          actions: assign(({ event }) => ({ settlement: event, launch: null })),
        },
      },
    },
    settled: { type: "final", entry: "stamp" },
  },
});

export type AgentSnapshot = SnapshotFrom<typeof agentMachine>;
