// How money, time and shares are written, in a terminal and on the page.

import { withCommas } from "../../base/text/plural.ts";
import type { Spend } from "../documents/totals.ts";

const UNKNOWN = "?";

export function usd(amount: number | null): string {
  if (amount === null) return UNKNOWN;
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${withCommas(amount.toFixed(2))}`;
}

/** `~` marks an estimate, and `+` a sum that leaves out unpriced requests. */
export function cost({ costUsd, estimatedUsd, unpricedRequests }: Spend): string {
  if (costUsd === null) return UNKNOWN;
  return `${estimatedUsd > 0 && costUsd >= 0.005 ? "~" : ""}${usd(costUsd)}${unpricedRequests > 0 ? "+" : ""}`;
}

/** For a sentence: `42 s`, `38 min`, `2 h 05`. */
export function longDuration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 90_000) return `${Math.round(ms / 1000)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, "0")}`;
}

export function percent(part: number, whole: number): string {
  const share = (100 * part) / whole;
  return share > 0 && share < 0.5 ? "<1%" : `${Math.round(share)}%`;
}
