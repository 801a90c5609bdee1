// The post-mortem of many sessions: the server's figures for them all, and a list of the few that stand out.
import { Effect } from "effect";
import { plural } from "../../base/text/plural.ts";
import type { Track } from "../../domain/stay/track.ts";
import type { Window } from "../../domain/stay/window.ts";
import type { Grouping, Postmortem } from "../../projections/documents/postmortem.ts";
import { byCost } from "../../projections/postmortem/findings.ts";
import { TURNS_SHOWN } from "../../projections/postmortem/groups.ts";
import { combineProjects } from "../../projections/postmortem/postmortem.ts";
import { projectPostmortemOf } from "../../projections/postmortem/project-postmortem.ts";
import { costliestFirst } from "../../projections/postmortem/spend.ts";
import { findingsOfRuns } from "../../projections/why/causes.ts";
import { UNEXAMINED } from "../../projections/why/inquire.ts";
import { ExaminedPostmortem } from "../../projections/why/subject.ts";
import type { Server } from "../database/server.ts";
import { figuresOf } from "./figures.ts";
import { completed, fetchRecords, questionOf, type RecordRef } from "./records.ts";
import type { Selection } from "./selection.ts";

/** How many are listed for each way of standing out. */
const FOREMOST = 10;

interface Listing {
  readonly by?: Grouping | undefined;
  /** How many of the latest sessions to list, or with `by` session or work the costliest of those. */
  readonly limit: number;
  readonly also?: readonly RecordRef[];
}

const top = (table: string, order: string, count: number | "$2" = FOREMOST): string =>
  `(SELECT key, kind FROM ${table} ORDER BY ${order} DESC NULLS LAST, key LIMIT ${count})`;

const foremost = (server: Server, selection: Selection, { by, limit }: Listing) =>
  server.all<RecordRef>(
    `WITH s AS MATERIALIZED (SELECT key, kind, spent, turn_usd, began FROM (${selection.listed("sessions")}) own),
       r AS MATERIALIZED (
         SELECT key, 'run' AS kind, spent, return_usd, finding_usd, findings, broken FROM (${selection.listed("runs")}) own),
       w AS MATERIALIZED (SELECT key, 'work' AS kind, spent, rework_usd FROM (${selection.listed("pieces")}) own)
     ${[
       by === "work" ? top("w", "spent", "$2") : top("s", by === "session" ? "spent" : "began", "$2"),
       top("s", "spent"),
       top("s", "turn_usd", TURNS_SHOWN),
       top("w", "spent"),
       top("w WHERE rework_usd > 0", "rework_usd"),
       top("r", "spent"),
       top("r WHERE return_usd IS NOT NULL", "return_usd"),
       top("r WHERE findings > 0", "broken IS NULL, finding_usd"),
       top(`(${selection.teamwork}) own`, "began"),
     ].join(" UNION ")}`,
    selection.project,
    limit,
  );

/** Sessions that were fetched for another reason would leave gaps in the ranking. */
function costliestOf(
  { sessions, runs, work, turns = [], by }: Postmortem,
  limit: number,
): Pick<Postmortem, "sessions" | "runs" | "work" | "turns" | "by"> {
  const kept = new Set(sessions.toSorted(costliestFirst).slice(0, limit));
  const ids = new Set<string | null>([...kept].flatMap(({ id, stays }) => [id, ...stays.map((stay) => stay.id)]));
  return {
    sessions: sessions.filter((session) => kept.has(session)),
    runs: runs.filter(({ stays }) => stays.every((id) => ids.has(id))),
    work: work.filter((piece) => piece.sessions.every((id) => ids.has(id))),
    turns: turns.filter(({ session }) => ids.has(session)),
    by: { ...by, session: by.session?.filter(({ key }) => ids.has(key)) ?? [] },
  };
}

const mayBeIn = ({ since, until }: Window, { startedAt, endedAt }: Track): boolean =>
  (startedAt ?? since) < until && (endedAt ?? since) >= since;

export const overviewOf = Effect.fnUntraced(function* (server: Server, selection: Selection, listing: Listing) {
  const { by, limit, also = [] } = listing;
  const { figures, everyone } = yield* figuresOf(server, selection, by);
  const fetched = yield* fetchRecords(server, selection, [...(yield* foremost(server, selection, listing)), ...also]);
  const { window } = selection;
  const listed = new Set<unknown>(fetched.sessions);
  const question = questionOf(fetched);
  const few = projectPostmortemOf({ ...question, by });
  // A run or a piece that is only partly listed would show a part of its cost.
  const isListed = ({ session }: { readonly session: unknown }): boolean =>
    listed.has(session) || !mayBeIn(window, session as Track);
  const whole = new Set([
    ...question.runs.filter(({ stays }) => stays.every(isListed)).map(({ id }) => id),
    ...question.pieces.filter(({ turns }) => turns.every(isListed)).map(({ id }) => id),
  ]);
  const postmortem = combineProjects(
    [
      {
        ...figures,
        work: few.work.filter(({ id }) => whole.has(id)),
        turns: few.turns,
        sessions: few.sessions,
        runs: few.runs.filter(({ id }) => whole.has(id)),
        returns: few.returns.filter(({ run }) => whole.has(run)),
        findings: few.findings.filter(({ run }) => whole.has(run ?? "")),
        costliestTurns: few.costliestTurns,
        by: { ...few.by, ...figures.by },
      },
    ],
    { window, by },
  );
  const merged = completed(postmortem, fetched);
  const findings = byCost(
    findingsOfRuns(new ExaminedPostmortem(merged, { examinations: [], window, names: new Map() })),
  );
  const isPartial = merged.runs.length < everyone.runs && findings.length > 0;
  const unanswered = [
    ...merged.coverage.unanswered,
    ...(isPartial ? [`The findings are of ${merged.runs.length} of the ${plural(everyone.runs, "run")}.`] : []),
    UNEXAMINED,
  ];
  const overview = { ...merged, findings, coverage: { ...merged.coverage, unanswered }, everyone };
  return { postmortem: by === "session" ? { ...overview, ...costliestOf(overview, limit) } : overview, fetched };
});
