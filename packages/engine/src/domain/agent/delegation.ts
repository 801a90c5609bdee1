// A lone agent or a team, folded from its stream.

import { getInitialSnapshot, transition } from "xstate";
import type { AgentSpec, DelegationEvent, DelegationOpening, Ending } from "./events.ts";
import { isTeamId } from "./ids.ts";
import { type AgentSnapshot, agentMachine } from "./machine.ts";

export interface Agent {
  readonly spec: AgentSpec;
  readonly state: AgentSnapshot;
}

/** A delegation has one wake-up. It is due once all its agents have settled, unless the work was canceled. */
type WakeUp = "pending" | "due" | "posted" | "closed";

/** The id of the squad or of the plan's run that an agent is a member of. */
export const drivenWorkOf = ({ squad, plan }: AgentSpec): string | undefined => squad?.id ?? plan;

/** The agent of a squad or a wave has no task of its own, and takes turns as they are queued. */
export const takesTurns = (spec: AgentSpec): boolean => drivenWorkOf(spec) !== undefined;

export const isSettled = ({ state }: Agent): boolean => state.matches("settled");

/** Whether the turn that is under way has been called back. */
export const isWithdrawn = ({
  state: {
    context: { turns },
  },
}: Agent): boolean => turns.recalled > turns.finished;

export const endingOf = (agent: Agent): Ending | undefined =>
  isSettled(agent) ? agent.state.context.stop?.ending : undefined;

/** The one agent with an id, or all of them if the id is their team's. */
export const agentsCalled = ({ agents }: Delegation, id: string): Agent[] =>
  agents.filter(({ spec }) => isTeamId(id) || spec.id === id);

export class Delegation {
  readonly opening: DelegationOpening;
  readonly #agents: Map<string, Agent>;
  #wakeUp: "posted" | "closed" | undefined;

  constructor(opening: DelegationOpening) {
    const state = getInitialSnapshot(agentMachine);
    this.opening = opening;
    this.#agents = new Map(opening.agents.map((spec) => [spec.id, { spec, state }]));
  }

  get agents(): Agent[] {
    return [...this.#agents.values()];
  }

  get isSettled(): boolean {
    return this.agents.every(isSettled);
  }

  get wakeUp(): WakeUp {
    if (this.#wakeUp) return this.#wakeUp;
    if (!this.isSettled) return "pending";
    return this.agents.every((agent) => endingOf(agent) === "canceled") ? "closed" : "due";
  }

  /** Whether nothing is left for a supervisor to do. */
  get isOver(): boolean {
    return this.isSettled && (this.wakeUp !== "due" || this.opening.wake === "wait");
  }

  agent(id: string): Agent | undefined {
    return this.#agents.get(id);
  }

  /** Whether an event may be recorded now. */
  takes(event: DelegationEvent): boolean {
    switch (event.type) {
      case "delegation-opened":
        return false;
      case "wake-up-posted":
        return this.wakeUp === "due";
      case "wake-up-closed":
        return this.wakeUp !== "closed" && (event.by === "cancel" || this.isSettled);
      default: {
        const agent = this.agent(event.agent);
        if (!agent || isSettled(agent) || !agent.state.can(event)) return false;
        return event.type !== "launch-begun" || this.awaitedBy(agent).length === 0;
      }
    }
  }

  apply(event: DelegationEvent): void {
    if (event.type === "wake-up-posted") this.#wakeUp = "posted";
    else if (event.type === "wake-up-closed") this.#wakeUp = "closed";
    else if (event.type !== "delegation-opened") {
      const agent = this.agent(event.agent);
      if (agent) this.#agents.set(event.agent, { ...agent, state: transition(agentMachine, agent.state, event)[0] });
    }
  }

  /** The agents that this one comes after, and that are not done. */
  awaitedBy({ spec }: Agent): Agent[] {
    return spec.after.flatMap((id) => this.agent(id) ?? []).filter((other) => endingOf(other) !== "done");
  }
}
