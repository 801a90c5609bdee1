import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Postmortem, SessionView } from "../documents/postmortem.ts";
import type { Spend } from "../documents/totals.ts";
import type { WorkView } from "../documents/work.ts";
import { sumOfKnown } from "../postmortem/orchestrated.ts";
import { roundUsd } from "../postmortem/spend.ts";
import { pieceNamer, piecesBySession, sessionNamer } from "../postmortem/work-words.ts";
import type { WorkRow } from "./document.ts";

const elapsed = ({ startedAt, endedAt }: Pick<SessionView, "startedAt" | "endedAt">): number | null =>
  startedAt === null || endedAt === null ? null : endedAt - startedAt;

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

const authorsOf = (sessions: readonly SessionView[]): Pick<WorkRow, "harnesses" | "people"> => ({
  harnesses: harnessesOf(sessions),
  people: [...new Set(sessions.flatMap(({ person }) => person ?? []))],
});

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

  const wholes = [
    ...squads.map((squad) => ({ kind: "squad" as const, whole: squad, about: squad.outcome ?? squad.phase })),
    ...plans.map((plan) => ({ kind: "plan" as const, whole: plan, about: plan.outcome ?? "running" })),
  ];
  const listed = new Set(wholes.flatMap(({ whole }) => whole.sessions));
  const rows: WorkRow[] = [
    ...wholes.map(({ whole: { id, name, startedAt, elapsedMs, costUsd, sessions: ids }, ...rest }) => {
      const own = ids.flatMap((one) => byId.get(one) ?? []);
      const figures = {
        ...reworkOf([...new Set(ids.flatMap((one) => pieces.get(one) ?? []))]),
        findings: countOf(id, ...ids),
      };
      return { ...rest, id, name, ...authorsOf(own), startedAt, elapsedMs, costUsd, ...figures };
    }),
    ...work.map((piece) => {
      const name = calledPiece(piece);
      const { id, branches, startedAt, costUsd, delivered, pullRequests, reworkUnknownUsd } = piece;
      const whole = piece.sessions.filter((one) => pieces.get(one)?.length === 1);
      return {
        kind: "work" as const,
        id,
        name,
        about: branches.find((branch) => branch !== name) ?? null,
        ...authorsOf(piece.sessions.flatMap((one) => byId.get(one) ?? [])),
        startedAt,
        elapsedMs: elapsed(piece),
        costUsd,
        ...reworkOf([piece]),
        ending: { delivered, pullRequests, reworkUnknownUsd },
        findings: countOf(id, ...piece.runs, ...whole),
      };
    }),
    ...runs.map((run) => ({
      kind: "run" as const,
      id: run.id,
      name: run.name,
      about: run.workflow,
      ...authorsOf(run.stays.flatMap((id) => sessionOf.get(id) ?? [])),
      startedAt: run.startedAt,
      elapsedMs: elapsed(run),
      costUsd: run.costUsd,
      ...returnsOf(run, run.reworkUsd, run.returns),
      findings: countOf(run.id),
    })),
    ...sessions
      .filter(({ id, stays }) => !listed.has(id) && stays.every(({ run }) => run === null))
      .map((session) => ({
        kind: "session" as const,
        id: session.id,
        name: called(session) ?? session.id,
        about: null,
        ...authorsOf([session]),
        startedAt: session.startedAt,
        elapsedMs: elapsed(session),
        costUsd: session.costUsd,
        ...returnsOf(session, pieces.has(session.id) ? null : 0, 0),
        findings: countOf(session.id),
      })),
  ];
  return sortedBy(rows, ({ startedAt, id }) => [-(startedAt ?? 0), id]);
}

/** Drops the rows that are part of another row. */
export function wholesAmong(rows: readonly WorkRow[], { work, squads, plans }: Postmortem): WorkRow[] {
  const inTeams = new Set([...squads, ...plans].flatMap(({ sessions }) => sessions));
  const parts = new Set(
    work.flatMap(({ id, runs, sessions }) => [
      ...runs,
      ...sessions,
      ...(sessions.every((one) => inTeams.has(one)) ? [id] : []),
    ]),
  );
  return rows.filter(({ id }) => !parts.has(id));
}
