// The first release kept what followed any `/word`, command or not. No export passes that on.
import type { Event } from "../../domain/event.ts";
import { doorKey, doorNamesOf } from "../../domain/workflow/graph.ts";
import type { Observation } from "../../harness/observation.ts";
import type { Locations } from "../../store/project/locations.ts";
import type { LineOf } from "./lines.ts";

const keyOf = (project: string, name: string): string => `${project}\n${doorKey(name)}`;

function doorsIn(event: Event): string[] {
  if (event.type === "workflows-read" || event.type === "workflows-refined")
    return (event.type === "workflows-read" ? event : event.refinement).workflows.flatMap(({ doors, steps }) => [
      ...doors.map(({ name }) => name),
      ...steps.flatMap(doorNamesOf),
    ]);
  if (event.type !== "workflows-corrected") return [];
  return event.corrections
    .flatMap(({ fixes }) => fixes.steps ?? [])
    .flatMap(({ signals = [] }) => signals.flatMap((signal) => ("command" in signal ? signal.command : [])));
}

/** A word that is a door in one project may open a mere remark in another, so each project has its own. */
export class KnownDoors {
  readonly #keys = new Set<string>();
  readonly #locations: Locations;

  constructor(locations: Locations) {
    this.#locations = locations;
  }

  learn({ event, recordedAt }: LineOf<"event">): void {
    if (!("project" in event) || event.project === undefined) return;
    const projects = [event.project, this.#locations.follow(event.project, recordedAt)];
    for (const name of doorsIn(event)) for (const project of projects) this.#keys.add(keyOf(project, name));
  }

  /** Drops the arguments of a guessed command. Its name stays, since that may yet turn out to be a door. */
  withoutStrayWords(fact: Observation, project: string | undefined): Observation {
    if (fact.type !== "command-invoked" || !fact.guessed) return fact;
    return project !== undefined && this.#keys.has(keyOf(project, fact.name)) ? fact : { ...fact, args: undefined };
  }
}
