import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { reasonOf } from "@escouade/engine/adapter";
import { plural, printable } from "@escouade/engine/core";
import {
  type Counts,
  dataFolderOf,
  loadExporter,
  loadHoldings,
  loadImporter,
  realPath,
  replaceFile,
  statOf,
} from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { thisHost } from "../../shell/host.ts";
import { runOnDisk } from "../../shell/on-disk.ts";

const inWords = ({ observations, sources, events }: Counts): string =>
  `${plural(observations, "observation")}, ${plural(sources, "source")} and ${plural(events, "event")}`;

/** An earlier file stays until the new one is whole and has passed the check. A device or a pipe is written directly. */
function writeFile(path: string, chunks: Iterable<string>, check: () => void): void {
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
async function writeOut(chunks: Iterable<string>): Promise<void> {
  for (const chunk of chunks) if (await new Promise((done) => process.stdout.write(chunk, done))) return;
}

function targetOf(given: string): string {
  const path = statOf(given)?.isFile() === false ? resolve(given) : realPath(resolve(given));
  if (statOf(path)?.isDirectory())
    throw new UsageError(`${given} is a folder. Name a file, such as ${join(given, "journal.jsonl")}.`);
  if (dirname(path) === realPath(dataFolderOf(thisHost())) && !basename(path).endsWith(".jsonl"))
    throw new UsageError(`${given} could be one of Escouade's own files. Name a file in another folder.`);
  return path;
}

const WAY_OUT = "Nothing was replaced. Name another file, or delete that one first.";

/** Reads the file that would be replaced. Only an earlier export may be replaced. */
async function holdingsOf(path: string, given: string) {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size === 0) return undefined;
  const { Holdings } = await loadHoldings();
  try {
    return new Holdings(path);
  } catch (cause) {
    throw new Error(`${given} exists, and is not an export that this Escouade can read whole. ${WAY_OUT}`, { cause });
  }
}

export const exportCommand: Handler = async (input) => {
  if (input.has("otlp")) return (await import("./otlp.ts")).otlpCommand(input);
  if (input.has("follow")) throw new UsageError("--follow goes with --otlp URL.");
  const [given = "-"] = input.operands;
  if (given === "-" && input.has("json")) throw new UsageError("With --json, name the FILE to write the export to.");
  const file = given === "-" ? undefined : targetOf(given);
  const folder = input.has("project") ? projectFolder(input) : undefined;
  if (folder !== undefined && input.has("rescue"))
    throw new UsageError("A rescue saves every project. Leave out --project.");
  const { asJsonl, exportJournal } = await loadExporter();
  const earlier = file === undefined ? undefined : await holdingsOf(file, given);
  const check = (): void => {
    const hint = input.has("private") || input.has("rescue") ? "" : " If it is a backup, add --private.";
    if (earlier?.areMatched === false)
      throw new Error(`${given} holds history that this export lacks. ${WAY_OUT}${hint}`);
  };
  const request = { withPrivate: input.has("private"), rescues: input.has("rescue"), folder };
  const result = await runEngine(
    exportJournal(request, async (entries, ...rest) => {
      const chunks = asJsonl(earlier?.match(entries) ?? entries, ...rest);
      return file === undefined ? writeOut(chunks) : writeFile(file, chunks, check);
    }),
  );
  const { isWhole, ...document } = result;
  return {
    json: { file, ...document },
    text: () => (file === undefined ? [] : [`Wrote ${inWords(result)} to ${printable(given)}.`]),
    failed: !isWhole,
    warnings: result.warnings,
  };
};

export const importCommand: Handler = async ({ operands: [file] }) => {
  if (file === "-" && process.stdin.isTTY) throw new UsageError("Pipe an export into it, or name its file.");
  const { importJournal } = await loadImporter();
  const result = await runOnDisk(importJournal(file === "-" ? undefined : file));
  const isNews = Object.values(result.added).some((count) => count > 0);
  return {
    json: result,
    text: () => [isNews ? `Added ${inWords(result.added)}.` : "There was nothing to add."],
    warnings: result.warnings,
  };
};
