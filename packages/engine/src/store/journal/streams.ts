// The queries on streams of events.

import type { Event, EventOf } from "../../domain/event.ts";
import { decodeEvent, decodeEvents } from "../../domain/upgrade.ts";
import type { Database } from "./database.ts";

export interface StreamAppend {
  readonly stream: string;
  /** How many events the stream had when these were decided. */
  readonly expectedVersion: number;
  readonly events: readonly Event[];
}

const EVENTS_AT_ONCE = 1000;

function textsAfter(database: Database, stream: string, version: number): string[] {
  return database
    .all<{ event: string }>(
      "SELECT event FROM events WHERE stream = ? AND version > ? ORDER BY version",
      stream,
      version,
    )
    .map(({ event }) => event);
}

export function readStream(database: Database, stream: string, after = 0, limit = Number.POSITIVE_INFINITY): Event[] {
  const events: Event[] = [];
  for (let count = EVENTS_AT_ONCE; count === EVENTS_AT_ONCE && events.length < limit; ) {
    // One JSON value crosses from SQLite much faster than a row for each event.
    const row = database.one<{ page: string | null }>(
      `SELECT '[' || group_concat(event) || ']' AS page
       FROM (SELECT event FROM events WHERE stream = ? AND version > ? ORDER BY version LIMIT ?)`,
      stream,
      after + events.length,
      Math.min(EVENTS_AT_ONCE, limit - events.length),
    );
    const page = decodeEvents(row?.page ?? "[]");
    events.push(...page);
    count = page.length;
  }
  return events;
}

export function lastOf(database: Database, stream: string): Event | undefined {
  const row = database.one<{ event: string }>(
    "SELECT event FROM events WHERE stream = ? ORDER BY version DESC LIMIT 1",
    stream,
  );
  return row && decodeEvent(row.event);
}

/** The prefix of the stream that records where another stream was imported from. */
export const IMPORTED = "imported ";

/** An imported squad, plan or delegation is history. No driver opens it, so nothing acts on it. */
export const isImported = (database: Database, stream: string): boolean =>
  lastOf(database, IMPORTED + stream) !== undefined;

/** The streams with a prefix that have grown since a sequence, oldest first, each with its last sequence. */
export function changedStreams(
  database: Database,
  prefix: string,
  after: number,
): { stream: string; sequence: number }[] {
  // A first look goes by the index of names, and each later one by the rows that are new.
  const among = after === 0 ? "stream >= ?1 AND stream < ?1 || char(1114111)" : "substr(stream, 1, length(?1)) = ?1";
  return database.all(
    `SELECT stream, max(sequence) AS sequence FROM events ${after === 0 ? "" : "NOT INDEXED"}
     WHERE ${among} AND sequence > ?2 GROUP BY stream ORDER BY min(sequence)`,
    prefix,
    after,
  );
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

/** Reads one type of event, without parsing the rest of a long stream. */
export function readOfType<Type extends Event["type"]>(
  database: Database,
  stream: string,
  type: Type,
): EventOf<Type>[] {
  const rows = database.all<{ event: string }>(
    "SELECT event FROM events WHERE stream = ? AND instr(event, ?) ORDER BY version",
    stream,
    JSON.stringify(type),
  );
  return rows.map(({ event }) => decodeEvent(event)).filter((event): event is EventOf<Type> => event.type === type);
}
