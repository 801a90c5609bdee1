// A file's lines, one at a time, in whichever encoding a shell gave it.
import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 2 ** 18;
const MAX_LINE_LENGTH = 128 * 2 ** 20;

function readInto(file: number, bytes: Buffer, offset: number, position: number | null): number {
  for (;;) {
    try {
      return readSync(file, bytes, offset, bytes.length - offset, position);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      // A pipe that does not block has nothing yet.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

function* textsOf(file: number, start: number | null): Generator<string> {
  const bytes = Buffer.alloc(CHUNK_BYTES);
  let position = start;
  let decoder = undefined as InstanceType<typeof TextDecoder> | undefined;
  for (let length = CHUNK_BYTES; length === CHUNK_BYTES; ) {
    length = 0;
    for (let read = 1; read > 0 && length < CHUNK_BYTES; length += read) {
      read = readInto(file, bytes, length, position);
      if (position !== null) position += read;
    }
    const [first, second] = bytes;
    decoder ??= new TextDecoder(
      first === 0xfe || first === 0 ? "utf-16be" : first === 0xff || second === 0 ? "utf-16le" : "utf-8",
    );
    yield decoder.decode(bytes.subarray(0, length), { stream: length === CHUNK_BYTES });
  }
}

/** Reads from a position, or from wherever the file stands. */
export function* textLines(file: number, start: number | null = null): Generator<string> {
  let rest = "";
  for (const text of textsOf(file, start)) {
    const parts = text.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop() ?? "";
    yield* parts;
    if (rest.length > MAX_LINE_LENGTH)
      throw new Error(`it is longer than the limit of ${MAX_LINE_LENGTH / 2 ** 20} MiB`);
  }
  if (rest !== "") yield rest;
}

export function isExport(path: string): boolean {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const [start = ""] = textsOf(file, 0);
    return /^\s*\{[^{}\n]*"kind"\s*:\s*"escouade-journal"/.test(start);
  } catch {
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Gathers lines into texts that are worth a write each. */
export function* inChunks(lines: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length < CHUNK_BYTES) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}
