import { Effect } from "effect";
import { mergeKin, type SessionReadings } from "../../domain/session/kin.ts";
import { type Pulse, pulseOf } from "../../projections/status/pulse.ts";
import { Journal } from "../../store/journal/journal.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import type { Kin } from "./kin.ts";

/** A merge without the tool calls is the one that the stays come from. */
const withoutTools = ({ id, readings }: SessionReadings): SessionReadings => ({
  id,
  readings: readings.map((reading) => ({
    ...reading,
    observations: reading.observations.filter(({ type }) => type !== "tool-called" && type !== "tool-ended"),
  })),
});

/** One for each real session of a family. */
export const pulsesOf = Effect.fnUntraced(function* ({ members: family, key, revision }: Kin) {
  const journal = yield* Journal;
  const snapshots = yield* Snapshots;
  let pulses = snapshots.get<Pulse[]>(`pulses ${key}`, String(revision));
  if (!pulses) {
    const members: SessionReadings[] = [];
    for (const { harness, id } of family) members.push({ id, readings: yield* journal.readingsOf(harness, id) });
    pulses = mergeKin(family[0]?.harness ?? "", members.map(withoutTools)).map((session) =>
      pulseOf(session, members, family.find(({ id }) => id === session.id)?.lastAt ?? null),
    );
    snapshots.put(`pulses ${key}`, String(revision), pulses);
  }
  return pulses;
});
