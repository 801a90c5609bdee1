// What a lead or an agent asks of a run, and the moves or the refusal that follow.

import { mailForOneAnswer } from "../../base/text/portions.ts";
import type { Plan } from "../plan/plan.ts";
import type { Claim, Deviation } from "../plan/report.ts";
import type { Move, Staffing } from "./events.ts";
import {
  holderOf,
  isSame,
  LEAD,
  MAX_NOTES,
  type Seat,
  seatsAtWork,
  staffingOf,
  unsteeredFor,
  type WaveState,
  wavesOf,
} from "./state.ts";
import { passedOn } from "./verdict.ts";
import { listOf } from "./words.ts";

const MAX_NOTE_LENGTH = 4000;

/** An agent is known by the process that asks, never by an argument. */
export type Actor = { readonly is: "person" | "lead" } | { readonly is: "agent"; readonly agent: string };

type Order =
  /** This command stands for the review. `plan` is the file as it now reads. */
  | { readonly type: "go on"; readonly plan: Plan; readonly staffing: Staffing }
  | { readonly type: "redirect"; readonly seat: string; readonly text: string }
  | { readonly type: "replace"; readonly seat: string; readonly harness?: string; readonly model?: string }
  | { readonly type: "accept"; readonly seat: string }
  | { readonly type: "abandon"; readonly discards: boolean };

export type Command =
  | Order
  | { readonly type: "send"; readonly seat: string; readonly text: string }
  | { readonly type: "report"; readonly claim: Claim }
  | { readonly type: "deviate"; readonly deviation: Deviation }
  | { readonly type: "take notes" };

/** Moves, or why there are none. */
type Proposal = readonly Move[] | string;

const resumed = ({ stop, blockedAt }: WaveState): Move[] =>
  stop || blockedAt !== null ? [{ type: "plan-resumed" }] : [];

export const isRevised = ({ plan }: WaveState, now: Plan): boolean => !isSame(plan, now);

function seatCalled(run: WaveState, id: string): Seat | string {
  const seats = seatsAtWork(run);
  const found =
    seats.find((seat) => seat.id === id) ?? seats.find((seat) => seat.id.toLowerCase() === id.toLowerCase());
  const others = seats.length > 0 ? `Those at work are ${listOf(seats.map((seat) => seat.id))}.` : "None is at work.";
  return found ?? `${JSON.stringify(id.slice(0, 80))} is no agent of the wave that is under way. ${others}`;
}

function noteFrom(run: WaveState, from: string, id: string, text: string): Proposal {
  const to = seatCalled(run, id);
  if (typeof to === "string") return to;
  if (to.id === from) return "That is your own id.";
  if (text.length > MAX_NOTE_LENGTH) return `A message may have ${MAX_NOTE_LENGTH} characters at most.`;
  if (from !== LEAD && notesLeft(run, from) === 0)
    return `You have sent your ${MAX_NOTES} messages. Put what is left in your report.`;
  return [{ type: "note-sent", from, to: to.id, isDeviation: false, text }];
}

export const notesLeft = ({ notes }: WaveState, seat: string): number =>
  Math.max(0, MAX_NOTES - notes.filter(({ from }) => from === seat).length);

function ofAgent(run: WaveState, agent: string, command: Command): Proposal {
  const seat = run.seats.get(run.members.get(agent)?.seat ?? "");
  if (!seat || holderOf(seat)?.id !== agent) return "You are no longer an agent of this plan. End your turn.";
  switch (command.type) {
    case "report":
      return [{ type: "claim-made", seat: seat.id, by: agent, claim: command.claim }];
    case "deviate": {
      const { deviation } = command;
      const stranger = deviation.affects.find((id) => !run.seats.has(id));
      if (stranger !== undefined) return `The plan has no agent ${JSON.stringify(stranger.slice(0, 80))}.`;
      if (seat.declared.length >= MAX_NOTES) return "That is too many deviations. Report `needs_replan`.";
      return [{ type: "deviation-declared", seat: seat.id, by: agent, deviation }, ...passedOn(run, seat, [deviation])];
    }
    case "send":
      return noteFrom(run, seat.id, command.seat, command.text);
    case "take notes": {
      const notes = mailForOneAnswer(unsteeredFor(run, seat.id, agent)).map(({ id }) => id);
      return notes.length > 0 ? [{ type: "notes-delivered", notes }] : [];
    }
    default:
      return "Only the lead or a person may do that.";
  }
}

/** Going on from a block gives each held seat another try. A seat that the plan revises starts afresh anyway. */
function released(run: WaveState, by: "person" | "lead", plan: Plan): Move[] {
  const isUnchanged = (seat: Seat): boolean =>
    wavesOf(plan).some(({ number, agents }) => number === seat.wave && agents.some((one) => isSame(one, seat.planned)));
  const held = run.blockedAt === null ? [] : seatsAtWork(run).filter((seat) => seat.hold && isUnchanged(seat));
  return held.map(({ id }) => ({ type: "seat-redirected", seat: id, by, text: null }));
}

function ofLead(run: WaveState, by: "person" | "lead", command: Command): Proposal {
  if (command.type === "go on")
    return [
      ...(isRevised(run, command.plan) ? [{ type: "plan-revised", plan: command.plan } as const] : []),
      ...(isRevised(run, command.plan) || !run.isReviewed ? [{ type: "plan-reviewed", by } as const] : []),
      ...(isSame(run.staffing, command.staffing)
        ? []
        : [{ type: "plan-restaffed", staffing: command.staffing } as const]),
      ...resumed(run),
      ...released(run, by, command.plan),
    ];
  if (command.type === "abandon") return [{ type: "plan-abandoned", discards: command.discards }];
  if (!("seat" in command)) return "The lead does no agent's work, and makes no report for one. (I6)";
  if (command.type === "send") {
    const moves = noteFrom(run, LEAD, command.seat, command.text);
    return typeof moves === "string" ? moves : [...moves, ...resumed(run)];
  }
  const seat = seatCalled(run, command.seat);
  if (typeof seat === "string") return seat;
  if (command.type === "redirect")
    return [{ type: "seat-redirected", seat: seat.id, by, text: command.text }, ...resumed(run)];
  if (command.type === "replace") {
    const before = staffingOf(run, seat);
    const { harness = before.harness, model = harness === before.harness ? before.model : null } = command;
    return [{ type: "seat-replaced", seat: seat.id, harness, model }, ...resumed(run)];
  }
  if (!seat.hold) return `${seat.id} is not held, so there is nothing to accept.`;
  return [{ type: "seat-excused", seat: seat.id, by }, ...resumed(run)];
}

export const decide = (run: WaveState, command: Command, actor: Actor): Proposal =>
  actor.is === "agent" ? ofAgent(run, actor.agent, command) : ofLead(run, actor.is, command);
