// Checks the journal's rows, against SQLite's rules, the schemas and each other.

import { isDeepStrictEqual } from "node:util";
import { parseObject } from "../../base/json.ts";
import { kindOfStream } from "../../domain/kinds.ts";
import { indexBatch } from "../../domain/session/batch-index.ts";
import { isEvent, isObservation } from "../../history/transfer/lines.ts";
import type { Database } from "../../store/journal/database.ts";
import { unpack } from "../../store/journal/packing.ts";
import { type Checked, damage } from "./check.ts";

const ROWS_AT_ONCE = 100;

/** `query` selects rows with a `sequence`, and `flawOf` says what is wrong with one. */
function eachRow<Row extends { readonly sequence: number }>(
  database: Database,
  query: string,
  flawOf: (row: Row) => string | undefined,
): Checked {
  const messages: string[] = [];
  let checked = 0;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const rows: Row[] = database.all<Row>(`${query} WHERE sequence > ? ORDER BY sequence LIMIT ?`, after, ROWS_AT_ONCE);
    messages.push(...rows.flatMap((row) => flawOf(row) ?? []));
    checked += rows.length;
    after = rows.at(-1)?.sequence;
  }
  return damage(checked, messages);
}

function integrity(database: Database): Checked {
  const said = database
    .all<{ integrity_check: string }>("PRAGMA integrity_check(20)")
    .map((row) => row.integrity_check);
  const pages = database.one<{ page_count: number }>("PRAGMA page_count")?.page_count ?? 0;
  return damage(
    pages,
    said.filter((text) => text !== "ok").map((text) => `SQLite says: ${text.replace(/\s+/g, " ")}`),
  );
}

interface BatchRow {
  readonly sequence: number;
  readonly harness: string | null;
  readonly number: number | null;
  readonly session: string;
  readonly place: string | null;
  readonly lastAt: number | null;
  readonly marks: Uint8Array;
  readonly story: string;
  readonly tools: string;
}

function flawOfBatch({ harness, number, session, place, lastAt, marks, story, tools }: BatchRow): string | undefined {
  if (harness === null || number === null) return "has no source or no reading";
  try {
    const facts = unpack(story, tools);
    if (!facts.every((fact) => isObservation(fact))) return "holds an observation that fits no schema";
    // A batch of a harness that does not time its facts has its file's time, which may be later than all of them.
    const index = indexBatch(harness, session, facts, lastAt);
    const isRight =
      (index.place && JSON.stringify(index.place)) === place &&
      index.lastAt === lastAt &&
      isDeepStrictEqual(new Uint8Array(index.marks.buffer), new Uint8Array(marks));
    return isRight ? undefined : "has an index that does not match its observations";
  } catch {
    return "cannot be unpacked";
  }
}

const batches = (database: Database): Checked =>
  eachRow<BatchRow>(
    database,
    `SELECT sequence, harness, number, batches.session, place, last_at AS lastAt, marks, story, tools FROM batches
     LEFT JOIN sources ON sources.id = batches.source
     LEFT JOIN readings ON readings.source = batches.source AND number = batches.reading`,
    (row) => {
      const flaw = flawOfBatch(row);
      return flaw && `Batch ${row.sequence}, of session ${row.session}, ${flaw}.`;
    },
  );

const events = (database: Database): Checked =>
  eachRow<{ sequence: number; stream: string; version: number; event: string }>(
    database,
    "SELECT sequence, stream, version, event FROM events",
    ({ stream, version, event: text }) => {
      const event: unknown = parseObject(text);
      if (!isEvent(event)) return `Event ${version} of "${stream}" cannot be decoded.`;
      return version === 1 && event.type !== (kindOfStream(stream)?.opening ?? event.type)
        ? `"${stream}" has no opening.`
        : undefined;
    },
  );

function streams(database: Database): Checked {
  const rows = database.all<{ stream: string; isWhole: number }>(
    "SELECT stream, min(version) = 1 AND max(version) = count(*) AS isWhole FROM events GROUP BY stream",
  );
  return damage(
    rows.length,
    rows.filter(({ isWhole }) => !isWhole).map(({ stream }) => `"${stream}" has a gap.`),
  );
}

function sources(database: Database): Checked {
  const rows = database.all<{ path: string; isSound: number }>(
    `SELECT path, json_valid(position) AND json_valid(coalesce(losses, '[]'))
       AND EXISTS (SELECT 1 FROM readings WHERE source = id AND number = reading) AS isSound FROM sources`,
  );
  return damage(
    rows.length,
    rows.filter(({ isSound }) => !isSound).map(({ path }) => `How far ${path} was read is lost.`),
  );
}

export const TABLE_CHECKS = { integrity, sources, batches, events, streams };
