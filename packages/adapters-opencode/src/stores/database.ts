// The SQLite store.
import { type Database, followDatabase, type Host, type Json, type Piece, reasonOf } from "@escouade/engine/adapter";
import { commandLog } from "./command-log.ts";
import { StoreReader } from "./reader.ts";
import { firstTables, type Row } from "./tables.ts";
import { secondTables } from "./tables-v2.ts";

/** Where a later release would keep what this reader looks for elsewhere. */
const LATER_TABLE = /^(?:session_part|session(?:_message)?_v(?!2$)\d+)$/;
const UNKNOWN_LAYOUT = "its tables are not those of OpenCode 1 or 2. If OpenCode is newer, upgrade Escouade";

function* readTables(database: Database, position: Json | null, host: Host): Generator<Piece> {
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

export async function* readDatabase(path: string, start: Json | null, host: Host): AsyncGenerator<Piece> {
  try {
    yield* followDatabase(path, start, (database, position) => readTables(database, position, host));
  } catch (error) {
    // Only SQLite's own words tell this fault, since the driver gives no code when `all` fails.
    throw /no such (?:table|column)/.test(reasonOf(error)) ? new Error(UNKNOWN_LAYOUT, { cause: error }) : error;
  }
}
