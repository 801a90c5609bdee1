// The projects that a session was moved to, and the entry that stands for its turns in each.

import { groupBy } from "../../base/collections.ts";
import { isOnDisk, isWithin } from "../../base/files/paths.ts";
import type { CatalogEntry } from "../../domain/session/catalog.ts";
import { isRepository, type Location } from "../../store/project/locate.ts";
import type { Locations } from "../../store/project/locations.ts";

export interface Move {
  /** Which of the session's folders was the first in this project. The one that it began in is number 1. */
  readonly number: number;
  readonly location: Location;
  readonly folders: readonly string[];
}

function isAnotherProject({ project, identity, commit }: Location, start: Location): boolean {
  if (project === start.project || (identity === null && !isOnDisk(project))) return false;
  // A plain folder already stands for all that it holds.
  const isNested = isWithin(project, start.project) || isWithin(start.project, project);
  return !isNested || commit !== undefined || isRepository(project);
}

export function movesAmong(
  start: Location,
  { movedTo = [], firstAt }: Pick<CatalogEntry, "movedTo" | "firstAt">,
  locations: Locations,
): Move[] {
  const all = movedTo.flatMap((folder, index) => {
    const location = locations.of(folder, firstAt);
    return location && isAnotherProject(location, start) ? { number: index + 2, location, folders: [folder] } : [];
  });
  return Array.from(groupBy(all, ({ location }) => location.project).values(), (own) => ({
    ...(own[0] as Move),
    folders: own.flatMap(({ folders }) => folders),
  }));
}

/** The session that a leg's id names, for where no entry is left to say. Any other id is returned as it is. */
export const withoutLegNumber = (id: string): string => id.replace(/~\d+$/, "");

export const legEntries = (entry: CatalogEntry, moves: readonly Move[]) =>
  moves.map(({ number, location: { project, checkout }, folders }) => ({
    ...entry,
    id: `${entry.id}~${number}`,
    revision: [entry.revision, ...folders].join(" "),
    cwd: folders[0] ?? null,
    repository: null,
    project,
    checkout,
    leg: { of: entry.id, folders },
  }));
