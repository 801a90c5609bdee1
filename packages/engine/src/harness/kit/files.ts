import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { isMissing, reasonOf } from "../../base/errors.ts";
import type { Problem, Source } from "./contract.ts";

const MAX_DEPTH = 12;

interface FoundFiles {
  readonly sources: Source[];
  readonly problems: Problem[];
}

/** A file as a source, stamped with its size and time. */
export function fileSource(path: string): Source {
  const { size, mtimeMs, ino } = statSync(path);
  return { path, stamp: `${size}:${mtimeMs}:${ino}`, bytes: size };
}

/** When the file was written, if the stamp is one that `fileSource` gave. */
export function timeInStamp(stamp: string): number | undefined {
  const time = /^\d+:([\d.]+):\d+$/.exec(stamp)?.[1];
  return time === undefined ? undefined : Number(time);
}

/** The files under a folder whose names are wanted. A missing folder has none; an unreadable one is a problem. */
export function findFiles(root: string, wanted: (name: string) => boolean): FoundFiles {
  const found: FoundFiles = { sources: [], problems: [] };
  const followed = new Set<string>();

  // Every command lists the whole history, and the generator in `walk` would add milliseconds to that.
  const attempt = (path: string, action: () => void): void => {
    try {
      action();
    } catch (error) {
      if (!isMissing(error)) found.problems.push({ path, reason: reasonOf(error) });
    }
  };
  const visit = (path: string, entry: Dirent, depth: number): void => {
    const target = entry.isSymbolicLink() ? statSync(path) : entry;
    if (target.isFile() && wanted(entry.name)) found.sources.push(fileSource(path));
    if (!target.isDirectory() || depth >= MAX_DEPTH) return;
    if (entry.isSymbolicLink()) {
      const real = realpathSync(path);
      const isAbove = `${realpathSync(entry.parentPath)}${sep}`.startsWith(`${real}${sep}`);
      if (isAbove || followed.has(real)) return;
      followed.add(real);
    }
    list(path, depth + 1);
  };
  const list = (folder: string, depth: number): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = folder + sep + entry.name;
      attempt(path, () => visit(path, entry, depth));
    }
  };

  // Most folders that are asked for are not there, and an error costs far more than a look.
  attempt(root, () => statSync(root, { throwIfNoEntry: false }) && list(root, 0));
  return found;
}
