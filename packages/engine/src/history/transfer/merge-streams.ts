// Adds an export's events to the journal's own.

import { digest } from "../../base/text/hash.ts";
import { maskTexts } from "../../base/text/texts.ts";
import type { Event } from "../../domain/event.ts";
import { opens } from "../../domain/kind.ts";
import { DRIVEN_KINDS, kindOfStream } from "../../domain/kinds.ts";
import { upgraded } from "../../domain/upgrade.ts";
import { agentOfText } from "../../store/journal/belonging.ts";
import type { Database } from "../../store/journal/database.ts";
import { appendToStream, changedStreams, IMPORTED, isImported, readStream } from "../../store/journal/streams.ts";
import type { LineOf } from "./lines.ts";

type Recorded = Pick<LineOf<"event">, "event" | "recordedAt">;

/** An export has its texts masked, and the journal that it came from has them whole. */
const likenessOf = (event: Event): string => JSON.stringify(maskTexts(upgraded(event)));
const withoutId = (opening: Event | undefined): string =>
  digest(JSON.stringify(maskTexts({ ...opening, id: undefined })));

/** Numbers a stream's events from 1 again, with no gap. */
export function renumber(database: Database, stream: string, order: "version" | "recorded_at, version"): void {
  const query = `SELECT sequence FROM events WHERE stream = ? ORDER BY ${order}`;
  const rows = database.all<{ sequence: number }>(query, stream);
  database.run("UPDATE events SET version = -version WHERE stream = ?", stream);
  for (const [index, { sequence }] of rows.entries())
    database.run("UPDATE events SET version = ? WHERE sequence = ?", index + 1, sequence);
}

/** Must be used inside a transaction. */
export class StreamMerger {
  added = 0;
  readonly warnings: string[] = [];
  readonly #database: Database;
  readonly #newId: () => string;
  readonly #isSupervised: boolean;
  /** The journal's squads and plans, by their openings. */
  readonly #opened: Map<string, string>;

  constructor(database: Database, newId: () => string, isSupervised: boolean) {
    this.#database = database;
    this.#newId = newId;
    this.#isSupervised = isSupervised;
    const streams = changedStreams(database, "", 0).filter(({ stream }) => kindOfStream(stream));
    this.#opened = new Map(streams.map(({ stream }) => [withoutId(readStream(database, stream, 0, 1)[0]), stream]));
  }

  merge(stream: string, theirs: readonly Recorded[]): void {
    const [first, ...rest] = theirs;
    if (!first) return;
    const { event: opening } = first;
    const kind = DRIVEN_KINDS.find((one) => opens(one, opening));
    if (kind) {
      // Two homes can give one id to different squads, so it is the opening that tells them apart.
      const key = withoutId(opening);
      const isTaken = readStream(this.#database, stream, 0, 1).length > 0;
      const name = this.#opened.get(key) ?? (isTaken ? `${stream}_${key.slice(0, 6)}` : stream);
      this.#extend(name, [
        { ...first, event: Object.assign({}, opening, { id: name.slice(kind.prefix.length) }) },
        ...rest,
      ]);
    } else if (kindOfStream(stream) || agentOfText(stream)) this.#extend(stream, theirs);
    else this.#interleave(stream, theirs);
  }

  /** Orchestrated work has one order of events, so the file's stream is taken only if it continues ours. */
  #extend(stream: string, theirs: readonly Recorded[]): void {
    const ours = readStream(this.#database, stream).map(likenessOf);
    if (theirs.slice(0, ours.length).some(({ event }, index) => likenessOf(event) !== ours[index])) {
      this.warnings.push(`"${stream}" went another way in the file than here. This journal's was kept.`);
      return;
    }
    if (theirs.length <= ours.length) return;
    if (kindOfStream(stream) && !isImported(this.#database, stream)) {
      if (ours.length > 0 && this.#isSupervised) {
        this.warnings.push(
          `"${stream}" goes further in the file, but may be at work here. Import again once no agent runs.`,
        );
        return;
      }
      const mark = { stream: IMPORTED + stream, expectedVersion: 0, events: [{ type: "stream-imported" } as const] };
      appendToStream(this.#database, mark, theirs[0]?.recordedAt ?? 0, this.#newId);
    }
    this.#append(stream, ours.length, theirs.slice(ours.length));
  }

  /** Merges a stream that every home writes to. Each event is kept once, in order of time if both homes added some. */
  #interleave(stream: string, theirs: readonly Recorded[]): void {
    const ours = readStream(this.#database, stream).map((event) => JSON.stringify(event));
    const unmatched = new Map<string, number>();
    for (const text of ours) unmatched.set(text, (unmatched.get(text) ?? 0) + 1);
    const missing = theirs.filter(({ event }) => {
      const text = JSON.stringify(event);
      const left = unmatched.get(text) ?? 0;
      unmatched.set(text, left - 1);
      return left <= 0;
    });
    this.#append(stream, ours.length, missing);
    const goesOn = ours.every((text, index) => text === JSON.stringify(theirs[index]?.event));
    if (missing.length > 0 && !goesOn) renumber(this.#database, stream, "recorded_at, version");
  }

  #append(stream: string, after: number, events: readonly Recorded[]): void {
    const sql = "INSERT INTO events (id, stream, version, recorded_at, event) VALUES (?, ?, ?, ?, ?)";
    for (const [index, { event, recordedAt }] of events.entries())
      this.#database.run(sql, this.#newId(), stream, after + index + 1, recordedAt, JSON.stringify(event));
    this.added += events.length;
  }
}
