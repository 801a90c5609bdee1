// The few sessions that a piece of work, a run or a session needs, so that opening it does not fold a whole project.
import { Effect } from "effect";
import { addTo, groupBy } from "../../base/collections.ts";
import { digest } from "../../base/text/hash.ts";
import type { Family, SessionIndex } from "../../history/sessions/session-index.ts";
import type { Postmortem, StayView } from "../../projections/documents/postmortem.ts";
import type { WorkView } from "../../projections/documents/work.ts";

/** Digests of a subject's runs and of its pieces of work, then the ids of the sessions that are needed to fold them. */
export type SessionSubset = readonly [runs: string, work: string, ...sessions: string[]];

const signatureOf = (stays: readonly StayView[]): string =>
  digest(stays.flatMap(({ id, step, run }) => (step === null ? [] : `${id} ${run}`)).join());

/** Other sessions can name a piece, show it merged, or tell that its branch is a trunk. */
const digestOfPieces = (id: string, pieces: readonly WorkView[]): string =>
  digest(
    JSON.stringify(
      pieces.map((piece) => [
        [piece.id, piece.name, piece.delivered, piece.branches],
        piece.id === id && [piece.turns, piece.runs, piece.reworkUsd],
      ]),
    ),
  );

function piecesById(work: readonly WorkView[]): Map<string, WorkView[]> {
  const pieces = new Map<string, WorkView[]>();
  for (const piece of work) for (const id of [piece.id, ...piece.runs, ...piece.sessions]) addTo(pieces, id, piece);
  return pieces;
}

/** The subset of each piece of work, each run, and each session that is in no run and no team, by id. */
export function subsetsIn({ sessions, work }: Postmortem): Record<string, SessionSubset> {
  const pieces = piecesById(work);
  const subset = (id: string, stays: readonly StayView[], own: readonly string[]): [string, SessionSubset] => {
    const served = pieces.get(id) ?? [];
    const all = new Set([...own, ...served.flatMap((piece) => piece.sessions)]);
    return [id, [signatureOf(stays), digestOfPieces(id, served), ...all]];
  };
  const placed = sessions.flatMap(({ id, stays }) => stays.map((stay) => ({ id, stay })));
  const ofRuns = [...groupBy(placed, ({ stay }) => stay.run)].flatMap(([run, own]) => {
    const stays = own.map(({ stay }) => stay);
    const ids = own.map(({ id }) => id);
    return run === null ? [] : [subset(run, stays, ids)];
  });
  const alone = sessions.filter(({ stays, teams }) => teams.length === 0 && stays.every(({ run }) => run === null));
  return Object.fromEntries([
    ...work.map(({ id }) => subset(id, [], [])),
    ...ofRuns,
    ...alone.map(({ id }) => subset(id, [], [id])),
  ]);
}

/** Whether the subset alone gave the same runs and pieces as the whole project did, up to an instant. */
export function matchesWhole(
  { sessions, work }: Postmortem,
  id: string,
  [runs, pieces]: SessionSubset,
  until: number | null,
): boolean {
  const isKnown = ({ startedAt }: StayView | WorkView): boolean => (startedAt ?? 0) <= (until ?? 0);
  if (digestOfPieces(id, piecesById(work.filter(isKnown)).get(id) ?? []) !== pieces) return false;
  if (work.some((piece) => piece.id === id)) return true;
  const stays = sessions.flatMap((session) => session.stays);
  const isOneRun = new Set(stays.flatMap(({ run }) => run ?? [])).size <= Number(runs !== signatureOf([]));
  return isOneRun && signatureOf(stays.filter(isKnown)) === runs;
}

/** Workflows are read from every folder that a session ran in, so the subset keeps one family of each folder. */
export const narrowedTo = (index: SessionIndex, [, , ...sessions]: SessionSubset): SessionIndex => ({
  ...index,
  familiesIn: (scope) =>
    Effect.map(index.familiesIn(scope), (families) => {
      const wanted = new Set(sessions);
      const byFolder = new Map<string | null, Family>();
      // The oldest family comes last and wins, since it is the least likely to change.
      for (const family of families) for (const { cwd } of family) byFolder.set(cwd, family);
      const kept = new Set(byFolder.values());
      return families.filter((family) => kept.has(family) || family.some(({ id }) => wanted.has(id)));
    }),
});
