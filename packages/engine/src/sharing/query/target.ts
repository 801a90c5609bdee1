// One piece of work, run, session, squad or plan of anybody's. Only this downloads facts, and only its own sessions'.

import { Effect } from "effect";
import { focusOn } from "../../history/replay/answer.ts";
import { stayWorkOf } from "../../history/replay/page/stay-work.ts";
import { lanesIn, subjectOf } from "../../history/replay/page/subject-page.ts";
import { ambiguity, TargetError } from "../../history/replay/target.ts";
import type { Grouping } from "../../projections/documents/postmortem.ts";
import { combineProjects } from "../../projections/postmortem/postmortem.ts";
import { projectPostmortemOf } from "../../projections/postmortem/project-postmortem.ts";
import type { SubjectPage } from "../../projections/ui/document.ts";
import { identityOf } from "../../projections/ui/project.ts";
import { weeksOf } from "../../projections/ui/weeks.ts";
import { workflowPages } from "../../projections/ui/workflows.ts";
import { examine } from "../../projections/why/examine.ts";
import { inquire } from "../../projections/why/inquire.ts";
import { namesIn } from "../../projections/why/names.ts";
import { loadConfig } from "../../store/config/config.ts";
import { loadPrices } from "../../store/prices/prices.ts";
import type { Server } from "../database/server.ts";
import { unpackFacts } from "../rows/facts.ts";
import { withOldRounds } from "./old-sessions.ts";
import { completed, fetchRecords, questionOf, type RecordRef } from "./records.ts";
import type { Selection } from "./selection.ts";

interface MatchedRecord extends RecordRef {
  readonly id: string;
  readonly name: string | null;
  readonly person: string;
}

/**
 * In the order of one machine's search: the id, the name, the start of an id, a part of a name.
 * A run that only borrows its piece's name gives way to it.
 */
const matchesIn = ({ inProject }: Selection): string => `
  SELECT DISTINCT ON (id, coalesce(copy_of, key)) * FROM (
    SELECT *, rank() OVER (ORDER BY fit) AS place FROM (
      SELECT *, CASE
        WHEN id = $2 THEN 0 WHEN lower(name) = lower($2) THEN 1 + size
        WHEN starts_with(id, $2) THEN 6 WHEN strpos(lower(name), lower($2)) > 0 THEN 7 + size END AS fit
      FROM (
        SELECT kind, key, id, name, person, project, CASE kind WHEN 'session' THEN 4 ELSE 0 END AS size, copy_of FROM records
        UNION ALL SELECT 'work', key, id, name, person, project, 2, NULL FROM pieces
        UNION ALL SELECT 'run', key, id, name, person, project,
          CASE WHEN name IN (SELECT name FROM pieces) THEN 3 ELSE 1 END, NULL FROM runs
      ) everything
    ) fitted WHERE fit IS NOT NULL AND ${inProject}
  ) ranked WHERE place = 1 ORDER BY id, coalesce(copy_of, key), copy_of NULLS FIRST`;

export const matchesOf = (server: Server, selection: Selection, wanted: string) =>
  server.all<MatchedRecord>(matchesIn(selection), selection.project, wanted.replaceAll("\0", ""));

export const findRecord = Effect.fnUntraced(function* (server: Server, selection: Selection, wanted: string) {
  const latest = `SELECT * FROM (${selection.listed("sessions")}) own ORDER BY ended DESC NULLS LAST, key LIMIT 1`;
  const found = yield* wanted === "last"
    ? server.all<MatchedRecord>(latest, selection.project)
    : matchesOf(server, selection, wanted);
  const [target, other] = found;
  if (other)
    return yield* ambiguity(
      wanted,
      found.map(({ kind, id, name, person }) => `${kind} ${id}  ${person}  ${name ?? ""}`),
    );
  const message = `Nothing in the team's history matches "${wanted}". \`escouade replay --everyone\` lists what there is.`;
  return target ?? (yield* new TargetError({ message }));
});

export const openTarget = Effect.fnUntraced(function* (
  server: Server,
  selection: Selection,
  target: MatchedRecord,
  by?: Grouping,
) {
  const fetched = yield* fetchRecords(server, selection, [target]);
  const { sessions, squads, plans, graphs, window } = fetched;
  const only = target.kind === "run" ? fetched.runs.get(target.key) : undefined;
  const onlyPiece = target.kind === "work" ? fetched.pieces.get(target.key) : undefined;
  const question = { ...questionOf(fetched), only, onlyPiece, by };
  const own = combineProjects([withOldRounds(projectPostmortemOf(question), sessions)], question);
  const { postmortem: merged, unfinished } = focusOn(
    target.kind,
    own,
    completed(own, fetched),
    [...squads, ...plans],
    question.pieces,
  );

  const prices = yield* (yield* loadPrices(yield* loadConfig)).list;
  const query = "SELECT key, facts FROM bodies WHERE key = ANY ($1)";
  const rows = yield* server.all<{ key: string; facts: string }>(
    query,
    sessions.map(({ key }) => key),
  );
  const facts = new Map(rows.map((row) => [row.key, row.facts]));
  const traces = sessions.map(({ key, harness, id, folder }) =>
    unpackFacts(facts.get(key) ?? "", { harness, session: id, folder }, prices),
  );
  const postmortem = inquire(merged, {
    examinations: traces.map((trace) => examine(trace, window)),
    window,
    names: namesIn(merged),
    isOfPiece: onlyPiece !== undefined,
    unfinished,
  });
  const subject = { kind: target.kind, id: target.id };
  const [first] = [...merged.squads, ...merged.plans, ...sessions];
  const subjectPage = (): SubjectPage => ({
    subject: subjectOf(subject, postmortem),
    project: first ? identityOf(first.project) : null,
    postmortem,
    lanes: lanesIn(postmortem, traces, window, target.kind),
    marks: [],
    workflows: workflowPages(postmortem, () => ({ version: (name) => graphs.get(name), at: () => [] })),
    papers: [],
    weeks: weeksOf(postmortem),
  });
  const stayWork = () => stayWorkOf({ sessions, onlyPiece }, question.pieces, postmortem);
  return { postmortem, subject, subjectPage, stayWork };
});
