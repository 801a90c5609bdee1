// The columns and figures that every view shows in the same way.

import { cost, highestCost, percent, type Spend, total, usd, type WorkView } from "@escouade/engine/core";
import { linkTo } from "../route.ts";
import { lasting, momentOf } from "../words.ts";
import type { Figure } from "./layout.tsx";
import type { Column } from "./table.tsx";
import { CostBar, Link } from "./text.tsx";

interface Costed {
  readonly costUsd: number | null;
  readonly estimatedUsd?: number;
  readonly unpricedRequests?: number;
  readonly reworkUsd?: number | null;
  readonly reworkUnknownUsd?: number;
  readonly unmeteredStays?: number;
}

export const NONE = <span class="faint">–</span>;

/** What is not known is never shown as none. `+` says that there may be more. */
function reworkCell({ reworkUsd, reworkUnknownUsd = 0 }: Costed) {
  if (reworkUsd) return usd(reworkUsd) + (reworkUnknownUsd > 0 ? "+" : "");
  return reworkUsd === null || reworkUnknownUsd > 0 ? "?" : NONE;
}

const figure = <Row,>(title: string, cell: Column<Row>["cell"]): Column<Row> => ({ title, is: "figure", cell });

const marked = ({ costUsd, estimatedUsd = 0, unpricedRequests = 0 }: Costed): string =>
  cost({ costUsd, estimatedUsd, unpricedRequests });

export const usdColumn = figure<Costed>("Cost", marked);
export const reworkColumn = figure("Rework", reworkCell);
export const firstTryColumn = figure<Pick<WorkView, "firstTryUsd">>("First try", ({ firstTryUsd }) => usd(firstTryUsd));
export const activeColumn = figure<Pick<Spend, "activeMs">>("Agent time", ({ activeMs }) => lasting(activeMs));
export const startedColumn = figure<Pick<WorkView, "startedAt">>("Started", ({ startedAt }) => momentOf(startedAt));

/** A start that links to its instant on the page's timeline. */
export const seekColumn: Column<Pick<WorkView, "startedAt">> = {
  title: "Started",
  cell: ({ startedAt }) => startedAt !== null && <Link to={linkTo.instant(startedAt)}>{momentOf(startedAt)}</Link>,
};

export function barColumn<Row extends Costed>(
  rows: readonly Row[],
  reworkOf = (row: Row) => row.reworkUsd,
): Column<Row> {
  const most = highestCost(rows);
  return {
    title: "Cost, drawn",
    is: "picture",
    cell: (row) => <CostBar usd={row.costUsd} reworkUsd={reworkOf(row)} most={most} />,
  };
}

export const costColumns = <Row extends Costed>(rows: readonly Row[]): (Column<Row> | false)[] => [
  usdColumn,
  highestCost(rows) > 0 && barColumn(rows),
  rows.some(({ reworkUsd }) => reworkUsd) && reworkColumn,
];

/** An empty list adds up to 0, and a list of unknown amounts to null. */
export const sumOf = <Row,>(rows: readonly Row[], amount: (row: Row) => number | null | undefined): number | null =>
  rows.length === 0 ? 0 : total(rows.map(amount));

export const reworkFigure = ({ costUsd, reworkUsd = null, reworkUnknownUsd = 0 }: Costed): Figure => ({
  name: reworkUsd && reworkUnknownUsd > 0 ? "Rework, at least" : "Rework",
  value: usd(reworkUsd === 0 && reworkUnknownUsd > 0 ? null : reworkUsd),
  about: reworkUsd && costUsd ? `${percent(reworkUsd, costUsd)} of the cost` : "",
  tone: Boolean(reworkUsd) && "warn",
});

export function costFigures(rows: readonly Costed[]): Figure[] {
  const costUsd = sumOf(rows, (row) => row.costUsd);
  const estimatedUsd = sumOf(rows, (row) => row.estimatedUsd) ?? 0;
  return [
    {
      name: costUsd && rows.some((row) => row.unmeteredStays) ? "Cost, at least" : "Cost",
      value: marked({ costUsd, estimatedUsd }),
    },
    reworkFigure({
      costUsd,
      reworkUsd: sumOf(rows, (row) => row.reworkUsd),
      reworkUnknownUsd: sumOf(rows, (row) => row.reworkUnknownUsd) ?? 0,
    }),
  ];
}
