// Agents that Escouade runs, on the board. Their machine knows their status better than their transcript does.
import { type Delegation, isSettled } from "../../domain/agent/delegation.ts";
import type { AgentView, Standing } from "../../projections/documents/board.ts";
import type { SpawnedView } from "../../projections/documents/spawned.ts";
import { NO_SPEND } from "../../projections/postmortem/spend.ts";
import { spawnedViewOf } from "../../projections/status/spawned-agent.ts";
import { EXPIRY_MS } from "../../projections/status/standing.ts";

export interface SpawnedAgent {
  readonly delegation: Delegation;
  readonly view: SpawnedView;
  readonly standing: Standing;
}

export function spawnedIn(delegations: readonly Delegation[], now: number): SpawnedAgent[] {
  return delegations.flatMap((delegation) =>
    delegation.agents.map((agent) => {
      const view = spawnedViewOf(delegation, agent);
      const { status, waitingFor: wait, gates, resetsAt, spawnedAt } = view;
      const since = gates[0]?.since ?? agent.state.context.since ?? spawnedAt;
      // A parent deals with its agent's failure. The failure of a person's own agent shows until they have read it.
      const isUnread = delegation.opening.parent === null && delegation.wakeUp !== "closed";
      const needsPerson = isSettled(agent)
        ? status === "failed" && isUnread && now - since <= EXPIRY_MS.wait
        : wait === "gate" || (wait === "usage limit" && !(agent.spec.resumes && resetsAt));
      const waitingFor = wait === "gate" || wait === "usage limit" ? wait : null;
      return { delegation, view, standing: { status, waitingFor, needsPerson, since } };
    }),
  );
}

/** What a spawned agent's session shows, if it has one yet, under the agent's own id and name. */
export function withSpawned({ view, standing }: SpawnedAgent, session: AgentView | undefined): AgentView {
  const { id, role, harness, project, model, startedAt, costUsd } = view;
  const bare = {
    ...NO_SPEND,
    harness,
    project,
    model,
    startedAt: startedAt ?? view.spawnedAt,
    costUsd,
    estimatedUsd: view.isEstimate ? (costUsd ?? 0) : 0,
    tokens: null,
    branch: null,
    lastSeenAt: null,
    tool: null,
    subagents: [],
    workflow: null,
    trips: [],
    missing: [],
  };
  return { ...(session ?? bare), ...standing, id, name: role ?? id, session: view.session, spawned: view };
}
