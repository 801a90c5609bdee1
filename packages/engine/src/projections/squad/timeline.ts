// A squad, with what its state forgets once it is over: its phases, its rotations and each agent's sessions.

import { addTo } from "../../base/collections.ts";
import type { Happening, SquadEvent, SquadOpening } from "../../domain/squad/events.ts";
import { evolve, openSquad, type Squad } from "../../domain/squad/squad.ts";
import { isStandIn } from "../../domain/squad/stand-ins.ts";
import {
  type Gate,
  hasFailed,
  isMet,
  type Phase,
  type SquadMember,
  type SquadState,
} from "../../domain/squad/state.ts";
import type { MemberView, SquadGateView, SquadView, TenureView } from "../documents/squad.ts";
import { sumOfKnown } from "../postmortem/orchestrated.ts";

export type Origin = Pick<SquadView, "source" | "project" | "folder">;

function outcomeOf({ dissolution, criteria }: SquadState): SquadView["outcome"] {
  if (!dissolution) return null;
  if (dissolution.aborted) return "aborted";
  if (criteria.length === 0) return "unverified";
  return criteria.every(isMet) ? "complete" : "criteria-unmet";
}

function gateView({ members }: SquadState, { gate, agent, action, decision }: Gate): SquadGateView {
  const answer = decision?.granted ? "approved" : decision?.granted === false ? "denied" : "lapsed";
  const name = members.get(agent)?.name ?? agent;
  return { id: gate, name, action, status: decision ? answer : "open", by: decision?.by ?? null };
}

const hasJoined = ({ session }: SquadMember): boolean => session !== null;

export class SquadTimeline {
  readonly squad: Squad;
  readonly #phases: { readonly phase: Phase; readonly at: number }[];
  readonly #rotations: (Happening<"rotation-begun"> & { readonly leaver: SquadMember | undefined })[] = [];
  /** By agent, the tasks that it completed, and one for each strike. */
  readonly #done = new Map<string, string[]>();
  readonly #struck = new Map<string, string[]>();
  readonly #sessions = new Map<string, string[]>();

  constructor(opening: SquadOpening) {
    this.squad = openSquad(opening);
    this.#phases = [{ phase: this.squad.phase, at: opening.at }];
  }

  enter(event: SquadEvent): void {
    evolve(this.squad, event);
    const { phase } = this.squad;
    if (phase !== this.#phases.at(-1)?.phase) this.#phases.push({ phase, at: event.at });
    const { seats, tasks } = this.squad;
    if (event.type === "rotation-begun")
      this.#rotations.push({ ...event, leaver: seats.get(event.name)?.members.findLast(hasJoined) });
    if (event.type === "task-completed" || event.type === "strike-recorded") {
      const state = tasks.get(event.task);
      const agent = state?.agent ?? seats.get(state?.task.owner ?? "")?.members.at(-1)?.id ?? "";
      addTo(event.type === "task-completed" ? this.#done : this.#struck, agent, event.task);
    }
    if (event.type === "agent-joined" && event.session !== "") addTo(this.#sessions, event.agent, event.session);
  }

  view(origin: Origin): SquadView {
    const squad = this.squad;
    const { phase } = squad;
    const { opening, lastAt } = squad;
    const instant = (at: number): number | null => (origin.source === "registry" ? null : at);
    const span = (from: number, to: number): number | null => (lastAt > opening.at ? to - from : null);
    const roster = Array.from(squad.members.values(), (member) => this.#memberView(member));
    const tenureOf = (member: SquadMember | undefined): TenureView | null => {
      if (!member) return null;
      const { id: agent, model, sessions, costUsd } = this.#memberView(member);
      const elapsedMs = span(member.enlistedAt, member.leftAt ?? lastAt);
      const tasksDone = origin.source === "registry" ? null : new Set(this.#done.get(member.id)).size;
      return {
        agent,
        model,
        sessions,
        costUsd,
        elapsedMs,
        tasksDone,
        strikes: this.#struck.get(member.id)?.length ?? 0,
      };
    };
    return {
      id: opening.id,
      name: opening.mission.name,
      ...origin,
      phase,
      outcome: outcomeOf(squad),
      startedAt: instant(opening.at),
      elapsedMs: span(opening.at, lastAt),
      phases: this.#phases.flatMap(({ phase: one, at }, index, all) =>
        one === "dissolved"
          ? []
          : { phase: one, startedAt: instant(at), elapsedMs: span(at, all[index + 1]?.at ?? lastAt) },
      ),
      criteria: squad.criteria.map((one) => ({
        id: one.id,
        text: one.criterion.text,
        met: isMet(one) || (hasFailed(one) ? false : null),
      })),
      roster,
      tasks: Array.from(squad.tasks.values(), ({ task: { id, title, owner }, status, strikes }) => ({
        id,
        title,
        owner,
        status,
        strikes: strikes.map(({ name, reason, at }) => ({ name, reason, at: instant(at) })),
      })),
      rotations: this.#rotations.map(({ name, reason, at, leaver }) => {
        const members = squad.seats.get(name)?.members ?? [];
        const successor = members.slice(leaver ? members.indexOf(leaver) + 1 : 0).find(hasJoined);
        return { name, reason, at: instant(at), before: tenureOf(leaver), after: tenureOf(successor) };
      }),
      gates: Array.from(squad.gates.values(), (gate) => gateView(squad, gate)),
      messages: {
        budget: squad.terms.budget.messages,
        sent: Object.fromEntries([...squad.seats].flatMap(([name, { sent }]) => (sent > 0 ? [[name, sent]] : []))),
      },
      sessions: [...new Set(roster.flatMap(({ sessions }) => sessions))],
      costUsd: sumOfKnown(roster),
      coordination: null,
    };
  }

  #memberView({ id, name, kind, model, charter, status, measures }: SquadMember): MemberView {
    const { seats, opening } = this.squad;
    const teammate = kind === "reviewer" ? opening.mission.reviewer : seats.get(name)?.teammate;
    return {
      id: isStandIn(id) ? null : id,
      name,
      archetype: teammate?.archetype || null,
      model,
      charter: charter || null,
      status,
      sessions: [...new Set(this.#sessions.get(id))],
      costUsd: measures.costUsd,
    };
  }
}
