// Makes a sound journal of the rows that the pages of a damaged one still hold.

import { join } from "node:path";
import { Effect, Result } from "effect";
import { orUndefined } from "../../base/errors.ts";
import { sqliteFault } from "../../base/sqlite-errors.ts";
import type { Database } from "./database.ts";
import { migrate } from "./format.ts";
import { scopedDatabase, tryJournal } from "./journal.ts";
import { rowsInPages } from "./pages.ts";
import { openToRead, scratchFolder } from "./read-only.ts";

/** Each table's index, and a column in it. Where either a table or its index is whole, its rows can be counted. */
const INDEXES = {
  events: ["sqlite_autoindex_events_1", "stream"],
  sources: ["sqlite_autoindex_sources_1", "path"],
  batches: ["batches_by_session", "session"],
} as const;
type Table = keyof typeof INDEXES;

/** How many rows of each table are lost, or null if that cannot be told. */
export type LostRows = Record<Table, number | null>;

function countIn(database: Database, table: Table): number | undefined {
  const [index, column] = INDEXES[table];
  const counts = [
    `count(rowid) AS rows FROM ${table} NOT INDEXED`,
    `count(${column}) AS rows FROM ${table} INDEXED BY ${index}`,
  ].flatMap((query) => orUndefined(() => database.one<{ rows: number }>(`SELECT ${query}`)?.rows) ?? []);
  return counts.length > 0 ? Math.max(...counts) : undefined;
}

/** A row's table is known by its number of columns, which no two share. Types and constraints refuse stray rows. */
function copyRows(path: string, into: Database): void {
  const tables = new Map(
    [...Object.keys(INDEXES), "readings"].map((table) => [into.all(`PRAGMA table_info(${table})`).length, table]),
  );
  into.script("PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF");
  into.transaction(() => {
    for (const { rowid, fields } of rowsInPages(path)) {
      const table = tables.get(fields.length);
      if (table === undefined || (table === "readings") !== (rowid === null)) continue;
      const values = rowid === null ? fields : [rowid, ...fields.slice(1)];
      try {
        into.run(`INSERT OR IGNORE INTO ${table} VALUES (${values.map(() => "?").join()})`, ...values);
      } catch (error) {
        if (sqliteFault(error) !== "constraint") throw error;
      }
    }
  });
}

/** Opens the journal itself if it is sound, and otherwise a copy with all that can be saved of it. */
export const openToRescue = Effect.fnUntraced(function* (path: string) {
  const opened = yield* Effect.result(openToRead(path, true));
  const { database: found, wasMended = false } = Result.isSuccess(opened) ? opened.success : {};
  const verdict = () => found?.one<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check;
  if (found && !wasMended && orUndefined(verdict) === "ok") return { database: found, found, missing: undefined };

  const copy = join(yield* scratchFolder, "salvage.db");
  const database = yield* scopedDatabase(copy);
  yield* tryJournal(copy, () => migrate(database));
  const copied = tryJournal(copy, () => copyRows(path, database));
  yield* Result.isFailure(opened) ? Effect.mapError(copied, () => opened.failure) : copied;
  const saved = (table: Table): number => countIn(database, table) ?? 0;
  if (Result.isFailure(opened) && saved("events") + saved("batches") === 0) return yield* opened.failure;
  const lostOf = (table: Table): number | null => {
    const total = found && countIn(found, table);
    return total === undefined ? null : Math.max(0, total - saved(table));
  };
  const missing: LostRows = { events: lostOf("events"), sources: lostOf("sources"), batches: lostOf("batches") };
  return { database, found, missing };
});
