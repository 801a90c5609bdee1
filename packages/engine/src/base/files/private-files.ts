import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { isMissing, orUndefined } from "../errors.ts";

/** Only its owner may enter: the data folder says where and on what they work. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export const removeIfEmpty = (folder: string): void => orUndefined(() => rmdirSync(folder));

/** In order. A folder that is not there yet has none. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
