// What a cap is held against: each piece of work, run, squad and plan of a subject, and each session that is in none.

import { addTo, groupBy } from "../../base/collections.ts";
import type { FoldedRun, PlacedTrack } from "../../domain/run/run.ts";
import type { LedgerEntry, TimeSpan } from "../../domain/stay/ledger.ts";
import type { Stay } from "../../domain/stay/stay.ts";
import type { Piece } from "../../domain/work/fold.ts";
import { PLAN_MODE } from "../../domain/workflow/plan-mode.ts";
import type { CapOutcome } from "../documents/answers.ts";
import type { Postmortem } from "../documents/postmortem.ts";
import type { WorkView } from "../documents/work.ts";
import type { PostmortemInputs } from "../postmortem/project-postmortem.ts";
import { indexRuns, type RunIndex } from "../postmortem/rows.ts";
import { PieceIndex } from "../postmortem/turn-costs.ts";
import { sessionNamer } from "../postmortem/work-words.ts";
import { overlapOf } from "./overlap.ts";

export interface StayShare {
  readonly session: PlacedTrack;
  readonly stay: Stay;
  /** Whether the stay is outside, after its session's last stay in the run. A brake counts it for that session alone. */
  readonly isTail: boolean;
  /** A stay can hold several pieces of work. For a piece, these fields hold only its own part. */
  readonly ledger: readonly LedgerEntry[];
  readonly spans: readonly TimeSpan[];
  readonly endedAt: number | null;
  readonly turns?: ReadonlySet<string>;
}

export interface Spender extends Pick<CapOutcome, "kind" | "id" | "name"> {
  readonly run?: FoldedRun;
  readonly work?: WorkView;
  readonly shares: readonly StayShare[];
  readonly isPartlySeen: boolean;
  readonly isPartlyTimed: boolean;
}

type History = Pick<PostmortemInputs, "sessions" | "runs" | "pieces">;

function shareOf(session: PlacedTrack, stay: Stay, isTail = false): StayShare {
  const { ledger, spans, endedAt } = stay;
  return { session, stay, isTail, ledger, spans, endedAt };
}

const wholeOf = (session: PlacedTrack): StayShare[] =>
  [...session.stays, session.remainder ?? []].flat().map((stay) => shareOf(session, stay));

function partOf(share: StayShare, ledger: readonly LedgerEntry[]): StayShare {
  if (ledger.length === share.ledger.length) return share;
  const own = [...new Set(ledger.flatMap(({ turnIndex = -1 }) => share.session.turns[turnIndex] ?? []))];
  const times = own.flatMap(({ at, endedAt }): TimeSpan[] => (at === null || endedAt === null ? [] : [[at, endedAt]]));
  return {
    ...share,
    ledger,
    turns: new Set(own.map(({ id }) => id)),
    spans: overlapOf(share.spans, times),
    endedAt: times.at(-1)?.[1] ?? null,
  };
}

function sharesByPiece(sessions: readonly PlacedTrack[], pieces: readonly Piece[]): Map<string, StayShare[]> {
  const index = new PieceIndex(pieces);
  const shares = new Map<string, StayShare[]>();
  for (const share of sessions.flatMap(wholeOf))
    for (const [piece, ledger] of groupBy(share.ledger, (entry) => index.pieceOf(share.session, entry)))
      if (piece) addTo(shares, piece.id, partOf(share, ledger));
  return shares;
}

/** A session stays with its run until it enters another, so that a plain "go on" does not escape a cap. */
function sharesOf(run: FoldedRun, index: RunIndex): StayShare[] {
  return [...new Set(run.stays.map(({ session }) => session))].flatMap((session) => {
    let current: FoldedRun | undefined;
    return session.stays.flatMap((stay, position) => {
      current = index.get(stay)?.run ?? current;
      const next = session.stays[position + 1];
      const isTail = !index.has(stay) && (!next || index.get(next)?.run !== run);
      return current === run ? shareOf(session, stay, isTail) : [];
    });
  });
}

/** The post-mortem names the spenders. `history` and `work` give each one whole, whatever the window. */
export function spendersOf(postmortem: Postmortem, history: History, work: readonly WorkView[]): Spender[] {
  const tracks = new Map(history.sessions.map((session) => [session.id, session]));
  const runs = new Map(history.runs.map((run) => [run.id, run]));
  const index = indexRuns(history.runs);
  const lacking = (what: "cost" | "time"): Set<string> =>
    new Set(postmortem.sessions.flatMap(({ id, missing }) => (missing.includes(what) ? id : [])));
  const unseen = lacking("cost");
  const untimed = lacking("time");
  const spender = (kind: CapOutcome["kind"], id: string, name: string, shares: readonly StayShare[]): Spender => ({
    kind,
    id,
    name,
    shares,
    isPartlySeen: shares.some(({ session }) => unseen.has(session.id)),
    isPartlyTimed: shares.some(({ session }) => untimed.has(session.id)),
  });
  const inSessions = (ids: readonly string[]): StayShare[] =>
    ids.flatMap((id) => tracks.get(id) ?? []).flatMap(wholeOf);
  const ofPiece = sharesByPiece(history.sessions, history.pieces);
  const called = sessionNamer(postmortem);
  return [
    ...work.map((piece) => ({ ...spender("work", piece.id, piece.name, ofPiece.get(piece.id) ?? []), work: piece })),
    ...postmortem.runs.flatMap(({ id, name }) => {
      const run = runs.get(id);
      return run ? { ...spender("run", id, name, sharesOf(run, index)), run } : [];
    }),
    ...postmortem.squads.map(({ id, name, sessions }) => spender("squad", id, name, inSessions(sessions))),
    ...postmortem.plans.map(({ id, name, sessions }) => spender("plan", id, name, inSessions(sessions))),
    ...postmortem.sessions.map((one) => spender("session", one.id, called(one) ?? "", inSessions([one.id]))),
  ];
}

const entriesOf = ({ shares }: Spender): LedgerEntry[] => shares.flatMap(({ ledger }) => ledger);

/**
 * Drops the spenders whose money another already lists. A squad or a plan stands for all that is in it. A run of a
 * declared workflow, which a brake can stop, stands for its pieces if they lie wholly within it. Otherwise the pieces
 * stand for the run.
 */
export function withoutParts(spenders: readonly Spender[]): Spender[] {
  const ofKind = (...kinds: CapOutcome["kind"][]): Spender[] => spenders.filter(({ kind }) => kinds.includes(kind));
  const pieceOf = new Map(ofKind("work").flatMap((piece) => entriesOf(piece).map((entry) => [entry, piece] as const)));
  const holdsItsPieces = (run: Spender): boolean =>
    [...groupBy(entriesOf(run), (entry) => pieceOf.get(entry))].every(
      ([piece, own]) =>
        !piece ||
        (run.run?.stays[0]?.graph !== PLAN_MODE &&
          piece.work?.runs.includes(run.id) &&
          own.length === entriesOf(piece).length),
    );
  const taken = new Set<LedgerEntry>();
  const sessions = new Set<PlacedTrack>();
  const candidates = [
    ...ofKind("squad", "plan"),
    ...ofKind("run").filter(holdsItsPieces),
    ...ofKind("work", "session"),
  ];
  return candidates.filter((one) => {
    const entries = entriesOf(one);
    if (one.kind === "session") return !one.shares.some(({ session }) => sessions.has(session));
    if ((one.run || one.work) && entries.some((entry) => taken.has(entry))) return false;
    if (one.work && entries.length === 0 && one.work.runs.length > 0) return false;
    for (const entry of entries) taken.add(entry);
    for (const { session } of one.shares) sessions.add(session);
    return true;
  });
}
