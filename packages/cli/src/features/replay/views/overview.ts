// Steps and runs at a glance.
import { costliestFirst, groupBy, type Postmortem, type Spend, sessionSummaryOf } from "@escouade/engine/core";
import { table } from "../../../shell/terminal/table.ts";
import { wrap } from "../../../shell/terminal/text.ts";
import { percent, usd } from "../../../shell/views/figures.ts";
import {
  activeColumn,
  barColumn,
  costColumn,
  dimmed,
  opener,
  projectName,
  reworkColumn,
  type Section,
  type Setting,
} from "../../../shell/views/setting.ts";
import { moreLine } from "./groups.ts";

const MAX_RUNS = 5;
const ROUNDING_USD = 1e-6;

const costOf = (parts: readonly Spend[]): number => parts.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0);

/** A table for each workflow, the costliest first. */
export function stepTables({ steps }: Postmortem, setting: Setting, limit = Number.POSITIVE_INFINITY): Section[] {
  const workflows = groupBy(steps, ({ workflow }) => workflow);
  const ranked = [...workflows].sort(([, one], [, other]) => costOf(other) - costOf(one));
  const rest = ranked.slice(limit).map(([workflow, own]) => `${workflow} (${usd(costOf(own))})`);
  const tables = ranked
    .slice(0, limit)
    .map(([workflow, own]) =>
      table(setting.screen, own, [
        { title: workflows.size > 1 ? `step of ${workflow}` : "step", shrinks: true, text: ({ step }) => step },
        { title: "stays", align: "right", text: ({ stays }) => String(stays) },
        activeColumn,
        costColumn,
        barColumn(own),
        { title: "returns", align: "right", text: ({ returns }) => (returns > 0 ? String(returns) : "") },
        reworkColumn,
      ]),
    );
  return rest.length === 0
    ? tables
    : [...tables, dimmed([`--json also has the steps of ${rest.join(", ")}.`], setting)];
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
  const runs = postmortem.runs.toSorted(costliestFirst).slice(0, MAX_RUNS);
  const open = opener(postmortem, setting);
  const people = new Map(postmortem.sessions.flatMap(({ person, stays }) => stays.map(({ run }) => [run, person])));
  const hasProjects = new Set(postmortem.runs.map(({ project }) => project)).size > 1;
  return [
    ...table(setting.screen, runs, [
      {
        title: "costliest runs",
        shrinks: true,
        text: ({ name, project }) => (hasProjects ? `${projectName(project)}: ${name}` : name),
      },
      { shrinks: true, text: ({ id }) => people.get(id) ?? "" },
      activeColumn,
      costColumn,
      { text: ({ returns }) => (returns > 0 ? `↩${returns}` : ""), style: () => "yellow" },
      { text: ({ id }) => open(id), style: () => "dim" },
    ]),
    ...moreLine(sessionSummaryOf(postmortem).runs - runs.length, "narrow with --since, or see --json", setting),
  ];
}
