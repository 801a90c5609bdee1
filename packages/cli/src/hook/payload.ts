import { fstatSync, readSync } from "node:fs";
import { type JsonObject, parseObject } from "@escouade/engine/adapter";

const STDIN = 0;
const MAX_BYTES = 32 * 2 ** 20;
const CHUNK_BYTES = 2 ** 16;

/** Avoids `process.stdin`, which takes longer to load than the rest of a hook takes to run. */
function readChunk(into: Buffer): number {
  for (;;) {
    try {
      return readSync(STDIN, into);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows ends a pipe with an error, and a pipe that does not block may have nothing yet.
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function readPayload(): JsonObject {
  if (fstatSync(STDIN).isCharacterDevice()) throw new Error("a payload is expected on standard input");
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  let length = 0;
  // The whole payload is read, even past the limit, so that the harness does not write into a closed pipe.
  for (let count = readChunk(chunk); count > 0; count = readChunk(chunk)) {
    length += count;
    if (length <= MAX_BYTES) chunks.push(Buffer.from(chunk.subarray(0, count)));
  }
  if (length > MAX_BYTES) throw new Error(`the payload is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB`);
  const payload = parseObject(Buffer.concat(chunks).toString().trim());
  if (!payload) throw new Error("the payload is not a JSON object");
  return payload;
}
