// Duties that keep a charter and an agent for each codename, through stand-up, losses and rotations.

import { charterOf } from "./charter.ts";
import type { Move } from "./events.ts";
import { successionOf } from "./machine.ts";
import { asking, enlisting, idleIn, sending } from "./moves.ts";
import { charterRequest, dispatchOf, handoffRequest } from "./prompts.ts";
import type { Squad } from "./squad.ts";
import { forgeOf, holderOf, isServing, type Seat, type SquadState, teammatesOf } from "./state.ts";

const MAX_SPAWNS = 2;
const MAX_LOSSES = 4;
const MAX_CHARTER_REQUESTS = 2;

/** A failed spawn is tried once more. */
export const cannotBeManned = (seat: Seat): boolean => seat.failedSpawns >= MAX_SPAWNS || seat.losses >= MAX_LOSSES;

function* chartering(squad: Squad, seat: Seat): Generator<Move> {
  const { name, charter, guide } = seat.teammate;
  const version = (seat.charters.at(-1)?.version ?? 0) + 1;
  const written = { type: "charter-written", name, version } as const;
  if (version === 1 && charter !== null) return yield { ...written, text: charter, by: "mission" };
  if (seat.kind !== "teammate") return yield { ...written, text: dispatchOf(squad, seat), by: "lead" };

  const forgers = [...squad.seats.values()].filter(({ kind }) => kind !== "teammate");
  if (forgers.some((forger) => holderOf(forger)?.turn?.subject === name)) return;
  if (seat.charterRequests >= MAX_CHARTER_REQUESTS || (squad.phase !== "stand-up" && cannotBeManned(forgeOf(squad))))
    return yield {
      ...written,
      text: charterOf(squad, seat, version, seat.charters.at(-1)?.text ?? guide),
      by: "archetype",
    };
  for (const forger of forgers) {
    const member = forger.rotation || (forger.kind === "deputy" && version > 1) ? undefined : idleIn(forger);
    if (member) yield asking(squad, member, "charter", name, charterRequest(squad, seat));
  }
}

function* retiring(squad: SquadState, { rotation }: Seat): Generator<Move> {
  const leaver = squad.members.get(rotation?.leaver ?? "");
  if (!rotation || !leaver || !isServing(leaver)) return;
  const { turn, id: agent } = leaver;
  const wantsHandoff =
    rotation.handoff === null && leaver.turns > 0 && (rotation.requestsLeft > 0 || turn?.purpose === "handoff");
  if (!wantsHandoff)
    yield { type: "agent-dismissed", agent, as: "retired", note: rotation.handoff === null ? "no handoff" : null };
  else if (!turn) yield asking(squad, leaver, "handoff", null, handoffRequest(squad, leaver));
  else if (turn.purpose !== "handoff" && !turn.isRecalled) yield { type: "turn-recalled", agent };
}

function* succeeding(squad: SquadState, seat: Seat): Generator<Move> {
  const { rotation } = seat;
  const successor = holderOf(seat);
  if (!rotation || successor?.status !== "live" || successor.id === rotation.leaver) return;
  const { name } = seat.teammate;
  const news = successionOf(name, successor.id);
  for (const peer of seat.kind === "teammate" ? teammatesOf(squad) : []) {
    const to = peer.teammate.name;
    const isTold = peer === seat || squad.messages.some((one) => one.to === to && one.text.startsWith(news));
    if (!isTold) yield sending(squad, { to, kind: "report", text: `${news} Its earlier ids are dead.` });
  }
  yield { type: "rotation-completed", name };
}

function replanning(squad: SquadState, seat: Seat): Move {
  const { name, archetype } = seat.teammate;
  const heir = teammatesOf(squad).find(
    (peer) => peer !== seat && peer.teammate.archetype === archetype && !cannotBeManned(peer),
  );
  return {
    type: "stream-replanned",
    name,
    heir: heir?.teammate.name ?? null,
    reason: seat.members.at(-1)?.note ?? "it could not be run",
  };
}

export function* staffing(squad: Squad): Generator<Move> {
  const { phase } = squad;
  for (const seat of squad.seats.values()) {
    const holder = holderOf(seat);
    if (seat.isDropped || (seat.kind === "deputy" && phase !== "stand-up")) {
      if (holder) yield { type: "agent-dismissed", agent: holder.id, as: "stopped", note: null };
      continue;
    }
    yield* retiring(squad, seat);
    yield* succeeding(squad, seat);
    if (holder) continue;
    if ((seat.charters.at(-1)?.version ?? 0) < (seat.rotation?.version ?? 1)) yield* chartering(squad, seat);
    else if (!cannotBeManned(seat)) yield enlisting(squad, squad.lastAt, seat.teammate.name, seat.kind);
    // With no Forge, nothing can be started at all, and every stream would be dropped for it.
    else if (seat.kind === "teammate" && (phase !== "stand-up" || holderOf(forgeOf(squad))?.status === "live"))
      yield replanning(squad, seat);
  }
}
