// A gap with no record is the agent's time only as far as something shows that a call ran.
import type { Observation } from "../observation.ts";

/** A shorter call counts as the agent's time without any proof that it ran. */
const LONG_MS = 60_000;

export const isLongCall = (calledAt: number | null, endedAt: number | null): boolean =>
  calledAt !== null && endedAt !== null && endedAt - calledAt > LONG_MS;

/** What to report just before `tool-ended`. `ranMs` must leave out any wait for permission. */
export function callTimed(
  ranMs: number | undefined,
  place: Pick<Observation, "key" | "at" | "line" | "agent">,
): Observation[] {
  const rounded = Math.round(ranMs ?? 0);
  const isLong = Number.isSafeInteger(rounded) && rounded > LONG_MS && place.at !== null;
  return isLong ? [{ type: "call-timed", ...place, ranMs: rounded }] : [];
}
