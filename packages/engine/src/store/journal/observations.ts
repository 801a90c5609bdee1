// The queries on sources, readings and batches.

import { groupBy } from "../../base/collections.ts";
import type { Json } from "../../base/json.ts";
import type { BatchPlace } from "../../domain/session/batch-index.ts";
import type { IndexedBatch, ReadingId } from "../../domain/session/catalog.ts";
import { lastTime } from "../../domain/session/facts.ts";
import type { Reading } from "../../domain/session/readings.ts";
import type { Channel, Loss } from "../../harness/kit/contract.ts";
import { addLoss } from "../../harness/kit/report.ts";
import type { Observation } from "../../harness/observation.ts";
import type { Batch, SourceAppend } from "./append.ts";
import type { Database } from "./database.ts";
import { dueTimeOf, isMisdated, withoutFutureTimes } from "./misdated.ts";
import { type PackedBatch, unpack } from "./packing.ts";

interface KnownSource {
  readonly harness: string;
  readonly path: string;
  readonly adapterVersion: number;
  /** The stamp is null until the source's reading has reached the end. */
  readonly stamp: string | null;
}

interface SourceProgress {
  readonly version: number;
  readonly adapterVersion: number;
  readonly bytes: number;
  readonly position: Json;
}

export interface SourceLosses {
  readonly harness: string;
  readonly path: string;
  /** Null if the source holds no session, or several. */
  readonly session: string | null;
  readonly losses: readonly Loss[];
}

/** The value of `sources.session` for a source that holds more than one session. */
export const SEVERAL = "";

/** Every source in the journal, or only the few that are named. */
export function knownSources(
  database: Database,
  only?: readonly Pick<KnownSource, "harness" | "path">[],
): KnownSource[] {
  if (only) {
    const query =
      "SELECT harness, path, adapter_version AS adapterVersion, stamp FROM sources WHERE harness = ? AND path = ?";
    return only.flatMap(({ harness, path }) => database.all<KnownSource>(query, harness, path));
  }
  // One JSON value crosses from SQLite much faster than thousands of rows.
  const row = database.one<{ all: string }>(
    `SELECT json_group_array(json_object('harness', harness, 'path', path, 'adapterVersion', adapter_version, 'stamp', stamp)) AS "all"
     FROM sources`,
  );
  return JSON.parse(row?.all ?? "[]") as KnownSource[];
}

export function progressOf(database: Database, harness: string, path: string): SourceProgress | undefined {
  const row = database.one<Omit<SourceProgress, "position"> & { position: string }>(
    "SELECT version, adapter_version AS adapterVersion, bytes, position FROM sources WHERE harness = ? AND path = ?",
    harness,
    path,
  );
  return row && { ...row, position: JSON.parse(row.position) as Json };
}

export function sourceLosses(database: Database): SourceLosses[] {
  return database
    .all<Omit<SourceLosses, "losses"> & { losses: string }>(
      "SELECT harness, path, nullif(session, ?) AS session, losses FROM sources WHERE losses IS NOT NULL ORDER BY path",
      SEVERAL,
    )
    .map((row) => ({ ...row, losses: JSON.parse(row.losses) as Loss[] }));
}

export function sessionsIn(database: Database, harness: string, path: string): string[] {
  return database
    .all<{ session: string }>(
      `SELECT session FROM batches WHERE source = (SELECT id FROM sources WHERE harness = ? AND path = ?)
       GROUP BY session ORDER BY min(sequence)`,
      harness,
      path,
    )
    .map(({ session }) => session);
}

interface SourceRow {
  readonly version: number;
  readonly reading: number;
  readonly bytes: number;
  readonly session: string | null;
  readonly losses: string | null;
}

/** Call it inside a transaction. Returns false, and writes nothing, if the source is not at the expected version. */
export function appendToSource(database: Database, append: SourceAppend, newId: () => string): boolean {
  const { harness, path, begins, end, batches } = append;
  const before = database.one<SourceRow & { id: number }>(
    "SELECT id, version, reading, bytes, session, losses FROM sources WHERE harness = ? AND path = ?",
    harness,
    path,
  );
  if ((before?.version ?? 0) !== append.expectedVersion) return false;

  const reading = (before?.reading ?? 0) + (begins ? 1 : 0);
  const earlier = begins || !before?.losses ? [] : (JSON.parse(before.losses) as Loss[]);
  const losses = earlier.filter(({ reason }) => reason !== "unfinished");
  for (const loss of append.losses) addLoss(losses, loss);
  const session = batches.reduce(
    (only, batch) => ((only ?? batch.session) === batch.session ? batch.session : SEVERAL),
    before?.session ?? null,
  );

  const inserted = database.run(
    `INSERT INTO sources (harness, path, channel, version, adapter_version, reading, stamp, bytes, session, losses, position)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
       ON CONFLICT DO UPDATE SET
         version = ?4, adapter_version = ?5, reading = ?6, stamp = ?7, bytes = ?8, session = ?9, losses = ?10, position = ?11`,
    harness,
    path,
    append.channel,
    append.expectedVersion + 1,
    append.adapterVersion,
    reading,
    end?.stamp ?? null,
    end?.bytes ?? before?.bytes ?? 0,
    session,
    losses.length === 0 ? null : JSON.stringify(losses),
    append.position,
  );
  const id = before?.id ?? inserted;
  database.run(
    "INSERT INTO readings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET complete = max(complete, excluded.complete)",
    id,
    reading,
    Number(begins === "rewritten"),
    Number(end !== null),
  );
  for (const batch of batches) insertBatch(database, newId(), id, reading, batch);
  return true;
}

export function insertBatch(database: Database, id: string, source: number, reading: number, batch: Batch): void {
  const { session, place, lastAt, marks, story, tools } = batch;
  database.run(
    "INSERT INTO batches (id, source, reading, session, place, last_at, marks, story, tools) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    id,
    source,
    reading,
    session,
    place && JSON.stringify(place),
    lastAt,
    new Uint8Array(marks.buffer, marks.byteOffset, marks.byteLength),
    story,
    tools,
  );
}

/** A text that changes whenever any session's facts may have changed. */
export function observationsRevision(database: Database): string {
  const row = database.one<{ last: string | null; complete: number }>(
    `SELECT (SELECT id FROM batches ORDER BY sequence DESC LIMIT 1) AS last, (SELECT count(*) FROM readings WHERE complete) AS complete`,
  );
  return `${row?.last}.${row?.complete}`;
}

const BATCHES = `batches
  JOIN sources ON sources.id = batches.source
  JOIN readings ON readings.source = batches.source AND readings.number = batches.reading`;

export function unfinishedReadings(database: Database): ReadingId[] {
  return database.all<ReadingId>("SELECT source, number AS reading FROM readings WHERE NOT complete");
}

function trueTimesIn(database: Database, sequence: number, now: number): Pick<IndexedBatch, "lastAt" | "dueAt"> {
  const batch = database.one<PackedBatch>("SELECT story, tools FROM batches WHERE sequence = ?", sequence);
  const facts = batch ? unpack(batch.story, batch.tools) : [];
  const last = lastTime(withoutFutureTimes(facts, now).observations);
  return { lastAt: Number.isFinite(last) ? last : null, dueAt: dueTimeOf(facts, now) };
}

export const indexedBatches = (database: Database, after: number, limit: number): IndexedBatch[] =>
  batchesWhere(database, "sequence > ? ORDER BY sequence LIMIT ?", after, limit);

export const indexedBatchesAt = (database: Database, sequences: readonly number[]): IndexedBatch[] =>
  batchesWhere(database, "sequence IN (SELECT value FROM json_each(?)) ORDER BY sequence", JSON.stringify(sequences));

function batchesWhere(database: Database, clause: string, ...values: (string | number)[]): IndexedBatch[] {
  type Row = Omit<IndexedBatch, "complete" | "place" | "marks"> & {
    complete: number;
    place: string | null;
    marks: Uint8Array;
  };
  const now = Date.now();
  return database
    .all<Row>(
      `SELECT sequence, batches.id, harness, batches.session, batches.source, batches.reading, complete, place,
         last_at AS lastAt, marks
       FROM ${BATCHES} WHERE ${clause}`,
      ...values,
    )
    .map(({ sequence, id, harness, session, source, reading, complete, place, lastAt, marks }) => ({
      sequence,
      id,
      ...(isMisdated(lastAt, now) ? trueTimesIn(database, sequence, now) : { lastAt }),
      harness,
      session,
      source,
      reading,
      complete: complete === 1,
      place: place === null ? null : (JSON.parse(place) as BatchPlace),
      // The copy is aligned, which SQLite's bytes need not be.
      marks: new Float64Array(new Uint8Array(marks).buffer),
    }));
}

export function readingsOf(database: Database, harness: string, session: string): Reading[] {
  type Row = PackedBatch & { source: string; channel: Channel; number: number; complete: number; rewritten: number };
  const rows = database.all<Row>(
    `SELECT path AS source, channel, number, complete, rewritten, story, tools
     FROM ${BATCHES} WHERE batches.session = ? AND harness = ? ORDER BY sequence`,
    session,
    harness,
  );
  return [...groupBy(rows, ({ source, number }) => `${number} ${source}`).values()].flatMap((batches) => {
    const [first] = batches;
    if (!first) return [];
    const { source, channel, number } = first;
    const observations = ([] as Observation[]).concat(...batches.map(({ story, tools }) => unpack(story, tools)));
    const flags = { complete: first.complete === 1, rewritten: first.rewritten === 1 };
    const hasOriginal = observations.some(
      (fact) => fact.type === "session-seen" && fact.original && holdsElsewhere(database, harness, fact.original),
    );
    return {
      source,
      channel,
      number,
      ...flags,
      ...(hasOriginal && { hasOriginal }),
      ...withoutFutureTimes(observations),
    };
  });
}

/** Whether a transcript of this session has been read for another harness than the given one. */
function holdsElsewhere(database: Database, harness: string, session: string): boolean {
  const query = `SELECT 1 FROM ${BATCHES} WHERE batches.session = ? AND harness <> ? AND channel = 'transcript' LIMIT 1`;
  return database.one(query, session, harness) !== undefined;
}
