// One project's part of a post-mortem, as plain JSON whose figures can still be added to other projects'.

import { sortedBy } from "../../base/collections.ts";
import type { FoldedRun, PlacedTrack } from "../../domain/run/run.ts";
import { isAlways, isInside, type Window } from "../../domain/stay/window.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Grouping, Postmortem, SessionView } from "../documents/postmortem.ts";
import { type Coverage, coverageOf } from "./coverage.ts";
import { costliestTurns, type GroupSums, sumsBy } from "./groups.ts";
import { type Account, accountOf, indexRuns, partOfRow, rowsOf, type StayRow, sessionSpend } from "./rows.ts";
import { findingsOf } from "./run-findings.ts";
import { returnViews, rowsByRun, runView, type StepAccount, stepAccounts } from "./runs.ts";
import { PieceIndex } from "./turn-costs.ts";
import { type ReworkAccount, workOf } from "./work.ts";

export interface PostmortemInputs {
  readonly sessions: readonly PlacedTrack[];
  /** All the runs of the sessions' projects. */
  readonly runs: readonly FoldedRun[];
  /** All the pieces of work of the sessions' projects. */
  readonly pieces: readonly Piece[];
  /** Keeps only this run's stays, or this piece's turns. */
  readonly only?: FoldedRun | undefined;
  readonly onlyPiece?: Piece | undefined;
  readonly window: Window;
  readonly by?: Grouping | undefined;
  /** The adapters say what each channel can show. */
  readonly adapters: readonly Pick<Adapter, "harness" | "abilities">[];
}

/** Runs never cross projects, so one project's part can be cached while the others change. */
export interface ProjectPostmortem
  extends Required<
    Pick<Postmortem, "work" | "turns" | "sessions" | "runs" | "returns" | "costliestTurns" | "findings">
  > {
  readonly warnings: readonly string[];
  readonly account: Account;
  readonly rework: ReworkAccount;
  readonly steps: readonly StepAccount[];
  readonly by: { readonly [Key in Grouping]?: readonly GroupSums[] };
  readonly counts: Readonly<Record<"rows" | "turns" | "waitingMs" | "unmeteredStays" | "outsideUsd", number>>;
}

export const groupingsOf = (by: Grouping | undefined): Grouping[] => [
  ...new Set<Grouping>(["model", "subagent", "command", by ?? "model"]),
];

export function projectPostmortemOf(question: PostmortemInputs): ProjectPostmortem {
  const { window, only, onlyPiece } = question;
  const index = indexRuns(question.runs);
  const pieces = new PieceIndex(question.pieces);
  const sessions = sortedBy(question.sessions, ({ startedAt, harness, id }) => [startedAt ?? 0, harness, id]).flatMap(
    (session) => {
      if (!overlaps(window, session)) return [];
      const adapter = question.adapters.find(({ harness }) => harness === session.harness);
      const coverage = coverageOf(session, adapter?.abilities);
      const rows = rowsOf(session, coverage, index, window)
        .filter(
          ({ run, began, stay }) => (!only || run === only) && (began || stay.ledger.length > 0 || stay.turns > 0),
        )
        .flatMap((row) =>
          onlyPiece ? (partOfRow(row, (entry) => pieces.pieceOf(session, entry) === onlyPiece) ?? []) : row,
        );
      const isListed = rows.length > 0 || (!only && session.stays.length === 0 && isInside(window, session.startedAt));
      return isListed ? [{ rows, view: sessionView(session, coverage, rows), session }] : [];
    },
  );

  const rows = sessions.flatMap((session) => session.rows);
  const runs = rowsByRun(rows);
  return {
    ...workOf(sessions, pieces, window, onlyPiece),
    sessions: sessions.map(({ view }) => view),
    runs: runs.map(([run, own]) => runView(run, own)),
    returns: runs.flatMap(([run, own]) => returnViews(run, own)),
    costliestTurns: costliestTurns(rows),
    findings: runs.flatMap(([run, own]) => findingsOf(run, own)),
    warnings: sessions.flatMap(({ session }) => session.doubts ?? []),
    account: accountOf(rows),
    steps: stepAccounts(rows),
    by: Object.fromEntries(groupingsOf(question.by).map((grouping) => [grouping, sumsBy(rows, grouping, pieces)])),
    counts: {
      rows: rows.length,
      turns: turnsIn(rows),
      waitingMs: rows.reduce((sum, { view }) => sum + view.waitingMs, 0),
      unmeteredStays: sessions.flatMap(({ session, view, rows: own }) =>
        session.remainder ? [] : own.filter((row) => isUnmetered(row, view)),
      ).length,
      outsideUsd: rows.reduce((sum, { view }) => sum + (view.step === null ? (view.costUsd ?? 0) : 0), 0),
    },
  };
}

function overlaps(window: Window, { startedAt, endedAt }: PlacedTrack): boolean {
  return startedAt === null || endedAt === null
    ? isAlways(window)
    : startedAt < window.until && endedAt >= window.since;
}

const turnsIn = (rows: readonly StayRow[]): number => rows.reduce((sum, { view }) => sum + view.turns, 0);

const isUnmetered = ({ stay, view: { tokens, costUsd } }: StayRow, { missing }: SessionView): boolean =>
  stay.unseenSubagents > 0 || (missing.includes("cost") && tokens === null && costUsd === null);

function sessionView(session: PlacedTrack, coverage: Coverage, rows: readonly StayRow[]): SessionView {
  return {
    id: session.id,
    harness: session.harness,
    project: session.project,
    title: session.title,
    branch: session.branch,
    forkedFrom: session.parent,
    teams: session.teams,
    missing: coverage.missing,
    startedAt: session.startedAt,
    endedAt: session.endedAt,
    turns: turnsIn(rows),
    lastEdit: null,
    ...sessionSpend(rows, coverage),
    stays: rows.filter(({ stay }) => stay !== session.remainder).map(({ view }) => view),
  };
}
