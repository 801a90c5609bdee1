import { closeSync, openSync, readFileSync, writeSync } from "node:fs";

const SESSION = /\{"session":("(?:[^"\\]|\\.)*")/;

/** Overwrites some sessions' lines with spaces, in place, so that a hook which appends meanwhile loses nothing. */
export function blankInSpool(path: string, isOut: (session: string) => boolean): void {
  const file = openSync(path, "r+");
  try {
    const bytes = readFileSync(file);
    for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
      end = bytes.indexOf("\n", start);
      if (end < 0) end = bytes.length;
      // The session is read from the line's start, since a crash may have left half a line.
      const session = SESSION.exec(bytes.toString("utf8", start, end))?.[1];
      if (session && isOut(JSON.parse(session) as string)) writeSync(file, " ".repeat(end - start), start);
    }
  } finally {
    closeSync(file);
  }
}
