import { maskSecrets } from "../../base/text/secrets.ts";
import { type Agent, type Delegation, endingOf, takesTurns } from "../../domain/agent/delegation.ts";
import { isTeamId } from "../../domain/agent/ids.ts";
import { markOf } from "../../domain/money/gaps.ts";
import type { SpawnedView, WakeUpView } from "../documents/spawned.ts";
import type { Status } from "../documents/status.ts";
import { roundUsd } from "../postmortem/spend.ts";

function standingOf(delegation: Delegation, agent: Agent): Pick<SpawnedView, "status" | "waitingFor"> {
  const { state } = agent;
  const { gates, limit, prompts } = state.context;
  if (gates.length > 0) return { status: "waiting", waitingFor: "gate" };
  if (limit) return { status: "waiting", waitingFor: "usage limit" };
  if (state.matches("queued"))
    return { status: "starting", waitingFor: delegation.awaitedBy(agent).length > 0 ? "teammate" : "slot" };
  if (takesTurns(agent.spec) && state.matches({ running: "ready" })) return { status: "idle", waitingFor: null };
  // An agent that is being stopped has no final status until its processes are gone.
  return { status: endingOf(agent) ?? (prompts > 0 ? "working" : "starting"), waitingFor: null };
}

export function spawnedViewOf(delegation: Delegation, agent: Agent): SpawnedView {
  const { id: delegated, project, at } = delegation.opening;
  const { id, role, harness, model, summary, limits } = agent.spec;
  const { session, startedAt, limit, gates, notes, stop, settlement } = agent.state.context;
  const noted = (kind: string): string[] => notes.flatMap((note) => (note.kind === kind ? note.text : []));
  const costUsd = settlement?.costUsd ?? null;
  return {
    id,
    ...standingOf(delegation, agent),
    reason: stop?.reason ? maskSecrets(stop.reason) : null,
    role,
    team: isTeamId(delegated) ? delegated : null,
    harness,
    model,
    project,
    session,
    task: summary,
    spawnedAt: at,
    startedAt,
    endedAt: settlement?.at ?? null,
    resetsAt: limit?.resetsAt ?? null,
    gates: gates.map(({ gate, action, reason, at: since }) => ({ id: gate, action, reason, since })),
    refusals: noted("refusal"),
    violations: noted("violation"),
    warnings: noted("warning"),
    exitCode: settlement?.exitCode ?? null,
    costUsd,
    ...markOf(settlement),
    overshootUsd: costUsd === null || limits.usd === null ? null : roundUsd(Math.max(0, costUsd - limits.usd)),
  };
}

export const spawnedViewsOf = (delegation: Delegation): SpawnedView[] =>
  delegation.agents.map((agent) => spawnedViewOf(delegation, agent));

/** A team is done only if all its members are. */
export function teamStatusOf(members: readonly Pick<SpawnedView, "status">[]): Status {
  const order: readonly Status[] = ["waiting", "working", "starting", "failed", "canceled"];
  const status = order.find((one) => members.some((member) => member.status === one)) ?? "done";
  return status === "starting" && members.some((member) => member.status !== "starting") ? "working" : status;
}

export const wakeUpIdOf = (delegation: string): string => `wake_${delegation}`;

/** A wake-up holds nothing that the agent wrote, so that it cannot carry instructions. */
export function wakeUpOf(delegation: Delegation): WakeUpView {
  const { id: delegated } = delegation.opening;
  const id = wakeUpIdOf(delegated);
  const views = spawnedViewsOf(delegation);
  const lines = views.map(
    (view) => `- ${view.role ?? "agent"} ${view.id}: ${view.status}. Task: ${JSON.stringify(view.task)}`,
  );
  const [what, tool, command] = isTeamId(delegated)
    ? [`Every member of team ${delegated} has settled.`, "read_team_results", "team result"]
    : ["An agent that you spawned has settled.", "read_agent_result", "agent result"];
  const next = `Call ${tool} with ${delegated}, or run \`escouade ${command} ${delegated}\`, and go on from there.`;
  return { id, text: [`[Escouade ${id}] ${what}`, ...lines, next].join("\n") };
}
