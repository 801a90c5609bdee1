// The queries on streams of events.
import type { Event } from "../events/event.ts";
import type { Database } from "./database.ts";

export interface StreamAppend {
  readonly stream: string;
  /** How many events the stream had when these were decided. */
  readonly expectedVersion: number;
  readonly events: readonly Event[];
}

function textsAfter(database: Database, stream: string, version: number): string[] {
  return database
    .all<{ event: string }>(
      "SELECT event FROM events WHERE stream = ? AND version > ? ORDER BY version",
      stream,
      version,
    )
    .map(({ event }) => event);
}

export function readStream(database: Database, stream: string): Event[] {
  return textsAfter(database, stream, 0).map((text) => JSON.parse(text) as Event);
}

/** Call it inside a transaction. Repeating an append that succeeded succeeds, and writes nothing. */
export function appendToStream(database: Database, append: StreamAppend, now: number, newId: () => string): boolean {
  const { stream, expectedVersion } = append;
  const texts = append.events.map((event) => JSON.stringify(event));
  const { version = 0 } =
    database.one<{ version: number }>("SELECT count(*) AS version FROM events WHERE stream = ?", stream) ?? {};
  if (version !== expectedVersion) {
    const found = textsAfter(database, stream, expectedVersion);
    return texts.every((text, index) => text === found[index]);
  }
  texts.forEach((text, index) => {
    database.run(
      "INSERT INTO events (id, stream, version, recorded_at, event) VALUES (?, ?, ?, ?, ?)",
      newId(),
      stream,
      version + index + 1,
      now,
      text,
    );
  });
  return true;
}
