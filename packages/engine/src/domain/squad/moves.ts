// The moves that several duties and commands make.

import { digest } from "../../base/text/hash.ts";
import { idsFor } from "../agent/ids.ts";
import type { Happening, Kind, Move, Purpose } from "./events.ts";
import { promptFor } from "./prompts.ts";
import { holderOf, LEAD, mailFor, type Seat, type SquadMember, type SquadState } from "./state.ts";

/** The id follows from the state, so that the intent alone says which agent to look for after a crash. */
export function enlisting(
  { opening, members }: SquadState,
  now: number,
  name: string,
  kind: Kind,
  subject: string | null = null,
): Move {
  const agent = idsFor(now, digest(`${opening.id} ${members.size}`).slice(0, 6)).agent(0);
  return { type: "agent-enlisted", agent, name, kind, subject };
}

export function asking(
  squad: SquadState,
  member: SquadMember,
  purpose: Purpose,
  subject: string | null,
  request: string,
): Move {
  // A leaver's messages wait for its successor.
  const mail = member.kind === "teammate" && purpose !== "handoff" ? mailFor(squad, member.name) : [];
  const messages = mail.map(({ message }) => message);
  return {
    type: "turn-asked",
    agent: member.id,
    purpose,
    subject,
    text: promptFor(squad, member, mail, request),
    messages,
  };
}

type Letter = Pick<Happening<"message-sent">, "to" | "text" | "kind"> & Partial<Happening<"message-sent">>;

export const sending = (squad: SquadState, letter: Letter): Move => ({
  type: "message-sent",
  message: `M${squad.messages.length + 1}`,
  from: LEAD,
  fromAgent: null,
  toAgent: null,
  ...letter,
});

/** The seat's agent, if it can be asked something now. */
export function idleIn(seat: Seat | undefined): SquadMember | undefined {
  const holder = holderOf(seat);
  return holder?.status === "live" && holder.turn === null ? holder : undefined;
}
