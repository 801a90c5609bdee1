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

/** Its owner has ended a turn without saying that the task is done. */
function* checkpointing(books: SquadState, member: SquadMember, state: TaskState): Generator<Move> {
  if (openGates(books).some(({ agent }) => agent === member.id)) return;
  // It may be waiting for a peer that is still at work, so the repeat comes a sweep later.
  if (state.checkpoints > 0 && state.silentSweeps === 0 && writersOf(books).length > 0) return;
  if (state.checkpoints >= MAX_CHECKPOINTS) yield { type: "task-stalled", task: state.task.id };
  else yield asking(books, member, "checkpoint", state.task.id, checkpointRequest(state));
}

function* turnFor(books: SquadState, seat: Seat, member: SquadMember): Generator<Move> {
  const own = [...books.tasks.values()].filter(({ task }) => task.owner === member.name);
  if (own.some(({ status }) => status === "verifying")) return;
  if (seat.sent > 0 && seat.sent >= books.terms.budget.messages && !seat.hasConsolidated)
    yield asking(books, member, "consolidate", null, consolidationRequest(books, member));

  const current = own.find(({ status }) => status === "in progress");
  for (const state of current ? [] : own)
    if (state.status === "open" && canProduce(seat, state))
      yield asking(books, member, "work", state.task.id, workRequest(books, state));
  // News alone is not worth a call to a model, and comes with the next turn.
  if (mailFor(books, member.name).some(({ kind }) => kind !== "report"))
    yield asking(books, member, "messages", null, MESSAGES_REQUEST);
  if (current) yield* checkpointing(books, member, current);
}

export function* working(books: SquadState): Generator<Move> {
  if (wantsQuiet(books)) return;
  for (const seat of teammatesOf(books)) {
    const member = seat.rotation ? undefined : idleIn(seat);
    if (member) yield* turnFor(books, seat, member);
  }
}
