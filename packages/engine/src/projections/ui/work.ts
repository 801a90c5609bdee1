import { groupBy, sortedBy } from "../../base/collections.ts";
import type { PlanView } from "../documents/plan.ts";
import type { Postmortem, RunView, SessionView } from "../documents/postmortem.ts";
import type { SquadView } from "../documents/squad.ts";
import type { Spend } from "../documents/totals.ts";
import type { WorkView } from "../documents/work.ts";
import { sumOfKnown } from "../postmortem/orchestrated.ts";
import { roundUsd } from "../postmortem/spend.ts";
import { pieceNamer, piecesBySession, sessionNamer } from "../postmortem/work-words.ts";
import type { WorkRow } from "./document.ts";

type Rework = Pick<WorkRow, "firstTryUsd" | "reworkUsd" | "reworkUnknownUsd" | "rounds" | "ending">;

/** The rework of a piece, or of all the pieces of a squad or a plan. */
function reworkOf(pieces: readonly WorkView[]): Rework {
  const sum = (key: "firstTryUsd" | "reworkUsd" | "reworkUnknownUsd"): number | null =>
    sumOfKnown(pieces.map((piece) => ({ costUsd: piece[key] })));
  return {
    firstTryUsd: sum("firstTryUsd"),
    reworkUsd: sum("reworkUsd"),
    reworkUnknownUsd: sum("reworkUnknownUsd") ?? 0,
    rounds: pieces.flatMap(({ rounds }) => rounds.map(({ cause }) => ({ cause }))),
    ending: null,
  };
}

/** The rework of a run or a session, whose stays show only returns. */
function returnsOf({ costUsd }: Spend, reworkUsd: number | null, returns: number): Rework {
  const rounds = Array.from({ length: returns }, () => ({ cause: "return" as const }));
  const firstTryUsd = costUsd === null || reworkUsd === null ? null : roundUsd(costUsd - reworkUsd);
  return { firstTryUsd, reworkUsd, reworkUnknownUsd: 0, rounds, ending: null };
}

export const harnessesOf = (sessions: readonly SessionView[]): string[] =>
  [...new Set(sessions.map(({ harness }) => harness))].sort();

type Listed = Pick<WorkRow, "id" | "startedAt" | "costUsd"> &
  ({ readonly endedAt: number | null } | Pick<WorkRow, "elapsedMs">);

/** What every kind of row has. */
function rowOf(kind: WorkRow["kind"], view: Listed, sessions: readonly SessionView[]) {
  const { id, startedAt, costUsd } = view;
  const elapsedMs =
    "elapsedMs" in view
      ? view.elapsedMs
      : startedAt === null || view.endedAt === null
        ? null
        : view.endedAt - startedAt;
  const people = [...new Set(sessions.flatMap(({ person }) => person ?? []))];
  return { kind, id, harnesses: harnessesOf(sessions), people, startedAt, elapsedMs, costUsd };
}

/** Lists everything that has a page of its own, latest first. */
export function workIn(postmortem: Postmortem): WorkRow[] {
  const { work, sessions, runs, squads, plans, findings } = postmortem;
  const pieces = piecesBySession(postmortem);
  const called = sessionNamer(postmortem);
  const calledPiece = pieceNamer(postmortem);
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const sessionOf = new Map(sessions.flatMap((session) => session.stays.map(({ id }) => [id, session] as const)));
  const about = groupBy(
    findings.flatMap((finding) =>
      [finding.work, finding.run, finding.squad, finding.plan, finding.session].map((id) => ({ id, finding })),
    ),
    ({ id }) => id,
  );
  const countOf = (...ids: string[]): number =>
    new Set(ids.flatMap((id) => about.get(id) ?? []).map(({ finding }) => finding)).size;

  const sessionsOf = (ids: readonly string[]): SessionView[] => ids.flatMap((id) => byId.get(id) ?? []);
  const sessionsIn = ({ stays }: RunView): SessionView[] => stays.flatMap((id) => sessionOf.get(id) ?? []);
  const teamRow = (kind: "squad" | "plan", team: SquadView | PlanView, state: string): WorkRow => ({
    ...rowOf(kind, team, sessionsOf(team.sessions)),
    name: team.name,
    about: state,
    ...reworkOf([...new Set(team.sessions.flatMap((one) => pieces.get(one) ?? []))]),
    findings: countOf(team.id, ...team.sessions),
  });
  const listed = new Set([...squads, ...plans].flatMap((team) => team.sessions));
  const rows: WorkRow[] = [
    ...squads.map((squad) => teamRow("squad", squad, squad.outcome ?? squad.phase)),
    ...plans.map((plan) => teamRow("plan", plan, plan.outcome ?? "running")),
    ...work.map((piece) => {
      const name = calledPiece(piece);
      const { id, branches, delivered, pullRequests, reworkUnknownUsd } = piece;
      const whole = piece.sessions.filter((one) => pieces.get(one)?.length === 1);
      return {
        ...rowOf("work", piece, sessionsOf(piece.sessions)),
        name,
        about: branches.find((branch) => branch !== name) ?? null,
        ...reworkOf([piece]),
        ending: { delivered, pullRequests, reworkUnknownUsd },
        findings: countOf(id, ...piece.runs, ...whole),
      };
    }),
    ...runs.map((run) => ({
      ...rowOf("run", run, sessionsIn(run)),
      name: run.name,
      about: run.workflow,
      ...returnsOf(run, run.reworkUsd, run.returns),
      findings: countOf(run.id),
    })),
    ...sessions
      .filter(({ id, stays }) => !listed.has(id) && stays.every(({ run }) => run === null))
      .map((session) => ({
        ...rowOf("session", session, [session]),
        name: called(session) ?? session.id,
        about: null,
        ...returnsOf(session, pieces.has(session.id) ? null : 0, 0),
        findings: countOf(session.id),
      })),
  ];
  return sortedBy(rows, ({ startedAt, id }) => [-(startedAt ?? 0), id]);
}

/** Drops the rows that are part of another row. */
export function wholesAmong(rows: readonly WorkRow[], { work, squads, plans }: Postmortem): WorkRow[] {
  const inTeams = new Set([...squads, ...plans].flatMap(({ sessions }) => sessions));
  const parts = new Set(work.flatMap(({ runs, sessions }) => [...runs, ...sessions]));
  for (const { id, sessions } of work) if (sessions.every((one) => inTeams.has(one))) parts.add(id);
  return rows.filter(({ id }) => !parts.has(id));
}
