// Enters an event in the books.
import type { Plan } from "../plan/plan.ts";
import type { PlanEvent, PlanOpening } from "./events.ts";
import { logLineOf } from "./log.ts";
import { REQUESTS } from "./requests.ts";
import {
  holderOf,
  isSame,
  SCAFFOLDING,
  type Seat,
  seatsAtWork,
  type WaveMember,
  type WaveState,
  wavesOf,
} from "./state.ts";

const WORK = { purpose: "work", text: REQUESTS.work } as const;
const FRESH_GO = { hold: null, sendBacks: 0, retries: {}, reds: 0, trespasses: [] } as const;

/** A seat whose brief is as it was keeps all that it has done. Any other goes on from its branch, with a new agent. */
function seat(books: WaveState, plan: Plan): void {
  const earlier = new Map(books.seats);
  books.seats.clear();
  for (const { number: wave, agents } of wavesOf(plan))
    for (const planned of agents) {
      const old = earlier.get(planned.id)?.wave === wave ? earlier.get(planned.id) : undefined;
      const fresh: Seat = {
        ...FRESH_GO,
        id: planned.id,
        wave,
        planned,
        chosen: null,
        litter: old?.litter ?? null,
        member: old?.member ?? null,
        due: WORK,
        claim: null,
        flaw: null,
        declared: [],
        step: null,
        inspection: null,
        failure: null,
        report: old?.report ?? null,
        isReady: false,
        blamed: null,
        excused: null,
        mergedAs: null,
      };
      books.seats.set(planned.id, old && isSame(old.planned, planned) ? old : fresh);
    }
  books.plan = plan;
}

export function openBooks(opening: PlanOpening): WaveState {
  const tips = Object.fromEntries(opening.repositories.map(({ name, commit }) => [name, commit]));
  const books: WaveState = {
    opening,
    plan: opening.plan,
    staffing: opening.staffing,
    isReviewed: false,
    hasBegun: false,
    wave: null,
    verified: new Set(opening.skipped),
    bases: new Map(),
    from: tips,
    tips,
    proven: tips,
    scaffolded: null,
    seats: new Map(),
    members: new Map(),
    notes: [],
    filed: 0,
    written: { filed: 0, state: "" },
    stop: null,
    isRewriteKnown: false,
    blockedAt: null,
    discards: false,
    landedAt: null,
    warnings: [],
    kept: [],
    log: [],
  };
  seat(books, opening.plan);
  return books;
}

function deliver({ notes }: WaveState, ids: readonly number[]): void {
  for (const note of notes) if (ids.includes(note.id)) note.isDelivered = true;
}

/** Whatever it does next is looked at anew. A claim that the work is complete stands until then. */
function reopen(one: Seat, due: Seat["due"]): void {
  const claim = one.claim?.status === "complete" ? one.claim : null;
  Object.assign(one, { due, claim, isReady: false, failure: null, step: due === null ? "look" : null });
}

function enterForMember(books: WaveState, member: WaveMember, event: PlanEvent): void {
  const own = books.seats.get(member.seat);
  const one = own?.member === member ? own : undefined;
  switch (event.type) {
    case "seat-joined":
      member.session = event.session;
      return;
    case "seat-prompted":
      member.turns++;
      member.turn = { text: event.text, purpose: event.purpose, at: event.at, isRecalled: false };
      deliver(books, event.notes);
      if (one) Object.assign(one, { due: null, isReady: false, step: null });
      return;
    case "seat-paused":
      member.pause = event.pause;
      return;
    case "seat-answered":
      Object.assign(member, { turn: null, pause: null, trespasses: member.trespasses + event.trespasses.length });
      if (!one) return;
      Object.assign(one, { flaw: event.flaw, trespasses: [...one.trespasses, ...event.trespasses] });
      if (one.due === null) one.step = "look";
      return;
    case "seat-dismissed":
      member.isDismissed = true;
      return;
    case "seat-vacated":
      if (one && member.turn && !member.isDismissed && one.due === null)
        one.failure = { cause: event.cause, reason: event.reason ?? "It was stopped." };
      Object.assign(member, { turn: null, pause: null, isGone: true, costUsd: event.costUsd });
      return;
    case "notes-steered":
      for (const note of books.notes) if (event.notes.includes(note.id)) note.steeredTo = member.id;
  }
}

function enterForSeat(books: WaveState, one: Seat, event: PlanEvent): void {
  switch (event.type) {
    case "worktree-made":
      one.litter = event.litter;
      return;
    case "seat-filled": {
      const { agent: id, harness, model, at: filledAt } = event;
      const idle = { session: null, turns: 0, turn: null, pause: null, trespasses: 0, costUsd: null };
      one.member = { ...idle, id, seat: one.id, harness, model, filledAt, isDismissed: false, isGone: false };
      books.members.set(id, one.member);
      return;
    }
    case "seat-inspected":
      Object.assign(one, {
        inspection: event.inspection,
        claim: event.claim ?? one.claim,
        step: "judge",
        isReady: false,
      });
      if (!event.inspection.hasWorktree) one.litter = null;
      if (one.excused === "next") one.excused = { commit: event.inspection.commit };
      return;
    case "seat-sent-back":
      one.sendBacks++;
      return reopen(one, { purpose: "send-back", text: REQUESTS.sendBack(event.flaws) });
    case "seat-retried":
      one.retries = { ...one.retries, [event.cause]: (one.retries[event.cause] ?? 0) + 1 };
      return reopen(one, { purpose: "retry", text: REQUESTS.retry(event.cause, event.reason) });
    case "seat-held": {
      const { kind, reason, fix } = event;
      Object.assign(one, { hold: { kind, reason, fix }, step: null, failure: null, isReady: false });
      return;
    }
    case "seat-redirected": {
      const turn = holderOf(one)?.turn;
      // A person may have mended the branch by hand, and then no agent is needed.
      const mayBeMended = one.claim?.status === "complete" && one.due === null && !turn;
      const again = mayBeMended ? null : (one.due ?? ({ purpose: "retry", text: REQUESTS.again } as const));
      if (turn) turn.isRecalled = true;
      Object.assign(one, FRESH_GO);
      return reopen(one, event.text === null ? again : { purpose: "redirect", text: REQUESTS.redirect(event.text) });
    }
    case "seat-replaced":
      Object.assign(one, FRESH_GO, { chosen: { harness: event.harness, model: event.model } });
      if (one.member) one.member.isDismissed = true;
      return reopen(one, WORK);
    case "seat-excused":
      Object.assign(one, FRESH_GO, { excused: "next" });
      return reopen(one, null);
    case "claim-made":
      one.claim = event.claim;
      return;
    case "deviation-declared":
      one.declared.push(event.deviation);
      return;
    case "report-filed": {
      const { status, failureType, notes } = event.report;
      const failure = { cause: failureType ?? "escalate", reason: notes ?? `It reports that it is ${status}.` };
      books.filed++;
      Object.assign(one, { report: event.report, step: null });
      Object.assign(one, status === "complete" ? { isReady: true, sendBacks: 0, blamed: null } : { failure });
      return;
    }
    case "branch-merged":
      one.mergedAs = event.tip;
      books.tips = { ...books.tips, [one.planned.repo ?? ""]: event.tip };
      return;
    case "branch-blamed":
      one.reds++;
      one.blamed = { ...event, commit: one.report?.commit ?? null };
      return reopen(one, { purpose: "red", text: REQUESTS.red(books, one, event) });
  }
}

function enterForRun(books: WaveState, event: PlanEvent): void {
  switch (event.type) {
    case "plan-reviewed":
      books.isReviewed = true;
      return;
    case "plan-revised":
      books.isReviewed = false;
      return seat(books, event.plan);
    case "plan-restaffed":
      books.staffing = event.staffing;
      return;
    case "plan-written":
      books.written = event;
      return;
    case "plan-warned":
      books.warnings.push(event.text);
      return;
    case "plan-stopped":
      books.stop = { kind: event.kind, reason: event.reason, fix: event.fix };
      return;
    case "plan-blocked":
      books.blockedAt = event.at;
      return;
    case "plan-resumed":
      books.isRewriteKnown ||= books.stop?.kind === "branch-rewritten";
      // A person may have mended a branch by hand.
      if (books.stop?.kind === "conflict") for (const one of seatsAtWork(books)) if (one.isReady) reopen(one, null);
      return void Object.assign(books, { stop: null, blockedAt: null });
    case "plan-abandoned":
      Object.assign(books, { stop: null, blockedAt: null, discards: event.discards });
      return;
    case "wave-begun":
      Object.assign(books, { hasBegun: true, wave: event.wave, from: event.bases, tips: event.bases });
      books.bases.set(event.wave, event.bases);
      return;
    case "merge-begun":
      for (const one of seatsAtWork(books)) one.mergedAs = null;
      return void Object.assign(books, { from: event.from, tips: event.from });
    case "landing-begun":
      return void Object.assign(books, { hasBegun: true, from: event.from, tips: event.from });
    case "wave-verified":
      books.verified.add(event.wave);
      if (event.wave === SCAFFOLDING) books.scaffolded = event.tips;
      return void Object.assign(books, { tips: event.tips, proven: event.tips });
    case "landing-verified":
      return void Object.assign(books, { tips: event.tips, proven: event.tips });
    case "wave-cleared":
      books.wave = null;
      return void books.kept.push(...event.kept);
    case "plan-landed":
      books.landedAt = event.at;
      return;
    case "plan-closed":
      return void books.kept.splice(0, books.kept.length, ...event.kept);
    case "note-sent":
      return void books.notes.push({ ...event, id: books.notes.length + 1, steeredTo: null, isDelivered: false });
    case "notes-delivered":
      return deliver(books, event.notes);
  }
}

export function enter(books: WaveState, event: PlanEvent): void {
  const one = "seat" in event && event.seat !== null ? books.seats.get(event.seat) : undefined;
  const member = "agent" in event ? books.members.get(event.agent) : undefined;
  if (one) enterForSeat(books, one, event);
  else if (member) enterForMember(books, member, event);
  else enterForRun(books, event);
  const text = logLineOf(books, event);
  if (text !== undefined) books.log.push({ at: event.at, seat: one?.id ?? member?.seat ?? null, text });
}
