// SQLite, set up so that several processes can share a file.

import { closeSync, existsSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { getOrCreate } from "../../base/collections.ts";
import { makePrivateFolder } from "../../base/files/private-files.ts";
import { sqliteFault } from "../../base/sqlite-errors.ts";

export const IN_MEMORY = ":memory:";
const BUSY_TIMEOUT_MS = 30_000;

type Value = string | number | null | Uint8Array;

export class Database {
  readonly path: string;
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

  /** Lets readers and a writer work at once. */
  useWriteAheadLog(): void {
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
