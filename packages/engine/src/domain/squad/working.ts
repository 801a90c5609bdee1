// Duties that give each idle teammate its next turn.

import type { Move } from "./events.ts";
import { canProduce } from "./leading.ts";
import { asking, idleIn } from "./moves.ts";
import { checkpointRequest, consolidationRequest, MESSAGES_REQUEST, workRequest } from "./prompts.ts";
import {
  mailFor,
  openGates,
  type Seat,
  type SquadMember,
  type SquadState,
  type TaskState,
  teammatesOf,
  writersOf,
} from "./state.ts";
import { wantsQuiet } from "./verifying.ts";

const MAX_CHECKPOINTS = 2;

/** Asks for a checkpoint when a task's owner has ended a turn without saying that the task is done. */
function* checkpointing(squad: SquadState, member: SquadMember, state: TaskState): Generator<Move> {
  if (openGates(squad).some(({ agent }) => agent === member.id)) return;
  // The owner may be waiting for a peer that is still at work, so the repeat comes a sweep later.
  if (state.checkpoints > 0 && state.silentSweeps === 0 && writersOf(squad).length > 0) return;
  if (state.checkpoints >= MAX_CHECKPOINTS) yield { type: "task-stalled", task: state.task.id };
  else yield asking(squad, member, "checkpoint", state.task.id, checkpointRequest(state));
}

function* turnFor(squad: SquadState, seat: Seat, member: SquadMember): Generator<Move> {
  const own = [...squad.tasks.values()].filter(({ task }) => task.owner === member.name);
  if (own.some(({ status }) => status === "verifying")) return;
  if (seat.sent > 0 && seat.sent >= squad.terms.budget.messages && !seat.hasConsolidated)
    yield asking(squad, member, "consolidate", null, consolidationRequest(squad, member));

  const current = own.find(({ status }) => status === "in progress");
  for (const state of current ? [] : own)
    if (state.status === "open" && canProduce(seat, state))
      yield asking(squad, member, "work", state.task.id, workRequest(squad, state));
  // News alone is not worth a call to a model, and comes with the next turn.
  if (mailFor(squad, member.name).some(({ kind }) => kind !== "report"))
    yield asking(squad, member, "messages", null, MESSAGES_REQUEST);
  if (current) yield* checkpointing(squad, member, current);
}

export function* working(squad: SquadState): Generator<Move> {
  if (wantsQuiet(squad)) return;
  for (const seat of teammatesOf(squad)) {
    const member = seat.rotation ? undefined : idleIn(seat);
    if (member) yield* turnFor(squad, seat, member);
  }
}
