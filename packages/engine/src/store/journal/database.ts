// SQLite, set up so that several processes can share a file.

import { closeSync, existsSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { getOrCreate } from "../../base/collections.ts";
import { networkKindOf } from "../../base/files/network.ts";
import { makePrivateFolder } from "../../base/files/private-files.ts";
import { sqliteFault } from "../../base/sqlite-errors.ts";

export const IN_MEMORY = ":memory:";
const BUSY_TIMEOUT_MS = 30_000;
/** A process that keeps a write-ahead log open may do so for hours, so it is hardly waited for. */
const LEAVING_TIMEOUT_MS = 250;

type Value = string | number | null | Uint8Array;

export class Database {
  readonly path: string;
  /** The file is in a network folder, where a write-ahead log can damage it. */
  isOnNetwork = false;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #guard = (): unknown => undefined;

  constructor(path: string, timeout = BUSY_TIMEOUT_MS, readOnly = false) {
    this.path = path;
    if (path !== IN_MEMORY && !readOnly && !existsSync(path)) {
      makePrivateFolder(dirname(path));
      // SQLite gives its side files the mode of the database's file.
      closeSync(openSync(path, "a", 0o600));
    }
    this.#connection = new DatabaseSync(path, { timeout, readOnly });
  }

  /** Opens a file that may have a write-ahead log. In a network folder, the log is first merged into the file. */
  static shared(
    path: string,
    isOnNetwork = path !== IN_MEMORY && networkKindOf(dirname(path)) !== undefined,
  ): Database {
    if (isOnNetwork && existsSync(path)) leaveWriteAheadLog(path);
    return Object.assign(new Database(path), { isOnNetwork });
  }

  /** Runs a new connection's first statements, and closes it if they fail. */
  setUp(statements: (database: this) => unknown): this {
    try {
      statements(this);
      return this;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get hasWriteAheadLog(): boolean {
    return this.one<{ journal_mode: string }>("PRAGMA journal_mode")?.journal_mode === "wal";
  }

  /** Lets readers and a writer work at once, except in a network folder. */
  useWriteAheadLog(): void {
    if (this.isOnNetwork) return;
    const deadline = performance.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.#connection.exec("PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        // This one statement fails at once, timeout or not, while another process runs it.
        if (sqliteFault(error) !== "locked" || performance.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      }
    }
  }

  script(sql: string): void {
    this.#connection.exec(sql);
  }

  /** The caller states the shape of the rows that its query gives. */
  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Gives the id of the last row that was inserted. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  /** Sets the check with which each transaction begins. The check throws to refuse the transaction. */
  guardWith(check: () => unknown): void {
    this.#guard = check;
  }

  /** Takes the write lock first, so that what the body reads still holds when it writes. */
  transaction<Result>(body: () => Result): Result {
    this.script("BEGIN IMMEDIATE");
    try {
      this.#guard();
      const result = body();
      this.script("COMMIT");
      return result;
    } catch (error) {
      if (this.#connection.isTransaction) this.script("ROLLBACK");
      throw error;
    }
  }

  /** Leaves nothing of deleted rows in free pages or in the log. False if a reader kept the log from being emptied. */
  purge(): boolean {
    this.script("VACUUM");
    return this.one<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy === 0;
  }

  close(): void {
    // The connection lasts until its statements are collected, and an open read would last as long.
    if (this.#connection.isTransaction) this.script("ROLLBACK");
    this.#connection.close();
  }

  #prepare(sql: string): StatementSyncInstance {
    return getOrCreate(this.#statements, sql, () => this.#connection.prepare(sql));
  }
}

/** While another process has the file open, the log stays, and the next connection tries again. */
function leaveWriteAheadLog(path: string): void {
  const database = new Database(path, LEAVING_TIMEOUT_MS);
  try {
    // With the file to itself, SQLite reads the log without the shared memory that a network folder may refuse.
    database.script("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE");
  } catch (error) {
    if (sqliteFault(error) !== "locked") throw error;
  } finally {
    database.close();
  }
}
