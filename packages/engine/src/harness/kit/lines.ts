// Splits a growing file into lines in bounded memory, and knows when the file is no longer the one it read.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";

const CHUNK_BYTES = 256 * 1024;
const SUMMED_BYTES = 4096;
export const MAX_LINE_BYTES = 32 * 1024 * 1024;

type Encoding = "utf8" | "utf16le" | "utf16be";

const MARKS: readonly (readonly [Encoding, Buffer])[] = [
  ["utf8", Buffer.of(0xef, 0xbb, 0xbf)],
  ["utf16le", Buffer.of(0xff, 0xfe)],
  ["utf16be", Buffer.of(0xfe, 0xff)],
];

/** Where a reading stopped, which is always just past a whole line. */
export interface Bookmark {
  readonly offset: number;
  /** The number of line ends before the offset. */
  readonly lines: number;
  /** A checksum of the first and the last bytes before the offset. */
  readonly sum: number;
  readonly size: number;
  readonly modifiedAt: number;
}

export interface LineHandler {
  /** A line, as UTF-8. The bytes are valid only during the call. */
  line(bytes: Buffer, start: number, end: number, number: number): void;
  /** The last line, which has no line end yet. Return true if it is whole, or it is offered again next time. */
  rest(text: string, number: number): boolean;
  oversized(number: number): void;
}

/** The buffer is reused from file to file, since most files are smaller than a chunk. */
let spare: Buffer | undefined;

export class LineReader {
  readonly #file: number;
  readonly #size: number;
  readonly #modifiedAt: number;
  readonly #encoding: Encoding;
  #buffer: Buffer;
  #offset = 0;
  #lines = 0;
  /** Where the line that was read last begins. */
  #lastLine = { offset: 0, lines: 0 };

  constructor(path: string) {
    this.#file = openSync(path, "r");
    this.#buffer = spare ?? Buffer.allocUnsafe(CHUNK_BYTES);
    spare = undefined;
    try {
      ({ size: this.#size, mtimeMs: this.#modifiedAt } = fstatSync(this.#file));
      const head = this.#load(0, 3);
      const [encoding, mark] = MARKS.find(([, bytes]) => head.subarray(0, bytes.length).equals(bytes)) ?? [];
      this.#encoding = encoding ?? "utf8";
      this.#offset = mark?.length ?? 0;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Goes to the bookmark, if the file still holds what was read up to it. */
  resume(bookmark: Bookmark): boolean {
    if (bookmark.offset === 0) return true;
    // A file that changed and did not grow was not appended to, whatever its ends look like.
    const isUntouched = this.#size === bookmark.size && this.#modifiedAt === bookmark.modifiedAt;
    if (!(isUntouched || this.#size > bookmark.size) || this.#sumUpTo(bookmark.offset) !== bookmark.sum) return false;
    ({ offset: this.#offset, lines: this.#lines } = bookmark);
    return true;
  }

  /** Reads whole lines worth about `budget` bytes. Returns true once it has reached the end. */
  read(handler: LineHandler, budget: number): boolean {
    const stop = this.#offset + budget;
    let length = CHUNK_BYTES;
    while (this.#offset < this.#size) {
      if (this.#offset >= stop) return false;
      const bytes = this.#load(this.#offset, length);
      const used = this.#split(bytes, handler);
      this.#offset += used;
      if (bytes.length < length) {
        const rest = bytes.subarray(used);
        if (rest.length === 0 || !handler.rest(this.#toUtf8(rest).toString(), this.#lines + 1)) return true;
        this.#lastLine = { offset: this.#offset, lines: this.#lines };
        this.#offset += rest.length;
        return true;
      }
      if (used === 0 && length >= MAX_LINE_BYTES && !this.#passOverLine(handler)) return true;
      length = used > 0 || length >= MAX_LINE_BYTES ? CHUNK_BYTES : length * 2;
    }
    return true;
  }

  /** Goes back to before the line that was read last, if that has this number. */
  unread(line: number): void {
    if (this.#lastLine.lines + 1 === line) ({ offset: this.#offset, lines: this.#lines } = this.#lastLine);
  }

  bookmark(): Bookmark {
    const offset = this.#offset;
    return { offset, lines: this.#lines, sum: this.#sumUpTo(offset), size: this.#size, modifiedAt: this.#modifiedAt };
  }

  close(): void {
    closeSync(this.#file);
    if (this.#buffer.length <= 8 * CHUNK_BYTES) spare = this.#buffer;
  }

  #split(bytes: Buffer, handler: LineHandler): number {
    let start = 0;
    let last = 0;
    for (let next = this.#nextLine(bytes, 0); next >= 0; next = this.#nextLine(bytes, start)) {
      this.#lines++;
      if (this.#encoding === "utf8") handler.line(bytes, start, next - 1, this.#lines);
      else {
        const line = this.#toUtf8(bytes.subarray(start, next - 2));
        handler.line(line, 0, line.length, this.#lines);
      }
      last = start;
      start = next;
    }
    if (start > 0) this.#lastLine = { offset: this.#offset + last, lines: this.#lines - 1 };
    return start;
  }

  /** Where the line after `from` starts, or -1. */
  #nextLine(bytes: Buffer, from: number): number {
    let end = bytes.indexOf(0x0a, from);
    if (this.#encoding === "utf8") return end < 0 ? -1 : end + 1;
    const parity = this.#encoding === "utf16le" ? 0 : 1;
    while (end >= 0 && (end % 2 !== parity || bytes[end ^ 1] !== 0)) end = bytes.indexOf(0x0a, end + 1);
    return end < 0 ? -1 : end + 2 - parity;
  }

  /** Moves past a line that is too long to hold. Returns false if it has no end yet. */
  #passOverLine(handler: LineHandler): boolean {
    const offset = this.#offset;
    for (let bytes = this.#load(offset, CHUNK_BYTES); bytes.length > 0; bytes = this.#load(this.#offset, CHUNK_BYTES)) {
      const next = this.#nextLine(bytes, 0);
      this.#offset += next < 0 ? bytes.length : next;
      if (next < 0) continue;
      handler.oversized(++this.#lines);
      return true;
    }
    this.#offset = offset;
    handler.rest("…", this.#lines + 1);
    return false;
  }

  #toUtf8(bytes: Buffer): Buffer {
    if (this.#encoding === "utf8") return bytes;
    const units = Buffer.from(bytes.subarray(0, bytes.length & ~1));
    return Buffer.from((this.#encoding === "utf16be" ? units.swap16() : units).toString("utf16le"));
  }

  /** Reads no further than the size at opening, so that a fast writer cannot keep a reading from ending. */
  #load(offset: number, length: number): Buffer {
    const wanted = Math.max(0, Math.min(length, this.#size - offset));
    if (this.#buffer.length < wanted) this.#buffer = Buffer.allocUnsafe(length);
    let got = 0;
    for (let count = 1; count > 0 && got < wanted; got += count) {
      count = readSync(this.#file, this.#buffer, got, wanted - got, offset + got);
    }
    return this.#buffer.subarray(0, got);
  }

  #sumUpTo(offset: number): number {
    const length = Math.min(offset, SUMMED_BYTES);
    const first = crc32(this.#load(0, length));
    return length === 0 ? 0 : crc32(this.#load(offset - length, length), first);
  }
}
