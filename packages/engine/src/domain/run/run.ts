import { type Actor, createActor } from "xstate";
import { getOrCreate } from "../../base/collections.ts";
import type { Stay } from "../stay/stay.ts";
import type { Track } from "../stay/track.ts";
import type { WorkflowGraph } from "../workflow/graph.ts";
import {
  createWorkflowMachine,
  entryInto,
  type Passage,
  type RunClaim,
  stateOf,
  type WorkflowMachine,
} from "../workflow/machine.ts";
import type { Step } from "../workflow/schema.ts";

/** A session with the place where it ran. */
export interface PlacedTrack extends Track {
  readonly project: string | null;
  readonly checkout: string | null;
}

/** A stay in a step, about to be given to a run. */
export interface Arrival {
  readonly session: PlacedTrack;
  readonly stay: Stay;
  readonly graph: WorkflowGraph;
  readonly step: Step;
}

export interface RunStay extends Arrival {
  readonly passage: Passage;
}

/** All that a post-mortem needs of a run. */
export type FoldedRun = Pick<Run, "id" | "stays"> & Partial<Pick<Run, "pieceName">>;

/** Projects that share a workflow share its machine. */
export type Machines = Map<string, WorkflowMachine>;

/** The way through a workflow of one piece of work, or of several that laps join. Its id is that of its first stay. */
export class Run {
  readonly id: string;
  readonly stays: RunStay[] = [];
  /** The last time at which any of its stays is known to work. */
  horizon = Number.NEGATIVE_INFINITY;
  /** The name of its first piece of work. */
  pieceName: string | undefined;
  readonly #machines: Machines;
  /** The latest stay of each session that has worked on it. */
  readonly #latest = new Map<PlacedTrack, Stay>();
  #graph: WorkflowGraph;
  #actor: Actor<WorkflowMachine>;

  constructor(first: Arrival, machines: Machines) {
    this.id = first.stay.id;
    this.#machines = machines;
    this.#graph = first.graph;
    this.#actor = createActor(this.#machine()).start();
    this.enter(first, "joined");
  }

  /** Returns false, and stays as it was, if the arrival is the start of other work. */
  enter(arrival: Arrival, claim: RunClaim): boolean {
    const { stay, step, graph, session } = arrival;
    if (graph.version !== this.#graph.version || this.#actor.getSnapshot().status === "done") this.#resumeUnder(graph);
    this.#actor.send(entryInto(step, stay.args, claim));
    const { status, context } = this.#actor.getSnapshot();
    if (status === "done") return false;
    this.stays.push({ ...arrival, passage: context.passage });
    this.#latest.set(session, stay);
    this.horizon = Math.max(this.horizon, stay.endedAt ?? this.horizon);
    for (const { phase, previous } of stay.phases) this.#actor.send({ type: "state file written", phase, previous });
    return true;
  }

  /** When the run last worked, as seen from an instant. Null if it has no times. */
  lastActive(now: number): number | null {
    let latest: number | null = null;
    for (const { at, spans } of this.#latest.values()) {
      const time = spans.findLast(([from]) => from <= now)?.[1] ?? at;
      if (time !== null) latest = Math.max(latest ?? time, time);
    }
    return latest;
  }

  #machine(): WorkflowMachine {
    return getOrCreate(this.#machines, this.#graph.version, () => createWorkflowMachine(this.#graph));
  }

  /** Carries the run into another version of its workflow, or on past the point where other work began. */
  #resumeUnder(graph: WorkflowGraph): void {
    const { context } = this.#actor.getSnapshot();
    this.#graph = graph;
    const machine = this.#machine();
    const step = graph.step(context.step);
    const snapshot = machine.resolveState({ value: step ? stateOf(step.name) : "ready", context });
    this.#actor = createActor(machine, { snapshot }).start();
  }
}
