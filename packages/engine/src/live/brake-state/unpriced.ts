// A cap cannot see what a model with no price spends. A harness's own total comes only as the session ends.
import { tokensIn } from "../../domain/money/tokens.ts";
import { ledgerOf, type Track } from "../../domain/stay/track.ts";

interface BlindSpot {
  /** Whether the unpriced requests hold most of the session's tokens. */
  readonly isMost: boolean;
  readonly message: string;
}

export function blindSpotIn(session: Track): BlindSpot | undefined {
  const entries = ledgerOf(session).filter(({ requests }) => requests > 0);
  const unseen = entries.filter(({ unpriced, estimatedUsd }) => unpriced > 0 || estimatedUsd > 0);
  if (unseen.length === 0) return undefined;
  const models = [...new Set(unseen.map(({ model }) => model ?? "an unnamed model"))].join(", ");
  const fix = unseen.some(({ model }) => model !== null)
    ? " Run `escouade prices update`, or set a price in config.yml."
    : "";
  return {
    isMost: tokensIn(unseen) * 2 > tokensIn(entries),
    message: `No cap counts ${models} in mid-session, for lack of a price.${fix}`,
  };
}
