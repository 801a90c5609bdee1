// Reads an export, and refuses it at the first line that is wrong.

import { Schema } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { parseObject } from "../../base/json.ts";
import { FORGOTTEN } from "../../store/journal/forgotten.ts";
import { JournalError } from "../../store/journal/journal.ts";
import { IMPORTED } from "../../store/journal/streams.ts";
import {
  count,
  EXPORT_VERSION,
  type ExportEntry,
  type ExportLine,
  LINES,
  type LineOf,
  noCounts,
  openingTypeOf,
} from "./lines.ts";

const MAX_REASON = 300;

function lineOf(text: string, isFirst: boolean): ExportLine {
  const value = parseObject(text.trim());
  const kind = String(value?.kind);
  if (isFirst && kind !== "escouade-journal") throw new Error("it is not the header that `escouade export` writes");
  if (isFirst && Number(value?.version) > EXPORT_VERSION)
    throw new Error(
      `the file has version ${value?.version}, and this Escouade reads up to ${EXPORT_VERSION}. Upgrade Escouade`,
    );
  if (!value) throw new Error("it is not a JSON object, so the file was cut short or damaged. Export it again");
  if (!Object.hasOwn(LINES, kind)) throw new Error(`its "kind" is none of ${Object.keys(LINES).join(", ")}`);
  Schema.decodeUnknownSync(LINES[kind as keyof typeof LINES] as Schema.Codec<unknown>)(value);
  // The line is returned as it was written, since decoding would reorder its fields.
  return value as unknown as ExportLine;
}

/** Returns a function that checks each line against those before it. */
function orderCheck(): (entry: ExportEntry) => void {
  const streams = new Set<string>();
  const sessions = new Set<string>();
  let last: ExportEntry | undefined;
  let source: LineOf<"source"> | undefined;
  return (entry) => {
    if (entry.kind === "source") {
      source = entry;
      sessions.clear();
      if (entry.readings.some(({ number }, index) => number <= (entry.readings[index - 1]?.number ?? -1)))
        throw new Error("its readings are out of order");
    } else if (entry.kind === "batch") {
      if (!source?.readings.some(({ number }) => number === entry.reading))
        throw new Error(`no source above it has a reading ${entry.reading}`);
      if (sessions.has(entry.session) && (last?.kind !== "batch" || last.session !== entry.session))
        throw new Error("it is apart from its session's other batches");
      sessions.add(entry.session);
    } else {
      const { stream, version, event } = entry;
      const due = last?.kind === "event" && last.stream === stream ? last.version + 1 : 1;
      const opening = openingTypeOf(stream);
      // Version 1 left a gap for each event of another project, in the streams that all projects share.
      if (source || (opening ? version !== due : version < due) || (due === 1 && streams.has(stream)))
        throw new Error(`event ${version} of the stream "${stream}" is out of order`);
      const isMisplaced = opening ? (event.type === opening) !== (version === 1) : stream.startsWith(IMPORTED);
      if (isMisplaced || (stream === FORGOTTEN) !== (event.type === "forgotten"))
        throw new Error(`a "${event.type}" cannot be event ${version} of the stream "${stream}"`);
      streams.add(stream);
    }
    last = entry;
  };
}

export function* readExport(
  texts: Iterable<string>,
  name: string,
  onHeader?: (header: LineOf<"escouade-journal">) => void,
): Generator<ExportEntry> {
  const counts = noCounts();
  const checkOrder = orderCheck();
  let number = 1;
  let state = "before" as "before" | "inside" | "after";
  try {
    for (const text of texts) {
      const line = text.trim() === "" ? undefined : lineOf(text, state === "before");
      if (line && (state === "after" || (line.kind === "escouade-journal" && state === "inside")))
        throw new Error("a file holds one export, and nothing after it. Import each by itself");
      if (line?.kind === "escouade-journal") {
        state = "inside";
        onHeader?.(line);
      } else if (line?.kind === "end") {
        for (const [what, found] of Object.entries(counts)) {
          const stated = line[what as keyof typeof counts];
          if (stated !== found)
            throw new Error(`it counts ${stated} ${what}, and the file holds ${found}. Export it again`);
        }
        state = "after";
      } else if (line) {
        checkOrder(line);
        count(counts, line);
        yield line;
      }
      number++;
    }
    if (state !== "after")
      throw new Error(
        `the file ${state === "before" ? "is empty" : "was cut short before its last line"}. Export it again`,
      );
  } catch (cause) {
    const reason = reasonOf(cause).replace(/\s+/g, " ").slice(0, MAX_REASON);
    throw new JournalError({
      message: `Cannot import ${name}, line ${number}: ${reason}. Nothing was imported.`,
      cause,
    });
  }
}
