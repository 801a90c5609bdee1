// What comes next in a run. A duty is only recorded. A job needs git or a command, and is done by the driver.

import type { Move } from "./events.ts";
import { clashAmong } from "./ownership.ts";
import { placeOf } from "./places.ts";
import type { PlanRun } from "./plan-run.ts";
import { stateOf } from "./progress.ts";
import { promptFor } from "./prompt.ts";
import { REQUESTS } from "./requests.ts";
import {
  holderOf,
  isSettled,
  MAX_REDS,
  mailFor,
  nextWave,
  type Seat,
  seatsAtWork,
  staffingOf,
  type WaveState,
} from "./state.ts";
import { reactionTo, verdictOn } from "./verdict.ts";
import { waysOn } from "./words.ts";

export type Job =
  | { readonly kind: "write" | "begin" | "audit" | "verify" | "clear" | "approach" | "catch up" | "land" | "close" }
  | { readonly kind: "worktree" | "inspect" | "merge"; readonly seat: Seat };

const isBusy = ({ member }: Seat): boolean =>
  member !== null && !member.isGone && (member.isDismissed || !!member.turn);
const isFree = (seat: Seat): boolean => seat.hold === null && !isBusy(seat);

const wantsTurn = (run: WaveState, seat: Seat): boolean =>
  seat.due !== null || (seat.isReady && mailFor(run, seat.id).length > 0);

const mayWork = ({ stop, isReviewed, blockedAt }: WaveState): boolean =>
  stop === null && isReviewed && blockedAt === null;

function* dutiesFor(run: WaveState, seat: Seat, newId: () => string): Generator<Move> {
  const { id, due, failure, inspection, blamed } = seat;
  if (failure) return yield reactionTo(run, seat, failure);
  if (seat.step === "judge" && inspection) return yield* verdictOn(run, seat, inspection);
  if (due?.purpose === "red" && seat.reds > MAX_REDS)
    return yield {
      type: "seat-held",
      seat: id,
      kind: "red",
      reason: `Its branch has turned \`${blamed?.command}\` red ${seat.reds} times. It said last:\n${blamed?.output}`,
      fix: `Its worktree is ${placeOf(run, seat).worktree}. Commit a fix there, or not: ${waysOn.again(id)}`,
    };
  if (seat.litter === null || seat.step !== null || !wantsTurn(run, seat)) return;
  const holder = holderOf(seat);
  if (!holder) return yield { type: "seat-filled", seat: id, agent: newId(), ...staffingOf(run, seat) };
  const mail = mailFor(run, id);
  const { purpose, text } = due ?? { purpose: "messages", text: REQUESTS.messages };
  yield {
    type: "seat-prompted",
    agent: holder.id,
    purpose,
    text: promptFor(run, seat, holder, mail, text),
    notes: mail.map((note) => note.id),
  };
}

export function* dutiesOf(run: PlanRun, newId: () => string): Generator<Move> {
  const { phase } = run;
  const live = [...run.members.values()].filter(({ isGone }) => !isGone);
  const isWorking = phase === "executing" || phase === "merging";
  const isStuck = needsPerson(run);
  for (const { id: agent, seat, isDismissed } of live) {
    // An agent whose worktree was deleted is in a folder that no longer exists.
    const isHomeless = !run.seats.get(seat)?.litter;
    if (!isDismissed && (!isWorking || isStuck || isHomeless)) yield { type: "seat-dismissed", agent };
  }
  if (isStuck && live.length === 0 && run.blockedAt === null && jobsOf(run).length === 0)
    yield { type: "plan-blocked" };
  if (phase !== "executing" || !mayWork(run)) return;
  const seats = seatsAtWork(run);
  for (const seat of seats.filter(isFree)) yield* dutiesFor(run, seat, newId);
  const clash = seats.every((seat) => isSettled(run, seat)) && clashAmong(run, seats);
  if (clash)
    yield {
      type: "plan-stopped",
      kind: "conflict",
      reason: `${clash.seats.join(" and ")} have both changed ${clash.path}, so their branches would conflict.`,
      fix: `Have one of them give way, with \`escouade wave redirect ${clash.seats[1]} TEXT\`. Or mend its branch by hand, then ${waysOn.goOn}.`,
    };
}

/** Whether the run can go no further by itself. */
function needsPerson(run: PlanRun): boolean {
  const seats = seatsAtWork(run);
  if (run.isOver || seats.some((seat) => holderOf(seat)?.turn)) return false;
  if (run.phase === "abandoning") return run.stop !== null;
  if (run.stop !== null || !run.isReviewed) return true;
  return seats.some(({ hold }) => hold) && seats.every((seat) => seat.hold !== null || isSettled(run, seat));
}

function workOf(run: PlanRun): Job[] {
  const { phase, snapshot } = run;
  const seats = seatsAtWork(run);
  const isDeserted = [...run.members.values()].every(({ isGone }) => isGone);
  switch (phase) {
    case "between":
      return [{ kind: nextWave(run) ? "begin" : "approach" }];
    case "executing": {
      if (seats.every((seat) => isSettled(run, seat)))
        return run.written.filed === run.filed ? [{ kind: "audit" }] : [];
      return seats.filter(isFree).flatMap((seat): Job[] => {
        if (seat.litter === null && (seat.step !== null || wantsTurn(run, seat))) return [{ kind: "worktree", seat }];
        return seat.step === "look" ? [{ kind: "inspect", seat }] : [];
      });
    }
    case "merging": {
      const seat = seats.find(({ mergedAs }) => mergedAs === null);
      return [seat ? { kind: "merge", seat } : { kind: "verify" }];
    }
    case "clearing":
      return isDeserted ? [{ kind: "clear" }] : [];
    case "landing":
      return [{ kind: snapshot.matches({ landing: "moving" }) ? "land" : "catch up" }];
    case "closing":
    case "abandoning":
      return isDeserted && run.written.state === stateOf(run) ? [{ kind: "close" }] : [];
    default:
      return [];
  }
}

export function jobsOf(run: PlanRun): Job[] {
  const { phase, isOver } = run;
  if (isOver || phase === "review" || run.blockedAt !== null) return [];
  const isBehind = run.written.filed !== run.filed || run.written.state !== stateOf(run);
  const mayGoOn = mayWork(run) || (phase === "abandoning" && run.stop === null);
  return [
    ...(isBehind && run.stop?.kind !== "plan-file" ? [{ kind: "write" } as const] : []),
    ...(mayGoOn ? workOf(run) : []),
  ];
}
