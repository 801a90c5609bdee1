// What the page of a subject says first and last: its figures, its headline and its notes.

import {
  brokenRulesIn,
  CAUSE_NAMES,
  cost,
  hasInferredCause,
  type Postmortem,
  percent,
  plural,
  roundedToAddUp,
  usd,
} from "@escouade/engine/core";
import { reworkFigure } from "../parts/costs.tsx";
import type { Figure } from "../parts/layout.tsx";
import type { Story } from "../timeline/story.ts";
import { lasting } from "../words.ts";
export function figuresOf(
  { totals, findings, causes, work, runs, squads, plans, sessions }: Postmortem,
  story: Story | null,
): (Figure | false)[] {
  const { activeMs, reworkMs, returns, unmeteredStays, requests } = totals;
  const broken = brokenRulesIn(findings);
  const coordination = story && squads[0]?.coordination;
  const elapsedMs = story && (plans[0]?.elapsedMs ?? squads[0]?.elapsedMs ?? story.to - story.from);
  return [
    {
      name: unmeteredStays > 0 && totals.costUsd ? "Cost, at least" : "Cost",
      value: cost(totals),
      about: plural(requests, "request"),
    },
    (runs.length + causes.length > 0 || (work.length > 0 && squads.length + plans.length === 0)) &&
      reworkFigure(totals),
    !!coordination && {
      name: "Coordination",
      value: usd(coordination.costUsd),
      about: `${percent(coordination.share, 1)} of the cost`,
    },
    elapsedMs !== null && { name: "Elapsed", value: lasting(elapsedMs) },
    {
      name: "Agent time",
      value: lasting(activeMs),
      about: reworkMs && activeMs ? `${percent(reworkMs, activeMs)} rework` : "",
    },
    runs.length > 0 && !hasInferredCause(causes)
      ? { name: "Returns", value: returns }
      : { name: "Sessions", value: sessions.length },
    {
      name: "Findings",
      value: findings.length,
      about: broken > 0 ? plural(broken, "broken rule") : "",
      tone: broken > 0 && "bad",
    },
  ];
}

/** The sentence that the figures lead to. */
export function headlineOf({ causes, returns: [costliest, other], runs, plans }: Postmortem): string | undefined {
  const [cause] = roundedToAddUp(causes);
  if (cause && cause.cause !== "return")
    return `The costliest rework came from ${CAUSE_NAMES[cause.cause].all}: ${usd(cause.costUsd)} in ${plural(cause.rounds, "round")}.`;
  if (costliest) {
    const { from, to, reworkUsd, reworkMs } = costliest;
    const price = [reworkUsd && usd(reworkUsd), reworkMs && lasting(reworkMs)].filter(Boolean).join(" and ");
    const times = other ? "The costliest return was" : "Work went back once,";
    return `${times} from ${from} to ${to}${price && `: ${price} of rework`}.`;
  }
  if (runs.length > 0 && !cause) return "Work never went back to an earlier step.";
  const [held] = (plans[0]?.waves ?? [])
    .flatMap(({ barrier }) => barrier ?? [])
    .sort((one, next) => next.heldMs - one.heldMs);
  return held && `The longest wait at a barrier was ${lasting(held.heldMs)}, for ${held.agent}.`;
}

export function notesOf({ coverage, totals, warnings }: Postmortem): string[] {
  const { unpriced, unseen, outside, unanswered } = coverage;
  return [
    unpriced > 0 && `${percent(unpriced, 1)} of the requests have no price, and + or ? marks what leaves them out.`,
    unseen > 0 && `The usage of ${percent(unseen, 1)} of the stays was not all recorded.`,
    outside !== null && outside > 0 && outside < 1 && `${percent(outside, 1)} of the cost was spent in no step.`,
    totals.estimatedUsd > 0 &&
      `${usd(totals.estimatedUsd)}, marked ~, is an estimate for a model with no listed price.`,
    ...unanswered,
    ...warnings,
  ].filter((note) => note !== false);
}
