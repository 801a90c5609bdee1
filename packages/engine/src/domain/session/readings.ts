// A source that was rewritten, or whose adapter changed, has been read more than once. One reading is current.

import type { Channel } from "../../harness/kit/contract.ts";
import type { Observation } from "../../harness/observation.ts";
import { isTyped } from "./facts.ts";

/** What one reading of one source holds of one session. */
export interface Reading {
  readonly source: string;
  /** The file's path, where `source` has a suffix. */
  readonly path?: string;
  readonly channel: Channel;
  /** Rises with each reading of the source. */
  readonly number: number;
  /** Whether the reading has reached the source's end at least once. */
  readonly complete: boolean;
  /** Whether the reading was begun because the source had been rewritten. */
  readonly rewritten: boolean;
  readonly observations: readonly Observation[];
  /** It names the session of another harness that this one was imported from, and the journal holds that session. */
  readonly hasOriginal?: boolean;
  /** The first future date that was removed from a fact. */
  readonly misdated?: { readonly at: number; readonly line: number };
}

/** Of one source's readings, oldest first: the last complete one, or the first while none is complete. */
export function currentReading<Item extends Pick<Reading, "complete">>(readings: readonly Item[]): Item | undefined {
  return readings.findLast((reading) => reading.complete) ?? readings[0];
}

type SourceReading = Pick<Reading, "observations">;

/** Some harnesses show a command only as its expanded text, which stops matching once its file is edited. */
export function withEarlierCommands(current: SourceReading, earlier: readonly SourceReading[]): readonly Observation[] {
  if (earlier.length === 0) return current.observations;
  const typed = (reading: SourceReading): Observation[] => reading.observations.filter(isTyped);
  const lost = new Map(earlier.flatMap(typed).map((command) => [command.key, command]));
  for (const { key } of typed(current)) lost.delete(key);
  return current.observations.flatMap((fact) => {
    const command = fact.type === "turn-started" ? lost.get(fact.key) : undefined;
    return command ? [fact, command] : [fact];
  });
}
