// Reads a harness's SQLite database while the harness may have it open.
import type { Json } from "../../base/json.ts";
import { sqliteFault } from "../../base/sqlite-errors.ts";
import type { Piece } from "./contract.ts";
import { accessTo, databaseSource } from "./database-file.ts";

const BUSY_TIMEOUT_MS = 250;
const MAX_ATTEMPTS = 3;

/** A read-only connection. Such a database may hold a login too, so each query must name its table and its columns. */
export interface Database {
  prepare(sql: string): {
    all(...values: (string | number)[]): unknown[];
    get(...values: (string | number)[]): unknown;
  };
}

function explained(error: unknown): unknown {
  const fault = sqliteFault(error);
  if (fault === "locked") return new Error("another program has locked the database", { cause: error });
  return fault === "damaged" ? new Error("the database is damaged", { cause: error }) : error;
}

/** If the files change under a connection that holds no lock, `read` is called again from its last sound position. */
export async function* followDatabase(
  path: string,
  start: Json | null,
  read: (database: Database, position: Json | null) => Iterable<Piece>,
): AsyncGenerator<Piece> {
  const { DatabaseSync } = await import("@photostructure/sqlite");
  let position = start;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { stamp } = databaseSource(path);
    const { url, isLocked, setup } = accessTo(path);
    const holds = (): boolean => isLocked || databaseSource(path).stamp === stamp;
    let database: InstanceType<typeof DatabaseSync> | undefined;
    try {
      database = new DatabaseSync(url, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
      if (setup) database.exec(setup);
      for (const piece of read(database, position)) {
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
