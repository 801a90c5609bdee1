// Lists folders. One that cannot be read counts as empty, and `onError` is told why.
import { type Dirent, readdirSync } from "node:fs";
import { sep } from "node:path";

type OnError = (path: string, error: unknown) => void;

export function entriesIn(folder: string, onError?: OnError): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    onError?.(folder, error);
    return [];
  }
}

export interface WalkEntry {
  readonly dirent: Dirent;
  readonly path: string;
  /** The path from the root, with forward slashes on every system. */
  readonly relative: string;
  /** 0 for an entry of the root itself. */
  readonly depth: number;
}

interface WalkOptions {
  /** Asked of each entry after it is yielded. By default every folder is entered, and no link. */
  readonly enter?: (entry: WalkEntry) => boolean;
  /** Yields shallow entries first, so that a caller who stops early misses only the deepest. */
  readonly breadthFirst?: boolean;
  readonly onError?: OnError;
}

/** Every entry under a folder, folders included. A folder is read only when the caller reaches it. */
export function* walk(root: string, options: WalkOptions = {}): Generator<WalkEntry> {
  const { enter = ({ dirent }) => dirent.isDirectory(), breadthFirst, onError } = options;
  function* list(folder: string, prefix: string, depth: number): Generator<WalkEntry> {
    for (const dirent of entriesIn(folder, onError)) {
      const entry = { dirent, path: folder + sep + dirent.name, relative: prefix + dirent.name, depth };
      yield entry;
      if (!enter(entry)) continue;
      const inner = list(entry.path, `${entry.relative}/`, depth + 1);
      if (breadthFirst) queue.push(inner);
      else yield* inner;
    }
  }
  const queue = [list(root, "", 0)];
  for (const entries of queue) yield* entries;
}
