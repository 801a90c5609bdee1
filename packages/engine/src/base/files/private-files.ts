import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { isMissing } from "../errors.ts";

/** Only its owner may enter: the data folder says where and on what they work. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something.
  }
}

/** In order. A folder that is not there yet has none. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
