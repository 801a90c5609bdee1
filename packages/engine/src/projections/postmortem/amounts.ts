// How money, time and shares are added up and written, in a terminal and on the page.

import { withCommas } from "../../base/text/plural.ts";
import type { Marked } from "../../domain/money/gaps.ts";
import type { Spend } from "../documents/totals.ts";
import { roundUsd } from "./spend.ts";

const UNKNOWN = "?";

/** Leaves out the unknown amounts, and is null if none is known. */
export const total = (amounts: readonly (number | null | undefined)[]): number | null =>
  amounts.reduce((sum: number | null, amount) => (typeof amount === "number" ? (sum ?? 0) + amount : sum), null);

/** The sum of one field, in which an unknown amount counts as 0. */
export const sumBy = <Key extends string>(
  rows: readonly Readonly<Record<NoInfer<Key>, number | null>>[],
  key: Key,
): number => rows.reduce((sum, row) => sum + (row[key] ?? 0), 0);

export const highestCost = (rows: readonly Pick<Spend, "costUsd">[]): number =>
  rows.reduce((most, { costUsd }) => Math.max(most, costUsd ?? 0), 0);

export const lastEndOf = (rows: readonly { readonly endedAt: number | null }[]): number | null =>
  rows.reduce(
    (last: number | null, { endedAt }) => (endedAt === null ? last : Math.max(last ?? endedAt, endedAt)),
    null,
  );

export const times = (count: number): string => (count === 1 ? "once" : `${withCommas(String(count))} times`);

export function usd(amount: number | null): string {
  if (amount === null) return UNKNOWN;
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${withCommas(amount.toFixed(2))}`;
}

/** Rounds the rows' costs to cents that add up to their rounded sum. The rows that were rounded furthest give way. */
export function roundedToAddUp<Row extends Pick<Spend, "costUsd">>(rows: readonly Row[]): Row[] {
  const centsOf = (amount: number | null): number => Math.round(100 * Number((amount ?? 0).toFixed(2)));
  const gap = rows.reduce((rest, { costUsd }) => rest - centsOf(costUsd), centsOf(roundUsd(sumBy(rows, "costUsd"))));
  const step = Math.sign(gap);
  const errorOf = ({ costUsd }: Row): number => step * (100 * (costUsd ?? 0) - centsOf(costUsd));
  const moved = rows.toSorted((one, other) => errorOf(other) - errorOf(one)).slice(0, Math.abs(gap));
  // A row that gives up its only cent still cost something, and is written `<$0.01`.
  return rows.map((row) =>
    moved.includes(row) ? { ...row, costUsd: (centsOf(row.costUsd) + step) / 100 || 0.001 } : row,
  );
}

/** `~` marks an estimate, and `+` a sum that leaves out unpriced requests. */
export function cost({
  costUsd,
  estimatedUsd,
  unpricedRequests,
}: Pick<Spend, "costUsd" | "estimatedUsd" | "unpricedRequests">): string {
  if (costUsd === null) return UNKNOWN;
  return `${estimatedUsd > 0 && costUsd >= 0.005 ? "~" : ""}${usd(costUsd)}${unpricedRequests > 0 ? "+" : ""}`;
}

/** An agent's, a squad's or a plan's cost, or nothing while it is unknown. */
export const costSoFar = ({ costUsd, isEstimate }: Pick<Spend, "costUsd"> & Marked): string =>
  costUsd === null ? "" : `${isEstimate && costUsd >= 0.005 ? "~" : ""}${usd(costUsd)}`;

/** For a sentence: `42 s`, `38 min`, `2 h 05`. */
export function longDuration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 90_000) return `${Math.round(ms / 1000)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, "0")}`;
}

export function percent(part: number, whole: number): string {
  const share = (100 * part) / whole;
  return share > 0 && share < 0.5 ? "<1%" : `${Math.round(share)}%`;
}
