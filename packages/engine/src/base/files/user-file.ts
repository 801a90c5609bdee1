// A file that belongs to the user: read and written back with all that they chose for it.

import { isUtf8 } from "node:buffer";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { foldersAround } from "./paths.ts";
import { makePrivateFolder } from "./private-files.ts";
import { readBytes } from "./read-text.ts";

const MAX_BYTES = 64 * 2 ** 20;
const BOM = "\ufeff";

export interface UserFile {
  /** The content without its byte order mark. Undefined if there is no such file. */
  readonly text: string | undefined;
  encode(text: string): Buffer;
}

export function readUserFile(path: string): UserFile {
  if (!statSync(path, { throwIfNoEntry: false })) return { text: undefined, encode: (text) => Buffer.from(text) };
  const bytes = readBytes(path, MAX_BYTES);
  const mark = bytes.toString("hex", 0, 2);
  const isUtf16 = (mark === "fffe" || mark === "feff") && bytes.length % 2 === 0;
  // Latin-1 gives back every byte of a code page as it was.
  const encoding = isUtf16 ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const ordered = (some: Buffer): Buffer => (isUtf16 && mark === "feff" ? Buffer.from(some).swap16() : some);
  const whole = ordered(bytes).toString(encoding);
  const bom = whole.startsWith(BOM) ? BOM : "";
  return {
    text: whole.slice(bom.length),
    encode(text) {
      const encoded = Buffer.from(bom + text, encoding);
      if (encoded.toString(encoding) !== bom + text) throw new Error("its encoding cannot hold the launcher's path");
      return ordered(encoded);
    },
  };
}

/** Where a path's links lead, even if no file is there yet. */
export function targetOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** Throws for a read-only file or folder, since renaming a draft would replace even a read-only file. */
export function checkWritable(path: string): void {
  const target = targetOf(path);
  if (existsSync(target)) accessSync(target, constants.W_OK);
  accessSync(foldersAround(dirname(target)).find(existsSync) ?? parse(target).root, constants.W_OK);
}

/** Writes the draft that will replace a file, with that file's owner and, unless one is given, its mode. */
export function writeDraft(draft: string, target: string, bytes: Buffer, mode?: number): void {
  const old = statSync(target, { throwIfNoEntry: false });
  makePrivateFolder(dirname(target));
  writeFileSync(draft, bytes, { flag: "wx", mode: 0o600, flush: true });
  if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
  chmodSync(draft, mode ?? old?.mode ?? 0o600);
}
