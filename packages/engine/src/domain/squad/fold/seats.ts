// Applies the events of a codename.

import type { Happening, SquadEvent } from "../events.ts";
import { holderOf, type Seat, type SquadState } from "../state.ts";
import { move } from "./tasks.ts";

const HANDOFF_REQUESTS = 2;

export function replan({ seats, tasks }: SquadState, { name, heir }: Happening<"stream-replanned">): void {
  const seat = seats.get(name);
  const taker = seats.get(heir ?? "");
  if (!seat) return;
  if (taker) taker.teammate = { ...taker.teammate, owns: [...taker.teammate.owns, ...seat.teammate.owns] };
  Object.assign(seat, { isDropped: true, rotation: null, teammate: { ...seat.teammate, owns: [] } });
  for (const state of tasks.values())
    if (state.task.owner === name && state.status !== "completed") state.task = { ...state.task, owner: heir };
}

export function enterSeat(squad: SquadState, seat: Seat, event: SquadEvent): void {
  switch (event.type) {
    case "ownership-set":
      seat.teammate = { ...seat.teammate, owns: event.owns };
      return;
    case "charter-written":
      seat.charters.push(event);
      seat.charterRequests = 0;
      return;
    case "rotation-begun": {
      const { reason, tier, at, asksHandoff } = event;
      const leaver = holderOf(seat)?.id ?? null;
      const version = (seat.charters.at(-1)?.version ?? 0) + 1;
      seat.rotation = {
        leaver,
        reason,
        tier,
        at,
        version,
        requestsLeft: asksHandoff ? HANDOFF_REQUESTS : 0,
        handoff: null,
      };
      Object.assign(seat, { tier, handoff: null, losses: 0, failedSpawns: 0 });
      for (const state of squad.tasks.values()) {
        if (state.task.owner !== event.name || (state.status === "open" && state.attempt === null)) continue;
        state.rotations++;
        if (state.status === "handed back") move(squad, state, "open", at);
      }
      return;
    }
    case "handoff-received":
      seat.handoff = event.text;
      seat.handoffs.push({ text: event.text, charter: seat.members.at(-1)?.charter ?? 0, at: event.at });
      if (seat.rotation) seat.rotation.handoff = event.text;
      return;
    case "rotation-completed":
      seat.rotation = null;
      return;
    default:
  }
}
