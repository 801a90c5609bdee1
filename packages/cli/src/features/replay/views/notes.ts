// The last lines of a post-mortem, which say how far to trust it.
import { groupBy, longDuration, type Postmortem, plural, sessionSummaryOf, sumBy } from "@escouade/engine/core";
import { tokens } from "../../../shell/views/figures.ts";
import { dimmed, type Section, type Setting } from "../../../shell/views/setting.ts";

const GAPS: Readonly<Record<string, string>> = {
  step: "steps",
  subagent: "sub-agents",
  cost: "cost per step",
  time: "times",
};
const SUBAGENT_COST = "subagent-cost";

function gapNotes(postmortem: Postmortem, { labels }: Setting): string[] {
  const { gaps } = sessionSummaryOf(postmortem);
  const unseen = gaps.reduce((sum, { missing, sessions }) => sum + (missing.includes(SUBAGENT_COST) ? sessions : 0), 0);
  const byHarness = groupBy(
    gaps.map((gap) => ({ ...gap, missing: gap.missing.filter((facet) => facet !== SUBAGENT_COST) })),
    ({ harness, missing }) =>
      missing.length === 0
        ? null
        : `${labels.get(harness) ?? harness} shows no ${missing.map((facet) => GAPS[facet] ?? facet).join(" and no ")}`,
  );
  return [
    ...(unseen > 0
      ? [`The cost is incomplete: sub-agents of ${plural(unseen, "session")} left no record of their usage.`]
      : []),
    ...[...byHarness].flatMap(([gap, own]) =>
      gap === null ? [] : `Partial tracking: ${gap} (${plural(sumBy(own, "sessions"), "session")}).`,
    ),
  ];
}

export function notes(postmortem: Postmortem, first: readonly string[], setting: Setting): Section {
  const { totals, coverage } = postmortem;
  const lines = [...first];
  if (totals.tokens && totals.requests > 0) {
    const { input, output, cacheRead, cacheWrite } = totals.tokens;
    lines.push(
      `${plural(totals.requests, "request")}: ${tokens(input)} tokens in, ${tokens(output)} out, ${tokens(cacheRead)} cache reads, ${tokens(cacheWrite)} writes.`,
    );
  }
  const units = Object.entries(totals.planUnits).map(([unit, amount]) => `${Number(amount.toFixed(2))} ${unit}`);
  if (units.length > 0) lines.push(`In the plan's own units, each where it is given: ${units.join("; ")}.`);
  if (totals.waitingMs >= 1000)
    lines.push(`Within their turns, agents waited at least ${longDuration(totals.waitingMs)} for a person.`);
  lines.push(...gapNotes(postmortem, setting), ...coverage.unanswered);
  if (totals.costUsd) lines.push("Dollars are list prices, not a subscriber's bill.");
  if (totals.estimatedUsd > 0) lines.push("~ includes an estimate, for a model with no listed price.");
  if (totals.unpricedRequests > 0)
    lines.push(`+ and ? leave out ${plural(totals.unpricedRequests, "unpriced request")}.`);
  if (setting.isDemo) lines.push("This history is scripted: no model did the work, and nothing was spent.");
  return dimmed(lines, setting);
}
