// A harness's SQLite database as files on disk: its stamp, and how to open it without changing its folder.
import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Source } from "./contract.ts";

const WAL_FORMAT_OFFSET = 18;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

export function databaseSource(path: string): Source {
  const { size, mtimeMs, ino } = statSync(path);
  const log = statSync(`${realpathSync.native(path)}-wal`, { throwIfNoEntry: false });
  const stamp = `${size}:${mtimeMs}:${ino}${log?.size ? `:${log.size}:${log.mtimeMs}` : ""}`;
  return { path, stamp, bytes: size + (log?.size ?? 0) };
}

export function headOf(path: string, length: number, offset = 0): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
  } finally {
    closeSync(file);
  }
}

function holdsCommit(log: string): boolean {
  const header = headOf(log, LOG_HEADER_BYTES);
  if (header.length < LOG_HEADER_BYTES) return false;
  const frameBytes = FRAME_HEADER_BYTES + header.readUInt32BE(8);
  const { size } = statSync(log);
  for (let offset = LOG_HEADER_BYTES; offset + frameBytes <= size; offset += frameBytes) {
    const frame = headOf(log, FRAME_HEADER_BYTES, offset);
    // Frames left from before the log was restarted have another salt.
    if (!frame.subarray(8, 16).equals(header.subarray(16, 24))) return false;
    if (frame.readUInt32BE(4) > 0) return true;
  }
  return false;
}

interface Access {
  readonly url: URL;
  /** Without SQLite's locks, what was read holds only if the files have not changed since. */
  readonly isLocked: boolean;
  /** SQL to run before any query. */
  readonly setup?: string;
}

/** Even a read-only connection creates the `-wal` and `-shm` files that it misses, and leaves them behind. */
export function accessTo(link: string): Access {
  const path = realpathSync.native(link);
  const urlWith = (query: string): URL => new URL(`${pathToFileURL(path).href}?mode=ro${query}`);
  const hasLog = existsSync(`${path}-wal`);
  const needsSideFiles = hasLog || headOf(path, 1, WAL_FORMAT_OFFSET)[0] === 2;
  if (!needsSideFiles || (hasLog && existsSync(`${path}-shm`))) return { url: urlWith(""), isLocked: true };
  // SQLite would delete a log with nothing in it on closing.
  if (!hasLog || !holdsCommit(`${path}-wal`)) return { url: urlWith("&immutable=1"), isLocked: false };
  // In exclusive mode the log's index is kept in memory, and this file system layer takes no real lock.
  const url = urlWith(`&vfs=${process.platform === "win32" ? "win32" : "unix"}-none`);
  return { url, isLocked: false, setup: "PRAGMA locking_mode = EXCLUSIVE" };
}
