// Which projects may be a private folder that went where neither its identity nor git can follow.

import { foldersAround, isOnDisk, isWithin, statOf } from "../../base/files/paths.ts";
import { digest } from "../../base/text/hash.ts";
import { birthOf, identityOf, isRepository, type Location, sortedNamesIn } from "./locate.ts";

const MAX_NAMES = 32;

/** Digests of the names in a folder, without hidden files, which are much the same everywhere. */
const allNameDigestsOf = (folder: string): string[] =>
  sortedNamesIn(folder)
    .filter((name) => !name.startsWith("."))
    .map((name) => digest(name).slice(0, 8));

export const nameDigestsOf = (folder: string): string[] => allNameDigestsOf(folder).slice(0, MAX_NAMES);

/** Whether a listed folder is gone. One that was made after its entry was written is not the one that was meant. */
export const isLost = ({ project, listedAt = Number.MAX_VALUE }: Location): boolean =>
  !isOnDisk(project) || birthOf(identityOf(project)) > listedAt;

/** Whether a project may be a lost folder. `firstAt` is when work began under the project's present path. */
export function mayBeLost({ project, isNew, clone }: Location, lost: Location, firstAt: number): boolean {
  const { listedAt, names, identity } = lost;
  // A copy of the lost repository that was seen beside it has been recorded as a project of its own.
  if (clone !== undefined && clone === lost.clone) return true;
  if (!isOnDisk(project)) return false;
  // The lost folder may have been the project, or have held it.
  return foldersAround(project)
    .filter((folder) => !isWithin(lost.folder, folder))
    .some((folder) => {
      const { birthtimeMs = 0, ctimeMs = 0 } = statOf(folder) ?? {};
      // If the lost folder was never seen, all that is known is that it existed when listed, and moved later.
      if (listedAt !== undefined) return birthtimeMs <= listedAt && ctimeMs >= listedAt && firstAt >= listedAt;
      if (names === undefined || birthtimeMs <= birthOf(identity)) return false;
      if (names.length === 0) return isNew === true && folder === project && !isRepository(folder);
      const own = new Set(allNameDigestsOf(folder));
      return names.filter((name) => own.has(name)).length * 2 >= names.length;
    });
}
