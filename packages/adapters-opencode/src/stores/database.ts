// The SQLite store.
import { type Host, type Json, type Piece, reasonOf } from "@escouade/engine/adapter";
import type { DatabaseSyncInstance } from "@photostructure/sqlite";
import { commandLog } from "./command-log.ts";
import { accessTo, databaseSource } from "./database-file.ts";
import { StoreReader } from "./reader.ts";
import { firstTables, type Row } from "./tables.ts";
import { secondTables } from "./tables-v2.ts";

const BUSY_TIMEOUT_MS = 250;
const MAX_ATTEMPTS = 3;

/** Where a later release would keep what this reader looks for elsewhere. */
const LATER_TABLE = /^(?:session_part|session(?:_message)?_v(?!2$)\d+)$/;
const UNKNOWN_LAYOUT = "its tables are not those of OpenCode 1 or 2. If OpenCode is newer, upgrade Escouade";

function* readTables(database: DatabaseSyncInstance, position: Json | null, host: Host): Generator<Piece> {
  const rows = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all() as Row[];
  const names = rows.map(({ name }) => String(name));
  const has = (...tables: string[]): boolean => tables.every((table) => names.includes(table));
  const first = has("session", "message", "part") ? firstTables(database) : undefined;
  const tables = has("session_v2") ? secondTables(database, first) : first;
  if (!tables) throw new Error(UNKNOWN_LAYOUT);
  const unread = names.filter(
    (name) => LATER_TABLE.test(name) && database.prepare(`SELECT 1 FROM ${name} LIMIT 1`).get(),
  );
  yield* new StoreReader(tables, position, host, commandLog(host)).read(tables.listings, unread);
}

/** Tells errors apart by SQLite's own words, since the driver gives no code when `all` fails. */
function explained(error: unknown): unknown {
  const reason = reasonOf(error);
  if (/is locked|is busy/.test(reason)) return new Error("another program has locked the database", { cause: error });
  if (/malformed|not a database/.test(reason)) return new Error("the database is damaged", { cause: error });
  if (/no such (?:table|column)/.test(reason)) return new Error(UNKNOWN_LAYOUT, { cause: error });
  return error;
}

export async function* readDatabase(path: string, start: Json | null, host: Host): AsyncGenerator<Piece> {
  const { DatabaseSync } = await import("@photostructure/sqlite");
  let position = start;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { stamp } = databaseSource(path);
    const { url, isLocked, setup } = accessTo(path);
    const holds = (): boolean => isLocked || databaseSource(path).stamp === stamp;
    let database: DatabaseSyncInstance | undefined;
    try {
      database = new DatabaseSync(url, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
      if (setup) database.exec(setup);
      for (const piece of readTables(database, position, host)) {
        if (!holds()) break;
        position = piece.position;
        yield piece;
      }
      if (holds()) return;
    } catch (error) {
      if (holds()) throw explained(error);
    } finally {
      database?.close();
    }
  }
  throw new Error("the database kept changing while it was read");
}
