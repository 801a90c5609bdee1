import type { Aggregate } from "../aggregate.ts";
import { opens } from "../kind.ts";
import { type Actor, type Command, decide } from "./decide.ts";
import { dutiesOf } from "./duties.ts";
import type { PlanEvent } from "./events.ts";
import { INVARIANTS, type Invariants } from "./invariants.ts";
import { PLAN } from "./kind.ts";
import { evolve, openPlanRun, type PlanRun } from "./plan-run.ts";

const PHASES: Readonly<Record<PlanRun["phase"], string>> = {
  review: "waiting for its review",
  between: "between waves",
  executing: "at work on a wave",
  merging: "merging a wave",
  clearing: "clearing a wave away",
  landing: "landing",
  closing: "closing",
  abandoning: "being abandoned",
  complete: "complete",
  abandoned: "abandoned",
};

function objectionTo(run: PlanRun, event: PlanEvent, invariants: Invariants): string | undefined {
  if ("seat" in event && event.seat !== null && !run.seats.has(event.seat))
    return `The plan has no agent ${event.seat}.`;
  if (run.isOver || !run.snapshot.can({ ...event, run, invariants: {} }))
    return `That cannot be done while the run is ${PHASES[run.phase]}.`;
  if (run.snapshot.can({ ...event, run, invariants })) return undefined;
  for (const [name, invariant] of Object.entries(invariants)) {
    const broken = invariant(run, event);
    if (broken) return `${broken} (${name})`;
  }
  return undefined;
}

/** The property tests leave an invariant's guard out, to show that the invariant depends on it. */
export const waveAggregateWith = (invariants: Invariants): Aggregate<PlanRun, PlanEvent, Command, Actor> => ({
  open: (first) => (opens(PLAN, first) ? openPlanRun(first) : undefined),
  evolve,
  objection: (run, event) => objectionTo(run, event, invariants),
  decide,
  duties: (run, { newAgentId }) => dutiesOf(run, newAgentId),
  isLive: ({ isOver, blockedAt }) => !isOver && blockedAt === null,
});

export const waveAggregate = waveAggregateWith(INVARIANTS);
