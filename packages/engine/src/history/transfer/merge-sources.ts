// Adds an export's observations to the journal. Two homes cut a source into batches differently, so facts are compared.

import { indexBatch } from "../../domain/session/batch-index.ts";
import { isSum } from "../../domain/session/facts.ts";
import { currentReading } from "../../domain/session/readings.ts";
import { retainedFacts } from "../../domain/session/retained.ts";
import type { Observation } from "../../harness/observation.ts";
import type { Database } from "../../store/journal/database.ts";
import { isNamedAfter } from "../../store/journal/forgotten.ts";
import { insertBatch, readingsOf, SEVERAL } from "../../store/journal/observations.ts";
import { pack } from "../../store/journal/packing.ts";
import { type LineOf, noCounts } from "./lines.ts";

type Source = LineOf<"source">;
type Batch = LineOf<"batch">;

/** The suffix of the path that keeps a session's other version. Facts in both count once, as in any two sources. */
const ASIDE = " (imported)";

const identityOf = (fact: Observation): string =>
  `${fact.type} ${fact.key} ${fact.agent} ${fact.type === "request-made" ? fact.tokens.output : ""}`;

function isAmong(some: readonly Observation[], all: readonly Observation[]): boolean {
  const known = new Set(all.map(identityOf));
  return some.every((fact) => known.has(identityOf(fact)));
}

const factsIn = (parts: readonly Pick<Batch, "observations">[]): Observation[] =>
  parts.flatMap(({ observations }) => observations);

/** Must be used inside a transaction. */
export class SourceMerger {
  readonly added = noCounts();
  readonly #database: Database;
  readonly #newId: () => string;
  /** The sources that this import has made, which take a session's readings as they come. */
  readonly #made = new Map<number, Source>();

  constructor(database: Database, newId: () => string) {
    this.#database = database;
    this.#newId = newId;
  }

  /** Merges a source that holds no session, but may have warnings. */
  mergeEmpty(source: Source): void {
    if (!this.#rowOf(source.harness, source.path)) this.#make(source, source.path, false);
  }

  /** Merges all that one source holds of one session. */
  merge(source: Source, session: string, batches: readonly Batch[]): void {
    const held = source.readings.filter(({ number }) => batches.some(({ reading }) => reading === number));
    const current = currentReading(held);
    const theirs = batches.filter(({ reading }) => reading === current?.number);
    const facts = factsIn(theirs);
    const readings = readingsOf(this.#database, source.harness, session);
    const origin = source.path.replaceAll(ASIDE, "");
    const related = readings.filter((one) => one.source.replaceAll(ASIDE, "") === origin);
    const factsOf = (number: number): Observation[] => factsIn(batches.filter(({ reading }) => reading === number));
    const { carried } = retainedFacts(held.map((one) => ({ ...one, observations: factsOf(one.number) })));
    const lost = carried.filter((fact) => !isSum(fact));
    // Facts that the exported source has lost are in its earlier readings, which only a separate source can take.
    const needsAll = !isAmong(lost, factsIn(related));
    if (related.length > 0 && !needsAll && isAmong(facts, factsIn(related))) return;

    for (let path = related.length > 0 ? origin : source.path; ; path += ASIDE) {
      const isSameFile = path === source.path && isNamedAfter(path, session);
      const row = this.#rowOf(source.harness, path) ?? this.#make(source, path, isSameFile);
      if (this.#made.get(row.id) === source) return this.#insert(source, row.id, batches);
      if (needsAll) continue;
      const ours = currentReading(readings.filter((one) => one.source === path));
      const known = ours?.observations ?? [];
      const next = facts.map(identityOf);
      if (known.every((fact, index) => identityOf(fact) === next[index])) {
        const reading = ours?.number ?? row.reading;
        const lastAt = theirs.at(-1)?.lastAt ?? null;
        this.#insert(source, row.id, [
          { kind: "batch", session, reading, lastAt, observations: facts.slice(known.length) },
        ]);
        if (isSameFile && reading === row.reading) this.#follow(source, row.id, reading, current);
        return;
      }
      // The other home has read the file again since, and that reading replaces what both had.
      if (
        isSameFile &&
        current?.complete &&
        isAmong(known, factsIn(batches.filter(({ reading }) => reading < current.number)))
      ) {
        const reading = row.reading + 1;
        const renumbered = theirs.map((batch) => ({ ...batch, reading }));
        this.#follow(source, row.id, reading, current);
        return this.#insert(source, row.id, renumbered);
      }
    }
  }

  #rowOf(harness: string, path: string) {
    const query = "SELECT id, reading FROM sources WHERE harness = ? AND path = ?";
    return this.#database.one<{ id: number; reading: number }>(query, harness, path);
  }

  /** A store of many sessions gets no position: that would skip what this machine's store of the same name holds. */
  #make(source: Source, path: string, keepsPosition: boolean) {
    const { harness, channel, adapterVersion, stamp, bytes, readings } = source;
    const reading = readings.at(-1)?.number ?? 1;
    const id = this.#database.run(
      `INSERT INTO sources (harness, path, channel, version, adapter_version, reading, stamp, bytes, losses, position)
       VALUES (?, ?, ?, 1, ?, ?, ?, ?, nullif(?, '[]'), ?)`,
      harness,
      path,
      channel,
      adapterVersion,
      reading,
      stamp,
      bytes,
      JSON.stringify(source.losses),
      JSON.stringify(keepsPosition ? source.position : null),
    );
    for (const one of readings) this.#noteReading(id, one.number, one);
    this.#made.set(id, source);
    this.added.sources++;
    return { id, reading };
  }

  /** Takes over how far the other home has read. */
  #follow(source: Source, id: number, reading: number, theirs: Source["readings"][number] | undefined): void {
    const isLast = theirs === source.readings.at(-1);
    this.#database.run(
      `UPDATE sources SET version = version + 1, adapter_version = min(adapter_version, ?), reading = ?, stamp = ?, bytes = ?,
         losses = nullif(?, '[]'), position = ? WHERE id = ?`,
      source.adapterVersion,
      reading,
      isLast ? source.stamp : null,
      source.bytes,
      JSON.stringify(source.losses),
      JSON.stringify(isLast ? source.position : null),
      id,
    );
    if (theirs) this.#noteReading(id, reading, theirs);
  }

  #noteReading(id: number, number: number, { rewritten, complete }: Source["readings"][number]): void {
    const sql =
      "INSERT INTO readings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET complete = max(complete, excluded.complete)";
    this.#database.run(sql, id, number, Number(rewritten), Number(complete));
  }

  #insert({ harness }: Source, id: number, batches: readonly Batch[]): void {
    for (const { session, reading, lastAt, observations } of batches) {
      const batch = { session, ...pack(observations), ...indexBatch(harness, session, observations, lastAt) };
      insertBatch(this.#database, this.#newId(), id, reading, batch);
      this.#database.run(
        "UPDATE sources SET session = iif(coalesce(session, ?1) = ?1, ?1, ?2) WHERE id = ?3",
        session,
        SEVERAL,
        id,
      );
      this.added.batches++;
      this.added.observations += observations.length;
    }
  }
}
