// A row joins what a session and a run each know of one stay.

import type { FoldedRun, PlacedTrack, RunStay } from "../../domain/run/run.ts";
import type { LedgerEntry } from "../../domain/stay/ledger.ts";
import type { Stay } from "../../domain/stay/stay.ts";
import { isInside, type Window } from "../../domain/stay/window.ts";
import type { StayView } from "../documents/postmortem.ts";
import type { Rework, Spend } from "../documents/totals.ts";
import { sumBy } from "./amounts.ts";
import type { Coverage } from "./coverage.ts";
import { type Shown, type Sums, spendOfSums, Tally } from "./spend.ts";

export interface StayRow {
  readonly session: PlacedTrack;
  readonly shown: Shown;
  readonly stay: Stay;
  /** The entries of the stay's ledger that were asked about. */
  readonly ledger: readonly LedgerEntry[];
  readonly run: FoldedRun | undefined;
  /** Undefined for a stay outside every step. */
  readonly inRun: RunStay | undefined;
  /** Whether the stay began inside the window. A return counts where it began. */
  readonly began: boolean;
  readonly view: StayView;
}

export type RunIndex = ReadonlyMap<Stay, { readonly run: FoldedRun; readonly index: number }>;

export function indexRuns(runs: readonly FoldedRun[]): RunIndex {
  return new Map(runs.flatMap((run) => run.stays.map(({ stay }, index) => [stay, { run, index }] as const)));
}

/** Usage that is known only as a sum for the session, its remainder, makes one last row. */
export function rowsOf(session: PlacedTrack, coverage: Coverage, runs: RunIndex, window: Window): StayRow[] {
  const { stays, remainder } = session;
  return (remainder ? [...stays, remainder] : stays).map((stay, position) => {
    const shown = coverage.ofStay(stay);
    const before = session.stays[position - 1];
    const after = session.stays[position + 1];
    const { run: own, index = 0 } = runs.get(stay) ?? {};
    const inRun = own?.stays[index];
    // A stay outside every step is shown in the run that it interrupts.
    const around = before && runs.get(before)?.run;
    const run = own ?? (after && runs.get(after)?.run === around ? around : undefined);
    const outcome = outcomeOf(stay, after, own?.stays[index + 1]);
    const view = viewOf(stay, run, inRun, outcome, new Tally().add(stay.ledger, shown).spend());
    return { session, shown, stay, ledger: stay.ledger, run, inRun, began: isInside(window, stay.at), view };
  });
}

/** The part of a row that some turns paid for. A stay outside every step can hold several pieces of work. */
export function partOfRow(
  row: StayRow,
  isKept: (entry: Pick<LedgerEntry, "turnIndex">) => boolean,
): StayRow | undefined {
  const { session, stay, shown, view } = row;
  const ledger = row.ledger.filter(isKept);
  if (ledger.length === row.ledger.length) return ledger.length > 0 || isKept(stay) ? row : undefined;
  if (ledger.length === 0) return undefined;
  const turns = [...new Set(ledger.flatMap(({ turnIndex = -1 }) => session.turns[turnIndex] ?? []))];
  const times = turns
    .flatMap(({ at, endedAt }) => (at === null || endedAt === null ? [] : [at, endedAt]))
    .sort((a, b) => a - b);
  const startedAt = isKept(stay) ? stay.at : (times[0] ?? null);
  const endedAt = times.at(-1) ?? null;
  const elapsedMs = startedAt === null || endedAt === null || view.elapsedMs === null ? null : endedAt - startedAt;
  const files = [...new Set(turns.flatMap((turn) => turn.files))];
  const did = view.did.filter((act) => act.startsWith("file:") && files.includes(act.slice("file:".length)));
  const subagents = [...new Set(ledger.flatMap(({ subagent }) => subagent ?? []))];
  const part = { startedAt, endedAt, elapsedMs, turns: turns.length, waitingMs: 0, did, subagents };
  const spend = new Tally().add(ledger, shown).spend();
  return { ...row, ledger, view: { ...view, ...part, filesWritten: files.length, ...spend } };
}

function outcomeOf(stay: Stay, nextInSession: Stay | undefined, nextInRun: RunStay | undefined): StayView["outcome"] {
  if (nextInRun?.passage.kind === "return") return "back";
  if (stay.ending === "failed") return "failed";
  if (stay.ending === "interrupted") return "stopped";
  if (stay.ending === "open" && !nextInSession && !nextInRun) return "running";
  return nextInSession?.step === null ? "left" : "done";
}

export const maxRelaunches = ({ graph, step }: RunStay): number | null =>
  graph.declaredReturn(step.name, step.name)?.max ?? null;

export const isPastMax = (count: number, max: number | null): boolean => max !== null && count > max;

function viewOf(
  stay: Stay,
  run: FoldedRun | undefined,
  inRun: RunStay | undefined,
  outcome: StayView["outcome"],
  spend: Spend,
): StayView {
  const passage = inRun?.passage;
  const back = passage?.kind === "return" ? passage : undefined;
  return {
    id: stay.id,
    workflow: inRun?.graph.workflow.name ?? null,
    version: stay.version,
    step: stay.step,
    run: run?.id ?? null,
    door: stay.door,
    return: back !== undefined,
    lap: passage?.kind === "lap",
    rework: passage?.rework ?? false,
    overMax:
      !!inRun &&
      (isPastMax(inRun.passage.count, inRun.passage.max) ||
        (stay.relaunches.length > 0 && isPastMax(stay.relaunches.length, maxRelaunches(inRun)))),
    returned: back ? { from: back.from ?? "", declared: back.declared, count: back.count, max: back.max } : null,
    reason: back?.condition ?? null,
    relaunches: stay.relaunches.length,
    outcome,
    startedAt: stay.at,
    endedAt: stay.endedAt,
    elapsedMs: stay.at === null || stay.endedAt === null || spend.activeMs === null ? null : stay.endedAt - stay.at,
    waitingMs: stay.waitingMs,
    turns: stay.turns,
    subagents: stay.subagents,
    did: stay.did,
    filesWritten: stay.filesWritten,
    requests: spend.requests,
    tokens: spend.tokens,
    costUsd: spend.costUsd,
    estimatedUsd: spend.estimatedUsd,
    unpricedRequests: spend.unpricedRequests,
    planUnits: spend.planUnits,
    activeMs: spend.activeMs,
  };
}

/** No rows give no sums, which means a cost of zero and not an unknown one. */
const sumsOf = (rows: readonly StayRow[]): Sums[] =>
  rows.length === 0 ? [] : [rows.reduce((tally, { ledger, shown }) => tally.add(ledger, shown), new Tally()).sums()];

export const spendOf = (rows: readonly StayRow[]): Spend => spendOfSums(sumsOf(rows));

/** A session with no stay cost nothing, as far as its channels show. */
export const sessionSpend = (rows: readonly StayRow[], { ofSession }: Coverage): Spend =>
  rows.length > 0 ? spendOf(rows) : new Tally().add([], ofSession).spend();

/** What some rows cost, and how much of it was rework, in a form that adds up. */
export interface Account {
  readonly all: readonly Sums[];
  readonly rework: readonly Sums[];
  readonly returns: number;
}

export const accountOf = (rows: readonly StayRow[]): Account => ({
  all: sumsOf(rows),
  rework: sumsOf(rows.filter(({ view }) => view.rework)),
  returns: rows.reduce((sum, { began, view }) => sum + (began ? Number(view.return) + view.relaunches : 0), 0),
});

export function balanceOf(accounts: readonly Account[]): Spend & Rework {
  const { costUsd: reworkUsd, activeMs: reworkMs } = spendOfSums(accounts.flatMap(({ rework }) => rework));
  const returns = sumBy(accounts, "returns");
  return { ...spendOfSums(accounts.flatMap(({ all }) => all)), returns, reworkUsd, reworkMs };
}
