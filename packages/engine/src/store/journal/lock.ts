// One supervisor, one sync and one change of settings per data folder.
// The lock is SQLite's, which the system lets go of however its holder dies.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { sqliteFault } from "../../base/sqlite-errors.ts";
import { Database } from "./database.ts";

/** This is long enough for a process that only looks at the lock to be done. */
const WAIT_MS = 250;

const pathIn = (dataFolder: string, job = "supervisor"): string => join(dataFolder, `${job}.lock`);

/** False once the data folder has been deleted, and the supervisor's lock with it. */
export const hasLock = (dataFolder: string): boolean => existsSync(pathIn(dataFolder));

/** Undefined if another process holds the lock. */
function connect(path: string, timeoutMs: number, sql: string): Database | undefined {
  try {
    return new Database(path, timeoutMs).setUp((database) => database.script(sql));
  } catch (error) {
    if (sqliteFault(error) === "locked") return undefined;
    throw error;
  }
}

/** Gives a function that releases the lock, or undefined if another process holds it. */
export function takeLock(dataFolder: string, job?: "sync" | "settings"): (() => void) | undefined {
  const database = connect(pathIn(dataFolder, job), WAIT_MS, "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  return database && (() => database.close());
}

export function isSupervised(dataFolder: string): boolean {
  const database = connect(pathIn(dataFolder), 0, "SELECT count(*) FROM sqlite_schema");
  database?.close();
  return database === undefined;
}
