// Decides which figures are known. Channels can each cover a part of a session, so this is done stay by stay.

import type { Stay } from "../../domain/stay/stay.ts";
import type { Track } from "../../domain/stay/track.ts";
import { DEFAULT_ACP_ABILITIES } from "../../harness/acp-abilities.ts";
import type { Abilities, Adapter } from "../../harness/kit/contract.ts";
import { lacksTokens, type Shown } from "./spend.ts";

const FACETS: readonly (keyof Abilities)[] = ["step", "subagent", "cost", "time"];

export interface Coverage {
  /** What the harness does not show of one stay or more, such as `cost` or `time`. */
  readonly missing: readonly string[];
  /** What is shown of the session as a whole, for one that has no stay. */
  readonly ofSession: Shown;
  ofStay(stay: Stay): Shown;
}

export function coverageOf(session: Track, declared: Adapter["abilities"] | undefined): Coverage {
  const abilities = declared && { ...declared, acp: declared.acp ?? DEFAULT_ACP_ABILITIES };
  const { channels, stays, remainder } = session;
  const isUnseen = (facet: keyof Abilities): boolean =>
    abilities !== undefined && channels.every((channel) => !abilities[channel]?.[facet]);
  // A stay with no request was free only if its channel shows every request.
  const lacksCost = ({ unmeteredIn }: Stay): boolean =>
    abilities !== undefined && unmeteredIn.some((channel) => abilities[channel]?.cost !== true);
  const lacksTime = ({ untimedIn }: Stay): boolean =>
    abilities !== undefined && untimedIn.some((channel) => abilities[channel]?.time !== true);
  const lacks: Partial<Record<keyof Abilities, boolean>> = {
    cost: remainder !== null || stays.some(lacksCost),
    time: stays.some(lacksTime),
  };
  const ofSession = { cost: session.metered, time: !isUnseen("time") && session.startedAt !== null };
  return {
    missing: [
      ...FACETS.filter((facet) => isUnseen(facet) || lacks[facet]),
      ...(stays.some(({ ledger }) => ledger.some(lacksTokens)) ? ["tokens"] : []),
      ...(stays.some(({ unseenSubagents }) => unseenSubagents > 0) && !isUnseen("cost") ? ["subagent-cost"] : []),
    ],
    ofSession,
    ofStay: (stay) => ({
      cost: ofSession.cost && !lacksCost(stay) && !isInRemainder(stay, session),
      time: ofSession.time && !lacksTime(stay),
    }),
  };
}

/** A session can go on after its last sum, under a version of the harness that records each request. */
function isInRemainder(stay: Stay, { remainder, summedUntil }: Track): boolean {
  if (remainder === null || stay === remainder) return false;
  const isLater = stay.at !== null && summedUntil !== null && stay.at >= summedUntil;
  return !isLater || stay.ledger.every(({ requests }) => requests === 0);
}
