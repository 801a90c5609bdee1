import { groupBy, sortedBy } from "../../base/collections.ts";
import type { FoldedRun } from "../../domain/run/run.ts";
import { isRequest } from "../../domain/work/doors.ts";
import type { ReturnView, RunView, StepView } from "../documents/postmortem.ts";
import { lastEndOf, sumBy } from "./amounts.ts";
import { type Account, accountOf, balanceOf, type StayRow, spendOf } from "./rows.ts";
import { skipsIn } from "./skipped.ts";

/** What a run is called: by its first door's arguments, else by its first piece of work. */
export function nameOf({ stays: [first], pieceName }: FoldedRun): string {
  const args = first?.stay.args ?? "";
  return isRequest(args) ? args : (pieceName ?? first?.session.title ?? args);
}

/** Each run's rows in the run's own order. An outside stay follows the one that it interrupted. */
export function rowsByRun(rows: readonly StayRow[]): [FoldedRun, StayRow[]][] {
  return [...groupBy(rows, ({ run }) => run)].flatMap(([run, own]) => {
    if (!run) return [];
    const ranks = new Map(run.stays.map(({ stay }, index) => [stay, index]));
    const rankOf = ({ stay, session }: StayRow): number => {
      const before = ranks.has(stay) ? undefined : session.stays[session.stays.indexOf(stay) - 1];
      return (ranks.get(before ?? stay) ?? 0) + (before ? 0.5 : 0);
    };
    return [[run, sortedBy(own, (row) => [rankOf(row)])]];
  });
}

export function runView(run: FoldedRun, rows: readonly StayRow[]): RunView {
  const last = run.stays.at(-1);
  const { name = "", steps = [], transitions = [] } = last?.graph.workflow ?? {};
  return {
    id: run.id,
    name: nameOf(run) || name,
    workflow: name,
    steps: steps.map((step) => step.name),
    checkingSteps: [...new Set(transitions.flatMap(({ from, to, back }) => (back && from !== to ? from : [])))],
    skipped: skipsIn(run).flatMap((skip) => skip.steps),
    lastEdit: null,
    project: last?.session.project ?? null,
    startedAt: rows[0]?.stay.at ?? null,
    endedAt: lastEndOf(rows.map(({ stay }) => stay)),
    ...balanceOf([accountOf(rows)]),
    stays: rows.map(({ stay }) => stay.id),
  };
}

/** Each return, with all the rework up to the next. */
export function stretchesOf(rows: readonly StayRow[]): StayRow[][] {
  const stretches: StayRow[][] = [];
  for (const row of rows) {
    if (row.view.return) stretches.push([row]);
    else if (row.view.rework) stretches.at(-1)?.push(row);
  }
  return stretches;
}

export function returnViews(run: FoldedRun, rows: readonly StayRow[]): ReturnView[] {
  return stretchesOf(rows).flatMap((stretch) => {
    const [{ view, began } = {}] = stretch;
    if (!view?.returned || !began) return [];
    const { costUsd: reworkUsd, activeMs: reworkMs } = spendOf(stretch);
    return { run: run.id, stay: view.id, from: view.returned.from, to: view.step ?? "", reworkUsd, reworkMs };
  });
}

export interface StepAccount extends Account, Pick<StepView, "workflow" | "step" | "stays"> {
  readonly order: number;
}

export function stepAccounts(rows: readonly StayRow[]): StepAccount[] {
  const inSteps = rows.filter(({ inRun }) => inRun !== undefined);
  return Array.from(groupBy(inSteps, ({ view }) => `${view.workflow}\n${view.step}`).values(), (own) => ({
    workflow: own[0]?.view.workflow ?? "",
    step: own[0]?.view.step ?? "",
    order: own[0]?.inRun?.step.order ?? 0,
    stays: own.length,
    ...accountOf(own),
  }));
}

export function stepViews(accounts: readonly StepAccount[]): StepView[] {
  const ordered = sortedBy(accounts, ({ workflow, order, step }) => [workflow, order, step]);
  return Array.from(groupBy(ordered, ({ workflow, step }) => `${workflow}\n${step}`).values(), (own) => ({
    workflow: own[0]?.workflow ?? "",
    step: own[0]?.step ?? "",
    stays: sumBy(own, "stays"),
    ...balanceOf(own),
  }));
}
