// Cost and rework, the same way in every table and every row of figures.
import { percent, usd } from "@escouade/engine/core";
import type { Figure } from "./layout.tsx";
import type { Column } from "./table.tsx";
import { CostBar, highestCost } from "./text.tsx";

interface Costed {
  readonly costUsd: number | null;
  readonly reworkUsd?: number | null;
  readonly reworkUnknownUsd?: number;
  readonly unmeteredStays?: number;
}

export const NONE = <span class="faint">–</span>;

/** What is not known is never shown as none. `+` says that there may be more. */
export function reworkCell({ reworkUsd, reworkUnknownUsd = 0 }: Costed) {
  if (reworkUsd) return usd(reworkUsd) + (reworkUnknownUsd > 0 ? "+" : "");
  return reworkUsd === null || reworkUnknownUsd > 0 ? "?" : NONE;
}

export function costColumns<Row extends Costed>(rows: readonly Row[]): (Column<Row> | false)[] {
  const most = highestCost(rows);
  return [
    { title: "Cost", is: "figure", cell: ({ costUsd }) => usd(costUsd) },
    most > 0 && {
      title: "Cost, drawn",
      is: "picture",
      cell: ({ costUsd, reworkUsd }) => <CostBar usd={costUsd} reworkUsd={reworkUsd} most={most} />,
    },
    rows.some(({ reworkUsd }) => reworkUsd) && {
      title: "Rework",
      is: "figure",
      cell: reworkCell,
    },
  ];
}

export function sumOf<Row>(rows: readonly Row[], amount: (row: Row) => number | null): number | null {
  const known = rows.map(amount).filter((value) => value !== null);
  return known.length === 0 && rows.length > 0 ? null : known.reduce((sum, value) => sum + value, 0);
}

export const reworkFigure = ({ costUsd, reworkUsd = null, reworkUnknownUsd = 0 }: Costed): Figure => ({
  name: reworkUsd && reworkUnknownUsd > 0 ? "Rework, at least" : "Rework",
  value: usd(reworkUsd === 0 && reworkUnknownUsd > 0 ? null : reworkUsd),
  about: reworkUsd && costUsd ? `${percent(reworkUsd, costUsd)} of the cost` : "",
  tone: Boolean(reworkUsd) && "warn",
});

export function costFigures(rows: readonly Costed[]): Figure[] {
  const costUsd = sumOf(rows, (row) => row.costUsd);
  return [
    { name: costUsd && rows.some((row) => row.unmeteredStays) ? "Cost, at least" : "Cost", value: usd(costUsd) },
    reworkFigure({
      costUsd,
      reworkUsd: sumOf(rows, (row) => row.reworkUsd ?? null),
      reworkUnknownUsd: sumOf(rows, (row) => row.reworkUnknownUsd ?? 0) ?? 0,
    }),
  ];
}
