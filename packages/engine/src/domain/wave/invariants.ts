// The six invariants. Each gives what an event would break, or nothing.

import { overlapOf } from "../../base/globs/overlap.ts";
import type { Wave } from "../plan/plan.ts";
import type { Happening, PlanEvent } from "./events.ts";
import { clashAmong, straysIn } from "./ownership.ts";
import {
  holderOf,
  isSame,
  isScaffold,
  isSettled,
  nextWave,
  SCAFFOLDING,
  type Seat,
  seatsAtWork,
  type WaveState,
  wavesOf,
} from "./state.ts";

type Invariant = (run: WaveState, event: PlanEvent) => string | undefined | false;

function overlapIn({ number, agents }: Wave): string | undefined {
  for (const [index, one] of agents.entries())
    for (const other of agents.slice(index + 1)) {
      const overlap = one.repo === other.repo ? overlapOf(one.files, other.files) : undefined;
      if (overlap) return `${one.id} and ${other.id} would both own ${overlap.path} in wave ${number}.`;
    }
  return undefined;
}

export const isExcused = ({ excused }: Seat, commit: string | null): boolean =>
  excused !== null && excused !== "next" && excused.commit === commit;

const waveOf = (run: WaveState, number: number | null, plan = run.plan): Wave | undefined =>
  wavesOf(plan).find((wave) => wave.number === number);

function reassignment(run: WaveState, { plan }: Happening<"plan-revised">): string | undefined | false {
  const before = waveOf(run, run.wave);
  const after = waveOf(run, run.wave, plan);
  if (isSame(before, after)) return undefined;
  if (!after) return `Wave ${run.wave} has begun, and cannot be taken out of the plan.`;
  const isAtWork = seatsAtWork(run).some(({ member }) => member !== null && !member.isGone);
  return isAtWork || run.blockedAt === null
    ? `Wave ${run.wave} is under way, so its agents' tasks and files cannot change. Put them back, or wait until the run is blocked.`
    : overlapIn(after);
}

/** Disjoint ownership, with no claiming or reassigning during a wave. */
const I1: Invariant = (run, event) => {
  switch (event.type) {
    case "wave-begun":
      return overlapIn(waveOf(run, event.wave) ?? { number: 0, agents: [] });
    case "plan-revised":
      return reassignment(run, event);
    case "seat-filled":
      return run.seats.get(event.seat)?.member?.isGone === false && `${event.seat} still has an agent.`;
    case "report-filed": {
      const seat = run.seats.get(event.seat) as Seat;
      const [stray] = event.report.status === "complete" ? straysIn(run, seat, event.report) : [];
      return stray !== undefined && !isExcused(seat, event.report.commit) && `${seat.id} does not own ${stray}.`;
    }
    case "merge-begun": {
      const clash = clashAmong(run, seatsAtWork(run));
      return clash && `${clash.seats.join(" and ")} have both changed ${clash.path}.`;
    }
    default:
      return undefined;
  }
};

/** A person reviews the plan, and then the interface files are committed, before any wave. */
const I2: Invariant = (run, event) => {
  if (!["wave-begun", "seat-prompted", "merge-begun", "landing-begun"].includes(event.type)) return undefined;
  if (!run.isReviewed) return "Nobody has reviewed the plan.";
  const needsScaffolds = run.plan.scaffolds.length > 0 && !run.verified.has(SCAFFOLDING);
  return (
    event.type === "wave-begun" && event.wave !== SCAFFOLDING && needsScaffolds && "The scaffolds are not committed."
  );
};

/** No wave starts, and nothing lands, before the last wave is merged and verified. */
const I3: Invariant = (run, event) => {
  switch (event.type) {
    case "wave-begun": {
      // I2 checks that the scaffolds come first.
      const waves = event.wave === SCAFFOLDING ? wavesOf(run.plan) : run.plan.waves;
      const open = waves.find(({ number }) => !run.verified.has(number));
      return open?.number !== event.wave && (open ? `Wave ${open.number} comes first.` : "Every wave is verified.");
    }
    case "report-filed":
    case "seat-filled":
      return run.seats.get(event.seat)?.wave !== run.wave && `The wave of ${event.seat} is not under way.`;
    case "branch-merged": {
      const isDue = seatsAtWork(run).some(({ id, mergedAs }) => id === event.seat && mergedAs === null);
      return !isDue && `${event.seat} is merged already, or of another wave.`;
    }
    case "wave-verified": {
      const left = seatsAtWork(run).find(({ mergedAs }) => mergedAs === null);
      return event.wave === run.wave ? left && `${left.id} is not merged.` : `Wave ${event.wave} is not under way.`;
    }
    case "wave-cleared":
    case "plan-closed":
      return [...run.members.values()].some(({ isGone }) => !isGone) && "An agent is still running.";
    case "landing-begun": {
      const open = nextWave(run);
      return open && `Wave ${open.number} is not verified.`;
    }
    case "plan-revised": {
      const done = [...run.verified].find((one) => !isSame(waveOf(run, one), waveOf(run, one, event.plan)));
      const what =
        done === SCAFFOLDING ? "The scaffolds are committed, so their list" : `Wave ${done} is merged, so it`;
      return done !== undefined && `${what} cannot change. Put it back, and give the new work to a later wave.`;
    }
    default:
      return undefined;
  }
};

/** The plan's file holds every report before anything is merged. */
const I4: Invariant = (run, event) => {
  if (event.type !== "merge-begun") return undefined;
  const silent = seatsAtWork(run).find((seat) => !isSettled(run, seat));
  if (silent) return `${silent.id} has no complete report.`;
  return run.written.filed !== run.filed && "The plan does not hold every report yet.";
};

/** Work is committed before it is reported, and what is merged is what was reported. */
const I5: Invariant = (run, event) => {
  if (event.type !== "report-filed" && event.type !== "branch-merged") return undefined;
  const seat = run.seats.get(event.seat) as Seat;
  if (event.type === "branch-merged")
    return event.commit !== seat.report?.commit && `${seat.id} has not reported ${event.commit}.`;
  const { status, commit } = event.report;
  if (status !== "complete") return undefined;
  if (seat.member?.turn) return `${seat.id} is still at work.`;
  if (seat.step !== "judge" || seat.inspection?.commit !== commit) return `Git does not show what ${seat.id} reports.`;
  if (seat.inspection.uncommitted.length > 0) return `${seat.id} has uncommitted work.`;
  // The scaffolds may all be there already.
  return commit === null && !isScaffold(seat) && !isExcused(seat, null) && `${seat.id} has committed nothing.`;
};

/** The lead does no teammate's work: only a seat's own agent speaks for it. */
const I6: Invariant = (run, event) => {
  if (event.type === "seat-excused") return event.by !== "person" && "Only a person may accept a branch as it stands.";
  if (event.type !== "claim-made" && event.type !== "deviation-declared") return undefined;
  const holder = holderOf(run.seats.get(event.seat) as Seat);
  return (holder?.id !== event.by || !holder.turn) && `Only ${event.seat}'s own agent reports on its work.`;
};

export const INVARIANTS = { I1, I2, I3, I4, I5, I6 };
export type Invariants = Readonly<Partial<typeof INVARIANTS>>;
