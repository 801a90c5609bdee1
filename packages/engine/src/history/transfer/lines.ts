// The lines of an export. Once released, a change to them is a new version.
import { Schema } from "effect";
import { Event } from "../../domain/event.ts";
import { kindOfStream } from "../../domain/kinds.ts";
import { Observation } from "../../harness/observation.ts";
import { agentOfText } from "../../store/journal/belonging.ts";

export const EXPORT_VERSION = 2;

const { Natural: Count, NonEmptyString: Name, Boolean: Flag } = Schema;
const line = <const Kind extends string, const Fields extends Schema.Struct.Fields>(kind: Kind, fields: Fields) =>
  Schema.Struct({ kind: Schema.Literal(kind), ...fields });

export const LINES = {
  /** `private` names the private projects that the file holds. */
  "escouade-journal": line("escouade-journal", { version: Count, private: Schema.optionalKey(Schema.Array(Name)) }),
  /** A stream's events stand together, in their order. */
  event: line("event", { stream: Name, version: Count, recordedAt: Schema.Int, event: Event }),
  source: line("source", {
    harness: Name,
    path: Name,
    channel: Schema.Literals(["transcript", "acp", "hook"]),
    adapterVersion: Count,
    stamp: Schema.NullOr(Schema.String),
    bytes: Count,
    position: Schema.Json,
    losses: Schema.Array(
      Schema.Struct({
        reason: Schema.Literals(["damaged", "unknown", "oversized", "unfinished", "failed"]),
        detail: Schema.optional(Schema.String),
        count: Count,
        firstLine: Count,
      }),
    ),
    readings: Schema.NonEmptyArray(Schema.Struct({ number: Count, rewritten: Flag, complete: Flag })),
  }),
  /** A batch belongs to the source above it. A session's batches stand together, in their order. */
  batch: line("batch", {
    session: Name,
    reading: Count,
    lastAt: Schema.NullOr(Schema.Finite),
    observations: Schema.Array(Observation),
  }),
  end: line("end", { events: Count, sources: Count, batches: Count, observations: Count }),
};

export type LineOf<Kind extends keyof typeof LINES> = (typeof LINES)[Kind]["Type"];
export type ExportLine = LineOf<keyof typeof LINES>;
export type ExportEntry = LineOf<"event" | "source" | "batch">;
export type Counts = { -readonly [Key in Exclude<keyof LineOf<"end">, "kind">]: number };

export const noCounts = (): Counts => ({ events: 0, sources: 0, batches: 0, observations: 0 });

export function count(counts: Counts, entry: ExportEntry): void {
  counts[({ event: "events", source: "sources", batch: "batches" } as const)[entry.kind]]++;
  if (entry.kind === "batch") counts.observations += entry.observations.length;
}

export const isEvent = Schema.is(Event);
export const isObservation = Schema.is(Observation);

/** The type of a stream's first event. Undefined for a stream that all projects share, which may begin with any. */
export const openingTypeOf = (stream: string): string | undefined =>
  agentOfText(stream) ? "text-kept" : kindOfStream(stream)?.opening;
