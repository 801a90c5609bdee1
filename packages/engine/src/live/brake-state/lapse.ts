// The last time that a project's brakes let something through unchecked. The journal may be the cause, so it is a file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { asText, asTime, parseObject } from "../../base/json.ts";
import { digest } from "../../base/text/hash.ts";

export interface Lapse {
  readonly at: number;
  readonly reason: string;
}

export const lapsePathOf = (dataFolder: string, project: string): string =>
  join(dataFolder, "lapses", `${digest(project)}.json`);

export function noteLapse(dataFolder: string, project: string, lapse: Lapse): void {
  try {
    writeAtomically(lapsePathOf(dataFolder, project), JSON.stringify(lapse));
  } catch {
    // The hook's own warning says more than this failure would.
  }
}

export function lastLapse(dataFolder: string, project: string): Lapse | null {
  try {
    const saved = parseObject(readFileSync(lapsePathOf(dataFolder, project), "utf8"));
    const at = asTime(saved?.at);
    const reason = asText(saved?.reason);
    return at === undefined || reason === undefined ? null : { at, reason };
  } catch {
    return null;
  }
}
