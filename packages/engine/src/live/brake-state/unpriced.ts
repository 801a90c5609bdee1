// A cap cannot see what a model with no price and no relative spends. A harness's own total comes only as the session ends.
import { gapFix, type PriceGap } from "../../domain/money/gaps.ts";
import { tokensIn } from "../../domain/money/tokens.ts";
import { ledgerOf, type Track } from "../../domain/stay/track.ts";

interface BlindSpot {
  /** Whether the unpriced requests hold most of the session's tokens. */
  readonly isMost: boolean;
  readonly message: string;
}

const isUnseen = ({ relative }: PriceGap): boolean => relative === null;

export function blindSpotIn(session: Track): BlindSpot | undefined {
  const entries = ledgerOf(session).filter(({ requests }) => requests > 0);
  const unseen = entries.filter(({ gaps }) => gaps?.some(isUnseen));
  if (unseen.length === 0) return undefined;
  const models = [...new Set(unseen.map(({ model }) => model ?? "an unnamed model"))].join(", ");
  const keys = new Set(unseen.flatMap(({ gaps = [] }) => gaps.filter(isUnseen).flatMap(({ key }) => key ?? [])));
  const fix = keys.size > 0 ? ` ${gapFix([...keys])}` : "";
  const lacksTokens = unseen.every(({ gaps = [] }) => gaps.filter(isUnseen).every((gap) => gap.lacksTokens));
  return {
    isMost: tokensIn(unseen) * 2 > tokensIn(entries),
    message: `No cap counts ${models} in mid-session, for lack of ${lacksTokens ? "a full token count" : "a price"}.${fix}`,
  };
}
