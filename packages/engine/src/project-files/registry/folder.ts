// The registry on disk. Others write here too, so no link is followed, and no file is replaced unread.
import { randomUUID } from "node:crypto";
import {
  cpSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isMissing } from "../../base/errors.ts";
import { replaceFile } from "../../base/files/atomic-write.ts";
import { isOnDisk } from "../../base/files/paths.ts";
import { namesIn, removeIfEmpty } from "../../base/files/private-files.ts";
import { decodeText } from "../../base/files/read-text.ts";
import { digest } from "../../base/text/hash.ts";
import { checkWayTo } from "./places.ts";

const MAX_BYTES = 64 * 2 ** 20;
/** File systems keep time coarsely, so a second change within this time could leave the same stamp. */
const SETTLING_MS = 2000;
const DRAFT = ".draft";
const REPLACED = ".replaced";
const SUBFOLDERS = ["charters", "handoffs"];

export const digestOf = (bytes: Buffer): string => digest(bytes.toString("latin1"));

export const decodeEdit = (bytes: Buffer): string => decodeText(bytes).replace(/\r\n?/g, "\n");

export const entryAt = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** Files are named by their paths from the registry. */
export class RegistryFolder {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  #pathOf(file: string): string {
    if (file.split(/[\\/]/).includes("..")) throw new Error(`${file} is outside the registry.`);
    return join(this.root, file);
  }

  /** Makes the sub-folders, and returns the names of any that a file or a link stands in place of. */
  prepare(): string[] {
    const checkout = dirname(dirname(this.root));
    if (!isOnDisk(checkout)) throw new Error(`${checkout} is not there.`);
    checkWayTo(this.root);
    return [...SUBFOLDERS, REPLACED].filter((name) => {
      const entry = entryAt(this.#pathOf(name));
      if (!entry && name !== REPLACED) mkdirSync(this.#pathOf(name), { recursive: true });
      return entry?.isDirectory() === false;
    });
  }

  /** A stamp stays equal while the file is unchanged. Undefined if the file is missing or too fresh to tell. */
  stampOf(file: string): string | undefined {
    const entry = entryAt(this.#pathOf(file));
    return entry && Date.now() - entry.ctimeMs > SETTLING_MS
      ? `${entry.ino} ${entry.size} ${entry.ctimeMs}`
      : undefined;
  }

  changedAt(file: string): number | undefined {
    return entryAt(this.#pathOf(file))?.mtimeMs;
  }

  /** `foreign` is a link, a folder, a pipe or a huge file. */
  read(file: string): Buffer | "foreign" | undefined {
    const path = this.#pathOf(file);
    try {
      if (!lstatSync(dirname(path)).isDirectory()) return "foreign";
      const entry = lstatSync(path);
      return entry.isFile() && entry.size <= MAX_BYTES ? readFileSync(path) : "foreign";
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  }

  /**
   * Writes atomically. The draft is a new file, so it cannot be someone's link. `at` backdates the file, and `over` is
   * the digest of what was last read from it.
   */
  write(file: string, content: string | Buffer, { at, over }: { at?: number | undefined; over?: string } = {}): void {
    const fill = (draft: string): void => {
      // A crash may have left a draft.
      rmSync(draft, { force: true });
      writeFileSync(draft, content, { flag: "wx", flush: true });
      if (at !== undefined) utimesSync(draft, new Date(at), new Date(at));
      if (over) this.#linkOldVersion(file, over);
    };
    replaceFile(this.#pathOf(file), fill, this.#pathOf(DRAFT));
  }

  /** A program that has the file open goes on writing to the old version, so a hard link keeps that within reach. */
  #linkOldVersion(file: string, read: string): void {
    if (!entryAt(this.#pathOf(file))) return;
    mkdirSync(this.#pathOf(REPLACED), { recursive: true });
    try {
      linkSync(this.#pathOf(file), this.#pathOf(`${REPLACED}/${read}-${encodeURIComponent(file)}`));
    } catch {
      // Some file systems have no hard links.
    }
  }

  /** Calls `take` for each replaced file that was written to after it was last read. */
  takeLateWrites(take: (file: string, bytes: Buffer) => void): void {
    const names = namesIn(this.#pathOf(REPLACED));
    for (const name of names) {
      const [, read, file] = /^([\da-f]{13})-((?:[^%]|%2F)+)$/.exec(name) ?? [];
      const bytes = this.read(`${REPLACED}/${name}`);
      if (file && Buffer.isBuffer(bytes) && digestOf(bytes) !== read) take(decodeURIComponent(file), bytes);
      if (file) rmSync(this.#pathOf(`${REPLACED}/${name}`), { force: true, recursive: true });
    }
    // A crash may have left the folder empty.
    if (entryAt(this.#pathOf(REPLACED))?.isDirectory()) removeIfEmpty(this.#pathOf(REPLACED));
  }

  /** Keeps a copy beside the file, and gives its name. The same bytes get the same name. */
  keepCopy(file: string, bytes: Buffer): string {
    const copy = copyNameOf(file, digestOf(bytes));
    this.write(copy, bytes);
    return copy;
  }

  /** Moves a foreign entry out of the way, and returns its new name. */
  setAside(file: string): string {
    const copy = copyNameOf(file, digest(randomUUID()));
    renameSync(this.#pathOf(file), this.#pathOf(copy));
    return copy;
  }

  /** A move that was cut short can be repeated. */
  moveTo({ root }: RegistryFolder): void {
    checkWayTo(this.root);
    checkWayTo(root);
    if (!entryAt(this.root)) return;
    mkdirSync(dirname(root), { recursive: true });
    try {
      renameSync(this.root, root);
    } catch {
      // The target is on another disk, or part of the registry is there already.
      cpSync(this.root, root, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
      rmSync(this.root, { recursive: true });
    }
    if (basename(dirname(this.root)) === ".escouade") removeIfEmpty(dirname(this.root));
  }
}

const copyNameOf = (file: string, mark: string): string => file.replace(/(?:\.md)?$/, `.kept-${mark.slice(-8)}$&`);
