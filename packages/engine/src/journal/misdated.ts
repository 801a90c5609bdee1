// A time that has not come yet was written by a wrong clock. The journal keeps it, and gives the fact out with none.
import type { Observation } from "../events/observation.ts";
import type { Reading } from "../merge/readings.ts";

/** More than a wrong time zone can account for. */
const MAX_AHEAD_MS = 24 * 3_600_000;

export const isMisdated = (at: number | null, now = Date.now()): boolean => at !== null && at > now + MAX_AHEAD_MS;

export function withoutFutureTimes(facts: readonly Observation[]): Pick<Reading, "observations" | "misdated"> {
  const now = Date.now();
  const first = facts.find(({ at }) => isMisdated(at, now));
  if (!first?.at) return { observations: facts };
  return {
    observations: facts.map((fact) => (isMisdated(fact.at, now) ? { ...fact, at: null } : fact)),
    misdated: { at: first.at, line: first.line },
  };
}
