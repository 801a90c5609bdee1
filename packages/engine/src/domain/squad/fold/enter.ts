// Enters each event in the books. It refuses nothing, so it serves a squad that was only observed too.

import type { SquadEvent } from "../events.ts";
import { rebaseEdits } from "../held-edits.ts";
import { logLineOf } from "../log.ts";
import { type SquadState, trialOf } from "../state.ts";
import { deliver, send } from "./mail.ts";
import { enlist, enterMember } from "./members.ts";
import { criteriaOf, seatFor } from "./open.ts";
import { enterSeat, replan } from "./seats.ts";
import { enterTask, enterTrial, move, plan, trialFor } from "./tasks.ts";

function enterSquad(books: SquadState, event: SquadEvent): void {
  switch (event.type) {
    case "lead-took-over":
      Object.assign(books, {
        lead: event.lead,
        parent: event.parent,
        exit: books.exit === "failed" ? "unasked" : books.exit,
      });
      for (const seat of books.seats.values()) Object.assign(seat, { losses: 0, failedSpawns: 0 });
      return;
    case "terms-amended":
      rebaseEdits(books, event);
      Object.assign(books, { terms: event.terms, criteria: criteriaOf(event.terms), exit: "unasked" });
      return;
    case "teammate-added":
      books.seats.set(event.teammate.name, seatFor(event.teammate, "teammate"));
      return;
    case "task-planned":
      rebaseEdits(books, event);
      if (books.exit === "failed") books.exit = "unasked";
      return plan(books, event);
    case "stream-replanned":
      return replan(books, event);
    case "edit-proposed":
      books.edits.set(event.edit, { id: event.edit, file: event.file, change: event.change });
      books.editsProposed++;
      return;
    case "edit-settled":
      return void books.edits.delete(event.edit);
    case "agent-enlisted":
      return enlist(books, event);
    case "message-sent":
      return send(books, event);
    case "messages-steered":
      return void books.members.get(event.agent)?.turn?.steered.push(...event.messages);
    case "messages-delivered":
      return deliver(books, event.to, event.messages);
    case "gate-raised":
      return void books.gates.set(event.gate, { ...event, decision: null, isUsed: false });
    case "gate-decided":
      Object.assign(books.gates.get(event.gate) ?? {}, { decision: event });
      Object.assign(books.gates.get(event.under ?? "") ?? {}, { isUsed: true });
      return;
    case "sweep-asked":
      books.isSweepAsked = true;
      return;
    case "swept": {
      const active = new Set(event.active);
      Object.assign(books, { sweptAt: event.at, sweeps: books.sweeps + 1, isSweepAsked: false });
      for (const { id, turn } of books.members.values())
        if (turn) turn.silentSweeps = active.has(id) ? 0 : turn.silentSweeps + 1;
      for (const state of books.begun)
        if (state.status === "in progress")
          state.silentSweeps = active.has(state.agent ?? "") ? 0 : state.silentSweeps + 1;
      return;
    }
    case "dissolve-asked":
      books.exit = "running";
      for (const one of books.criteria)
        one.trial = trialFor(one.criterion.kind === "check", one.criterion.kind === "review");
      return;
    case "dissolve-refused":
      books.exit = "failed";
      return;
    case "dissolve-begun":
      books.dissolution = event;
      for (const state of books.tasks.values())
        if (state.status !== "completed") move(books, state, "carried", event.at);
      return;
    case "archive-begun":
      books.archive = event;
      return;
    default:
  }
}

export function enter(books: SquadState, event: SquadEvent): void {
  const member = "agent" in event ? books.members.get(event.agent ?? "") : undefined;
  const seat = "name" in event ? books.seats.get(event.name) : undefined;
  const state = "task" in event && typeof event.task === "string" ? books.tasks.get(event.task) : undefined;
  const trial = "subject" in event ? trialOf(books, event.subject ?? "") : undefined;
  if (member) enterMember(books, member, event);
  if (seat) enterSeat(books, seat, event);
  if (state) enterTask(books, state, event);
  if (trial) enterTrial(books, trial, event);
  enterSquad(books, event);
  books.lastAt = event.at;
  books.events++;
  const line = logLineOf(books, event);
  if (line) books.log.push({ at: event.at, by: line[0], text: line[1] });
}
