// What a run writes into its plan.
import type { PlanState, Progress } from "../plan/plan.ts";
import type { Tips } from "./events.ts";
import type { PlanRun } from "./plan-run.ts";
import { isScaffold, SCAFFOLDING } from "./state.ts";

export function stateOf(run: PlanRun): PlanState {
  if (run.phase === "closing" || run.phase === "complete") return "COMPLETE";
  const isHeld = [...run.seats.values()].some(({ hold }) => hold !== null);
  if (run.stop !== null || isHeld || run.phase === "abandoning" || run.phase === "abandoned") return "BLOCKED";
  if (run.wave === SCAFFOLDING) return "SCAFFOLD_PENDING";
  if (run.phase === "executing") return "WAVE_EXECUTING";
  if (run.phase === "merging") return "WAVE_MERGING";
  if (run.verified.size === 0) return "REVIEWED";
  return run.plan.waves.some(({ number }) => run.verified.has(number)) ? "WAVE_VERIFIED" : "WAVE_PENDING";
}

/** The format has room for one commit, so it is the first repository's. */
const first = (tips: Tips): string => Object.values(tips)[0] ?? "";

export function progressOf(run: PlanRun): Progress {
  const { seats, bases, scaffolded, landedAt } = run;
  const reported = [...seats.values()].flatMap((seat) =>
    seat.report && !isScaffold(seat) ? [[seat.id, seat.report] as const] : [],
  );
  return {
    state: stateOf(run),
    reports: new Map(reported),
    bases: new Map([...bases].flatMap(([wave, tips]) => (wave === SCAFFOLDING ? [] : [[wave, first(tips)] as const]))),
    scaffolded: scaffolded && first(scaffolded),
    completedOn: landedAt === null ? null : new Date(landedAt).toISOString().slice(0, 10),
  };
}
