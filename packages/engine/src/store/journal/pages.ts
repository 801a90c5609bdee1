// The rows in the pages of an SQLite file, found without its trees, any part of which may be damaged.
// The format is described at https://www.sqlite.org/fileformat2.html.

import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { orUndefined } from "../../base/errors.ts";
import { PAGE_BYTES } from "./format.ts";

export type Field = string | number | null | Uint8Array;

interface Row {
  /** Null in an index, or in a table without rowids. */
  readonly rowid: number | null;
  readonly fields: readonly Field[];
}

const INDEX_INTERIOR = 0x02;
const INDEX_LEAF = 0x0a;
const TABLE_LEAF = 0x0d;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const FREE_LIST_AT = 32;
/** The size of a number by its serial type, up to the type of a real number. */
const NUMBER_BYTES = [0, 1, 2, 3, 4, 6, 8, 8];

/** The pages that the write-ahead log has committed, which stand in place of the file's. */
function loggedPages(path: string): Map<number, Buffer> {
  const log = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const pages = new Map<number, Buffer>();
  const pending = [] as Buffer[];
  const size = FRAME_HEADER_BYTES + PAGE_BYTES;
  for (let at = LOG_HEADER_BYTES; at + size <= log.length; at += size) {
    const frame = log.subarray(at, at + size);
    // Frames from before the log was restarted have another salt.
    if (!frame.subarray(8, 16).equals(log.subarray(16, 24))) break;
    pending.push(frame);
    if (frame.readUInt32BE(4) > 0)
      for (const one of pending.splice(0)) pages.set(one.readUInt32BE(0), one.subarray(FRAME_HEADER_BYTES));
  }
  return pages;
}

function varint(bytes: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; at < start + 8; at++) {
    const byte = bytes.readUInt8(at);
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
  throw new RangeError("no journal has so large a number");
}

function fieldsOf(record: Buffer): Field[] {
  const fields: Field[] = [];
  const [headerEnd, first] = varint(record, 0);
  let body = headerEnd;
  for (let at = first; at < headerEnd; ) {
    const [type, next] = varint(record, at);
    const length = type >= 12 ? Math.floor((type - 12) / 2) : (NUMBER_BYTES[type] ?? 0);
    const bytes = record.subarray(body, body + length);
    if (type >= 12) fields.push(type % 2 === 1 ? bytes.toString() : bytes);
    else if (type >= 8) fields.push(type - 8);
    else if (type === 7) fields.push(bytes.readDoubleBE());
    else if (type === 6) fields.push(Number(bytes.readBigInt64BE()));
    else fields.push(type === 0 ? null : bytes.readIntBE(0, length));
    [at, body] = [next, body + length];
  }
  if (body !== record.length) throw new RangeError("the fields do not fill the record");
  return fields;
}

class Pages {
  readonly count: number;
  readonly #file: number;
  readonly #logged: Map<number, Buffer>;

  constructor(file: number, logged: Map<number, Buffer>) {
    this.#file = file;
    this.#logged = logged;
    this.count = [...logged.keys()].reduce((a, b) => Math.max(a, b), Math.ceil(fstatSync(file).size / PAGE_BYTES));
  }

  /** A page that cannot be read is all zeros, so that a bad sector costs that page alone. */
  read(number: number): Buffer {
    const logged = this.#logged.get(number);
    if (logged) return logged;
    const page = Buffer.alloc(PAGE_BYTES);
    orUndefined(() => readSync(this.#file, page, 0, PAGE_BYTES, (number - 1) * PAGE_BYTES));
    return page;
  }

  /** The free pages, which may still hold rows that were deleted or changed. */
  free(): Set<number> {
    const free = new Set<number>();
    const header = this.read(1);
    let trunk = header.toString("latin1", 0, 6) === "SQLite" ? header.readUInt32BE(FREE_LIST_AT) : 0;
    while (trunk > 1 && trunk <= this.count && !free.has(trunk)) {
      const page = this.read(trunk);
      const leaves = page.readUInt32BE(4);
      if (8 + 4 * leaves > PAGE_BYTES) break;
      free.add(trunk);
      for (let index = 0; index < leaves; index++) free.add(page.readUInt32BE(8 + 4 * index));
      trunk = page.readUInt32BE(0);
    }
    return free;
  }

  /** Reads a record, which goes on in a chain of pages if it is long. */
  record(page: Buffer, start: number, length: number): Buffer {
    const most = PAGE_BYTES - 35;
    const least = Math.floor(((PAGE_BYTES - 12) * 32) / 255) - 23;
    const room = PAGE_BYTES - 4;
    if (length <= most) return page.subarray(start, start + length);
    if (length > this.count * PAGE_BYTES) throw new RangeError("the record is longer than the file");
    const spare = least + ((length - least) % room);
    const local = spare <= most ? spare : least;
    const parts = [page.subarray(start, start + local)];
    let next = page.readUInt32BE(start + local);
    for (let left = length - local; left > 0; left -= room) {
      if (next < 2 || next > this.count) throw new RangeError("the chain is broken");
      const more = this.read(next);
      parts.push(more.subarray(4, 4 + Math.min(left, room)));
      next = more.readUInt32BE(0);
    }
    return Buffer.concat(parts);
  }
}

function rowAt(pages: Pages, page: Buffer, index: number): Row | undefined {
  try {
    const isInterior = page[0] === INDEX_INTERIOR;
    const cell = page.readUInt16BE((isInterior ? 12 : 8) + 2 * index);
    const [length, afterLength] = varint(page, cell + (isInterior ? 4 : 0));
    if (page[0] !== TABLE_LEAF)
      return { rowid: null, fields: fieldsOf(page.subarray(afterLength, afterLength + length)) };
    const [rowid, start] = varint(page, afterLength);
    return { rowid, fields: fieldsOf(pages.record(page, start, length)) };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Every row that can be decoded, of whichever table or index. */
export function* rowsInPages(path: string): Generator<Row> {
  const file = openSync(path, "r");
  try {
    const pages = new Pages(file, loggedPages(`${path}-wal`));
    const free = pages.free();
    // The first page holds only the schema.
    for (let number = 2; number <= pages.count; number++) {
      const page = pages.read(number);
      if (free.has(number) || ![INDEX_INTERIOR, INDEX_LEAF, TABLE_LEAF].includes(page.readUInt8(0))) continue;
      for (let index = 0; index < Math.min(page.readUInt16BE(3), PAGE_BYTES / 2); index++) {
        const row = rowAt(pages, page, index);
        if (row) yield row;
      }
    }
  } finally {
    closeSync(file);
  }
}
