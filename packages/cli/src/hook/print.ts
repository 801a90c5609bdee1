import { writeFileSync } from "node:fs";

/** False if the harness is no longer listening. */
export function print(descriptor: 1 | 2, line: string): boolean {
  try {
    // Unlike `writeSync`, this goes on until all is written.
    writeFileSync(descriptor, `${line}\n`);
    return true;
  } catch {
    return false;
  }
}
