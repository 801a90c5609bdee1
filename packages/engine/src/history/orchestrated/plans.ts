// The runs of plans that the journal knows of. No plan's code is loaded to find them.

import { Effect } from "effect";
import { maskSecrets } from "../../base/text/secrets.ts";
import { maskTexts } from "../../base/text/texts.ts";
import { opens } from "../../domain/kind.ts";
import type { PlanEvent } from "../../domain/wave/events.ts";
import { PLAN } from "../../domain/wave/kind.ts";
import type { PlanReplay } from "../../projections/wave/postmortem.ts";
import { Journal } from "../../store/journal/journal.ts";
import { streamsOf } from "../../store/journal/kinds.ts";
import { snapshot } from "../../store/journal/snapshots.ts";
import type { Scope, SessionIndex } from "../sessions/session-index.ts";

export interface KnownPlan {
  readonly id: string;
  /** The plan's slug. */
  readonly name: string;
  readonly title: string;
  readonly project: string;
  readonly stream: string;
  readonly sequence: number;
}

export const plansIn = Effect.fnUntraced(function* (index: SessionIndex, scope: Scope) {
  const plans: KnownPlan[] = [];
  for (const { stream, sequence, opening } of yield* streamsOf(PLAN)) {
    const { id, plan, repositories } = opening;
    const project = index.locations.follow(opening.project, opening.at);
    // One private repository hides the whole run, which names its files.
    const isSeen = repositories.every(({ name, checkout }) => index.sees(checkout, ...(name === "" ? [project] : [])));
    if (scope(project) && isSeen && index.sees(project))
      plans.push({ id, name: plan.slug, title: maskSecrets(plan.title), project, stream, sequence });
  }
  return plans;
});

export const timelineOfPlan = Effect.fnUntraced(function* ({ stream }: KnownPlan) {
  const [opening, ...events] = maskTexts(yield* (yield* Journal).read(stream)) as PlanEvent[];
  if (!opens(PLAN, opening)) return undefined;
  const { PlanTimeline } = yield* Effect.promise(() => import("../../projections/wave/timeline.ts"));
  const timeline = new PlanTimeline(stream, opening);
  for (const event of events) timeline.enter(event);
  return timeline;
});

export const replayPlans = Effect.fnUntraced(function* (plans: readonly KnownPlan[]) {
  const replays: PlanReplay[] = [];
  for (const plan of plans) {
    const fold = Effect.map(timelineOfPlan(plan), (timeline) => timeline?.close());
    const replay = yield* snapshot(`replay of ${plan.stream}`, JSON.stringify(plan), fold);
    if (replay) replays.push(replay);
  }
  return replays;
});
