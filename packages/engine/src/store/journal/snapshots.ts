// Results that were costly to fold, in a file of their own that can be deleted at any time.

import { rmSync } from "node:fs";
import { Context, Effect, Layer } from "effect";
import { type Computation, cached } from "../../base/cache.ts";
import { sqliteFault } from "../../base/sqlite-errors.ts";
import { digest } from "../../base/text/hash.ts";
import { Database, IN_MEMORY } from "./database.ts";

/** Unsaved snapshots are written once they are this long in all, and when the store closes. */
const FLUSH_LENGTH = 4_000_000;

function createTable(database: Database): void {
  database.script("PRAGMA page_size = 16384");
  database.useWriteAheadLog();
  database.script("PRAGMA synchronous = OFF");
  database.script(
    "CREATE TABLE IF NOT EXISTS snapshots (name TEXT PRIMARY KEY, key TEXT NOT NULL, value TEXT NOT NULL) STRICT",
  );
}

/** No snapshot is essential, so no failure here is an error: the result is simply folded again. */
export class SnapshotStore {
  readonly #path: string;
  readonly #build: string;
  readonly #unsaved = new Map<string, { readonly key: string; readonly value: string }>();
  #unsavedLength = 0;
  #database: Database | undefined;

  constructor(path: string, build: string) {
    this.#path = path;
    this.#build = build;
    this.#database = this.#attempt(() => Database.shared(path).setUp(createTable));
  }

  /** The value saved under a name, if its revision is still the same. */
  get<Value>(name: string, revision: string): Value | undefined {
    const text = this.getText(name, revision);
    return text === undefined ? undefined : this.#attempt(() => JSON.parse(text) as Value);
  }

  getText(name: string, revision: string): string | undefined {
    const key = this.#keyOf(revision);
    const unsaved = this.#unsaved.get(name);
    const query = "SELECT value FROM snapshots WHERE name = ? AND key = ?";
    return unsaved?.key === key
      ? unsaved.value
      : this.#attempt(() => this.#database?.one<{ value: string }>(query, name, key)?.value);
  }

  put(name: string, revision: string, value: unknown): void {
    this.putText(name, revision, JSON.stringify(value));
  }

  putText(name: string, revision: string, text: string): void {
    this.#unsaved.set(name, { key: this.#keyOf(revision), value: text });
    this.#unsavedLength += text.length;
    if (this.#unsavedLength > FLUSH_LENGTH) this.#flush();
  }

  /** Leaves no byte of any snapshot. The file is emptied in place, since other processes may have it open. */
  erase(): void {
    const isErased = this.#attempt(() => {
      this.#database?.script("DELETE FROM snapshots");
      return this.#database?.purge();
    });
    if (!isErased) this.#discard();
  }

  close(): void {
    this.#flush();
    this.#attempt(() => this.#database?.close());
  }

  #keyOf(revision: string): string {
    return digest(`${this.#build} ${revision}`);
  }

  #flush(): void {
    const database = this.#database;
    if (database && this.#unsaved.size > 0) {
      this.#attempt(() =>
        database.transaction(() => {
          for (const [name, { key, value }] of this.#unsaved)
            database.run("REPLACE INTO snapshots VALUES (?, ?, ?)", name, key, value);
        }),
      );
    }
    this.#unsaved.clear();
    this.#unsavedLength = 0;
  }

  #attempt<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (error instanceof SyntaxError || sqliteFault(error) === "damaged") this.#discard();
      return undefined;
    }
  }

  #discard(): void {
    const database = this.#database;
    this.#database = undefined;
    this.#attempt(() => database?.close());
    if (this.#path !== IN_MEMORY)
      for (const suffix of ["", "-wal", "-shm"]) this.#attempt(() => rmSync(this.#path + suffix));
  }
}

/** The value of a snapshot, which is computed and saved if there is none for this revision. */
export const snapshot = <Value, Failure = never, Needs = never>(
  name: string,
  revision: string,
  compute: Computation<Value, Failure, Needs>,
): Effect.Effect<Value, Failure, Needs | Snapshots> =>
  Snapshots.use((snapshots) => cached(snapshots, name, revision, compute));

export class Snapshots extends Context.Service<Snapshots, Pick<SnapshotStore, "get" | "put" | "getText" | "putText">>()(
  "escouade/Snapshots",
) {
  static layer(path: string, build: string): Layer.Layer<Snapshots> {
    const open = Effect.sync(() => new SnapshotStore(path, build));
    return Layer.effect(
      Snapshots,
      Effect.acquireRelease(open, (store) => Effect.sync(() => store.close())),
    );
  }
}
