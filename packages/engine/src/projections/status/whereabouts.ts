// Where a session has been and is now, from its stays and their runs. No clock is read.

import { getOrCreate } from "../../base/collections.ts";
import type { FoldedRun, PlacedTrack } from "../../domain/run/run.ts";
import { ledgerOf } from "../../domain/stay/track.ts";
import { ALWAYS, isInside, type Window } from "../../domain/stay/window.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Position } from "../documents/board.ts";
import type { StayView } from "../documents/postmortem.ts";
import type { Spend } from "../documents/totals.ts";
import { type Coverage, coverageOf } from "../postmortem/coverage.ts";
import { indexRuns, type RunIndex, rowsOf, type StayRow, sessionSpend, spendOf } from "../postmortem/rows.ts";

export interface Visit extends StayView {
  /** The run's nth stay in this step. */
  readonly pass: number | null;
  /** The step that the run went back to from here, and the condition that the workflow gives for it. */
  readonly back: { readonly to: string; readonly condition: string | null } | null;
}

export interface Whereabouts {
  readonly session: PlacedTrack;
  readonly spend: Spend;
  readonly missing: readonly string[];
  readonly position: Omit<Position, "progress"> | null;
  readonly visits: readonly Visit[];
}

type RunCost = (run: FoldedRun) => number | null;
type Adapters = readonly Pick<Adapter, "harness" | "abilities">[];

const coverageIn = (session: PlacedTrack, adapters: Adapters) =>
  coverageOf(session, adapters.find(({ harness }) => harness === session.harness)?.abilities);

/** The sessions of a prompt loop are many, and share one run, whose cost is added up once. */
export function whereaboutsIn(runs: readonly FoldedRun[], adapters: Adapters): (session: PlacedTrack) => Whereabouts {
  const index = indexRuns(runs);
  const costs = new Map<FoldedRun, number | null>();
  const costOfRun = (run: FoldedRun) => getOrCreate(costs, run, () => costOf(run, index, adapters));
  return (session) => whereaboutsOf(session, coverageIn(session, adapters), index, costOfRun);
}

function whereaboutsOf(session: PlacedTrack, coverage: Coverage, runs: RunIndex, costOfRun: RunCost): Whereabouts {
  const rows = rowsOf(session, coverage, runs, ALWAYS);
  const stays = rows.filter(({ stay }) => stay !== session.remainder);
  const visits = stays.map((row) => visitOf(row, runs));
  const now = visits.at(-1);
  const { run, inRun } = stays.findLast((row) => row.inRun) ?? {};
  const workflow = inRun?.graph.workflow;
  return {
    session,
    spend: sessionSpend(rows, coverage),
    missing: coverage.missing,
    visits,
    position:
      now && run && inRun && workflow
        ? {
            id: workflow.id,
            name: workflow.name,
            run: run.id,
            step: now.step,
            pass: now.pass,
            turn: workflow.kind === "prompt" ? inRun.passage.count : null,
            since: now.startedAt,
            returned: now.returned,
            overMax: now.overMax,
            rework: now.rework,
            isLeftBehind: run.stays.at(-1) !== inRun,
            runCostUsd: costOfRun(run),
          }
        : null,
  };
}

function visitOf({ stay, view }: StayRow, runs: RunIndex): Visit {
  const { run, index = 0 } = runs.get(stay) ?? {};
  const next = run?.stays[index + 1];
  return {
    ...view,
    pass: run ? run.stays.slice(0, index + 1).filter(({ step }) => step.name === stay.step).length : null,
    back: next?.passage.kind === "return" ? { to: next.step.name, condition: next.passage.condition } : null,
  };
}

function costOf(run: FoldedRun, runs: RunIndex, adapters: Adapters): number | null {
  const sessions = [...new Set(run.stays.map(({ session }) => session))];
  const rows = sessions.flatMap((session) => rowsOf(session, coverageIn(session, adapters), runs, ALWAYS));
  return spendOf(rows.filter((row) => row.run === run)).costUsd;
}

export const spentIn = (window: Window, sessions: readonly PlacedTrack[]): number =>
  sessions.flatMap(ledgerOf).reduce((sum, { slot, costUsd }) => (isInside(window, slot) ? sum + costUsd : sum), 0);
