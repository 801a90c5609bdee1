// Sessions that were sent in format 1, which knew no turns and no pieces. Of their rework, only the returns are known.
import { getOrCreate } from "../../base/collections.ts";

import type { Stay } from "../../domain/stay/stay.ts";
import type { Track } from "../../domain/stay/track.ts";
import type { TurnRecord } from "../../domain/stay/turn-log.ts";
import type { ProjectPostmortem } from "../../projections/postmortem/project-postmortem.ts";
import type { SessionBody } from "../rows/session-rows.ts";

/** A body of format 1. Its track also lacks what `withTurns` adds. */
export type OldBody = Omit<SessionBody, "turnPlaces"> & { readonly turnPlaces?: undefined };

export const isOld = (body: SessionBody | OldBody): body is OldBody => body.turnPlaces === undefined;

const unjudgedTurn = ({ id, opened, branch }: Stay, index: number, at: number | null): TurnRecord => ({
  id: `${id}.${index}`,
  file: opened.file,
  line: 0,
  at,
  endedAt: null,
  cues: null,
  addedCues: [],
  carriesOn: false,
  typed: null,
  command: null,
  commands: [],
  branch,
  files: [],
  acts: [],
  plan: null,
});

/** Rebuilds turns from the ledger's prompt times. `track` is the `whole` one, or what a window leaves of it. */
export function withTurns(track: Track, whole: Track): Track {
  const turns = [] as TurnRecord[];
  const indexes = new Map<number | null, number>();
  const indexOf = (stay: Stay, at: number | null): number =>
    getOrCreate(indexes, at, () => turns.push(unjudgedTurn(stay, turns.length, at)) - 1);
  const firsts = whole.stays.map(
    (stay) => stay.ledger.map(({ turn }) => indexOf(stay, turn))[0] ?? indexOf(stay, stay.at),
  );
  const stays = track.stays.map((stay, index) => ({
    ...stay,
    turnIndex: firsts[index] ?? 0,
    unseenSubagents: 0,
    ledger: stay.ledger.map((entry) => ({ ...entry, turnIndex: indexOf(stay, entry.turn) })),
  }));
  const remainder = track.remainder && { ...track.remainder, turnIndex: 0, unseenSubagents: 0 };
  return { ...track, stays, turns, remainder };
}

/** Counts the returns of old sessions as rounds, since no piece holds them. */
export function withOldRounds(
  postmortem: ProjectPostmortem,
  sessions: readonly (Track & { readonly isOld: boolean })[],
): ProjectPostmortem {
  const stays = new Set(sessions.flatMap((session) => (session.isOld ? session.stays.map(({ id }) => id) : [])));
  const more = postmortem.returns.filter(({ stay }) => stays.has(stay)).length;
  const causes = postmortem.rework.causes.map((one) =>
    one.cause === "return" ? { ...one, rounds: one.rounds + more } : one,
  );
  return { ...postmortem, rework: { ...postmortem.rework, causes } };
}
