// What one collector has accepted: hashes and token counts. The file's lock keeps a second export from sending it too.
import type { Tokens } from "../../harness/observation.ts";
import { Database } from "../../store/journal/database.ts";
import type { TraceSpan } from "./spans.ts";

const PATIENCE_MS = 250;

const TABLES = `
  PRAGMA locking_mode = EXCLUSIVE;
  BEGIN EXCLUSIVE;
  CREATE TABLE IF NOT EXISTS sent (id TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS usage (
    session TEXT, request TEXT, input INTEGER, output INTEGER, cacheRead INTEGER, cacheWrite INTEGER
  );
  CREATE INDEX IF NOT EXISTS usage_of_session ON usage (session);
  CREATE INDEX IF NOT EXISTS usage_of_request ON usage (request);
  COMMIT;`;

/** A span to be sent. One that adds to a request which was sent before names that request. */
export interface OutgoingSpan extends TraceSpan {
  readonly continues?: string;
}

export class Receipts {
  readonly #database: Database;

  constructor(path: string) {
    this.#database = new Database(path, PATIENCE_MS);
    try {
      this.#database.script(TABLES);
    } catch (error) {
      this.#database.close();
      throw error;
    }
  }

  has(id: string): boolean {
    return this.#database.one("SELECT 1 FROM sent WHERE id = ?", id) !== undefined;
  }

  /** A fork takes over the requests of a session that is forgotten, so they are looked for by their own ids too. */
  usageOf(sessions: readonly string[], requests: readonly string[]): (Tokens & { readonly request: string })[] {
    return this.#database.all(
      `SELECT request, input, output, cacheRead, cacheWrite FROM usage
       WHERE session IN (SELECT value FROM json_each(?)) OR request IN (SELECT value FROM json_each(?))`,
      JSON.stringify(sessions),
      JSON.stringify(requests),
    );
  }

  /** A mark stands for a whole group of spans, which then need not be made again. */
  keep(spans: readonly OutgoingSpan[], marks: readonly string[]): void {
    this.#database.transaction(() => {
      for (const id of [...spans.map((outgoing) => outgoing.id), ...marks])
        this.#database.run("INSERT OR IGNORE INTO sent VALUES (?)", id);
      for (const { id, continues = id, usage } of spans) {
        if (!usage) continue;
        const { input, output, cacheRead, cacheWrite } = usage.tokens;
        const row = [usage.session, continues, input, output, cacheRead, cacheWrite];
        this.#database.run("INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?)", ...row);
      }
    });
  }

  close(): void {
    this.#database.close();
  }
}
