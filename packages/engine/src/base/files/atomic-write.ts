// Replaces a file so that a reader sees the old content or the new, and never a part.

import { renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { orUndefined } from "../errors.ts";
import { isAlive } from "../is-alive.ts";
import { makePrivateFolder } from "./private-files.ts";
import { entriesIn } from "./walk.ts";

/** `install` adds a UUID to the name. Its first release wrote the UUID without a process id. */
const DRAFT = /^\.escouade-(?:(\d+)|(?:(\d+)-)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.tmp$/;

/** A failure here would hide the write's own, which says what is wrong with the folder. */
const discard = (draft: string): void => orUndefined(() => rmSync(draft, { force: true }));

/** Removes the drafts that no other living process is writing. */
export function removeStaleDrafts(folder: string): void {
  for (const { name } of entriesIn(folder)) {
    const [isDraft, alone, beforeUuid] = DRAFT.exec(name) ?? [];
    const pid = Number(alone ?? beforeUuid);
    if (isDraft && !(pid > 0 && pid !== process.pid && isAlive(pid))) discard(join(folder, name));
  }
}

function draftFor(path: string): string {
  removeStaleDrafts(dirname(path));
  return join(dirname(path), `.escouade-${process.pid}.tmp`);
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

/** Writes one of Escouade's own files, which only their owner may read. The folder is made if need be. */
export function writeAtomically(path: string, text: string): void {
  makePrivateFolder(dirname(path));
  replaceFile(path, (draft) => writeFileSync(draft, text, { mode: 0o600, flush: true }));
}
