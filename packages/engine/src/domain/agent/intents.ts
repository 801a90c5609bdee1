// What a supervisor should do next. After a crash, the same rule finds each intent that has no outcome.
import { type Agent, type Delegation, isSettled, takesTurns } from "./delegation.ts";

export type Intent =
  | { readonly kind: "wake"; readonly delegation: Delegation }
  /** An agent is recovered if it is running or stopping, and nobody attends to it. */
  | { readonly kind: "launch" | "recover"; readonly delegation: Delegation; readonly agent: Agent };

interface Circumstances {
  readonly now: number;
  /** How many agents may run at once. */
  readonly slots: number;
  /** The agents that this supervisor attends to. */
  readonly attended: ReadonlySet<string>;
}

/** How long a usage limit holds other agents back, where the harness does not say when it ends. */
const PAUSE_MS = 15 * 60_000;

export const nameOf = ({ spec }: Agent): string => spec.role ?? spec.id;

/** The harnesses on which no agent starts, since one there has met a usage limit that still holds. */
export function pausedHarnesses(agents: readonly Agent[], now: number): Set<string> {
  const holds = ({ state }: Agent): boolean => {
    const { limit } = state.context;
    return limit !== null && now < (limit.resetsAt ?? limit.at + PAUSE_MS);
  };
  return new Set(agents.filter(holds).map(({ spec }) => spec.harness));
}

/** An agent that is parked until a person says so needs no supervisor, and nor does one that comes after it. */
export function needsSupervisor(delegation: Delegation): boolean {
  const rests = (agent: Agent): boolean => {
    const { limit } = agent.state.context;
    const awaited = delegation.awaitedBy(agent);
    if (!agent.state.matches("queued")) return isSettled(agent);
    return limit ? !(agent.spec.resumes && limit.resetsAt) : awaited.length > 0 && !awaited.some(isSettled);
  };
  return delegation.isSettled ? !delegation.isOver : !delegation.agents.every(rests);
}

/** The delegations come oldest first, and their agents start in that order. */
export function intentsOf(delegations: readonly Delegation[], { now, slots, attended }: Circumstances): Intent[] {
  const all = delegations.flatMap((delegation) => delegation.agents.map((agent) => ({ delegation, agent })));
  const open = all.filter(({ agent }) => !isSettled(agent));
  const paused = pausedHarnesses(
    open.map(({ agent }) => agent),
    now,
  );
  // An agent that waits for a usage limit gives its slot to other harnesses. Squads and plans take no slot: in a queue,
  // their idle agents would wait for each other.
  const takesSlot = ({ spec, state }: Agent): boolean =>
    !takesTurns(spec) && state.context.limit === null && (attended.has(spec.id) || state.context.launch !== null);
  let free = slots - open.filter(({ agent }) => takesSlot(agent)).length;

  const forAgents = open.flatMap(({ delegation, agent }): Intent[] => {
    const { spec, state } = agent;
    const { limit } = state.context;
    if (attended.has(spec.id)) return [];
    if (!state.matches("queued")) return [{ kind: "recover", delegation, agent }];
    const awaited = delegation.awaitedBy(agent);
    const mayStart =
      awaited.length === 0 && limit === null && !paused.has(spec.harness) && (takesTurns(spec) || free-- > 0);
    return mayStart ? [{ kind: "launch", delegation, agent }] : [];
  });
  const due = delegations.filter((delegation) => delegation.isSettled && !delegation.isOver);
  return [...forAgents, ...due.map((delegation): Intent => ({ kind: "wake", delegation }))];
}
