// Applies each event to the state of a plan's run.
import { markOf } from "../money/gaps.ts";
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
function seat(run: WaveState, plan: Plan): void {
  const earlier = new Map(run.seats);
  run.seats.clear();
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
      run.seats.set(planned.id, old && isSame(old.planned, planned) ? old : fresh);
    }
  run.plan = plan;
}

export function initialState(opening: PlanOpening): WaveState {
  const tips = Object.fromEntries(opening.repositories.map(({ name, commit }) => [name, commit]));
  const run: WaveState = {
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
  seat(run, opening.plan);
  return run;
}

function deliver({ notes }: WaveState, ids: readonly number[]): void {
  for (const note of notes) if (ids.includes(note.id)) note.isDelivered = true;
}

/** The seat's next work is inspected anew. A claim that the work is complete stands until then. */
function reopen(one: Seat, due: Seat["due"]): void {
  const claim = one.claim?.status === "complete" ? one.claim : null;
  Object.assign(one, { due, claim, isReady: false, failure: null, step: due === null ? "look" : null });
}

function enterForMember(run: WaveState, member: WaveMember, event: PlanEvent): void {
  const own = run.seats.get(member.seat);
  const one = own?.member === member ? own : undefined;
  switch (event.type) {
    case "seat-joined":
      member.session = event.session;
      return;
    case "seat-prompted":
      member.turns++;
      member.turn = { text: event.text, purpose: event.purpose, at: event.at, isRecalled: false };
      deliver(run, event.notes);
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
      Object.assign(member, { turn: null, pause: null, isGone: true, costUsd: event.costUsd }, markOf(event));
      return;
    case "notes-steered":
      for (const note of run.notes) if (event.notes.includes(note.id)) note.steeredTo = member.id;
  }
}

function enterForSeat(run: WaveState, one: Seat, event: PlanEvent): void {
  switch (event.type) {
    case "worktree-made":
      one.litter = event.litter;
      return;
    case "seat-filled": {
      const { agent: id, harness, model, at: filledAt } = event;
      const idle = { session: null, turns: 0, turn: null, pause: null, trespasses: 0, costUsd: null };
      one.member = { ...idle, id, seat: one.id, harness, model, filledAt, isDismissed: false, isGone: false };
      run.members.set(id, one.member);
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
      run.filed++;
      Object.assign(one, { report: event.report, step: null });
      Object.assign(one, status === "complete" ? { isReady: true, sendBacks: 0, blamed: null } : { failure });
      return;
    }
    case "branch-merged":
      one.mergedAs = event.tip;
      run.tips = { ...run.tips, [one.planned.repo ?? ""]: event.tip };
      return;
    case "branch-blamed":
      one.reds++;
      one.blamed = { ...event, commit: one.report?.commit ?? null };
      return reopen(one, { purpose: "red", text: REQUESTS.red(run, one, event) });
  }
}

function enterForRun(run: WaveState, event: PlanEvent): void {
  switch (event.type) {
    case "plan-reviewed":
      run.isReviewed = true;
      return;
    case "plan-revised":
      run.isReviewed = false;
      return seat(run, event.plan);
    case "plan-restaffed":
      run.staffing = event.staffing;
      return;
    case "plan-written":
      run.written = event;
      return;
    case "plan-warned":
      run.warnings.push(event.text);
      return;
    case "plan-stopped":
      run.stop = { kind: event.kind, reason: event.reason, fix: event.fix };
      return;
    case "plan-blocked":
      run.blockedAt = event.at;
      return;
    case "plan-resumed":
      run.isRewriteKnown ||= run.stop?.kind === "branch-rewritten";
      // A person may have mended a branch by hand.
      if (run.stop?.kind === "conflict") for (const one of seatsAtWork(run)) if (one.isReady) reopen(one, null);
      return void Object.assign(run, { stop: null, blockedAt: null });
    case "plan-abandoned":
      Object.assign(run, { stop: null, blockedAt: null, discards: event.discards });
      return;
    case "wave-begun":
      Object.assign(run, { hasBegun: true, wave: event.wave, from: event.bases, tips: event.bases });
      run.bases.set(event.wave, event.bases);
      return;
    case "merge-begun":
      for (const one of seatsAtWork(run)) one.mergedAs = null;
      return void Object.assign(run, { from: event.from, tips: event.from });
    case "landing-begun":
      return void Object.assign(run, { hasBegun: true, from: event.from, tips: event.from });
    case "wave-verified":
      run.verified.add(event.wave);
      if (event.wave === SCAFFOLDING) run.scaffolded = event.tips;
      return void Object.assign(run, { tips: event.tips, proven: event.tips });
    case "landing-verified":
      return void Object.assign(run, { tips: event.tips, proven: event.tips });
    case "wave-cleared":
      run.wave = null;
      return void run.kept.push(...event.kept);
    case "plan-landed":
      run.landedAt = event.at;
      return;
    case "plan-closed":
      return void run.kept.splice(0, run.kept.length, ...event.kept);
    case "note-sent":
      return void run.notes.push({ ...event, id: run.notes.length + 1, steeredTo: null, isDelivered: false });
    case "notes-delivered":
      return deliver(run, event.notes);
  }
}

export function applyEvent(run: WaveState, event: PlanEvent): void {
  const one = "seat" in event && event.seat !== null ? run.seats.get(event.seat) : undefined;
  const member = "agent" in event ? run.members.get(event.agent) : undefined;
  if (one) enterForSeat(run, one, event);
  else if (member) enterForMember(run, member, event);
  else enterForRun(run, event);
  const text = logLineOf(run, event);
  if (text !== undefined) run.log.push({ at: event.at, seat: one?.id ?? member?.seat ?? null, text });
}
