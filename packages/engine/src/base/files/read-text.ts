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

export const decodeText = (bytes: Buffer): string => inAnyEncoding(bytes).replace(/^\ufeff/, "");

/** A file that a person wrote, whatever encoding and line ends their editor chose. */
export function readText(path: string, maxBytes: number): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > maxBytes) throw new Error(`it is larger than the limit of ${Math.round(maxBytes / 2 ** 20)} MiB`);
  return decodeText(readFileSync(path)).replace(/\r\n?/g, "\n");
}
