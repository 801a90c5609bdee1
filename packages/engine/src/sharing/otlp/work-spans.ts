// Pieces of work as traces of their own, since one spans sessions and runs. None of these spans carries usage.
import { basename } from "node:path";
import type { Piece } from "../../domain/work/fold.ts";
import { CAUSES } from "../../domain/work/vocabulary.ts";
import type { WorkView } from "../../projections/documents/work.ts";
import type { StayRow } from "../../projections/postmortem/rows.ts";
import { PieceIndex } from "../../projections/postmortem/turn-costs.ts";
import type { RedactedWork } from "../redact/redacted-work.ts";
import { type Attributes, extent, hex, idOf, isRecent, type TraceSpan } from "./spans.ts";

export class WorkSpans {
  readonly index: PieceIndex;
  readonly #redacted: RedactedWork;

  constructor(pieces: readonly Piece[], redacted: RedactedWork) {
    this.index = new PieceIndex(pieces);
    this.#redacted = redacted;
  }

  /** What a span says of the turn that pays for it. A sum over a whole session has none. */
  ofTurn(row: StayRow, turnIndex: number | undefined): Attributes {
    const verdict = this.index.verdictOn(row, turnIndex);
    const cause = CAUSES.find((one) => one === verdict);
    return {
      ...this.#named(this.index.pieceOf(row.session, { turnIndex })),
      "escouade.rework": cause !== undefined,
      "escouade.rework.cause": cause,
      "escouade.rework.unknown": verdict === "unknown" || undefined,
    };
  }

  /** A sent span cannot be changed, so each further delivery gets a span of its own, at the end of the work so far. */
  traceOf(view: WorkView, now: number): TraceSpan[] {
    const { piece } = this.index.ofTurn(view.id) ?? {};
    if (!piece) return [];
    const trace = hex(32, ["work", piece.id]);
    const times = [view.startedAt, view.endedAt];
    const context = { ...this.#named(piece), "escouade.project": view.project && basename(view.project) };
    const delivery = {
      "escouade.work.delivered": view.delivered,
      "vcs.change.id": view.pullRequests.at(-1)?.toString(),
    };
    const root: TraceSpan = {
      trace,
      id: idOf(trace),
      name: "work",
      ...extent(times, now),
      attributes: { ...context, ...delivery, "vcs.ref.head.name": view.branches.at(-1) },
      isOpen: isRecent(times, now),
    };
    const rounds = view.rounds.map(
      ({ cause, signal, evidence, turns, startedAt, endedAt, activeMs }, index): TraceSpan => ({
        trace,
        // The id comes from the round's own turn, so that it is not sent again when its piece is joined to another.
        id: idOf("round", piece.turns[(turns[0] ?? 1) - 1]?.id, cause, cause === "return" && evidence.line),
        parent: root.id,
        name: `rework ${cause}`,
        ...extent([startedAt, endedAt], root.from),
        attributes: {
          ...context,
          "escouade.rework.cause": cause,
          "escouade.rework.signal": signal,
          "escouade.rework.round": index + 1,
          "escouade.rework.active_ms": activeMs,
        },
        isOpen: isRecent([endedAt], now),
      }),
    );
    if (view.delivered === null) return [root, ...rounds];
    const delivered: TraceSpan = {
      trace,
      id: idOf(trace, view.delivered),
      parent: root.id,
      name: `delivered ${view.delivered}`,
      from: root.to,
      to: root.to,
      attributes: { ...context, ...delivery },
      isOpen: isRecent(times, now),
    };
    return [root, ...rounds, delivered];
  }

  #named(piece: Piece | undefined): Attributes {
    return piece ? { "escouade.work.id": piece.id, "escouade.work.name": this.#redacted.nameOf(piece).name } : {};
  }
}
