// Reads the journal's rows as the entries of an export. A rescue goes on past rows that cannot be decoded.

import { Schema } from "effect";
import { groupBy } from "../../base/collections.ts";
import { parseObject } from "../../base/json.ts";
import { hash } from "../../base/text/hash.ts";
import type { BatchPlace } from "../../domain/session/batch-index.ts";
import { Catalog, type CatalogEntry } from "../../domain/session/catalog.ts";
import type { Reading } from "../../domain/session/readings.ts";
import { agentOfText } from "../../store/journal/belonging.ts";
import type { Database } from "../../store/journal/database.ts";
import { readingsOf } from "../../store/journal/observations.ts";
import { unpack } from "../../store/journal/packing.ts";
import { IMPORTED } from "../../store/journal/streams.ts";
import { isEvent, isObservation, LINES, type LineOf, openingTypeOf } from "./lines.ts";

interface BatchRow {
  readonly row: number;
  readonly source: number;
  readonly reading: number;
  readonly session: string;
  readonly place: string | null;
}

type SourceRow = Omit<LineOf<"source">, "kind" | "position" | "losses" | "readings"> & {
  readonly row: number;
  readonly position: string;
  readonly losses: string | null;
};

export interface StoredSource {
  readonly line: LineOf<"source">;
  readonly sessions: readonly {
    readonly id: string;
    readonly places: readonly BatchPlace[];
    batches(): Iterable<LineOf<"batch">>;
  }[];
}

export class JournalEntries {
  /** How many rows could not be read, or fit no schema. */
  readonly lost = { events: 0, sources: 0, batches: 0, observations: 0 };
  /** The tables that a newer format has changed beyond reading. */
  readonly unreadTables: string[] = [];
  readonly #database: Database;
  readonly #goesOn: boolean;

  constructor(database: Database, goesOn: boolean) {
    this.#database = database;
    this.#goesOn = goesOn;
  }

  /** Yields events stream by stream, with agents' texts last. */
  *events(): Generator<LineOf<"event">> {
    const rows = this.#rows<{ row: number; stream: string; version: number }>("events", "stream, version");
    const streams = [...groupBy(rows, ({ stream }) => String(stream))].filter(([name]) => !name.startsWith(IMPORTED));
    const isText = (name: string): number => Number(agentOfText(name) !== undefined);
    for (const [stream, own] of streams.sort(([a], [b]) => isText(a) - isText(b))) {
      let version = 0;
      for (const { row, version: stored } of own.sort((a, b) => a.version - b.version)) {
        const line = this.#attempt(() => {
          const query = "SELECT recorded_at AS at, event FROM events WHERE rowid = ?";
          const found = this.#database.one<{ at: number; event: string }>(query, row);
          return found && { recordedAt: found.at, event: JSON.parse(found.event) as unknown };
        });
        const opening = openingTypeOf(stream);
        const { recordedAt, event } = line ?? {};
        // What follows a gap in a squad's, a plan's or a delegation's events cannot be folded.
        const fits =
          isEvent(event) && (!opening || (stored === version + 1 && (event.type === opening) === (version === 0)));
        if (fits && recordedAt !== undefined && Number.isSafeInteger(recordedAt) && stream !== "")
          yield { kind: "event", stream, version: ++version, recordedAt, event };
        else this.lost.events++;
      }
    }
  }

  /** `harnesses` are the candidates for a batch whose source's row is lost. */
  sources(harnesses: readonly string[]): StoredSource[] {
    const columns = "harness, path, channel, adapter_version AS adapterVersion, stamp, bytes, position, losses";
    const rows = new Map(this.#rows<SourceRow>("sources", columns).map((one) => [one.row, one]));
    const batches = groupBy(this.#rows<BatchRow>("batches", "source, reading, session, place"), ({ source }) => source);
    return [...new Set([...rows.keys(), ...batches.keys()])].flatMap((id) => {
      const own = (batches.get(id) ?? []).filter(({ reading }) => Number.isSafeInteger(reading) && reading >= 0);
      this.lost.batches += (batches.get(id)?.length ?? 0) - own.length;
      const readings = this.#readingsOf(id, own);
      const row = rows.get(id);
      const stored = row && this.#attempt(() => lineOf(row, readings));
      if (row && !stored) this.lost.sources++;
      const line = stored ?? this.#standIn(id, own[0], readings, harnesses);
      if (!line) this.lost.batches += own.length;
      const sessions = Array.from(
        groupBy(own, ({ session }) => session),
        ([session, parts]) => ({
          id: session,
          places: parts.flatMap(({ place }) => (parseObject(String(place)) as BatchPlace | undefined) ?? []),
          batches: () => this.#batches(parts),
        }),
      );
      return line ? [{ line, sessions }] : [];
    });
  }

  /** The sessions, grouped with those that they may share history with. */
  families(): CatalogEntry[][] {
    const query = "SELECT harness, batches.session, marks FROM batches JOIN sources ON sources.id = batches.source";
    const rows = this.#attempt(() =>
      this.#database.all<{ harness: string; session: string; marks: Uint8Array }>(query),
    );
    const catalog = new Catalog();
    const blank = { sequence: 0, id: "", source: 0, reading: 0, complete: true, place: null, lastAt: null };
    for (const row of rows ?? [])
      this.#attempt(() => catalog.add({ ...blank, ...row, marks: new Float64Array(new Uint8Array(row.marks).buffer) }));
    return catalog.families();
  }

  readingsOfSession(harness: string, session: string): Reading[] {
    return this.#attempt(() => readingsOf(this.#database, harness, session)) ?? [];
  }

  #readingsOf(source: number, batches: readonly BatchRow[]) {
    const query = "SELECT number, rewritten, complete FROM readings WHERE source = ?";
    const rows =
      this.#attempt(() => this.#database.all<Record<"number" | "rewritten" | "complete", number>>(query, source)) ?? [];
    const numbers = new Set([...rows.map(({ number }) => number), ...batches.map(({ reading }) => reading)]);
    return (numbers.size > 0 ? [...numbers] : [1])
      .sort((a, b) => a - b)
      .map((number) => {
        const row = rows.find((one) => one.number === number);
        return { number, rewritten: row?.rewritten === 1, complete: row?.complete !== 0 };
      });
  }

  /** Makes up a lost source. A batch's first mark is the hash of its harness and session, which gives the harness. */
  #standIn(id: number, batch: BatchRow | undefined, readings: unknown, harnesses: readonly string[]) {
    return this.#attempt(() => {
      const query = "SELECT substr(marks, 1, 8) AS mark FROM batches WHERE rowid = ?";
      const { mark = [] } = this.#database.one<{ mark: Uint8Array }>(query, batch?.row ?? 0) ?? {};
      const [first] = new Float64Array(new Uint8Array(mark).buffer);
      const harness = harnesses.find((one) => hash(`${one} ${batch?.session}`) === first);
      const blank = { row: id, channel: "transcript", adapterVersion: 0, stamp: null, bytes: 0, losses: null } as const;
      return harness ? lineOf({ ...blank, harness, path: `lost source ${id}`, position: "null" }, readings) : undefined;
    });
  }

  *#batches(rows: readonly BatchRow[]): Generator<LineOf<"batch">> {
    for (const { row, session, reading } of rows) {
      const read = this.#attempt(() => {
        const query = "SELECT last_at AS lastAt, story, tools FROM batches WHERE rowid = ?";
        const found = this.#database.one<{ lastAt: number | null; story: string; tools: string }>(query, row);
        return (
          found && {
            lastAt: Number.isFinite(found.lastAt) ? found.lastAt : null,
            facts: unpack(found.story, found.tools),
          }
        );
      });
      if (!read || typeof session !== "string" || session === "") {
        this.lost.batches++;
        continue;
      }
      const observations = read.facts.filter((fact) => isObservation(fact));
      this.lost.observations += read.facts.length - observations.length;
      yield { kind: "batch", session, reading, lastAt: read.lastAt, observations };
    }
  }

  #rows<Row extends { readonly row: number }>(table: "events" | "sources" | "batches", columns: string): Row[] {
    const query = `SELECT rowid AS row, ${columns} FROM ${table} ORDER BY rowid`;
    const rows = this.#attempt(() => this.#database.all<Row>(query));
    if (!rows) this.unreadTables.push(table);
    return rows ?? [];
  }

  #attempt<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (this.#goesOn) return undefined;
      throw error;
    }
  }
}

const isSource = Schema.is(LINES.source);

function lineOf(row: SourceRow, readings: unknown): LineOf<"source"> {
  const { harness, path, channel, adapterVersion, stamp, bytes } = row;
  const position = JSON.parse(row.position) as unknown;
  const losses = JSON.parse(row.losses ?? "[]") as unknown;
  const line = { kind: "source", harness, path, channel, adapterVersion, stamp, bytes, position, losses, readings };
  if (!isSource(line)) throw new SyntaxError(`the row of ${path} is malformed`);
  return line;
}
