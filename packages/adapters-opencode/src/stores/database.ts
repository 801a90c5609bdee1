// The SQLite store. It also holds accounts and credentials, so every query names its table and its columns.
import { asText, type Host, type Json, type Piece, parseObject, reasonOf } from "@escouade/engine/adapter";
import type { DatabaseSyncInstance } from "@photostructure/sqlite";
import { sessionOf } from "../records/session.ts";
import { commandLog } from "./command-log.ts";
import { accessTo, databaseSource } from "./database-file.ts";
import { type Listing, StoreReader } from "./reader.ts";
import type { Entry, Store } from "./store.ts";

const BUSY_TIMEOUT_MS = 250;
const MAX_ATTEMPTS = 3;

const SESSIONS = `
  SELECT s.id, s.parent_id AS parentID, s.directory, s.title, s.version, p.worktree,
    s.time_created AS created, s.time_updated AS updated,
    (SELECT count(*) FROM message WHERE session_id = s.id) AS count,
    (SELECT max(time_created) FROM message WHERE session_id = s.id) AS last
  FROM session s LEFT JOIN project p ON p.id = s.project_id ORDER BY s.time_created, s.id`;

type Row = Readonly<Record<string, string | number | null>>;

function listingsOf(database: DatabaseSyncInstance): Listing[] {
  return (database.prepare(SESSIONS).all() as Row[]).map((row) => ({
    session: sessionOf(String(row.id), { ...row, time: row }, asText(row.worktree)),
    count: Number(row.count),
    last: Number(row.last),
  }));
}

function storeOf(database: DatabaseSyncInstance, listings: readonly Listing[]): Store {
  const sessions = new Map(listings.map(({ session }) => [session.id, session]));
  const entries = database.prepare(
    "SELECT id, time_created AS created FROM message WHERE session_id = ? ORDER BY time_created, id",
  );
  const message = database.prepare("SELECT data FROM message WHERE id = ?");
  const parts = database.prepare("SELECT id, data FROM part WHERE message_id = ? ORDER BY id");
  return {
    session: (id) => sessions.get(id),
    neighbours: () => sessions.values(),
    messagesOf: (session) => entries.all(session) as Entry[],
    message: (_, id) => parseObject(String((message.get(id) as Row | undefined)?.data)),
    partsOf: (_, id) =>
      (parts.all(id) as Row[]).map((row) => {
        const part = parseObject(String(row.data));
        return part && Object.assign(part, { id: row.id });
      }),
  };
}

function* readTables(database: DatabaseSyncInstance, position: Json | null, host: Host): Generator<Piece> {
  const names = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all() as Row[];
  const tables = new Set(names.map(({ name }) => name));
  const isSecondGeneration = tables.has("session_v2");
  if (!["project", "session", "message", "part"].every((name) => tables.has(name)))
    throw new Error(
      isSecondGeneration
        ? "it is an OpenCode 2 database, which this version cannot read"
        : "it does not have the tables of an OpenCode 1 database",
    );
  const listings = listingsOf(database);
  yield* new StoreReader(storeOf(database, listings), position, host, commandLog(host)).read(listings);
  if (isSecondGeneration && database.prepare("SELECT 1 FROM session_v2 LIMIT 1").get())
    throw new Error("it was upgraded to OpenCode 2, and this version reads only its sessions from OpenCode 1");
}

/** Tells errors apart by SQLite's own words, since the driver gives no code when `all` fails. */
function explained(error: unknown): unknown {
  const reason = reasonOf(error);
  if (/is locked|is busy/.test(reason)) return new Error("another program has locked the database", { cause: error });
  if (/malformed|not a database/.test(reason)) return new Error("the database is damaged", { cause: error });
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
