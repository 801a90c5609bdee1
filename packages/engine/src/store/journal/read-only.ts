// Opens a journal without changing a byte of it, even in a folder that cannot be written.

import {
  chmodSync,
  closeSync,
  copyFileSync,
  existsSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Effect } from "effect";
import { orUndefined } from "../../base/errors.ts";
import { Database } from "./database.ts";
import { migrate, PAGE_BYTES } from "./format.ts";
import { scopedDatabase, tryJournal } from "./journal.ts";

/** Where SQLite's header gives the number of pages. At 0, the file's length counts. */
const PAGE_COUNT_AT = 28;

/** A temporary folder that only its owner can enter. It is removed when the scope ends. */
export const scratchFolder = Effect.acquireRelease(
  tryJournal(tmpdir(), () => mkdtempSync(join(tmpdir(), "escouade-"))),
  (folder) => Effect.sync(() => rmSync(folder, { recursive: true, force: true })),
);

/** Opens a read transaction, so that all queries see the journal as of one moment. */
const beginRead = (path: string, probe = "SELECT count(*) FROM sqlite_schema"): Database =>
  new Database(path, undefined, true).setUp((database) => {
    database.script("BEGIN");
    database.all(probe);
  });

function copyOf(path: string, folder: string): string {
  const copy = join(folder, "copy.db");
  for (const suffix of ["", "-wal"].filter((one) => one === "" || existsSync(path + one))) {
    copyFileSync(path + suffix, copy + suffix);
    chmodSync(copy + suffix, 0o600);
  }
  return copy;
}

function overwrite(path: string, bytes: Buffer, at: number): void {
  const file = openSync(path, "r+");
  writeSync(file, bytes, 0, bytes.length, at);
  closeSync(file);
}

/** The first page says where the tables begin, which is the same in every journal: as made, or once vacuumed. */
function firstPages(folder: string): Buffer[] {
  const path = join(folder, "model.db");
  return ["", "VACUUM"].map((sql) => {
    const model = new Database(path);
    migrate(model);
    model.script(`${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
    model.close();
    return readFileSync(path).subarray(0, PAGE_BYTES);
  });
}

/** Mends the copy of a file that was cut short, or has lost its first page. */
function mended(copy: string, folder: string, cause: unknown): Database {
  const { size } = statSync(copy);
  truncateSync(copy, Math.ceil(size / PAGE_BYTES) * PAGE_BYTES);
  const probes = ["SELECT * FROM events NOT INDEXED LIMIT 1", "SELECT * FROM batches NOT INDEXED LIMIT 1"];
  for (const page of [undefined, ...firstPages(folder)]) {
    if (page) overwrite(copy, page, 0);
    overwrite(copy, Buffer.alloc(4), PAGE_COUNT_AT);
    for (const probe of page ? probes : [undefined]) {
      const database = orUndefined(() => beginRead(copy, probe));
      if (database) return database;
    }
  }
  throw cause;
}

export const openToRead = Effect.fnUntraced(function* (path: string, mends: boolean) {
  let wasMended = false;
  // SQLite reads a log only where it can make files beside it.
  const ofCopy = Effect.flatMap(scratchFolder, (folder) =>
    scopedDatabase(path, () => {
      const copy = copyOf(path, folder);
      try {
        return beginRead(copy);
      } catch (error) {
        if (!mends) throw error;
        wasMended = true;
        return mended(copy, folder, error);
      }
    }),
  );
  const database = yield* Effect.catch(
    scopedDatabase(path, () => beginRead(path)),
    () => ofCopy,
  );
  return { database, wasMended };
});
