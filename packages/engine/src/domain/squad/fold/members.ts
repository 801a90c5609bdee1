// Applies the events of one agent.

import { markOf } from "../../money/gaps.ts";
import type { Happening, SquadEvent } from "../events.ts";
import { attemptOf, isServing, type SquadMember, type SquadState, trialOf } from "../state.ts";
import { deliver } from "./mail.ts";
import { isUnderWay, move } from "./tasks.ts";

/** A leaver's task goes back to the list with no strike, and its gates lapse. */
function leave(
  squad: SquadState,
  member: SquadMember,
  status: SquadMember["status"],
  note: string | null,
  at: number,
): void {
  Object.assign(member, { status, note, leftAt: at, turn: null });
  for (const state of squad.begun) if (state.agent === member.id && isUnderWay(state)) move(squad, state, "open", at);
  lapseGates(squad, member.id, at, true);
}

function lapseGates({ gates }: SquadState, agent: string, at: number, alsoAhead: boolean): void {
  for (const gate of gates.values())
    if (gate.agent === agent && (alsoAhead || gate.request !== null))
      gate.decision ??= { type: "gate-decided", at, gate: gate.gate, granted: null, by: "engine", under: null };
}

export function enlist(squad: SquadState, { agent, name, kind, subject, at }: Happening<"agent-enlisted">): void {
  const seat = kind === "reviewer" ? undefined : squad.seats.get(name);
  const teammate = seat?.teammate ?? squad.opening.mission.reviewer;
  const tier = seat?.tier ?? teammate.tier;
  const member: SquadMember = {
    id: agent,
    name,
    kind,
    subject,
    tier,
    model: teammate.models[tier],
    charter: seat?.charters.at(-1)?.version ?? 0,
    predecessor: seat?.members.at(-1)?.id ?? null,
    enlistedAt: at,
    session: null,
    status: "starting",
    note: null,
    leftAt: null,
    isGone: false,
    turns: 0,
    turn: null,
    measures: { costUsd: null, contextTokens: null, compactions: 0, violations: [], isPaused: false },
  };
  squad.members.set(agent, member);
  seat?.members.push(member);
  const trial = subject === null ? undefined : trialOf(squad, subject);
  if (trial) trial.reviewers++;
}

function ask(
  squad: SquadState,
  member: SquadMember,
  { purpose, subject, text, messages, at }: Happening<"turn-asked">,
): void {
  const seat = squad.seats.get(member.name);
  const state = squad.tasks.get(subject ?? "");
  member.turns++;
  member.turn = { purpose, subject, text, at, isRecalled: false, silentSweeps: 0, steered: [] };
  deliver(squad, member.name, messages);
  if (purpose === "work" && state) {
    move(squad, state, "in progress", at);
    Object.assign(state, { attempt: attemptOf(state.task, member), agent: member.id });
  } else if (purpose === "checkpoint" && state)
    Object.assign(state, { checkpoints: state.checkpoints + 1, silentSweeps: 0 });
  else if (purpose === "handoff" && seat?.rotation) seat.rotation.requestsLeft--;
  else if (purpose === "consolidate" && seat) seat.hasConsolidated = true;
  else if (purpose === "charter") {
    const wanting = squad.seats.get(subject ?? "");
    if (wanting) wanting.charterRequests++;
  }
  if (member.kind === "teammate")
    for (const { trial } of squad.begun) if (trial?.check === "running") trial.isContended = true;
}

export function enterMember(squad: SquadState, member: SquadMember, event: SquadEvent): void {
  const seat = member.kind === "reviewer" ? undefined : squad.seats.get(member.name);
  switch (event.type) {
    case "agent-joined":
      member.session = event.session;
      if (member.status === "starting") member.status = "live";
      if (seat) seat.failedSpawns = 0;
      return;
    case "agent-dismissed":
      return leave(squad, member, event.as, event.note, event.at);
    case "agent-gone": {
      member.isGone = true;
      if (!isServing(member)) return;
      if (seat) seat[member.status === "starting" ? "failedSpawns" : "losses"]++;
      return leave(squad, member, "lost", event.reason, event.at);
    }
    case "agent-measured": {
      const { costUsd, contextTokens, compactions, violations, isPaused } = event;
      member.measures = { costUsd, ...markOf(event), contextTokens, compactions, violations, isPaused };
      return;
    }
    case "turn-asked":
      return ask(squad, member, event);
    case "turn-recalled":
      if (member.turn) member.turn.isRecalled = true;
      return;
    case "turn-ended":
      member.turn = null;
      return lapseGates(squad, member.id, event.at, false);
    default:
  }
}
