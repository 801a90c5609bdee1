// Questions about paths that never throw.

import { accessSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { orUndefined } from "../errors.ts";

/** Undefined for a path that is missing or cannot be looked at. */
export const statOf = (path: string): Stats | undefined => orUndefined(() => statSync(path, { throwIfNoEntry: false }));

/** `mode` is one of `fs.constants`, such as `W_OK`. */
export const canAccess = (path: string, mode: number): boolean =>
  orUndefined(() => accessSync(path, mode) === undefined) ?? false;

/** Replaces a leading `~/` with the home folder. */
export const expandHome = (path: string, home: string): string =>
  /^~[\\/]/.test(path) ? join(home, path.slice(2)) : path;

/** A transcript from another system may name a folder that is no path here. */
export const isOnDisk = (folder: string): boolean => isAbsolute(folder) && statOf(folder)?.isDirectory() === true;

export const isWithin = (folder: string, root: string): boolean =>
  folder === root || folder.startsWith(root.endsWith(sep) ? root : root + sep);

/** The path with links followed and letter case as on disk, as far as the folder exists. */
export function realPath(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return dirname(folder) === folder ? folder : join(realPath(dirname(folder)), basename(folder));
  }
}

/** A folder, and then each folder above it. */
export const foldersAround = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersAround(dirname(folder))];
