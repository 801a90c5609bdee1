import { highestCost, percent, usd, type Week, withCommas } from "@escouade/engine/core";
import { scaleLinear } from "d3-scale";
import { dayAndMonth } from "../words.ts";
import { costColumns } from "./costs.tsx";
import { Panel } from "./layout.tsx";
import { Table } from "./table.tsx";

const MAX_LABELS = 9;
const SPARK_WEEKS = 12;

const nameOf = ({ day }: Week): string => dayAndMonth(new Date(`${day}T12:00`).getTime());

function Bar({ week: { costUsd, reworkUsd }, height }: { week: Week; height: (usd: number) => number }) {
  return (
    <>
      {reworkUsd > 0 && <i class="fill rework" style={{ height: `${height(reworkUsd)}%` }} />}
      <i class="fill first" style={{ height: `${height(Math.max(0, costUsd - reworkUsd))}%` }} />
    </>
  );
}

export function Sparkline({ weeks }: { weeks: readonly Week[] }) {
  const recent = weeks.slice(-SPARK_WEEKS);
  const height = scaleLinear([0, highestCost(recent) || 1], [0, 100]);
  return (
    <span class="spark" aria-hidden="true">
      {recent.map((week) => (
        <span>
          <Bar week={week} height={height} />
        </span>
      ))}
    </span>
  );
}

export function Weeks({ weeks }: { weeks: readonly Week[] }) {
  const most = highestCost(weeks);
  if (most === 0) return null;
  const height = scaleLinear([0, most * 1.1], [0, 100]).nice(4);
  const every = Math.ceil(weeks.length / MAX_LABELS);
  const legend = (
    <ul class="legend">
      <li>
        <i class="fill first" /> First-time work
      </li>
      <li>
        <i class="fill rework" /> Rework
      </li>
    </ul>
  );
  return (
    <Panel title="Cost by week" aside={legend}>
      <div
        class="plot"
        role="img"
        aria-label={`Cost and rework over the weeks, ${usd(most)} at most. A table follows.`}
      >
        {height.ticks(4).map((tick) => (
          <span class="tick" style={{ bottom: `${height(tick)}%` }}>
            <small>{Number.isInteger(tick) ? `$${withCommas(String(tick))}` : usd(tick)}</small>
          </span>
        ))}
        {weeks.map((week, index) => (
          <span
            class="week"
            title={`Week of ${nameOf(week)}: ${usd(week.costUsd)}, with ${usd(week.reworkUsd)} of rework`}
          >
            {every <= 2 && week.reworkUsd > 0 && <em>{percent(week.reworkUsd, week.costUsd)}</em>}
            <Bar week={week} height={height} />
            {(weeks.length - 1 - index) % every === 0 && <small>{nameOf(week)}</small>}
          </span>
        ))}
      </div>
      <details class="as-table">
        <summary>As a table</summary>
        <Table
          name="Weeks"
          rows={weeks.toReversed()}
          columns={[
            { title: "Week of", is: "wide", cell: nameOf },
            { title: "Sessions", is: "figure", cell: ({ sessions }) => sessions },
            { title: "Returns", is: "figure", cell: ({ returns }) => returns },
            ...costColumns(weeks),
          ]}
        />
      </details>
    </Panel>
  );
}
