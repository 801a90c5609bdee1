// What the engine does next in a squad. Duties only propose: the rules refuse them as they would anyone.

import type { Move, SquadEvent } from "./events.ts";
import { leading } from "./leading.ts";
import { objectionTo, type Rules } from "./rules.ts";
import type { Squad } from "./squad.ts";
import { staffing } from "./staffing.ts";
import { isPastCap, isServing, type SquadState } from "./state.ts";
import { verifying } from "./verifying.ts";
import { working } from "./working.ts";

const SILENT_SWEEPS = 2;

/** A checkpoint cannot reach an agent in mid-turn, so a silent turn is called back first. So is any past the cap. */
function* recalling(books: SquadState): Generator<Move> {
  const isOver = isPastCap(books);
  for (const { id: agent, turn } of books.members.values())
    if (turn && !turn.isRecalled && (isOver || turn.silentSweeps >= SILENT_SWEEPS))
      yield { type: "turn-recalled", agent };
}

function* dutiesOf(squad: Squad): Generator<Move> {
  const { books, phase } = squad;
  if (books.dissolution) {
    for (const member of books.members.values())
      if (isServing(member)) yield { type: "agent-dismissed", agent: member.id, as: "stopped", note: null };
    return;
  }
  yield* recalling(books);
  yield* staffing(squad);
  if (phase === "stand-up") return yield { type: "run-begun" };
  yield* verifying(books);
  if (books.lead === "rule") yield* leading(books);
  yield* working(books);
}

export function nextDuty(squad: Squad, at: number, rules?: Rules): SquadEvent | undefined {
  for (const move of dutiesOf(squad)) {
    const event = { ...move, at };
    if (!objectionTo(squad, event, rules)) return event;
  }
  return undefined;
}

/** Enters the moves that no rule refuses, and gives their events. */
export function play(squad: Squad, moves: Iterable<Move>, at: number, rules?: Rules): SquadEvent[] {
  const events: SquadEvent[] = [];
  for (const move of moves) {
    const event = { ...move, at };
    if (objectionTo(squad, event, rules)) continue;
    squad.apply(event);
    events.push(event);
  }
  return events;
}

/** Does all that is due, up to a bound, and gives the events. */
export function doDuties(squad: Squad, at: number, rules?: Rules): SquadEvent[] {
  const events: SquadEvent[] = [];
  for (let event = nextDuty(squad, at, rules); event && events.length < 200; event = nextDuty(squad, at, rules)) {
    squad.apply(event);
    events.push(event);
  }
  return events;
}
