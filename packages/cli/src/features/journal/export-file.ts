// Where an export goes, and what it may replace there.
import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { reasonOf } from "@escouade/engine/adapter";
import { dataFolderOf, loadExportContents, realPath, replaceFile, statOf } from "@escouade/engine/runtime";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { thisHost } from "../../shell/host.ts";

/** An earlier file stays until the new one is whole and has passed the check. A device or a pipe is written directly. */
export function writeFile(path: string, chunks: Iterable<string>, check: () => void): void {
  const isPlain = statOf(path)?.isFile() ?? true;
  const write = (target: string): void => {
    const file = openSync(target, isPlain ? "wx" : "w", 0o600);
    try {
      for (const chunk of chunks) writeFileSync(file, chunk);
      if (isPlain) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    check();
  };
  try {
    if (isPlain) replaceFile(path, write);
    else write(path);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new Error(
      `Cannot write ${path}: ${reasonOf(error)}. Nothing was replaced. Name a file in a folder that you can write, on a disk with room.`,
      { cause: error },
    );
  }
}

/** Waits for each write, so that a slow reader costs no memory. A failure is reported where stdout is watched. */
export async function writeOut(chunks: Iterable<string>): Promise<void> {
  for (const chunk of chunks) if (await new Promise((done) => process.stdout.write(chunk, done))) return;
}

export function targetOf(given: string): string {
  const path = statOf(given)?.isFile() === false ? resolve(given) : realPath(resolve(given));
  if (statOf(path)?.isDirectory())
    throw new UsageError(`${given} is a folder. Name a file, such as ${join(given, "journal.jsonl")}.`);
  if (dirname(path) === realPath(dataFolderOf(thisHost())) && !basename(path).endsWith(".jsonl"))
    throw new UsageError(`${given} could be one of Escouade's own files. Name a file in another folder.`);
  return path;
}

export const WAY_OUT = "Nothing was replaced. Name another file, or delete that one first.";

/** Reads the file that would be replaced. Only an earlier export may be replaced. */
export async function holdingsOf(path: string, given: string) {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size === 0) return undefined;
  const { ExportContents } = await loadExportContents();
  try {
    return new ExportContents(path);
  } catch (cause) {
    throw new Error(`${given} exists, and is not an export that this Escouade can read whole. ${WAY_OUT}`, { cause });
  }
}
