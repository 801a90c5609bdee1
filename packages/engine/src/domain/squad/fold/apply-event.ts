// Applies each event to the state. It refuses nothing, so it serves a squad that was only observed too.

import type { SquadEvent } from "../events.ts";
import { rebaseEdits } from "../held-edits.ts";
import { logLineOf } from "../log.ts";
import { type SquadState, trialOf } from "../state.ts";
import { criteriaOf, seatFor } from "./initial-state.ts";
import { deliver, send } from "./mail.ts";
import { enlist, enterMember } from "./members.ts";
import { enterSeat, replan } from "./seats.ts";
import { enterTask, enterTrial, move, plan, trialFor } from "./tasks.ts";

function enterSquad(squad: SquadState, event: SquadEvent): void {
  switch (event.type) {
    case "lead-took-over":
      Object.assign(squad, {
        lead: event.lead,
        parent: event.parent,
        exit: squad.exit === "failed" ? "unasked" : squad.exit,
      });
      for (const seat of squad.seats.values()) Object.assign(seat, { losses: 0, failedSpawns: 0 });
      return;
    case "terms-amended":
      rebaseEdits(squad, event);
      Object.assign(squad, { terms: event.terms, criteria: criteriaOf(event.terms), exit: "unasked" });
      return;
    case "teammate-added":
      squad.seats.set(event.teammate.name, seatFor(event.teammate, "teammate"));
      return;
    case "task-planned":
      rebaseEdits(squad, event);
      if (squad.exit === "failed") squad.exit = "unasked";
      return plan(squad, event);
    case "stream-replanned":
      return replan(squad, event);
    case "edit-proposed":
      squad.edits.set(event.edit, { id: event.edit, file: event.file, change: event.change });
      squad.editsProposed++;
      return;
    case "edit-settled":
      return void squad.edits.delete(event.edit);
    case "agent-enlisted":
      return enlist(squad, event);
    case "message-sent":
      return send(squad, event);
    case "messages-steered":
      return void squad.members.get(event.agent)?.turn?.steered.push(...event.messages);
    case "messages-delivered":
      return deliver(squad, event.to, event.messages);
    case "gate-raised":
      return void squad.gates.set(event.gate, { ...event, decision: null, isUsed: false });
    case "gate-decided":
      Object.assign(squad.gates.get(event.gate) ?? {}, { decision: event });
      Object.assign(squad.gates.get(event.under ?? "") ?? {}, { isUsed: true });
      return;
    case "sweep-asked":
      squad.isSweepAsked = true;
      return;
    case "swept": {
      const active = new Set(event.active);
      Object.assign(squad, { sweptAt: event.at, sweeps: squad.sweeps + 1, isSweepAsked: false });
      for (const { id, turn } of squad.members.values())
        if (turn) turn.silentSweeps = active.has(id) ? 0 : turn.silentSweeps + 1;
      for (const state of squad.begun)
        if (state.status === "in progress")
          state.silentSweeps = active.has(state.agent ?? "") ? 0 : state.silentSweeps + 1;
      return;
    }
    case "dissolve-asked":
      squad.exit = "running";
      for (const one of squad.criteria)
        one.trial = trialFor(one.criterion.kind === "check", one.criterion.kind === "review");
      return;
    case "dissolve-refused":
      squad.exit = "failed";
      return;
    case "dissolve-begun":
      squad.dissolution = event;
      for (const state of squad.tasks.values())
        if (state.status !== "completed") move(squad, state, "carried", event.at);
      return;
    case "archive-begun":
      squad.archive = event;
      return;
    default:
  }
}

export function applyEvent(squad: SquadState, event: SquadEvent): void {
  const member = "agent" in event ? squad.members.get(event.agent ?? "") : undefined;
  const seat = "name" in event ? squad.seats.get(event.name) : undefined;
  const state = "task" in event && typeof event.task === "string" ? squad.tasks.get(event.task) : undefined;
  const trial = "subject" in event ? trialOf(squad, event.subject ?? "") : undefined;
  if (member) enterMember(squad, member, event);
  if (seat) enterSeat(squad, seat, event);
  if (state) enterTask(squad, state, event);
  if (trial) enterTrial(squad, trial, event);
  enterSquad(squad, event);
  squad.lastAt = event.at;
  squad.events++;
  const line = logLineOf(squad, event);
  if (line) squad.log.push({ at: event.at, by: line[0], text: line[1] });
}
