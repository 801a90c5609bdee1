import { closeSync, openSync, readSync } from "node:fs";
import { reasonOf } from "@escouade/engine/adapter";
import type { Decompress } from "fzstd";

/** A chunk is small, since all that it expands to is held at once. */
const CHUNK_BYTES = 16 * 1024;

/** The content of a Zstandard file, a block at a time. Throws if the file is cut or broken. */
export function* decompressed(path: string, Decompressor: typeof Decompress): Iterable<Uint8Array> {
  const blocks: Uint8Array[] = [];
  const stream = new Decompressor((block) => void blocks.push(block));
  const file = openSync(path, "r");
  try {
    for (let offset = 0, length = -1; length !== 0; offset += length) {
      // The decompressor keeps the chunks that it is given, so each is a new one.
      const chunk = new Uint8Array(CHUNK_BYTES);
      length = readSync(file, chunk, 0, CHUNK_BYTES, offset);
      try {
        if (offset + length === 0) throw new Error("it is empty");
        stream.push(chunk.subarray(0, length), length === 0);
      } catch (cause) {
        throw new Error(`the archive is cut or broken (${reasonOf(cause)})`, { cause });
      }
      yield* blocks.splice(0);
    }
  } finally {
    closeSync(file);
  }
}
