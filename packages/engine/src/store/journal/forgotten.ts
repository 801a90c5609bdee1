// A forgotten thing is kept out of the journal by its hash. Nothing else of it is stored.

import { sha256Of } from "../../base/text/sha256.ts";
import type { SourceAppend } from "./append.ts";
import type { Database } from "./database.ts";
import { appendToStream } from "./streams.ts";

export const FORGOTTEN = "forgotten";

/** A session or a source is named by its harness, and then its id or path. */
type Forgettable = "session" | "source" | "project" | "stream" | "agent" | "stay";

export const markOf = (kind: Forgettable, ...name: string[]): string => sha256Of([kind, ...name]);

/** A file that is named after a session is that session's alone, on any machine. Any other may be shared. */
export const isNamedAfter = (path: string, session: string): boolean => path.includes(session);

export class ForgottenMarks {
  readonly #database: Database;
  readonly #times: Map<string, number>;

  constructor(database: Database) {
    const rows = database.all<{ mark: string; at: number }>(
      "SELECT event ->> 'mark' AS mark, recorded_at AS at FROM events WHERE stream = ? ORDER BY recorded_at",
      FORGOTTEN,
    );
    this.#database = database;
    this.#times = new Map(rows.map(({ mark, at }) => [mark, at]));
  }

  get isEmpty(): boolean {
    return this.#times.size === 0;
  }

  /** When something was last forgotten. */
  timeOf(kind: Forgettable, ...name: string[]): number | undefined {
    return this.isEmpty ? undefined : this.#times.get(markOf(kind, ...name));
  }

  timeOfMark(mark: string): number | undefined {
    return this.#times.get(mark);
  }

  has(kind: Forgettable, ...name: string[]): boolean {
    return this.timeOf(kind, ...name) !== undefined;
  }

  /** Call it inside a transaction. */
  add(marks: readonly string[], at: number, newId: () => string): void {
    const events = marks
      .filter((mark) => (this.#times.get(mark) ?? -1) < at)
      .map((mark) => ({ type: "forgotten", mark }) as const);
    if (events.length === 0) return;
    const expectedVersion = countForgotten(this.#database);
    appendToStream(this.#database, { stream: FORGOTTEN, expectedVersion, events }, at, newId);
    for (const { mark } of events) this.#times.set(mark, at);
  }

  /** The part of a piece that is not forgotten, if any. Call it inside a transaction. */
  admit(append: SourceAppend, newId: () => string): SourceAppend | undefined {
    if (this.isEmpty) return append;
    const { harness, path } = append;
    if (this.has("source", harness, path)) return undefined;
    const batches = append.batches.filter(({ session }) => !this.has("session", harness, session));
    const isTheirs = batches.length === 0 && append.batches.some(({ session }) => isNamedAfter(path, session));
    if (!isTheirs) return { ...append, batches, position: this.scrub(harness, append.position) };
    this.add([markOf("source", harness, path)], Date.now(), newId);
    return undefined;
  }

  /** Removes forgotten sessions from a shared store's position, which lists each as a pair that begins with its id. */
  scrub(harness: string, position: string): string {
    if (this.isEmpty || !position.startsWith("[[")) return position;
    const isOut = (entry: unknown): boolean => Array.isArray(entry) && this.has("session", harness, String(entry[0]));
    return JSON.stringify((JSON.parse(position) as unknown[]).filter((entry) => !isOut(entry)));
  }
}

export const countForgotten = (database: Database): number =>
  database.one<{ count: number }>("SELECT coalesce(max(version), 0) AS count FROM events WHERE stream = ?", FORGOTTEN)
    ?.count ?? 0;
