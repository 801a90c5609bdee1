// Makes the pieces of work of one project's post-mortem, with their rounds and their turns.

import { addTo, groupBy } from "../../base/collections.ts";
import type { PlacedTrack } from "../../domain/run/run.ts";
import type { TurnRecord } from "../../domain/stay/turn-log.ts";
import { isInside, type Window } from "../../domain/stay/window.ts";
import type { Piece } from "../../domain/work/fold.ts";
import { isDelivery, type WorkTurn } from "../../domain/work/turn.ts";
import { CAUSES, type ReworkCause, SIGNALS } from "../../domain/work/vocabulary.ts";
import type { Spend } from "../documents/totals.ts";
import type { Round, WorkTurnView, WorkView } from "../documents/work.ts";
import { TURN_ACTS } from "../vocabulary.ts";
import { lastEndOf } from "./amounts.ts";
import type { StayRow } from "./rows.ts";
import { type Sums, spendOfSums, Tally } from "./spend.ts";
import { isRework, type PieceIndex, type Placement, type Portion } from "./turn-costs.ts";

/** One project's rework, in a form that adds up. */
export interface ReworkAccount {
  readonly causes: readonly { readonly cause: ReworkCause; readonly rounds: number; readonly sums: readonly Sums[] }[];
  readonly unknown: readonly Sums[];
  /** How many turns there are in all, and how many have each kind of gap. */
  readonly turns: Readonly<Record<"all" | "unjudged" | "inOtherLanguage" | "onNoBranch", number>>;
}

interface PaidTurn {
  readonly session: PlacedTrack;
  /** Undefined for a sum over the whole session. */
  readonly record: TurnRecord | undefined;
  readonly place: Placement | undefined;
  readonly piece: Piece | undefined;
  readonly portions: Portion[];
}

const sumsOf = (portions: readonly Portion[]): Sums[] =>
  portions.length === 0
    ? []
    : [portions.reduce((tally, { row, entries }) => tally.add(entries, row.shown), new Tally()).sums()];
const spendOf = (portions: readonly Portion[]): Spend => spendOfSums(sumsOf(portions));
const unique = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];

/** `rows` are one session's. A turn that cost nothing is listed if it began in the window. */
function paidTurnsOf(
  session: PlacedTrack,
  rows: readonly StayRow[],
  index: PieceIndex,
  isShown: (turn: TurnRecord, row: StayRow) => boolean,
): PaidTurn[] {
  const byTurn = new Map<number | undefined, Portion[]>();
  for (const row of rows)
    for (const [turnIndex, entries] of groupBy(row.ledger, (entry) => entry.turnIndex))
      addTo(byTurn, turnIndex, { row, entries, verdict: index.verdictOn(row, turnIndex) });
  const rowOf = new Map(rows.map((row) => [row.stay, row]));
  let stay = 0;
  const turns = session.turns.flatMap((record, turnIndex): PaidTurn[] => {
    while ((session.stays[stay + 1]?.turnIndex ?? Number.POSITIVE_INFINITY) <= turnIndex) stay++;
    const row = rowOf.get(session.stays[stay] as StayRow["stay"]);
    const unpaid = row && isShown(record, row) ? [{ row, entries: [], verdict: index.verdictOn(row, turnIndex) }] : [];
    const portions = byTurn.get(turnIndex) ?? unpaid;
    const place = index.ofTurn(record.id);
    return portions.length === 0 ? [] : [{ session, record, place, piece: place?.piece, portions }];
  });
  const summed = byTurn.get(undefined);
  return summed
    ? [...turns, { session, record: undefined, place: undefined, piece: index.pieceOf(session, {}), portions: summed }]
    : turns;
}

/** A turn can hold both a first try and a return. The costlier part gives its verdict. */
function verdictOf({ portions }: PaidTurn): Portion["verdict"] {
  const weight = (own: readonly Portion[]): number => spendOf(own).costUsd || spendOf(own).requests;
  const parts = [...groupBy(portions, ({ verdict }) => verdict)].reverse();
  return (
    (parts.length > 1 ? parts.sort(([, one], [, other]) => weight(other) - weight(one)) : parts)[0]?.[0] ?? "unknown"
  );
}

function turnView(paid: PaidTurn, record: TurnRecord): WorkTurnView {
  const { id, file, line, at, endedAt, command, branch, acts } = record;
  const verdict = verdictOf(paid);
  const { costUsd, activeMs } = spendOf(paid.portions);
  const cause = CAUSES.find((one) => one === verdict) ?? null;
  return {
    id,
    session: paid.session.id,
    file,
    line,
    at,
    endedAt,
    work: paid.piece?.id ?? null,
    number: paid.place?.number ?? null,
    rework: verdict === "unknown" ? null : cause !== null,
    cause,
    command,
    branch,
    did: TURN_ACTS.filter((kind) => acts.some((act) => act.kind === kind && (kind === "check" || !act.failed))),
    costUsd,
    activeMs,
  };
}

interface OpenRound extends Pick<Round, "cause" | "signal" | "evidence"> {
  readonly portions: Portion[];
  readonly places: Placement[];
}

function opening({ row, verdict: cause }: Portion & { verdict: ReworkCause }, { piece, turn }: Placement): OpenRound {
  const { signal = "return", shownBy } = (cause !== "return" && piece.rework.get(turn)) || {};
  const { file, line, at } = shownBy ?? { ...row.stay.opened, at: row.stay.at };
  return { cause, signal, evidence: { file, line, at, what: SIGNALS[signal] }, portions: [], places: [] };
}

/** A round also ends when its repair is delivered or its session is over, and a new signal follows. */
const isNewRound = (before: WorkTurn, turn: WorkTurn, piece: Piece): boolean =>
  piece.rework.get(turn)?.shownBy === turn && (before.session !== turn.session || before.acts.some(isDelivery));

function roundsOf(turns: readonly PaidTurn[]): Round[] {
  const stretches: OpenRound[] = [];
  const begun = new Set<StayRow>();
  let open: OpenRound | undefined;
  for (const { place, portions } of turns) {
    if (!place) continue;
    for (const portion of portions) {
      if (!isRework(portion)) {
        // An unrelated question does not end a workflow's rework.
        if (open?.cause !== "return" || portion.row.inRun) open = undefined;
        continue;
      }
      const before = open?.places.at(-1)?.turn;
      const isNew =
        portion.verdict === "return"
          ? portion.row.view.return && !begun.has(portion.row)
          : before !== undefined && before !== place.turn && isNewRound(before, place.turn, place.piece);
      begun.add(portion.row);
      if (isNew || open?.cause !== portion.verdict) stretches.push((open = opening(portion, place)));
      open.portions.push(portion);
      if (open.places.at(-1) !== place) open.places.push(place);
    }
  }
  return stretches.map(({ portions, places, cause, signal, evidence }) => {
    const { costUsd, activeMs } = spendOf(portions);
    const startedAt = places[0]?.turn.at ?? null;
    const endedAt = places.at(-1)?.turn.endedAt ?? null;
    const numbers = places.map(({ number }) => number);
    return { cause, costUsd, activeMs, startedAt, endedAt, turns: numbers, signal, evidence };
  });
}

function workView(piece: Piece, own: readonly PaidTurn[]): WorkView {
  const paid = own.toSorted((one, other) => (one.place?.number ?? 0) - (other.place?.number ?? 0));
  const portions = paid.flatMap((turn) => turn.portions);
  const turns = paid.flatMap(({ record }) => record ?? []);
  const spent = (test: (portion: Portion) => boolean): Spend => spendOf(portions.filter(test));
  const all = spendOf(portions);
  const rework = spent(isRework);
  const isJudged = portions.some(({ verdict }) => verdict !== "unknown");
  const isPriced = isJudged && all.costUsd !== null;
  const refinedTurns = paid.filter(({ place }) => place && piece.refined?.has(place.turn)).length;
  return {
    id: piece.id,
    name: piece.name,
    namedBy: piece.namedBy,
    project: paid[0]?.session.project ?? null,
    sessions: unique(paid.map(({ session }) => session.id)),
    runs: unique(portions.flatMap(({ row }) => (row.inRun ? (row.view.run ?? []) : []))),
    branches: piece.branches,
    pullRequests: piece.pullRequests,
    tickets: unique(
      piece.turns.flatMap(({ subjects }) => subjects.flatMap(({ kind, name }) => (kind === "ticket" ? name : []))),
    ),
    delivered: piece.delivered,
    startedAt: turns[0]?.at ?? null,
    endedAt: lastEndOf(turns),
    turns: turns.length,
    ...(refinedTurns > 0 && { refinedTurns }),
    filesWritten: new Set(turns.flatMap(({ files }) => files)).size,
    ...all,
    firstTryUsd: isPriced ? spent(({ verdict }) => verdict === "first try").costUsd : null,
    reworkUsd: isPriced ? rework.costUsd : null,
    reworkMs: isJudged && all.activeMs !== null ? rework.activeMs : null,
    reworkUnknownUsd: spent(({ verdict }) => verdict === "unknown").costUsd ?? 0,
    rounds: roundsOf(paid),
    lastEdit: null,
  };
}

interface SessionRows {
  readonly session: PlacedTrack;
  readonly rows: readonly StayRow[];
}

export function workOf(
  sessions: readonly SessionRows[],
  index: PieceIndex,
  window: Window,
  only: Piece | undefined,
): { work: WorkView[]; turns: WorkTurnView[]; rework: ReworkAccount } {
  const isShown = ({ id, at }: TurnRecord): boolean =>
    isInside(window, at) && (!only || index.ofTurn(id)?.piece === only);
  const paid = sessions.flatMap(({ session, rows }) => paidTurnsOf(session, rows, index, isShown));
  const work = [...groupBy(paid, ({ piece }) => piece)].flatMap(([piece, own]) => (piece ? workView(piece, own) : []));
  const turns = paid.flatMap((turn) => (turn.record ? turnView(turn, turn.record) : []));
  const portions = paid.flatMap((turn) => turn.portions);
  const sumsFor = (verdict: Portion["verdict"]): Sums[] => sumsOf(portions.filter((one) => one.verdict === verdict));
  const rounds = work.flatMap((piece) => piece.rounds);
  const count = (test: (turn: TurnRecord) => boolean | undefined): number =>
    paid.filter(({ record }) => record && test(record)).length;
  return {
    work,
    turns,
    rework: {
      causes: CAUSES.map((cause) => ({
        cause,
        rounds: rounds.filter((round) => round.cause === cause).length,
        sums: sumsFor(cause),
      })),
      unknown: sumsFor("unknown"),
      turns: {
        all: turns.length,
        unjudged: turns.filter(({ rework }) => rework === null).length,
        inOtherLanguage: count(({ cues }) => cues?.includes("other-language")),
        onNoBranch: count(({ branch, files }) => branch === null && files.length > 0),
      },
    },
  };
}
