// The first release kept what followed any `/word`, command or not. No export passes that on.
import type { Event } from "../events/event.ts";
import type { Observation } from "../events/observation.ts";
import { doorKey, doorNamesOf } from "../workflow/graph.ts";

function doorsIn(event: Event): string[] {
  if (event.type === "workflows-read")
    return event.workflows.flatMap(({ doors, steps }) => [
      ...doors.map(({ name }) => name),
      ...steps.flatMap(doorNamesOf),
    ]);
  if (event.type !== "workflows-corrected") return [];
  return event.corrections
    .flatMap(({ fixes }) => fixes.steps ?? [])
    .flatMap(({ signals = [] }) => signals.flatMap((signal) => ("command" in signal ? signal.command : [])));
}

export class KnownDoors {
  readonly #keys = new Set<string>();

  learn(event: Event): void {
    for (const name of doorsIn(event)) this.#keys.add(doorKey(name));
  }

  /** The name stays, since it may yet turn out to be a door. */
  withoutStrayWords(fact: Observation): Observation {
    const isStray = fact.type === "command-invoked" && fact.guessed && !this.#keys.has(doorKey(fact.name));
    return isStray ? { ...fact, args: undefined } : fact;
  }
}
