// Each workflow as a graph, with what a post-mortem's stays did on it.

import { groupBy } from "../../base/collections.ts";
import type { WorkflowHistory } from "../../domain/workflow/history.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import type { Postmortem, StayView } from "../documents/postmortem.ts";
import { sumBy } from "../postmortem/amounts.ts";
import { sumOfKnown } from "../postmortem/orchestrated.ts";
import type { WorkflowPage } from "./document.ts";

/** An empty list costs zero, which is not the same as unknown. */
const costOfAll = (parts: readonly Pick<WayPassage, "costUsd">[]): number | null =>
  parts.length === 0 ? 0 : sumOfKnown(parts);

/** One or more passages along a way. */
export interface WayPassage {
  readonly from: string;
  readonly to: string;
  readonly back: boolean;
  readonly times: number;
  /** How many passages the run had counted against the way's maximum. */
  readonly count: number;
  readonly isLap?: boolean;
  readonly costUsd: number | null;
}

const keyOf = ({ from, to, back }: Pick<WayPassage, "from" | "to" | "back">): string =>
  JSON.stringify([from, to, back]);

function tripsIn(stays: readonly StayView[], costs: ReadonlyMap<string, number | null>): WayPassage[] {
  return stays.flatMap(({ id, step, returned, relaunches, lap }, index) => {
    const to = step ?? "";
    const from = stays[index - 1]?.step;
    const trips: WayPassage[] = [];
    const costUsd = costs.get(id) ?? null;
    if (returned) trips.push({ from: returned.from, to, back: true, times: 1, count: returned.count, costUsd });
    else if (from && from !== to) trips.push({ from, to, back: false, times: 1, count: 0, isLap: lap, costUsd: 0 });
    if (relaunches > 0) trips.push({ from: to, to, back: true, times: relaunches, count: relaunches, costUsd: null });
    return trips;
  });
}

export function waysOf({ steps, transitions }: Workflow, trips: readonly WayPassage[]): WorkflowPage["ways"] {
  const names = new Set(steps.map(({ name }) => name));
  const declared = new Map(transitions.map((way) => [keyOf(way), way]));
  // A lap starts the next piece of work, and is no way of its own.
  const taken = groupBy(
    trips.filter((trip) => declared.has(keyOf(trip)) || (!trip.isLap && names.has(trip.from) && names.has(trip.to))),
    keyOf,
  );
  return [...new Set([...declared.keys(), ...taken.keys()])].map((key) => {
    const way = declared.get(key);
    const own = taken.get(key) ?? [];
    const { from, to, back } = way ?? (own[0] as WayPassage);
    return {
      from,
      to,
      back,
      declared: way !== undefined,
      condition: way?.condition ?? null,
      max: way?.max ?? null,
      taken: sumBy(own, "times"),
      most: own.reduce((most, { count }) => Math.max(most, count), 0),
      reworkUsd: costOfAll(own),
    };
  });
}

function pageOf(
  workflow: Workflow,
  runs: readonly StayView[][],
  costs: ReadonlyMap<string, number | null>,
): WorkflowPage {
  const trips = runs.flatMap((stays) => tripsIn(stays, costs));
  const byStep = groupBy(runs.flat(), ({ step }) => step);
  return {
    workflow,
    steps: workflow.steps.map(({ name }) => {
      const own = byStep.get(name) ?? [];
      const isTimed = own.length === 0 || own.some(({ activeMs }) => activeMs !== null);
      return {
        step: name,
        stays: own.length,
        costUsd: costOfAll(own),
        reworkUsd: costOfAll(own.filter(({ rework }) => rework)),
        activeMs: isTimed ? sumBy(own, "activeMs") : null,
      };
    }),
    ways: waysOf(workflow, trips),
  };
}

/** The workflows that were run, the busiest first, and then those of `also` that never were. */
export function workflowPages(
  { sessions, runs, returns }: Postmortem,
  historyOf: (project: string | null) => Pick<WorkflowHistory, "version" | "at">,
  also: readonly Workflow[] = [],
): WorkflowPage[] {
  const stays = new Map(sessions.flatMap((session) => session.stays.map((stay) => [stay.id, stay] as const)));
  const costs = new Map(returns.map(({ stay, reworkUsd }) => [stay, reworkUsd]));
  const played = runs.flatMap((run) => {
    const own = run.stays.flatMap((id) => stays.get(id) ?? []).filter(({ step }) => step !== null);
    const history = historyOf(run.project);
    const then = history.version(own.at(-1)?.version ?? "");
    const now = history.at(Number.POSITIVE_INFINITY).find(({ workflow }) => workflow.id === then?.workflow.id);
    return then ? { graph: now ?? then, own } : [];
  });
  const pages = [...groupBy(played, ({ graph }) => graph.version).values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((all) => {
      const ofRuns = all.map(({ own }) => own);
      return all[0] ? pageOf(all[0].graph.workflow, ofRuns, costs) : [];
    });
  const unused = also.filter(({ id }) => !pages.some(({ workflow }) => workflow.id === id));
  return [...pages, ...unused.map((workflow) => pageOf(workflow, [], costs))];
}
