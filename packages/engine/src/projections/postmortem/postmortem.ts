import { sortedBy } from "../../base/collections.ts";
import { gapFix, gapMessage, type PriceGap } from "../../domain/money/gaps.ts";
import type { Grouping, Postmortem } from "../documents/postmortem.ts";
import type { Totals } from "../documents/totals.ts";
import { byCost } from "./findings.ts";
import { gapsOf, groupsOf, TURNS_SHOWN } from "./groups.ts";
import {
  groupingsOf,
  type PostmortemInputs,
  type ProjectPostmortem,
  projectPostmortemOf,
} from "./project-postmortem.ts";
import { reworkOf } from "./rework.ts";
import { balanceOf } from "./rows.ts";
import { stepViews } from "./runs.ts";

type ListKey =
  "work" | "turns" | "sessions" | "runs" | "steps" | "returns" | "costliestTurns" | "findings" | "warnings";

export const postmortemOf = (question: PostmortemInputs): Postmortem =>
  combineProjects([projectPostmortemOf(question)], question);

export function combineProjects(
  parts: readonly ProjectPostmortem[],
  { window, by: asked }: Pick<PostmortemInputs, "window" | "by">,
): Postmortem {
  const all = <Key extends ListKey>(key: Key) =>
    parts.flatMap((part): readonly ProjectPostmortem[Key][number][] => part[key]);
  const count = (name: keyof ProjectPostmortem["counts"]): number =>
    parts.reduce((sum, { counts }) => sum + counts[name], 0);
  const sumsBy = (grouping: Grouping) => parts.flatMap((part) => part.by[grouping] ?? []);
  const by = Object.fromEntries(groupingsOf(asked).map((grouping) => [grouping, groupsOf(sumsBy(grouping), grouping)]));
  const rework = reworkOf(parts.map((part) => part.rework));
  const gaps = gapsOf(sumsBy("model"));
  const totals = {
    ...balanceOf(parts.map(({ account }) => account)),
    ...rework.totals,
    turns: count("turns"),
    waitingMs: count("waitingMs"),
    unmeteredStays: count("unmeteredStays"),
  };
  return {
    window: {
      since: Number.isFinite(window.since) ? window.since : null,
      until: Number.isFinite(window.until) ? window.until : null,
    },
    work: sortedBy(all("work"), ({ startedAt, id }) => [startedAt ?? 0, id]),
    causes: rework.causes,
    turns: sortedBy(all("turns"), ({ at }) => [at ?? 0]),
    sessions: sortedBy(all("sessions"), ({ startedAt, harness, id }) => [startedAt ?? 0, harness, id]),
    runs: sortedBy(all("runs"), ({ startedAt, id }) => [startedAt ?? 0, id]),
    steps: stepViews(all("steps")),
    returns: sortedBy(all("returns"), ({ reworkUsd, stay }) => [-(reworkUsd ?? 0), stay]),
    costliestTurns: sortedBy(all("costliestTurns"), ({ costUsd }) => [-(costUsd ?? 0)]).slice(0, TURNS_SHOWN),
    by,
    totals,
    ...(gaps.length > 0 && { missingPrices: gaps }),
    squads: [],
    plans: [],
    criticalPath: null,
    time: null,
    coverage: sharesOf(totals, count("rows"), count("outsideUsd"), rework.unanswered),
    findings: byCost(all("findings")),
    warnings: [...all("warnings"), ...gaps.flatMap(gapWarning)],
  };
}

const share = (part: number, whole: number): number => (whole > 0 ? Math.round((part / whole) * 1e4) / 1e4 : 0);

function sharesOf(totals: Totals, stays: number, outside: number, notes: readonly string[]) {
  const { costUsd, requests, unpricedRequests, unmeteredStays: unseen } = totals;
  const isLost = totals.returns > 0 && !totals.reworkUsd && (costUsd === null || unseen + unpricedRequests > 0);
  return {
    unpriced: share(unpricedRequests, requests),
    unseen: share(unseen, stays),
    outside: costUsd === null ? null : share(outside, costUsd),
    examined: 0,
    unanswered: [
      ...(isLost ? ["What the rework cost is not known, since its usage is unseen or unpriced."] : []),
      ...notes,
    ],
  };
}

/** A harness's own total is the best figure that there is, so a share of it needs no warning. */
function gapWarning(gap: PriceGap): string[] {
  if (gap.basis === "total") return [];
  return [gap.key === null ? gapMessage(gap) : `${gapMessage(gap)} ${gapFix([gap.key])}`];
}
