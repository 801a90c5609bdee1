// The stream of a plan's run, with its fold kept level with the journal.
import { Effect } from "effect";
import type { PlanEvent } from "../../domain/wave/events.ts";
import type { PlanRun } from "../../domain/wave/plan-run.ts";
import { PLAN_STREAMS } from "../../domain/wave/stream.ts";
import { endsOfStreams, type Folded, openFolded } from "../../store/journal/folded.ts";
import { Journal } from "../../store/journal/journal.ts";

export type PlanBook = Folded<PlanRun, PlanEvent>;

export const openPlanBook = Effect.fnUntraced(function* (id: string) {
  const [opening] = yield* (yield* Journal).read(PLAN_STREAMS + id, 0, 1);
  if (opening?.type !== "plan-opened") return undefined;
  const { PlanRun } = yield* Effect.promise(() => import("../../domain/wave/plan-run.ts"));
  return yield* openFolded<PlanEvent, PlanRun>(PLAN_STREAMS + id, () => new PlanRun(opening));
});

/** Every run's opening, oldest first. One that is blocked is open, and needs no keeper. */
export const listPlans = Effect.fnUntraced(function* (after = 0) {
  return (yield* endsOfStreams(PLAN_STREAMS, after)).flatMap(({ first: opening, last, sequence }) => {
    const isOpen = last?.type !== "plan-closed";
    return opening?.type === "plan-opened"
      ? [{ opening, sequence, isOpen, isLive: isOpen && last?.type !== "plan-blocked" }]
      : [];
  });
});
