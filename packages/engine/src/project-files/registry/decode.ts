// A file that several programs append to may be in several encodings.
import { decodeText } from "../../base/files/read-text.ts";

const NEWLINE = 0x0a;

/** Where the line at `start` ends, or the run of UTF-16, which Windows PowerShell's `>>` appends to any file. */
function endOfPart(bytes: Buffer, start: number): number {
  const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
  if (!bytes.subarray(start, end).includes(0)) return end;
  const length = bytes.lastIndexOf(0) + 1 - start;
  return start + length + (length % 2);
}

/** With LF for every line ending. */
export function decodeEdit(bytes: Buffer): string {
  let text = "";
  for (let start = 0; start < bytes.length; ) {
    const end = endOfPart(bytes, start);
    text += decodeText(bytes.subarray(start, end));
    start = end;
  }
  return text.replace(/\r\n?/g, "\n");
}
