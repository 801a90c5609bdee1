// What the page shows of a team: all its projects, and each one.
import { Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { NotFound } from "../../live/ui/page-reader.ts";
import type { TeamShare } from "../../projections/documents/team.ts";
import { combineProjects } from "../../projections/postmortem/postmortem.ts";
import type { Overview, ProjectPage, ProjectSummary, Week, WorkRow } from "../../projections/ui/document.ts";
import { identityOf, MAX_FINDINGS } from "../../projections/ui/project.ts";
import { sumOfWeeks } from "../../projections/ui/weeks.ts";
import { workIn } from "../../projections/ui/work.ts";
import { type WayPassage, waysOf } from "../../projections/ui/workflows.ts";
import { DAY_MS, DAY_ZERO } from "../database/schema/tables.ts";
import type { Server } from "../database/server.ts";
import { figuresOf } from "./figures.ts";
import { overviewOf } from "./overview.ts";
import type { RecordRef } from "./records.ts";
import { projectAround } from "./replay.ts";
import { Selection } from "./selection.ts";

/** The last week that a date can name. */
const LAST_WEEK = 2_900_000;

const weekOf = (time: string): string => `floor((${time} - (${DAY_ZERO})) / ${7 * DAY_MS}) * 7`;

/** Weeks are in UTC, since a team has no one time zone. A session and a round count where they began. */
const weeksIn = Effect.fnUntraced(function* (server: Server, { inProject, project }: Selection) {
  const rows = yield* server.all<Omit<Week, "day"> & { project: string | null; day: number }>(
    `SELECT project, day, coalesce(sum(cost_usd), 0) AS "costUsd", 0 AS sessions, coalesce(sum(returns), 0) AS returns,
       0 AS "reworkUsd"
     FROM sums JOIN labels USING (label) WHERE days = 7 AND ${inProject} GROUP BY 1, 2
     UNION ALL SELECT project, ${weekOf("began")}, 0, count(*)::int, 0, 0
     FROM records WHERE kind = 'session' AND began >= 0 AND ${inProject} GROUP BY 1, 2
     UNION ALL SELECT project, ${weekOf("x.began")}, 0, 0, 0, coalesce(sum(x.cost_usd), 0)
     FROM rounds x JOIN records ON key = session WHERE x.began >= 0 AND ${inProject} GROUP BY 1, 2`,
    project,
  );
  const weeks = rows
    .filter(({ day }) => day < LAST_WEEK)
    .map((row) => ({ ...row, day: new Date(DAY_ZERO + row.day * DAY_MS).toISOString().slice(0, 10) }));
  return groupBy(weeks, (week) => week.project);
});

function summaryOf(share: TeamShare, weeks: readonly Week[] = []): ProjectSummary {
  const { key, harnesses, sessions, runs, pieces, costUsd, reworkUsd, reworkUnknownUsd, brokenRules } = share;
  const figures = { harnesses, sessions, runs, pieces, costUsd, reworkUsd, reworkUnknownUsd, brokenRules };
  return {
    ...identityOf(key),
    path: key,
    unmeteredStays: share.unmeteredStays,
    ...figures,
    lastAt: share.endedAt,
    weeks: sumOfWeeks(weeks),
  };
}

export const overviewPage = Effect.fnUntraced(function* (server: Server, folder: string) {
  const selection = new Selection(ALWAYS);
  const { figures, everyone } = yield* figuresOf(server, selection);
  const weeks = yield* weeksIn(server, selection);
  const { here } = yield* projectAround(server, folder);
  const overview: Overview = {
    here: here === undefined ? "" : identityOf(here).id,
    projects: everyone.by.project.map((share) => summaryOf(share, weeks.get(share.key))),
    weeks: sumOfWeeks([...weeks.values()].flat()),
    warnings: combineProjects([figures], { window: ALWAYS }).warnings,
    everyone,
  };
  return overview;
});

/** A project's work, as `wholesAmong` lists it. Only what was sent in format 1 has runs that are in no piece. */
const WORK = `
  WITH own AS MATERIALIZED (SELECT * FROM records WHERE coalesce(project, '') = $1),
    crews AS MATERIALIZED (SELECT unnest(members) AS session FROM own), work AS (
      SELECT 'work' AS kind, key, id, started AS began FROM pieces p
      WHERE coalesce(project, '') = $1 AND key IN (SELECT piece FROM parts WHERE session NOT IN (TABLE crews))
      UNION ALL SELECT 'run', key, id, began FROM runs r WHERE coalesce(project, '') = $1
        AND NOT EXISTS (SELECT FROM stays JOIN parts USING (session) WHERE run = r.key)
      UNION ALL SELECT kind, key, id, began FROM own WHERE kind <> 'session'
        OR NOT has_run AND key NOT IN (TABLE crews) AND NOT EXISTS (SELECT FROM parts WHERE session = own.key)
    )
  SELECT kind, key, id, (count(*) OVER ())::int AS count FROM work ORDER BY began DESC NULLS LAST, id LIMIT $2`;

const RUNS = "'run' AS kind, key, id FROM runs WHERE coalesce(project, '') = $1";

const TRIPS = `
  WITH own AS MATERIALIZED (SELECT * FROM stays JOIN labels USING (label) WHERE coalesce(project, '') = $1)
  SELECT workflow, came_from AS "from", step AS "to", is_return AS back, is_lap AS "isLap", count(*)::int AS times,
    coalesce(max(return_count), 0) AS count, CASE WHEN is_return THEN sum(return_usd) ELSE 0 END AS "costUsd"
  FROM own WHERE is_return OR came_from <> step GROUP BY 1, 2, 3, 4, 5
  UNION ALL SELECT workflow, step, step, true, false, sum(relaunches), max(relaunches), NULL
  FROM own WHERE relaunches > 0 GROUP BY 1, 2`;

export const projectPage = Effect.fnUntraced(function* (server: Server, id: string, limit: number) {
  const all = yield* server.all<{ project: string | null }>("SELECT DISTINCT project FROM records");
  const { project } = all.find((one) => identityOf(one.project).id === id) ?? {};
  if (project === undefined) return yield* new NotFound({ message: "No project has that id." });
  const selection = new Selection(ALWAYS, project);
  const listed = (query: string, ...more: number[]) =>
    server.all<RecordRef & { id: string; count?: number }>(query, selection.project, ...more);
  const latest = yield* listed(WORK, limit);
  const runs = yield* listed(`SELECT ${RUNS} ORDER BY began DESC NULLS LAST, id LIMIT $2`, limit);
  // The latest run of each workflow gives its graph. The busiest workflow comes first.
  const ofGraphs = yield* listed(`SELECT * FROM (
    SELECT DISTINCT ON (workflow) count(*) OVER (PARTITION BY workflow) AS played, ${RUNS}
    ORDER BY workflow, began DESC NULLS LAST) latest ORDER BY played DESC, key`);
  const also = [...latest, ...runs, ...ofGraphs];
  const { postmortem, fetched } = yield* overviewOf(server, selection, { limit: 0, also });
  const trips = groupBy(
    yield* server.all<WayPassage & { workflow: string }>(TRIPS, selection.project),
    (trip) => trip.workflow,
  );

  const workflows = ofGraphs.flatMap(({ key }) => {
    const workflow = fetched.runs.get(key)?.stays.at(-1)?.graph.workflow;
    if (!workflow) return [];
    const steps = workflow.steps.map(({ name }) => {
      const found = postmortem.steps.find((one) => one.workflow === workflow.name && one.step === name);
      const { stays = 0, costUsd = 0, reworkUsd = 0, activeMs = 0 } = found ?? {};
      return { step: name, stays, costUsd, reworkUsd, activeMs };
    });
    return { workflow, steps, ways: waysOf(workflow, trips.get(workflow.name) ?? []) };
  });
  const { everyone } = postmortem;
  const rows = workIn(postmortem);
  const rowsOf = (named: typeof latest): WorkRow[] => {
    const ids = new Set(named.map((one) => one.id));
    return rows.filter((row) => ids.has(row.id));
  };
  const page: ProjectPage = {
    project: summaryOf(everyone.by.project[0] as TeamShare, (yield* weeksIn(server, selection)).get(project)),
    workflows,
    causes: postmortem.causes,
    work: rowsOf(latest),
    runs: rowsOf(runs),
    moreWork: (latest[0]?.count ?? 0) - latest.length,
    findings: postmortem.findings.slice(0, MAX_FINDINGS),
    everyone,
  };
  return page;
});
