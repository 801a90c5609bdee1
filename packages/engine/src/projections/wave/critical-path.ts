// Follows a plan's run: its agents work side by side, and between their waves the engine or a person has it.

import type { PlanEvent, Purpose } from "../../domain/wave/events.ts";
import type { PlanRun } from "../../domain/wave/plan-run.ts";
import { holderOf, isSettled, type Seat, seatsAtWork, type WaveState } from "../../domain/wave/state.ts";
import { waveName } from "../../domain/wave/words.ts";
import type { PathLink } from "../documents/postmortem.ts";
import { byEngine, byPerson, type Doing, pathTo, Underway } from "../postmortem/critical-path.ts";

/** The lane of the run as a whole. No agent's id has a space. */
const RUN = "the run";

const TURNS: Readonly<Record<Purpose, string>> = {
  work: "working",
  "send-back": "mending what was sent back",
  retry: "trying again",
  red: "mending a red check",
  redirect: "following a redirect",
  messages: "reading its messages",
};

/** Undefined while it is the agents' turn. */
function doingOfRun(run: PlanRun): Doing | undefined {
  const seats = seatsAtWork(run);
  const wave = waveName(run.wave);
  if (seats.some((seat) => holderOf(seat)?.turn) && run.phase === "executing") return undefined;
  if (run.stop) return byPerson(`blocked: ${run.stop.kind}`);
  if (run.phase === "abandoning" || run.phase === "abandoned") return byEngine("closing");
  if (!run.isReviewed) return byPerson("reviewing the plan");
  if (run.phase === "executing" && !seats.every((seat) => isSettled(run, seat))) return undefined;
  if (run.wave !== null) return byEngine(`merging ${wave}`);
  return byEngine(run.phase === "between" ? "moving on" : "landing");
}

function doingOfSeat(run: WaveState, seat: Seat, purpose: Purpose): Doing | undefined {
  if (isSettled(run, seat)) return undefined;
  if (seat.hold) return byPerson(`${seat.id} is held: ${seat.hold.kind}`);
  const pause = holderOf(seat)?.pause;
  if (pause?.kind === "gate") return byPerson(`answering ${seat.id}'s gate: ${pause.what}`);
  const what = pause ? "waiting for a usage limit" : `${TURNS[purpose]} on ${waveName(seat.wave)}`;
  return { who: seat.id, what, session: seat.member?.session ?? null };
}

export class PlanPath {
  readonly #run: PlanRun;
  readonly #underway = new Underway();
  readonly #purposes = new Map<string, Purpose>();
  /** For each seat, how long it worked while all the others of its wave had reported. */
  readonly aloneMs = new Map<string, number>();
  /** By wave, how long one agent or more was at work. */
  readonly workedMs = new Map<number | null, number>();
  #lanes = new Map<string, Doing | undefined>();
  #wave: number | null = null;
  #now: number;

  constructor(run: PlanRun) {
    this.#run = run;
    this.#now = run.opening.at;
    this.enter(run.opening);
  }

  get links(): PathLink[] {
    return pathTo(this.#underway.tip(this.#now), this.#run.opening.at, this.#now);
  }

  get elapsedMs(): number {
    return this.#now - this.#run.opening.at;
  }

  /** The event has already been applied to the state. */
  enter(event: PlanEvent): void {
    const run = this.#run;
    const underway = this.#underway;
    const at = this.#pass(event.at);
    if (event.type === "command-ran" && this.#lanes.get(RUN)) {
      const command = byEngine(`${event.kind}: ${event.command}`);
      underway.begin(RUN, at - event.ms, command, underway.end(RUN, at - event.ms));
    }
    const whole = doingOfRun(this.#run);
    this.#lanes = new Map([[RUN, whole]]);
    for (const seat of whole ? [] : seatsAtWork(run)) {
      const purpose = holderOf(seat)?.turn?.purpose ?? seat.due?.purpose ?? this.#purposes.get(seat.id) ?? "work";
      this.#purposes.set(seat.id, purpose);
      this.#lanes.set(seat.id, doingOfSeat(run, seat, purpose));
    }
    const ended = new Map(underway.lanes.map((lane) => [lane, underway.end(lane, at, this.#lanes.get(lane))]));
    const waker = event.type === "note-sent" ? underway.soFar(event.from, at) : undefined;
    for (const [lane, doing] of this.#lanes)
      underway.begin(lane, at, doing, ended.get(lane) ?? waker ?? underway.latest ?? underway.tip(at));
    this.#wave = run.wave;
  }

  #pass(at: number): number {
    const ms = Math.max(0, at - this.#now);
    const busy = [...this.#lanes].flatMap(([lane, doing]) => (doing ? { lane, isAtWork: doing.who === lane } : []));
    const [only] = busy;
    if (busy.some(({ isAtWork }) => isAtWork)) this.workedMs.set(this.#wave, (this.workedMs.get(this.#wave) ?? 0) + ms);
    if (busy.length === 1 && only?.isAtWork) this.aloneMs.set(only.lane, (this.aloneMs.get(only.lane) ?? 0) + ms);
    return (this.#now += ms);
  }
}
