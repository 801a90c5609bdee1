// What a teammate asks of its squad. Who it is comes from its process.

import { Effect } from "effect";
import type { Command } from "../../domain/squad/command.ts";
import { messageBlock } from "../../domain/squad/prompts.ts";
import { teammatesOf, unsteeredFor } from "../../domain/squad/state.ts";
import { seatStatusOf, taskStatusOf } from "../../projections/squad/status.ts";
import type { Caller } from "../agents/caller.ts";
import { direct } from "./direct.ts";
import { findSquad } from "./squads.ts";
import { takeMessages } from "./verbs.ts";

/** Gives the squad after the command, with the messages that waited. A refusal leaves them waiting. */
export const serve = Effect.fnUntraced(function* (caller: Caller, command?: Command) {
  const stream = yield* findSquad(caller);
  const events = command ? yield* direct(caller, stream, command) : [];
  const messages = (yield* takeMessages(caller, stream)).map(messageBlock);
  const squad = stream.state;
  const member = squad.members.get(caller.spawned ?? "");
  const you = member?.name ?? "";
  const messagesWaiting = messages.length === 0 ? 0 : unsteeredFor(squad, you, member).length;
  return {
    you,
    events,
    messages,
    ...(messagesWaiting > 0 && { messagesWaiting }),
    messagesLeft: Math.max(0, squad.terms.budget.messages - (squad.seats.get(you)?.sent ?? 0)),
    tasks: Array.from(squad.tasks.values(), taskStatusOf),
    roster: teammatesOf(squad).map((seat) => seatStatusOf(squad, seat)),
  };
});
