// What the engine does next in a squad. Duties only propose: the rules refuse them as they would anyone.

import type { Move } from "./events.ts";
import { leading } from "./leading.ts";
import { objectionTo, type Rules } from "./rules.ts";
import type { Squad } from "./squad.ts";
import { staffing } from "./staffing.ts";
import { isPastCap, isServing, type SquadState } from "./state.ts";
import { verifying } from "./verifying.ts";
import { working } from "./working.ts";

const SILENT_SWEEPS = 2;

/** Calls back silent turns, since a checkpoint cannot reach an agent in mid-turn, and all turns past the cap. */
function* recalling(squad: SquadState): Generator<Move> {
  const isOver = isPastCap(squad);
  for (const { id: agent, turn } of squad.members.values())
    if (turn && !turn.isRecalled && (isOver || turn.silentSweeps >= SILENT_SWEEPS))
      yield { type: "turn-recalled", agent };
}

function* dutiesOf(squad: Squad): Generator<Move> {
  const { phase } = squad;
  if (squad.dissolution) {
    for (const member of squad.members.values())
      if (isServing(member)) yield { type: "agent-dismissed", agent: member.id, as: "stopped", note: null };
    return;
  }
  yield* recalling(squad);
  yield* staffing(squad);
  if (phase === "stand-up") return yield { type: "run-begun" };
  yield* verifying(squad);
  if (squad.lead === "rule") yield* leading(squad);
  yield* working(squad);
}

/** Gives only the most urgent duty that the rules allow, since it may change what the next one is. */
export function nextDuty(squad: Squad, at: number, rules?: Rules): Move | undefined {
  for (const move of dutiesOf(squad)) if (!objectionTo(squad, { ...move, at }, rules)) return move;
  return undefined;
}
