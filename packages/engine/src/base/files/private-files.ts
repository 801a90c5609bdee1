import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { isMissing, orUndefined } from "../errors.ts";

/** Only its owner may enter the folder, since the data folder says where and on what they work. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export const removeIfEmpty = (folder: string): void => orUndefined(() => rmdirSync(folder));

/** The names in a folder, sorted. A missing folder has none, and any other failure is thrown. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
