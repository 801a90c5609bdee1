// Turns an answer into labels. Only numbers are taken from it, and each must be that of a turn in the digest.
import { Schema } from "effect";
import type { TurnLabel } from "../../../domain/work/refinements.ts";
import type { Refusal } from "../task.ts";
import type { Batch } from "./batch.ts";

const CAUSES = ["review", "check", "correction"] as const;
const RANGE = /(\d{1,6})(?: ?[-–] ?(\d{1,6}))?/g;

const Ranges = Schema.String.check(
  Schema.makeFilter((text) => /^[\s,]*$/.test(text.replace(RANGE, "")), { expected: 'numbers, such as "1-9 14"' }),
);
const MaybeRanges = Schema.optional(Schema.NullOr(Ranges));

export const WorkAnswer = Schema.Struct({
  digest: Schema.String,
  pieces: Schema.Array(
    Schema.Struct({ turns: Ranges, review: MaybeRanges, check: MaybeRanges, correction: MaybeRanges }),
  ),
  none: MaybeRanges,
});
export type WorkAnswer = typeof WorkAnswer.Type;

/** Takes a turn by its number, or says why not. */
type Take = (number: number) => string | undefined;

export function labelsOf(answer: WorkAnswer, { turns }: Batch): { labels: TurnLabel[]; refused: Refusal[] } {
  const refused: Refusal[] = [];
  /** Offers each turn of some ranges. One that leaves the digest is refused whole. */
  const each = (where: string, text: string | null | undefined, take: Take): void => {
    for (const [, first, last = first] of (text ?? "").matchAll(RANGE)) {
      const [from, to] = [Number(first), Number(last)];
      const exists = from >= 1 && from <= to && to <= turns.length;
      let why = exists ? undefined : `the digest has turns 1 to ${turns.length}`;
      if (exists) for (let number = from; number <= to; number++) why = take(number) ?? why;
      if (why) refused.push({ what: `${from === to ? `turn ${from}` : `turns ${from}-${to}`} in ${where}`, why });
    }
  };

  const pieces = new Map<number, number | null>();
  const disputed = new Set<number>();
  const placeIn = (piece: number | null) => (number: number) => {
    if (pieces.has(number) && pieces.get(number) !== piece) {
      disputed.add(number);
      return "a turn cannot be in two places";
    }
    pieces.set(number, piece);
    return undefined;
  };
  for (const [index, piece] of answer.pieces.entries()) each(`pieces[${index}].turns`, piece.turns, placeIn(index));
  each("none", answer.none, placeIn(null));

  const causes = new Map<number, TurnLabel["cause"]>();
  for (const [index, piece] of answer.pieces.entries())
    for (const cause of CAUSES)
      each(`pieces[${index}].${cause}`, piece[cause], (number) => {
        if (pieces.get(number) !== index) return "rework must be among its piece's own turns";
        if ((causes.get(number) ?? cause) !== cause) return "a turn has one cause, and the first is kept";
        causes.set(number, cause);
        return undefined;
      });

  const labels = turns.flatMap(({ id }, place): TurnLabel[] => {
    const piece = disputed.has(place + 1) ? undefined : pieces.get(place + 1);
    return piece === undefined ? [] : [{ id, piece, cause: causes.get(place + 1) ?? null }];
  });
  return { labels, refused };
}
