// Counts the pieces, turns and rounds of a selection. They span time, so unlike amounts they cannot be summed by day.
import { Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { isAlways } from "../../domain/stay/window.ts";
import { projectPostmortemOf } from "../../projections/postmortem/project-postmortem.ts";
import type { Server } from "../database/server.ts";
import { fetchRecords, questionOf, type RecordRef } from "./records.ts";
import type { Selection } from "./selection.ts";
import { OWNER, type Owner, type WorkCounts } from "./sums.ts";

/** A return of format 1 is in no piece, and counts where it began. */
const wholeCounts = ({ inProject, isWhole }: Selection): string => `
  SELECT ${OWNER}, 0 AS pieces, NULL::json AS rounds, json_build_object('all', sum(turns), 'unjudged', sum(unjudged),
    'inOtherLanguage', sum(in_other_language), 'onNoBranch', sum(on_no_branch)) AS turns
  FROM records WHERE kind = 'session' AND ${inProject} AND ${isWhole} GROUP BY ${OWNER}
  UNION ALL SELECT ${OWNER}, count(*)::int, NULL, NULL FROM pieces WHERE ${inProject} AND ${isWhole} GROUP BY ${OWNER}
  UNION ALL SELECT ${OWNER}, 0, json_build_object(cause, count(*)), NULL FROM (
    SELECT ${OWNER}, cause, p.began, p.ended FROM rounds JOIN pieces p ON p.key = piece
    UNION ALL SELECT ${OWNER}, cause, x.began, x.began FROM rounds x JOIN records ON key = session WHERE piece IS NULL
  ) own WHERE ${inProject} AND ${isWhole} GROUP BY ${OWNER}, cause`;

/** What was under way at an edge of the window is downloaded, and cut as its own machine would cut it. */
const cutCounts = Effect.fnUntraced(function* (server: Server, selection: Selection) {
  const { inProject, isCut, project } = selection;
  const named = yield* server.all<RecordRef>(
    `SELECT key, kind FROM records WHERE kind = 'session' AND ${inProject} AND ${isCut}
     UNION ALL SELECT key, 'work' FROM pieces WHERE ${inProject} AND ${isCut}`,
    project,
  );
  const fetched = yield* fetchRecords(server, selection, named);
  const keys = new Set(named.map(({ key }) => key));
  const question = questionOf(fetched);
  const byOwner = groupBy(
    fetched.sessions.filter(({ key }) => keys.has(key)),
    (session) => JSON.stringify([session.person, session.machine, session.project]),
  );
  const ofSessions = [...byOwner.values()].flatMap((sessions): WorkCounts | [] => {
    const [first] = sessions;
    return first ? { ...ownerOf(first), turns: projectPostmortemOf({ ...question, sessions }).rework.turns } : [];
  });

  const ids = new Set([...fetched.pieces].flatMap(([key, { id }]) => (keys.has(key) ? id : [])));
  const byId = new Map(fetched.sessions.map((session) => [session.id, session]));
  const ofPieces = projectPostmortemOf(question).work.flatMap(({ id, sessions, rounds }): WorkCounts[] => {
    const first = byId.get(sessions[0] ?? "");
    if (!first || !ids.has(id)) return [];
    return [
      { ...ownerOf(first), pieces: 1 },
      ...rounds.map(({ cause }) => ({ ...ownerOf(first), rounds: { [cause]: 1 } })),
    ];
  });
  return [...ofSessions, ...ofPieces];
});

const ownerOf = ({ person, machine, project }: Owner): Owner => ({ person, machine, project });

export const countWork = Effect.fnUntraced(function* (server: Server, selection: Selection) {
  const whole = yield* server.all<WorkCounts>(wholeCounts(selection), selection.project);
  return isAlways(selection.window) ? whole : [...whole, ...(yield* cutCounts(server, selection))];
});
