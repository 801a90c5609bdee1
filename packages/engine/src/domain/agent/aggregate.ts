// The commands and the duties of a delegation.
import type { Aggregate, DutyContext } from "../aggregate.ts";
import { opens } from "../kind.ts";
import { agentsCalled, Delegation, endingOf, isSettled } from "./delegation.ts";
import type { AgentMove, DelegationEvent } from "./events.ts";
import { nameOf, needsSupervisor } from "./intents.ts";
import { DELEGATION } from "./kind.ts";

/** `id` is an agent's or its team's. */
export interface Command {
  readonly type: "cancel" | "resume";
  readonly id: string;
}

export type Actor = "parent" | "person";

function decide(delegation: Delegation, { type, id }: Command, actor: Actor): AgentMove[] | string {
  const agents = agentsCalled(delegation, id);
  if (type === "cancel") {
    const reason = actor === "parent" ? "Its parent canceled it." : "A person canceled it.";
    const running = agents.filter(({ state }) => state.context.stop === null);
    return running.map(({ spec }) => ({ type: "stop-asked", agent: spec.id, ending: "canceled", reason }));
  }
  const limited = agents.filter(({ state }) => state.context.limit !== null);
  if (limited.length === 0) return `${id} is not waiting for a usage limit, so there is nothing to resume.`;
  return limited.map(({ spec }) => ({ type: "resume-asked", agent: spec.id }));
}

function* duties(delegation: Delegation, { at }: DutyContext): Generator<AgentMove> {
  for (const agent of delegation.agents) {
    const { spec, state } = agent;
    const resetsAt = state.context.limit?.resetsAt;
    if (resetsAt && spec.resumes && at >= resetsAt) yield { type: "resume-asked", agent: spec.id };
    const lost = state.matches("queued") && delegation.awaitedBy(agent).find(isSettled);
    if (!lost) continue;
    const reason = `It comes after ${nameOf(lost)}, which ${endingOf(lost) === "failed" ? "failed" : "was canceled"}.`;
    yield { type: "stop-asked", agent: spec.id, ending: "failed", reason };
  }
}

export const delegationAggregate: Aggregate<Delegation, DelegationEvent, Command, Actor> = {
  open: (first) => (opens(DELEGATION, first) ? new Delegation(first) : undefined),
  evolve: (delegation, event) => delegation.apply(event),
  objection: (delegation, event) => (delegation.takes(event) ? undefined : "The agent cannot do that now."),
  decide,
  duties,
  isLive: needsSupervisor,
};
