import { Effect } from "effect";
import { mergeFamily, type SessionReadings } from "../../domain/session/family.ts";
import { readingsOfFamily } from "../../history/sessions/fold.ts";
import { pulseOf } from "../../projections/status/pulse.ts";
import { snapshot } from "../../store/journal/snapshots.ts";
import type { FollowedFamily } from "./followed-family.ts";

/** Stays are folded from a merge without the tool calls, so pulses start from the same one. */
const withoutTools = ({ id, readings }: SessionReadings): SessionReadings => ({
  id,
  readings: readings.map((reading) => ({
    ...reading,
    observations: reading.observations.filter(({ type }) => type !== "tool-called" && type !== "tool-ended"),
  })),
});

/** A pulse for each real session of a family. */
export function pulsesOf({ members: family, key, revision }: FollowedFamily) {
  const lastAtOf = (id: string): number | null => family.find((entry) => entry.id === id)?.lastAt ?? null;
  const fold = Effect.map(readingsOfFamily(family), (members) =>
    mergeFamily(family[0]?.harness ?? "", members.map(withoutTools)).map((one) =>
      pulseOf(one, members, lastAtOf(one.id)),
    ),
  );
  return snapshot(`pulses ${key}`, String(revision), fold);
}
