// Has PostgreSQL add up a selection. Only sums come back, however long the history is.
import { Effect } from "effect";
import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Grouping } from "../../projections/documents/postmortem.ts";
import type { Everyone, SessionSummary, TeamShare } from "../../projections/documents/team.ts";
import { localDay } from "../../projections/postmortem/groups.ts";
import type { ProjectPostmortem } from "../../projections/postmortem/project-postmortem.ts";
import { type Cohort, summaryOfCohorts } from "../../projections/postmortem/session-summary.ts";
import { costliestFirst } from "../../projections/postmortem/spend.ts";
import { SUMS } from "../database/schema/tables.ts";
import type { Server } from "../database/server.ts";
import type { Selection } from "./selection.ts";
import {
  accountOf,
  countIn,
  groupSums,
  KEPT_APART,
  OWNER,
  type Owner,
  reworkAccountOf,
  type SumRow,
  stepAccounts,
  totalsOf,
  type WorkCounts,
} from "./sums.ts";
import { countWork } from "./work-counts.ts";

interface Parts {
  readonly sums: readonly SumRow[];
  readonly cohorts: readonly (Cohort & Owner)[];
  readonly counts: readonly (Owner & { readonly runs: number; readonly broken: number })[];
  readonly work: readonly WorkCounts[];
}

const summaryOf = ({ sums, cohorts, counts, work }: Parts): SessionSummary & Pick<Everyone, "pieces"> => ({
  pieces: work.reduce((sum, { pieces = 0 }) => sum + pieces, 0),
  ...summaryOfCohorts(
    cohorts,
    counts.reduce((sum, { runs }) => sum + runs, 0),
    countIn([...sums, ...counts], "broken"),
  ),
});

function sharesOf(parts: Parts, of: keyof Owner): TeamShare[] {
  const keyOf = (row: Owner): string | null => row[of];
  const sums = groupBy(parts.sums, keyOf);
  const cohorts = groupBy(parts.cohorts, keyOf);
  const counts = groupBy(parts.counts, keyOf);
  const work = groupBy(parts.work, keyOf);
  const keys = sortedBy(new Set([...sums.keys(), ...cohorts.keys(), ...counts.keys()]), (key) => [key ?? ""]);
  const shares = keys.map((key) => {
    const own = {
      sums: sums.get(key) ?? [],
      cohorts: cohorts.get(key) ?? [],
      counts: counts.get(key) ?? [],
      work: work.get(key) ?? [],
    };
    const { pieces, sessions, runs, brokenRules, harnesses, endedAt } = summaryOf(own);
    const all = (name: "person" | "machine"): string[] =>
      [...new Set([...own.cohorts, ...own.counts].map((row) => row[name]))].sort();
    const counted = { pieces, sessions, runs, brokenRules, harnesses, endedAt };
    return { key, people: all("person"), machines: all("machine"), ...counted, ...totalsOf(own.sums, own.work) };
  });
  return shares.sort(costliestFirst);
}

/** These groupings have no stored sums, so they read every amount in the window. */
const rareSums = Effect.fnUntraced(function* (server: Server, selection: Selection, by: "day" | "branch" | "work") {
  const column = { day: "slot", branch: "branch", work: "piece" }[by];
  const key = by === "work" ? "(SELECT id FROM pieces WHERE pieces.key = piece)" : column;
  const rows = yield* server.all<SumRow & { key: number | string | null }>(
    `SELECT ${key} AS key, ${KEPT_APART}, ${SUMS} FROM (${selection.amounts(selection.onDays)}) own JOIN labels USING (label)
     WHERE ${selection.inProject} GROUP BY ${column}, ${KEPT_APART}`,
    selection.project,
  );
  return groupSums(rows, (row) => (typeof row.key === "number" ? localDay(row.key) : row.key));
});

/** The post-mortem that this returns has all the figures, and lists nothing. */
export const figuresOf = Effect.fnUntraced(function* (server: Server, selection: Selection, by?: Grouping) {
  const { project, inProject } = selection;
  const sets = [`${OWNER}, harness`, "workflow, step, step_order", "family, subagent, command"];
  const rows = yield* server.all<SumRow & { is_whose: boolean; is_step: boolean }>(
    `SELECT grouping(person) = 0 AS is_whose, grouping(step) = 0 AS is_step, ${sets}, ${KEPT_APART}, ${SUMS}
     FROM (SELECT label, ${SUMS} FROM (${selection.figures}) parts GROUP BY label) own JOIN labels USING (label)
     WHERE ${inProject} GROUP BY ${KEPT_APART}, GROUPING SETS (${sets.map((set) => `(${set})`)})`,
    project,
  );
  const cohorts = yield* server.all<Parts["cohorts"][number]>(
    `SELECT ${OWNER}, harness, missing, count(*)::int AS sessions, bool_or(has_unknown_step) AS "hasUnknownStep",
       min(began) AS "startedAt", max(ended) AS "endedAt"
     FROM (${selection.listed("sessions")}) own GROUP BY ${OWNER}, harness, missing ORDER BY min(began), harness`,
    project,
  );
  const counts = yield* server.all<Parts["counts"][number]>(
    `SELECT ${OWNER}, count(*)::int AS runs, 0 AS broken FROM (${selection.listed("runs")}) own GROUP BY ${OWNER}
     UNION ALL SELECT ${OWNER}, 0, sum(broken) FROM (${selection.teamwork}) own GROUP BY ${OWNER}`,
    project,
  );
  const work = yield* countWork(server, selection);

  const sums = rows.filter((row) => row.is_whose);
  const ofSteps = rows.filter((row) => row.is_step);
  const ofWork = rows.filter((row) => !row.is_whose && !row.is_step);
  const { turns, waitingMs, unmeteredStays } = totalsOf(sums, work);
  const outside = ofSteps.filter(({ step, shows_cost }) => step === null && shows_cost);
  const figures: ProjectPostmortem = {
    work: [],
    turns: [],
    rework: reworkAccountOf(sums, work),
    sessions: [],
    runs: [],
    returns: [],
    costliestTurns: [],
    findings: [],
    warnings: [],
    account: accountOf(sums),
    steps: stepAccounts(ofSteps),
    by: {
      model: groupSums(ofWork, ({ family }) => family, "busy_ms"),
      subagent: groupSums(ofWork, ({ subagent }) => subagent, "busy_ms"),
      command: groupSums(ofWork, ({ command }) => command),
      harness: groupSums(sums, ({ harness }) => harness),
      project: groupSums(sums, (row) => row.project),
      ...((by === "day" || by === "branch" || by === "work") && { [by]: yield* rareSums(server, selection, by) }),
    },
    counts: {
      rows: countIn(sums, "stays"),
      turns,
      waitingMs,
      unmeteredStays,
      outsideUsd: countIn(outside, "cost_usd"),
    },
  };
  const parts = { sums, cohorts, counts, work };
  const everyone: Everyone = {
    database: server.name,
    ...summaryOf(parts),
    by: { person: sharesOf(parts, "person"), machine: sharesOf(parts, "machine"), project: sharesOf(parts, "project") },
  };
  return { figures, everyone };
});
