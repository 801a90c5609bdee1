// The lead's standing decisions, as `escouade squad run` takes them. What needs judgement is left to a person.
import { isOwned } from "../../base/globs/globs.ts";
import type { Move } from "./events.ts";
import { idleIn } from "./moves.ts";
import {
  attemptOf,
  holderOf,
  MAX_STRIKES,
  type Seat,
  type SquadState,
  strikesOn,
  type TaskState,
  teammatesOf,
} from "./state.ts";

/** Whether the task's owner, with its present charter and model, may not try it again. */
export function isStruckOut(squad: SquadState, state: TaskState): boolean {
  const seat = squad.seats.get(state.task.owner ?? "");
  const holder = seat?.rotation ? undefined : holderOf(seat);
  return (
    state.status === "open" && holder !== undefined && strikesOn(state, attemptOf(state.task, holder)) >= MAX_STRIKES
  );
}

/** Every teammate may write in the folder of handoffs. */
const IN_HANDOFFS = /^\.escouade\/[^/]+\/handoffs\//;

export const canProduce = ({ teammate }: Seat, { task }: TaskState): boolean =>
  task.produces.every((path) => isOwned(path, teammate.owns) || IN_HANDOFFS.test(path));

export function* leading(squad: SquadState): Generator<Move> {
  for (const state of squad.tasks.values()) {
    const { task, status, rotations } = state;
    const seat = squad.seats.get(task.owner ?? "");
    if (!seat && status === "open") {
      const taker = teammatesOf(squad).find((one) => idleIn(one) && canProduce(one, state));
      if (taker) yield { type: "task-planned", task: { ...task, owner: taker.teammate.name } };
    }
    if (!seat || seat.rotation || (status !== "stalled" && !isStruckOut(squad, state))) continue;
    const reason =
      status === "stalled"
        ? `${task.owner} did not say \`DONE ${task.id}\` at two checkpoints`
        : `two strikes on ${task.id}`;
    if (rotations > 0) yield { type: "task-handed-back", task: task.id, reason: `${reason}, after a rotation` };
    else
      yield {
        type: "rotation-begun",
        name: seat.teammate.name,
        reason,
        tier: "strong",
        asksHandoff: status !== "stalled",
      };
  }
  const isAllDone = [...squad.tasks.values()].every(({ status }) => status === "completed");
  if (isAllDone && squad.exit === "unasked") yield { type: "dissolve-asked" };
}
