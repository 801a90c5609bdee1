// Says how a project's pieces and rework differ under two sets of corrections.
import { plural } from "../../../base/text/plural.ts";
import type { Piece } from "../../../domain/work/fold.ts";
import { CAUSES } from "../../../domain/work/vocabulary.ts";
import type { Postmortem } from "../../../projections/documents/postmortem.ts";
import { usd } from "../../../projections/postmortem/amounts.ts";
import { PieceIndex } from "../../../projections/postmortem/turn-costs.ts";
import { CAUSE_NAMES } from "../../../projections/postmortem/work-words.ts";
import type { FoldedWork } from "./project-work.ts";

const MAX_LISTED = 8;

/** Each piece whose turns are in several of the others, the longest first. */
function spreadLines(verb: string, link: string, pieces: readonly Piece[], others: readonly Piece[]): string[] {
  const index = new PieceIndex(others);
  const lines = pieces
    .toSorted((one, other) => other.turns.length - one.turns.length)
    .flatMap(({ id, name, turns }) => {
      const parts = new Set(turns.flatMap((turn) => index.ofTurn(turn.id)?.piece ?? []));
      return parts.size > 1 ? `${verb} ${link} ${parts.size}: ${id} ${name}` : [];
    });
  const rest = lines.length - MAX_LISTED;
  return [...lines.slice(0, MAX_LISTED), ...(rest > 0 ? [`${verb}: ${rest} more`] : [])];
}

function turnLines(before: Postmortem, after: Postmortem): string[] {
  const earlier = new Map(before.turns?.map((turn) => [turn.id, turn]));
  const pairs = (after.turns ?? []).map((turn) => [earlier.get(turn.id) ?? turn, turn] as const);
  const line = (what: string, test: (pair: (typeof pairs)[number]) => boolean): string[] => {
    const count = pairs.filter(test).length;
    return count > 0 ? [`${what}: ${plural(count, "turn")}`] : [];
  };
  return [
    ...line("Now in a piece", ([was, is]) => was.work === null && is.work !== null),
    ...line("Now in no piece", ([was, is]) => was.work !== null && is.work === null),
    ...line("Now rework", ([was, is]) => was.cause === null && is.cause !== null),
    ...line("No longer rework", ([was, is]) => was.cause !== null && is.cause === null),
    ...line("Another cause", ([was, is]) => was.cause !== null && is.cause !== null && was.cause !== is.cause),
  ];
}

function reworkLines(before: Postmortem, after: Postmortem): string[] {
  const line = (what: string, of: (postmortem: Postmortem) => number | null): string => {
    const [was, is] = [of(before), of(after)].map((amount) => (amount === null ? "unknown" : usd(amount)));
    return `${what}: ${was} → ${is}`;
  };
  const seen = new Set([...before.causes, ...after.causes].map(({ cause }) => cause));
  return [
    line("Rework", ({ totals }) => totals.reworkUsd),
    ...CAUSES.filter((cause) => seen.has(cause)).map((cause) =>
      line(
        `  from ${CAUSE_NAMES[cause].all}`,
        ({ causes }) => (causes.find((one) => one.cause === cause) ?? { costUsd: 0 }).costUsd,
      ),
    ),
  ];
}

/** No line if nothing differs. The totals are the whole project's. */
export function differenceOf(before: FoldedWork, after: FoldedWork): string[] {
  const changes = [
    ...spreadLines("Split", "into", before.pieces, after.pieces),
    ...spreadLines("Joined", "from", after.pieces, before.pieces),
    ...turnLines(before.postmortem, after.postmortem),
  ];
  if (changes.length === 0) return [];
  return [
    `Pieces of work: ${before.pieces.length} → ${after.pieces.length}`,
    ...changes,
    ...reworkLines(before.postmortem, after.postmortem),
  ];
}
