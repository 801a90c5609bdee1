// The incidents that only show once turns are known by their pieces of work.

import { groupBy } from "../../base/collections.ts";
import type { Round, WorkTurnView } from "../documents/work.ts";
import { total } from "../postmortem/amounts.ts";
import { RESTART_TOKENS } from "./context.ts";
import type { Examination } from "./examine.ts";
import type { Incident } from "./incident.ts";
import type { ExaminedPostmortem } from "./subject.ts";

export const CARRIED_TOKENS = 100_000;
/** One round, and one more to look at its repair, are to be expected. */
export const FAIR_ROUNDS = 2;

/** Finds the pieces of work that began in a session whose context was full of another piece. */
function carriedIn(
  subject: ExaminedPostmortem,
  { session, turns: notes, trail }: Examination,
  firstTurns: ReadonlySet<string>,
): Incident[] {
  const incidents: (Incident & { savedUsd: number })[] = [];
  // Writing up what was just done needs the context.
  const coding = new Set(trail.flatMap(({ kind, turn }) => (kind === "edit" ? (subject.pieceOf(turn) ?? []) : [])));
  const lastOf = new Map(notes.map(({ turn }, index) => [subject.pieceOf(turn), index]));
  // The last turn of the pieces met so far. A session that goes back to one of them needed its context.
  let needed = -1;
  let turns: string[] | undefined;
  for (const [index, note] of notes.entries()) {
    const { turn, stay, context, evidence } = note;
    const piece = subject.pieceOf(turn);
    const followsOther = needed >= 0 || (!!subject.inquiry.isOfPiece && index > 0);
    const isNew = piece && coding.has(piece) && firstTurns.has(turn) && note.standsAlone;
    if (isNew && followsOther && needed < index && context >= CARRIED_TOKENS) {
      turns = [];
      const paid = { turns };
      incidents.push({
        kind: "carried-context",
        cause: "new work",
        session,
        stay,
        turn,
        evidence: [evidence],
        size: context,
        savedUsd: -note.restartUsd,
        paid,
      });
    }
    if (piece) needed = Math.max(needed, lastOf.get(piece) ?? index);
    const open = incidents.at(-1);
    if (!open || !turns || !subject.holds(note) || context < open.size) turns = undefined;
    else {
      open.savedUsd += note.usdPerToken * (open.size - RESTART_TOKENS);
      turns.push(turn);
    }
    if (note.isCompacted) turns = undefined;
  }
  return incidents.filter(({ savedUsd }) => savedUsd > 0);
}

/** A prompt that speaks of a review may be about the last one, so only these signals prove a new round. */
function isSure({ signal }: Round, turns: readonly WorkTurnView[]): boolean {
  if (signal === "review-read" || signal === "ci-read") return true;
  return signal === "review-command" && turns.some(({ did }) => did.includes("commit"));
}

/** The repairs would have been made in any case. What a round adds is reading up, checking and delivering again. */
function manyRounds(subject: ExaminedPostmortem): Incident[] {
  const notes = new Map(subject.examined.flatMap(([, { turns }]) => turns.map((note) => [note.turn, note] as const)));
  const numbered = new Map((subject.postmortem.turns ?? []).map((turn) => [`${turn.work} ${turn.number}`, turn]));
  const sure = subject.postmortem.work.flatMap(({ id, rounds }) =>
    rounds.flatMap((round) => {
      const turns = round.turns.flatMap((number) => numbered.get(`${id} ${number}`) ?? []);
      return isSure(round, turns) ? { id, round, turns } : [];
    }),
  );
  return [...groupBy(sure, ({ id, round }) => `${id} ${round.cause}`).values()].flatMap((rounds) =>
    rounds.slice(FAIR_ROUNDS).flatMap(({ round, turns }) =>
      [...groupBy(turns, ({ session }) => session)].flatMap(([session, own]): Incident | [] => {
        const noted = own.flatMap(({ id }) => notes.get(id) ?? []);
        const [first] = noted;
        if (!first) return [];
        return {
          kind: "many-rounds",
          cause: round.cause,
          session,
          stay: first.stay,
          turn: first.turn,
          evidence: [round.evidence],
          size: rounds.length,
          savedUsd: total(noted.map(({ aroundEditsUsd }) => aroundEditsUsd)),
          paid: { turns: noted.map(({ turn }) => turn) },
        };
      }),
    ),
  );
}

/** All the incidents of the subject: those that its sessions show alone, and those of its pieces. */
export function incidentsIn(subject: ExaminedPostmortem): Incident[] {
  const firstTurns = new Set((subject.postmortem.turns ?? []).flatMap(({ id, number }) => (number === 1 ? id : [])));
  const own = subject.examined.flatMap(([, { incidents }]) => incidents);
  const carried = subject.examined.flatMap(([, examination]) => carriedIn(subject, examination, firstTurns));
  return [...own, ...carried, ...manyRounds(subject)].filter((incident) => subject.holds(incident));
}
