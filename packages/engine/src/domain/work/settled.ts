// Which of a project's sessions a new turn's piece can depend on, so that a follower need not fold the others.
import { hash } from "../../base/text/hash.ts";
import type { PlacedTrack, Run } from "../run/run.ts";
import type { DraftPieces } from "./draft.ts";
import { MAX_RECENT, PATIENCE } from "./linker.ts";
import { keyOf } from "./subjects.ts";
import type { WorkTurn } from "./turn.ts";

/** Hashes of everything that could link a turn to a piece. `isShared` branches link nothing. */
export function linksOf(turn: WorkTurn, isShared: (branch: string) => boolean): number[] {
  const { subjects, acts, branch, typed, steps, session } = turn;
  const branches = [branch, ...acts.flatMap((act) => [act.on, act.branch])].filter((name) => name && !isShared(name));
  const args = steps.length > 0 && typed?.args ? [typed.args] : [];
  return [
    ...subjects.map(keyOf),
    ...branches,
    ...args,
    ...session.teams.map(({ name }) => name),
    turn.plan?.from,
    session.parent,
    session.id,
  ].flatMap((key) => (key ? hash(key) : []));
}

interface NeededSessions {
  readonly sessions: Set<PlacedTrack>;
  /** The links of the pieces that are left out, and that a new turn could still take up. */
  readonly dormant: number[];
}

/** The sessions of the watched sessions' pieces, of the latest pieces and of `open` runs, with all of their runs. */
export function sessionsNeeded(
  draft: DraftPieces,
  runs: readonly Run[],
  open: readonly Run[],
  watched: ReadonlySet<PlacedTrack>,
  at: number,
): NeededSessions {
  const links = (turns: readonly WorkTurn[]): number[] => turns.flatMap((turn) => linksOf(turn, draft.common.isBranch));
  const wanted = new Set(links(draft.turns.filter(({ session }) => watched.has(session))));
  const pieces = draft.partition.all().sort((one, other) => (other.at(-1)?.rank ?? 0) - (one.at(-1)?.rank ?? 0));
  const sessions = new Set(watched);
  const dormant = new Set<number>();
  for (const [index, piece] of pieces.entries()) {
    const isAlive = piece.some(({ endedAt }) => (endedAt ?? at) >= at - PATIENCE.named);
    const isWatched = piece.some(({ session }) => watched.has(session));
    if (!isAlive && !isWatched) continue;
    const own = links(piece);
    if (isWatched || index < MAX_RECENT || own.some((link) => wanted.has(link)))
      for (const { session } of piece) sessions.add(session);
    else for (const link of own) dormant.add(link);
  }
  const touched = runs.filter(({ stays }) => stays.some(({ session }) => sessions.has(session)));
  for (const { stays } of [...open, ...touched]) for (const { session } of stays) sessions.add(session);
  for (const link of links(draft.turns.filter(({ session }) => sessions.has(session))))
    if (wanted.has(link)) dormant.delete(link);
  return { sessions, dormant: [...dormant] };
}
