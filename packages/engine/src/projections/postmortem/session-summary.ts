// Counts all the sessions of a post-mortem. A team's lists only some, so it carries these counts with it.

import { groupBy } from "../../base/collections.ts";
import type { Postmortem, SessionView } from "../documents/postmortem.ts";
import type { SessionSummary } from "../documents/team.ts";
import { sumBy } from "./amounts.ts";
import { brokenRulesIn } from "./findings.ts";

/** A number of sessions that have these fields in common. */
export interface Cohort extends Pick<SessionView, "harness" | "project" | "missing" | "startedAt" | "endedAt"> {
  readonly sessions: number;
  readonly hasUnknownStep: boolean;
}

export const hasUnknownStep = ({ missing, stays }: Pick<SessionView, "missing" | "stays">): boolean =>
  missing.includes("cost") && stays.some((stay) => stay.step !== null && stay.tokens === null && stay.costUsd === null);

export function summaryOfCohorts(cohorts: readonly Cohort[], runs: number, brokenRules: number): SessionSummary {
  const times = cohorts
    .flatMap(({ startedAt, endedAt }) => (startedAt === null || endedAt === null ? [] : [startedAt, endedAt]))
    .sort((a, b) => a - b);
  const partial = groupBy(
    cohorts.filter(({ missing }) => missing.length > 0),
    ({ harness, missing }) => `${harness} ${missing}`,
  );
  return {
    sessions: sumBy(cohorts, "sessions"),
    runs,
    projects: new Set(cohorts.map(({ project }) => project)).size,
    brokenRules,
    harnesses: [...new Set(cohorts.map(({ harness }) => harness))],
    startedAt: times[0] ?? null,
    endedAt: times.at(-1) ?? null,
    gaps: [...partial.values()].flatMap((own) =>
      own.slice(0, 1).map(({ harness, missing }) => ({ harness, missing, sessions: sumBy(own, "sessions") })),
    ),
    hasUnknownStep: cohorts.some((cohort) => cohort.hasUnknownStep),
  };
}

export const sessionSummaryOf = ({ everyone, sessions, runs, findings }: Postmortem): SessionSummary =>
  everyone ??
  summaryOfCohorts(
    sessions.map((session) => ({ ...session, sessions: 1, hasUnknownStep: hasUnknownStep(session) })),
    runs.length,
    brokenRulesIn(findings),
  );

/** Whether a post-mortem holds one run and nothing outside it, so that it is shown as that run. */
export const isOneRun = ({ runs, sessions }: Postmortem): boolean =>
  runs.length === 1 && sessions.every(({ stays }) => stays.every(({ run }) => run !== null));
