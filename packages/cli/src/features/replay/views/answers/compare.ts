// A piece of work or a run beside the usual one, and the versions of a workflow.
import {
  type Comparison,
  type Contrast,
  type Measures,
  type Postmortem,
  piecesOfWork,
  plural,
  shortId,
  usd,
} from "@escouade/engine/core";
import { figure } from "../../../../shell/terminal/table.ts";
import { fit } from "../../../../shell/terminal/text.ts";
import { day, duration } from "../../../../shell/views/figures.ts";
import { type Block, grid, type Passage } from "../passage.ts";
import { activeColumn, usdColumn } from "../tables.ts";

type Measure = Exclude<keyof Measures, "rounds">;

const MAX_VERSIONS = 5;
const MAX_NAME = 40;
const count = (value: number | null): string => String(value ?? "?");
const MEASURES: readonly (readonly [title: string, key: Measure, write: typeof usd])[] = [
  ["cost", "costUsd", usd],
  ["active", "activeMs", duration],
  ["returns", "returns", count],
  ["rework", "reworkUsd", usd],
];
const VERDICTS = {
  better: "The newer version did better",
  worse: "The newer version did worse",
  unclear: "The newer version made no clear difference",
  "too-few": "There are too few runs to tell whether the newer version helped",
} as const;

const measureColumns = <Row>(text: (row: Row, key: Measure, write: typeof usd) => string) =>
  MEASURES.map(([title, key, write]) => figure(title, (row: Row) => text(row, key, write)));

function versionBlocks({ versions, change }: Comparison): Block[] {
  if (versions.length < 2) return ["Its runs show only one version of the workflow."];
  const sides = [change?.before.version, change?.after.version];
  const shown = versions.filter(
    ({ version }, index) => sides.includes(version) || index >= versions.length - MAX_VERSIONS,
  );
  return [
    change
      ? `${VERDICTS[change.verdict]}, with ${plural(change.before.runs, "run")} before and ${change.after.runs} after. The medians:`
      : "The medians by version of the workflow:",
    ...grid(shown, [
      {
        title: "version",
        text: ({ version }) => `${shortId(version)} ${["before", "after"][sides.indexOf(version)] ?? ""}`.trim(),
      },
      { title: "since", text: ({ since }) => (since === null ? "" : day(since)) },
      figure("runs", ({ runs }) => String(runs)),
      ...measureColumns<(typeof shown)[number]>(({ median }, key, write) => write(median[key])),
    ]),
  ];
}

function piecePassage({ work, overall, earlier, unanswered }: Comparison, postmortem: Postmortem): Passage {
  if (!overall || earlier.length === 0) return { title: "Against earlier work", blocks: unanswered };
  const name = postmortem.work.find(({ id }) => id === work)?.name;
  const rows = [
    { name: name ?? "this piece", ...overall.own },
    { name: "their median", ...overall.median },
  ];
  const figures = grid(rows, [
    { title: "work", text: (row) => row.name },
    usdColumn,
    activeColumn,
    figure("rework", ({ reworkUsd }) => usd(reworkUsd)),
    figure("rounds", ({ rounds = null }) => count(rounds)),
  ]);
  return { title: `Against the ${piecesOfWork(earlier.length)} before it`, blocks: [...figures, ...unanswered] };
}

export function comparePassage(comparison: Comparison, postmortem: Postmortem): Passage {
  if (comparison.work !== null) return piecePassage(comparison, postmortem);
  const { run, overall, steps, worstStep, earlier, unanswered } = comparison;
  if (run === null || !overall || earlier.length === 0)
    return {
      title: "Against earlier runs",
      blocks: [...unanswered, ...(comparison.change ? versionBlocks(comparison) : [])],
    };
  const name = postmortem.runs.find(({ id }) => id === run)?.name;
  const columns = measureColumns<Contrast>(
    ({ own, median }, key, write) => `${write(own[key])} (${write(median[key])})`,
  );
  return {
    title: `Run ${shortId(run)}${name ? `, "${fit(name, MAX_NAME)}",` : ""} against the median of ${plural(earlier.length, "earlier run")}, in brackets`,
    blocks: [
      ...unanswered,
      worstStep === null ? "No step is above its median." : `The step furthest above its median is ${worstStep}.`,
      ...grid([{ ...overall, step: "all" }, ...steps], [{ title: "step", text: ({ step }) => step }, ...columns]),
      ...versionBlocks(comparison),
    ],
  };
}
