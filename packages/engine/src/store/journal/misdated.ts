// A time that has not come yet was written by a wrong clock. The journal keeps it, and gives the fact out with none.

import type { Reading } from "../../domain/session/readings.ts";
import type { Observation } from "../../harness/observation.ts";

/** A day is more than a wrong time zone can account for. */
const MAX_AHEAD_MS = 24 * 3_600_000;

export const isMisdated = (at: number | null, now = Date.now()): boolean => at !== null && at > now + MAX_AHEAD_MS;

/** When the first misdated fact's time stops being too far ahead, and counts again. */
export const dueTimeOf = (facts: readonly Observation[], now: number): number =>
  facts.reduce(
    (due, { at }) => (at !== null && isMisdated(at, now) ? Math.min(due, at - MAX_AHEAD_MS) : due),
    Number.POSITIVE_INFINITY,
  );

export function withoutFutureTimes(
  facts: readonly Observation[],
  now = Date.now(),
): Pick<Reading, "observations" | "misdated"> {
  const first = facts.find(({ at }) => isMisdated(at, now));
  if (!first?.at) return { observations: facts };
  return {
    observations: facts.map((fact) => (isMisdated(fact.at, now) ? { ...fact, at: null } : fact)),
    misdated: { at: first.at, line: first.line },
  };
}
