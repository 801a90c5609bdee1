// What comes next in a run. A duty is only recorded. A chore needs git or a command, and is done by the keeper.

import type { Move, PlanEvent } from "./events.ts";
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

export type Chore =
  | { readonly kind: "write" | "begin" | "audit" | "verify" | "clear" | "approach" | "catch up" | "land" | "close" }
  | { readonly kind: "worktree" | "inspect" | "merge"; readonly seat: Seat };

const isBusy = ({ member }: Seat): boolean =>
  member !== null && !member.isGone && (member.isDismissed || !!member.turn);
const isFree = (seat: Seat): boolean => seat.hold === null && !isBusy(seat);

const wantsTurn = (books: WaveState, seat: Seat): boolean =>
  seat.due !== null || (seat.isReady && mailFor(books, seat.id).length > 0);

const mayWork = ({ stop, isReviewed, blockedAt }: WaveState): boolean =>
  stop === null && isReviewed && blockedAt === null;

function* dutiesFor(books: WaveState, seat: Seat, newId: () => string): Generator<Move> {
  const { id, due, failure, inspection, blamed } = seat;
  if (failure) return yield reactionTo(books, seat, failure);
  if (seat.step === "judge" && inspection) return yield* verdictOn(books, seat, inspection);
  if (due?.purpose === "red" && seat.reds > MAX_REDS)
    return yield {
      type: "seat-held",
      seat: id,
      kind: "red",
      reason: `Its branch has turned \`${blamed?.command}\` red ${seat.reds} times. It said last:\n${blamed?.output}`,
      fix: `Its worktree is ${placeOf(books, seat).worktree}. Commit a fix there, or not: ${waysOn.again(id)}`,
    };
  if (seat.litter === null || seat.step !== null || !wantsTurn(books, seat)) return;
  const holder = holderOf(seat);
  if (!holder) return yield { type: "seat-filled", seat: id, agent: newId(), ...staffingOf(books, seat) };
  const mail = mailFor(books, id);
  const { purpose, text } = due ?? { purpose: "messages", text: REQUESTS.messages };
  yield {
    type: "seat-prompted",
    agent: holder.id,
    purpose,
    text: promptFor(books, seat, holder, mail, text),
    notes: mail.map((note) => note.id),
  };
}

function* dutiesOf(run: PlanRun, newId: () => string): Generator<Move> {
  const { books, phase } = run;
  const live = [...books.members.values()].filter(({ isGone }) => !isGone);
  const isWorking = phase === "executing" || phase === "merging";
  const isStuck = needsPerson(run);
  for (const { id: agent, seat, isDismissed } of live) {
    // An agent whose worktree was deleted is in a folder that no longer exists.
    const isHomeless = !books.seats.get(seat)?.litter;
    if (!isDismissed && (!isWorking || isStuck || isHomeless)) yield { type: "seat-dismissed", agent };
  }
  if (isStuck && live.length === 0 && books.blockedAt === null && choresOf(run).length === 0)
    yield { type: "plan-blocked" };
  if (phase !== "executing" || !mayWork(books)) return;
  const seats = seatsAtWork(books);
  for (const seat of seats.filter(isFree)) yield* dutiesFor(books, seat, newId);
  const clash = seats.every((seat) => isSettled(books, seat)) && clashAmong(books, seats);
  if (clash)
    yield {
      type: "plan-stopped",
      kind: "conflict",
      reason: `${clash.seats.join(" and ")} have both changed ${clash.path}, so their branches would conflict.`,
      fix: `Have one of them give way, with \`escouade wave redirect ${clash.seats[1]} TEXT\`. Or mend its branch by hand, then ${waysOn.goOn}.`,
    };
}

/** Whether it can go no further by itself. */
function needsPerson({ books, phase, isOver }: PlanRun): boolean {
  const seats = seatsAtWork(books);
  if (isOver || seats.some((seat) => holderOf(seat)?.turn)) return false;
  if (phase === "abandoning") return books.stop !== null;
  if (books.stop !== null || !books.isReviewed) return true;
  return seats.some(({ hold }) => hold) && seats.every((seat) => seat.hold !== null || isSettled(books, seat));
}

/** Records all that is due, and gives the events. */
export function doDuties(run: PlanRun, at: number, newId: () => string): PlanEvent[] {
  const events: PlanEvent[] = [];
  for (let count = -1; count < events.length; ) {
    count = events.length;
    events.push(...run.play(dutiesOf(run, newId), at));
  }
  return events;
}

function workOf(run: PlanRun): Chore[] {
  const { books, phase, state } = run;
  const seats = seatsAtWork(books);
  const isDeserted = [...books.members.values()].every(({ isGone }) => isGone);
  switch (phase) {
    case "between":
      return [{ kind: nextWave(books) ? "begin" : "approach" }];
    case "executing": {
      if (seats.every((seat) => isSettled(books, seat)))
        return books.written.filed === books.filed ? [{ kind: "audit" }] : [];
      return seats.filter(isFree).flatMap((seat): Chore[] => {
        if (seat.litter === null && (seat.step !== null || wantsTurn(books, seat))) return [{ kind: "worktree", seat }];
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
      return [{ kind: state.matches({ landing: "moving" }) ? "land" : "catch up" }];
    case "closing":
    case "abandoning":
      return isDeserted && books.written.state === stateOf(run) ? [{ kind: "close" }] : [];
    default:
      return [];
  }
}

export function choresOf(run: PlanRun): Chore[] {
  const { books, phase, isOver } = run;
  if (isOver || phase === "review" || books.blockedAt !== null) return [];
  const isBehind = books.written.filed !== books.filed || books.written.state !== stateOf(run);
  const mayGoOn = mayWork(books) || (phase === "abandoning" && books.stop === null);
  return [
    ...(isBehind && books.stop?.kind !== "plan-file" ? [{ kind: "write" } as const] : []),
    ...(mayGoOn ? workOf(run) : []),
  ];
}
