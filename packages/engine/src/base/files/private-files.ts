import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isMissing } from "../errors.ts";
import { isAlive } from "../is-alive.ts";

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

/** A free name for this process's draft of a file. The drafts of processes that died while they wrote are removed. */
export function draftFor(path: string): string {
  const folder = dirname(path);
  try {
    for (const name of namesIn(folder)) {
      const pid = Number(/^\.escouade-(\d+)\.tmp$/.exec(name)?.[1]);
      if (pid === process.pid || (pid > 0 && !isAlive(pid))) rmSync(join(folder, name), { force: true });
    }
  } catch {
    // What is wrong with the folder is for the write to say.
  }
  return join(folder, `.escouade-${process.pid}.tmp`);
}

/** A reader sees the old text or the new one, never a part. */
export function writeAtomically(path: string, text: string, mode = 0o600): void {
  makePrivateFolder(dirname(path));
  const draft = draftFor(path);
  try {
    writeFileSync(draft, text, { mode, flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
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
