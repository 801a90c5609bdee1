// The columns that many tables share, and tables that list only some of their rows.
import { cost, highestCost, type Spend, usd, withCommas } from "@escouade/engine/core";
import { type Column, figure, table } from "../../../shell/terminal/table.ts";
import { bar, duration } from "../../../shell/views/figures.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";

const MAX_ROWS = 30;

type Costed = Pick<Spend, "costUsd">;

export const activeColumn = figure<Pick<Spend, "activeMs">>("active", ({ activeMs }) => duration(activeMs));
/** Marks a cost that is an estimate, or that leaves out unpriced requests. */
export const costColumn = figure("cost", cost);
export const usdColumn = figure<Costed>("cost", ({ costUsd }) => usd(costUsd));
/** A cost column that is empty, and so left out, unless the cost of the whole is known. */
export const knownUsdColumn = (isKnown: boolean) =>
  figure<Costed>("cost", ({ costUsd }) => (isKnown ? usd(costUsd) : ""));

export const reworkColumn: Column<{ readonly reworkUsd: number | null }> = {
  ...figure("rework", ({ reworkUsd }) => (reworkUsd === 0 ? "" : usd(reworkUsd))),
  style: () => "yellow",
};

export function barColumn(rows: readonly Costed[]): Column<Costed> {
  const largest = highestCost(rows);
  return { text: ({ costUsd }) => bar(costUsd, largest), style: () => "cyan" };
}

/** The items that weigh most, in the order that they had. */
export function heaviest<Item>(items: readonly Item[], limit: number, weightOf: (item: Item) => number): Item[] {
  const chosen = new Set(items.toSorted((one, other) => weightOf(other) - weightOf(one)).slice(0, limit));
  return items.filter((item) => chosen.has(item));
}

export const moreLine = (hidden: number, how: string, { screen }: Setting): Section =>
  hidden > 0 ? [screen.paint("dim", `and ${withCommas(String(hidden))} more: ${how}`)] : [];

/** Lists `rows` out of `count`, and says `how` to see the others. */
export const shortTable = <Row>(
  setting: Setting,
  { rows, count, how }: { rows: readonly Row[]; count: number; how: string },
  columns: readonly Column<NoInfer<Row>>[],
): Section => [...table(setting.screen, rows, columns), ...moreLine(count - rows.length, how, setting)];

export const cappedTable = <Row>(setting: Setting, rows: readonly Row[], columns: readonly Column<NoInfer<Row>>[]) =>
  shortTable(setting, { rows: rows.slice(0, MAX_ROWS), count: rows.length, how: "--json" }, columns);
