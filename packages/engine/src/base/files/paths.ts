// Questions about paths that never throw.
import { realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";

/** What cannot be looked at is, for this purpose, not there. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A transcript from another system may name a folder that is no path here. */
export const isOnDisk = (folder: string): boolean => isAbsolute(folder) && statOf(folder)?.isDirectory() === true;

export const isWithin = (folder: string, root: string): boolean =>
  folder === root || folder.startsWith(root.endsWith(sep) ? root : root + sep);

/** With links followed and letter case as on disk, as far as the folder exists. */
export function realPath(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return dirname(folder) === folder ? folder : join(realPath(dirname(folder)), basename(folder));
  }
}
