import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";

function inAnyEncoding(bytes: Buffer): string {
  const units = (): Buffer => bytes.subarray(0, bytes.length & ~1);
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return units().toString("utf16le");
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return units().swap16().toString("utf16le");
  // Unless it streams, Node takes this encoding for Latin-1, which has no dashes or curly quotes.
  return isUtf8(bytes) ? bytes.toString() : new TextDecoder("windows-1252").decode(bytes, { stream: true });
}

/** Reads UTF-8, UTF-16 and Windows-1252. A byte order mark is dropped. */
export const decodeText = (bytes: Buffer): string => inAnyEncoding(bytes).replace(/^\ufeff/, "");

/** Refuses a device or a pipe, whose reading might never end. */
export function readBytes(path: string, maxBytes: number): Buffer {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > maxBytes) throw new Error(`it is larger than the limit of ${Math.round(maxBytes / 2 ** 20)} MiB`);
  return readFileSync(path);
}

/** Reads a file that a person wrote, whatever encoding and line ends their editor chose. */
export const readText = (path: string, maxBytes: number): string =>
  decodeText(readBytes(path, maxBytes)).replace(/\r\n?/g, "\n");
