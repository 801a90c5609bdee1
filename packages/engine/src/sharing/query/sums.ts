// The server's sums, in the forms that a post-mortem adds up.
import { groupBy } from "../../base/collections.ts";
import { CAUSES, type ReworkCause } from "../../domain/work/vocabulary.ts";
import type { Totals } from "../../projections/documents/totals.ts";
import type { GroupSums } from "../../projections/postmortem/groups.ts";
import { reworkOf } from "../../projections/postmortem/rework.ts";
import { type Account, balanceOf } from "../../projections/postmortem/rows.ts";
import type { Sums } from "../../projections/postmortem/spend.ts";
import type { ReworkAccount } from "../../projections/postmortem/work.ts";
import type { FigureColumns } from "../database/schema/tables.ts";
import type { LabelRow } from "../rows/rows.ts";

export type SumRow = LabelRow & FigureColumns;

export type Owner = Pick<LabelRow, "person" | "machine" | "project">;

export const OWNER = "person, machine, project";

/** Every query groups by these columns, since they decide how a sum is added to others. */
export const KEPT_APART = "is_rework, verdict, shows_cost, shows_time, in_ledger, unit";

export const countIn = (rows: readonly FigureColumns[], figure: keyof FigureColumns): number =>
  rows.reduce((sum, row) => sum + (row[figure] ?? 0), 0);

export const sumsOf = (row: SumRow, time: "active_ms" | "busy_ms" = "active_ms"): Sums => ({
  requests: row.requests ?? 0,
  tokens: {
    input: row.input ?? 0,
    output: row.output ?? 0,
    cacheRead: row.cache_read ?? 0,
    cacheWrite: row.cache_write ?? 0,
  },
  costUsd: row.cost_usd ?? 0,
  estimatedUsd: row.estimated_usd ?? 0,
  unpriced: row.unpriced ?? 0,
  activeMs: row[time] ?? 0,
  units: row.unit === null ? {} : { [row.unit]: row.units ?? 0 },
  shown: { cost: row.shows_cost, time: row.shows_time },
});

export const accountOf = (rows: readonly SumRow[]): Account => ({
  all: rows.map((row) => sumsOf(row)),
  rework: rows.filter((row) => row.is_rework).map((row) => sumsOf(row)),
  returns: countIn(rows, "returns"),
});

/** How many pieces and turns some people's sessions have in a window, and how many rounds of each cause. */
export interface WorkCounts extends Owner {
  readonly pieces?: number;
  readonly turns?: ReworkAccount["turns"];
  readonly rounds?: Partial<Record<ReworkCause, number>>;
}

export function reworkAccountOf(rows: readonly SumRow[], counts: readonly WorkCounts[]): ReworkAccount {
  const judged = (verdict: SumRow["verdict"]): Sums[] =>
    rows.filter((row) => row.verdict === verdict).map((row) => sumsOf(row));
  const count = (pick: (one: WorkCounts) => number | undefined): number =>
    counts.reduce((sum, one) => sum + (pick(one) ?? 0), 0);
  return {
    causes: CAUSES.map((cause) => ({ cause, rounds: count(({ rounds }) => rounds?.[cause]), sums: judged(cause) })),
    unknown: judged("unknown"),
    turns: {
      all: count(({ turns }) => turns?.all),
      unjudged: count(({ turns }) => turns?.unjudged),
      inOtherLanguage: count(({ turns }) => turns?.inOtherLanguage),
      onNoBranch: count(({ turns }) => turns?.onNoBranch),
    },
  };
}

export const totalsOf = (rows: readonly SumRow[], counts: readonly WorkCounts[]): Totals => ({
  ...balanceOf([accountOf(rows)]),
  ...reworkOf([reworkAccountOf(rows, counts)]).totals,
  turns: countIn(rows, "turns"),
  waitingMs: countIn(rows, "waiting_ms"),
  unmeteredStays: countIn(rows, "unmetered"),
});

/** Sums by a key, in the form that `sumsBy` gives for one machine. */
export function groupSums<Row extends SumRow>(
  rows: readonly Row[],
  keyOf: (row: Row) => string | null,
  time?: "busy_ms",
): GroupSums[] {
  return rows
    .filter((row) => row.in_ledger)
    .map((row) => [keyOf(row), sumsOf({ ...row, shows_cost: row.shows_cost && !!row.requests }, time)]);
}

export const stepAccounts = (rows: readonly SumRow[]) =>
  Array.from(
    groupBy(
      rows.filter(({ step }) => step !== null),
      ({ workflow, step, step_order }) => JSON.stringify([workflow, step, step_order]),
    ).values(),
    (own) => ({
      workflow: own[0]?.workflow ?? "",
      step: own[0]?.step ?? "",
      order: own[0]?.step_order ?? 0,
      stays: countIn(own, "stays"),
      ...accountOf(own),
    }),
  );
