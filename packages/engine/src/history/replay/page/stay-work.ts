// What each stay did for pieces of work, for a table that has a row for each stay.

import { groupBy, sortedBy } from "../../../base/collections.ts";
import type { LedgerEntry } from "../../../domain/stay/ledger.ts";
import type { Piece } from "../../../domain/work/fold.ts";
import { CAUSES, type ReworkCause } from "../../../domain/work/vocabulary.ts";
import type { Postmortem } from "../../../projections/documents/postmortem.ts";
import { roundUsd } from "../../../projections/postmortem/spend.ts";
import { PieceIndex } from "../../../projections/postmortem/turn-costs.ts";
import type { ReplayContext } from "../request.ts";

export interface StayWork {
  /** The piece that most of its cost served. */
  readonly work: string | null;
  /** The cost of rework of any cause. Null if a part of the stay cannot be judged, or its cost is not known. */
  readonly reworkUsd: number | null;
  readonly causes: readonly ReworkCause[];
}

const costOf = (entries: readonly LedgerEntry[]): number =>
  roundUsd(entries.reduce((sum, { costUsd }) => sum + costUsd, 0));

export function stayWorkOf(
  { sessions, onlyPiece }: Pick<ReplayContext, "sessions" | "onlyPiece">,
  pieces: readonly Piece[],
  postmortem: Postmortem,
): Map<string, StayWork> {
  const index = new PieceIndex(pieces);
  const views = new Map(postmortem.sessions.flatMap(({ stays }) => stays.map((view) => [view.id, view] as const)));
  const all = new Map<string, StayWork>();
  for (const session of sessions)
    for (const stay of session.stays) {
      const view = views.get(stay.id);
      if (!view) continue;
      const ledger = stay.ledger.filter((entry) => !onlyPiece || index.pieceOf(session, entry) === onlyPiece);
      const served = [...groupBy(ledger, (entry) => index.pieceOf(session, entry))].filter(([piece]) => piece);
      const piece = sortedBy(served, ([, own]) => [-costOf(own)])[0]?.[0] ?? index.pieceOf(session, stay);
      const verdicts = groupBy(ledger, ({ turnIndex }) => index.verdictOn({ session, view }, turnIndex));
      const causes = CAUSES.filter((cause) => verdicts.has(cause));
      const isKnown = view.costUsd !== null && !verdicts.has("unknown");
      const reworkUsd = isKnown ? costOf(causes.flatMap((cause) => verdicts.get(cause) ?? [])) : null;
      all.set(stay.id, { work: piece?.id ?? null, reworkUsd, causes });
    }
  return all;
}
