import {
  costliestFirst,
  groupBy,
  type Postmortem,
  percent,
  type RunView,
  type Spend,
  type StepView,
  sessionSummaryOf,
  sumBy,
  usd,
} from "@escouade/engine/core";
import { figure, table } from "../../../shell/terminal/table.ts";
import { wrap } from "../../../shell/terminal/text.ts";
import { projectName } from "../../../shell/views/paths.ts";
import { dimmed, type Section, type Setting } from "../../../shell/views/setting.ts";
import { openColumn } from "./opener.ts";
import { grid, type Passage } from "./passage.ts";
import { activeColumn, barColumn, costColumn, reworkColumn, shortTable } from "./tables.ts";

const MAX_RUNS = 5;
const ROUNDING_USD = 1e-6;

const costOf = (parts: readonly Spend[]): number => sumBy(parts, "costUsd");

const STAYS = figure("stays", ({ stays }: StepView) => String(stays));
const RETURNS = figure("returns", ({ returns }: StepView) => String(returns || ""));

export function stepTables({ steps }: Postmortem, setting: Setting, limit = Number.POSITIVE_INFINITY): Section[] {
  const workflows = groupBy(steps, ({ workflow }) => workflow);
  const ranked = [...workflows].sort(([, one], [, other]) => costOf(other) - costOf(one));
  const rest = ranked.slice(limit).map(([workflow, own]) => `${workflow} (${usd(costOf(own))})`);
  const tables = ranked
    .slice(0, limit)
    .map(([workflow, own]) =>
      table(setting.screen, own, [
        { title: workflows.size > 1 ? `step of ${workflow}` : "step", shrinks: true, text: ({ step }) => step },
        STAYS,
        activeColumn,
        costColumn,
        barColumn(own),
        RETURNS,
        reworkColumn,
      ]),
    );
  return rest.length === 0
    ? tables
    : [...tables, dimmed([`--json also has the steps of ${rest.join(", ")}.`], setting)];
}

export function stepsPassage({ steps }: Postmortem): Passage {
  const isMixed = steps.some(({ workflow }) => workflow !== steps[0]?.workflow);
  const blocks = grid(steps, [
    { title: "workflow", text: ({ workflow }) => (isMixed ? workflow : "") },
    { title: "step", text: ({ step }) => step },
    STAYS,
    RETURNS,
    activeColumn,
    costColumn,
    reworkColumn,
  ]);
  return { title: "Steps", blocks };
}

export function outsideLine({ sessions, totals, steps, everyone }: Postmortem, { screen }: Setting): Section {
  const outside = everyone
    ? (totals.costUsd ?? 0) - costOf(steps)
    : costOf(sessions.flatMap(({ stays }) => stays).filter(({ step }) => step === null));
  return outside > ROUNDING_USD && totals.costUsd
    ? wrap(`${usd(outside)} (${percent(outside, totals.costUsd)}) was spent outside any workflow.`, screen.width)
    : [];
}

export function runsTable(postmortem: Postmortem, setting: Setting): Section {
  const rows = postmortem.runs.toSorted(costliestFirst).slice(0, MAX_RUNS);
  const people = new Map(postmortem.sessions.flatMap(({ person, stays }) => stays.map(({ run }) => [run, person])));
  const hasProjects = new Set(postmortem.runs.map(({ project }) => project)).size > 1;
  const nameOf = ({ name, project }: RunView): string => (hasProjects ? `${projectName(project)}: ${name}` : name);
  const how = "narrow with --since, or see --json";
  return shortTable(setting, { rows, count: sessionSummaryOf(postmortem).runs, how }, [
    { title: "costliest runs", shrinks: true, text: nameOf },
    { shrinks: true, text: ({ id }) => people.get(id) ?? "" },
    activeColumn,
    costColumn,
    { text: ({ returns }) => (returns > 0 ? `↩${returns}` : ""), style: () => "yellow" },
    openColumn(postmortem, setting),
  ]);
}
