// Applies the events of messages and their delivery.

import type { Happening } from "../events.ts";
import { LEAD, type SquadState } from "../state.ts";
import { move } from "./tasks.ts";

export function deliver({ mail }: SquadState, to: string, messages: readonly string[]): void {
  for (const id of messages) mail.get(to)?.delete(id);
}

export function send(squad: SquadState, message: Happening<"message-sent">): void {
  const sender = squad.seats.get(message.from);
  squad.messages.push(message);
  squad.mail.set(message.to, (squad.mail.get(message.to) ?? new Map()).set(message.message, message));
  // A report is the engine's own word on what a teammate did.
  if (sender && message.kind !== "report") sender.sent++;
  if (message.from !== LEAD || message.kind === "report") return;
  // The lead's answer lifts a blocker.
  for (const state of squad.begun)
    if (state.task.owner === message.to && (state.status === "blocked" || state.status === "stalled"))
      move(squad, state, "open", message.at);
}
