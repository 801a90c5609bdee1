import { reasonOf } from "../../base/errors.ts";
import { type Json, type JsonObject, parseObject } from "../../base/json.ts";
import type { Piece } from "./contract.ts";
import { type Bookmark, type LineHandler, LineReader, MAX_LINE_BYTES } from "./lines.ts";
import { Report } from "./report.ts";

const PIECE_BYTES = 16 * 1024 * 1024;
/** This many places in a damaged line are tried as the start of a whole record. */
const MAX_SALVAGE_TRIES = 200;
const MAX_SALVAGE_LENGTH = 1024 * 1024;

export interface JsonlFormat<State> {
  /** What is remembered from line to line. It is stored with the position: plain JSON, and no conversation text. */
  start(): State;
  /** Reports a record's facts. It may change the state in place. If it throws, the line is counted as lost. */
  record(record: JsonObject, state: State, report: Report, line: number): void;
  /**
   * An optional short cut past `JSON.parse`. Return a record that `record` will treat as it would the whole one,
   * null for a line that holds no fact, or undefined to have the line parsed.
   */
  skim?(bytes: Uint8Array, start: number, end: number, state: State): JsonObject | null | undefined;
  /**
   * Whether a record will be overwritten if it is the file's last. It is reported, and read again next time, so
   * `record` must leave the state fit to see it twice or to see another line in its place.
   */
  isProvisional?(record: JsonObject): boolean;
  /** Reports what the state holds back for a record that may never come. It runs each time the end is reached. */
  atEnd?(state: State, report: Report): void;
  /** The state as the position may keep it, if it holds text that only a later line can show to be a command's. */
  stored?(state: State): State;
}

interface Position<State> {
  readonly bookmark: Bookmark;
  readonly state: State;
}

/**
 * Reads a JSONL file from a position, in bounded memory. It takes care of byte order marks, UTF-16, CRLF,
 * NUL padding, damaged and half-written lines, and files that were rewritten.
 */
export function* followJsonl<State>(path: string, position: Json | null, format: JsonlFormat<State>): Iterable<Piece> {
  const reader = new LineReader(path);
  try {
    const report = new Report();
    const saved = structuredClone(position) as Position<State> | null;
    const resumed = saved !== null && reader.resume(saved.bookmark);
    if (saved !== null && !resumed) report.restart();
    const state = resumed ? saved.state : format.start();
    let provisionalLine = 0;
    const handler = recordHandler(format, state, report, (line) => (provisionalLine = line));
    for (let atEnd = false; !atEnd; ) {
      atEnd = reader.read(handler, PIECE_BYTES);
      if (atEnd) reader.unread(provisionalLine);
      if (atEnd) format.atEnd?.(state, report);
      yield report.piece({
        bookmark: reader.bookmark(),
        state: format.stored?.(state) ?? state,
      } satisfies Position<State>);
    }
  } finally {
    reader.close();
  }
}

/**
 * Reads JSONL that cannot be taken up in the middle, such as a compressed file, from its chunks of UTF-8.
 * If it was read before, this is a new reading.
 */
export function* readJsonl<State>(
  chunks: Iterable<Uint8Array>,
  position: Json | null,
  format: JsonlFormat<State>,
): Iterable<Piece> {
  const report = new Report();
  if (position !== null) report.restart();
  const state = format.start();
  const handler = recordHandler(format, state, report);
  let partial: Buffer[] = [];
  let partialBytes = 0;
  let lines = 0;
  let sincePiece = 0;
  for (const chunk of chunks) {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    let start = 0;
    for (let end = bytes.indexOf(0x0a); end >= 0; end = bytes.indexOf(0x0a, start)) {
      if (partialBytes === 0) handler.line(bytes, start, end, ++lines);
      else if (partialBytes + end > MAX_LINE_BYTES) handler.oversized(++lines);
      else handler.line(Buffer.concat([...partial, bytes.subarray(0, end)]), 0, partialBytes + end, ++lines);
      [partial, partialBytes, start] = [[], 0, end + 1];
    }
    partialBytes += bytes.length - start;
    if (partialBytes <= MAX_LINE_BYTES) partial.push(Buffer.from(bytes.subarray(start)));
    sincePiece += bytes.length;
    if (sincePiece < PIECE_BYTES) continue;
    sincePiece = 0;
    yield report.piece({ lines });
  }
  if (partialBytes > MAX_LINE_BYTES) handler.oversized(lines + 1);
  else handler.rest(Buffer.concat(partial).toString(), lines + 1);
  format.atEnd?.(state, report);
  yield report.piece({ lines });
}

function recordHandler<State>(
  format: JsonlFormat<State>,
  state: State,
  report: Report,
  onProvisional?: (line: number) => void,
): LineHandler {
  const take = (record: JsonObject, line: number): void => {
    try {
      format.record(record, state, report, line);
      if (format.isProvisional?.(record)) onProvisional?.(line);
    } catch (error) {
      report.lose("failed", line, reasonOf(error));
    }
  };
  // A crash can leave zeros where data was lost, or half a record with the next one on the same line.
  const salvage = (text: string, line: number): void => {
    for (const part of text.split(/\0+/)) {
      const trimmed = part.trim();
      if (trimmed === "") continue;
      const whole = parseObject(trimmed);
      if (!whole) report.lose("damaged", line);
      const record = whole ?? lastRecordIn(trimmed);
      if (record) take(record, line);
    }
  };
  return {
    line(bytes, start, end, line) {
      const skimmed = format.skim?.(bytes, start, end, state);
      if (skimmed === null) return;
      if (skimmed) return take(skimmed, line);
      const text = bytes.toString("utf8", start, end);
      const record = parseObject(text);
      if (record) take(record, line);
      else salvage(text, line);
    },
    rest(text, line) {
      const trimmed = text.replaceAll("\0", "").trim();
      const record = parseObject(trimmed);
      if (record) take(record, line);
      else if (trimmed !== "") report.lose("unfinished", line);
      // Zeros may be space that the writer has yet to fill, so the line is read again; its keys make that harmless.
      return record !== undefined && !text.includes("\0");
    },
    oversized: (line) => report.lose("oversized", line),
  };
}

function lastRecordIn(text: string): JsonObject | undefined {
  if (!text.endsWith("}") || text.length > MAX_SALVAGE_LENGTH) return undefined;
  let start = 0;
  for (let tries = 0; tries < MAX_SALVAGE_TRIES; tries++) {
    start = text.indexOf('{"', start + 1);
    if (start < 0) return undefined;
    const record = parseObject(text.slice(start));
    // A record cut just after one of its own objects also ends in something that parses, but opens in another way.
    const mayBeInner = /(?:":|[[,])$/.test(text.slice(start - 2, start));
    if (record && (!mayBeInner || text.startsWith(text.slice(start, text.indexOf(":", start))))) return record;
  }
  return undefined;
}
