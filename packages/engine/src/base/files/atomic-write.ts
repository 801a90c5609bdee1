// Replaces a file so that a reader sees the old content or the new, and never a part.
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isAlive } from "../is-alive.ts";
import { makePrivateFolder } from "./private-files.ts";
import { entriesIn } from "./walk.ts";

/** A free name for this process's draft of a file. The drafts of processes that died while they wrote are removed. */
export function draftFor(path: string): string {
  const folder = dirname(path);
  for (const { name } of entriesIn(folder)) {
    const pid = Number(/^\.escouade-(\d+)\.tmp$/.exec(name)?.[1]);
    if (pid === process.pid || (pid > 0 && !isAlive(pid))) discard(join(folder, name));
  }
  return join(folder, `.escouade-${process.pid}.tmp`);
}

function discard(draft: string): void {
  try {
    rmSync(draft, { force: true });
  } catch {
    // The write itself reports what is wrong with the folder.
  }
}

/** `write` fills a draft, which then takes the file's place. If it throws, the file stays as it was. */
export function replaceFile(path: string, write: (draft: string) => void, draft = draftFor(path)): void {
  try {
    write(draft);
    renameSync(draft, path);
  } catch (error) {
    discard(draft);
    throw error;
  }
}

/** For Escouade's own files, which only their owner may read. The folder is made if need be. */
export function writeAtomically(path: string, text: string): void {
  makePrivateFolder(dirname(path));
  replaceFile(path, (draft) => writeFileSync(draft, text, { mode: 0o600, flush: true }));
}
