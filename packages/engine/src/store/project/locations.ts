// Each folder's project, over time: a path can hold one project after another.

import { groupBy } from "../../base/collections.ts";
import { isWithin } from "../../base/files/paths.ts";
import type { Event } from "../../domain/event.ts";
import type { Location } from "./locate.ts";

export const FOLDERS = "folders";

function isSame(a: Location, b: Location): boolean {
  const fields = Object.keys({ ...a, ...b }) as (keyof Location)[];
  return fields.every((field) => (field === "names" ? a.names?.join() === b.names?.join() : a[field] === b[field]));
}

export class Locations {
  readonly all: readonly Location[];
  /** Each folder's locations, earliest first. */
  readonly #byFolder: ReadonlyMap<string, readonly Location[]>;

  constructor(events: Iterable<Event>) {
    const latest = new Map<string, Location>();
    for (const event of events) {
      if (event.type !== "folder-located") continue;
      const { type: _type, ...location } = event;
      latest.set(`${location.until} ${location.folder}`, location);
    }
    this.all = [...latest.values()].sort((a, b) => (a.until ?? Number.MAX_VALUE) - (b.until ?? Number.MAX_VALUE));
    this.#byFolder = groupBy(this.all, ({ folder }) => folder);
  }

  /** A folder's location for work that began at some time, by default now. */
  of(folder: string | null, at?: number | null): Location | undefined {
    const heldThen = ({ until }: Location): boolean => until !== undefined && (at ?? until) < until;
    const own = this.everIn(folder ?? "");
    const now = own.find(({ until }) => until === undefined);
    // A sub-folder may first have been seen after the next project had taken its checkout's path.
    return own.find(heldThen) ?? (now && this.everIn(now.checkout).find(heldThen)) ?? now;
  }

  /** Where the project that had a path at some time is now. */
  follow(project: string, at: number): string {
    return this.of(project, at)?.project ?? project;
  }

  /** Like `follow`, but a folder that is only part of a project keeps its path. */
  followFolder(folder: string, at: number): string {
    const location = this.of(folder, at);
    return location && location.checkout === location.project && !isWithin(folder, location.project)
      ? location.project
      : folder;
  }

  /** The events to record for those of these locations that are new or have changed. */
  eventsFor(locations: readonly Location[]): Event[] {
    return locations
      .filter((one) => !this.everIn(one.folder).some((last) => isSame(last, one)))
      .map((location) => ({ type: "folder-located", ...location }));
  }

  /** Every project that the folder has held. */
  everIn(folder: string): readonly Location[] {
    return this.#byFolder.get(folder) ?? [];
  }
}
