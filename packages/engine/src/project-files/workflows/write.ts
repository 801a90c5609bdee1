// Writes one workflow's files. Every failure is thrown, in words for a user.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { reasonOf } from "../../base/errors.ts";
import { replaceFile } from "../../base/files/atomic-write.ts";
import { isOnDisk, statOf } from "../../base/files/paths.ts";
import { makePrivateFolder } from "../../base/files/private-files.ts";
import type { Changes } from "../../domain/workflow/correct.ts";
import type { Extras, Workflow } from "../../domain/workflow/schema.ts";
import { slugOf } from "../../store/project/own-folder.ts";
import { isLink, linkOnWayTo, MAX_FILE_BYTES, readPlainFile } from "../reading/files.ts";
import { VERSION } from "./format.ts";
import type { MergedWorkflow } from "./merge.ts";
import { parseFile, parseWorkflowFile } from "./parse.ts";
import { extrasPathOf, type Place, type WorkflowFolders } from "./places.ts";
import { rewriteFile } from "./rewrite.ts";
import { toSaved } from "./saved-form.ts";

export function makeFolder(places: WorkflowFolders, place: Place): void {
  const folder = places[place];
  if (place === "machine") return makePrivateFolder(folder);
  const link = linkOnWayTo(folder);
  const project = dirname(dirname(folder));
  if (link) throw new Error(`${link} is a symbolic link, and nothing is written through one`);
  if (!isOnDisk(project)) throw new Error(`${project} is not there`);
  mkdirSync(folder, { recursive: true });
}

/** The draft must be a new file, so that it cannot be someone's link. */
function replace(path: string, text: string): void {
  const options = { flag: "wx", mode: statOf(path)?.mode ?? 0o666, flush: true };
  replaceFile(path, (draft) => writeFileSync(draft, text, options));
}

/** Different ids may give the same file name, so a number is added until the name is free. */
function freePath(folder: string, { id }: Workflow): string {
  for (let count = 1; ; count++) {
    const path = join(folder, `${slugOf(id)}${count === 1 ? "" : `-${count}`}.yml`);
    if (!statOf(path) && !isLink(path)) return path;
    // Another process may have just saved this very workflow.
    if (parseWorkflowFile(readPlainFile(path) ?? "").workflow.id === id) return path;
  }
}

const outlineOf = ({ steps, transitions }: Workflow): string[] =>
  [...steps.map(({ name }) => name), ...transitions.map(({ from, to, max }) => `${from} ${to} ${max}`)].sort();

/** The workflow to write, or undefined if the file's is to stay as it is. */
function toWrite(kept: MergedWorkflow): Workflow | undefined {
  const { unrefined: workflow = kept.workflow, isDiscovered, file, source } = kept;
  // An inner repository's file has ids and paths from that repository, so only a reading from there updates it.
  if (file?.inner !== undefined) return undefined;
  const { id, name } = (file ?? source)?.workflow ?? workflow;
  // Two programs word things differently, and would rewrite each other's file for ever.
  const isAgreed = file && id !== workflow.id && isDeepStrictEqual(outlineOf(file.workflow), outlineOf(workflow));
  return file && (!isDiscovered || isAgreed) ? undefined : { ...workflow, id, name };
}

/** The new text of the extras: null if the file is to be deleted, and undefined if it is to stay as it is. */
function extrasText(text: string | undefined, extras: Extras): string | null | undefined {
  const old = text === undefined ? { version: VERSION } : parseFile(text).value;
  const { links: _links, maxima: _maxima, ties: _ties, ...others }: Readonly<Record<string, unknown>> = old;
  const value = { ...others, ...extras };
  if (isDeepStrictEqual(value, old)) return undefined;
  return Object.keys(value).length === 1 ? null : `${JSON.stringify(value, null, 2)}\n`;
}

export function checkReadable({ workflow, obstacle }: MergedWorkflow): void {
  if (!obstacle) return;
  const { path, reason } = obstacle.problem;
  throw new Error(`Cannot save "${workflow.name}" until ${path} can be read: ${reason}.`);
}

/** Without `changes`, the corrections in the files stay as they are. Returns the paths that changed. */
export function writeWorkflow(places: WorkflowFolders, kept: MergedWorkflow, changes?: Changes): string[] {
  checkReadable(kept);
  const { place, file } = kept;
  let path = file?.path ?? places[place];
  try {
    if (file?.inner === undefined) makeFolder(places, place);
    const workflow = toWrite(kept);
    path = file?.path ?? freePath(places[place], workflow ?? kept.workflow);
    const text = rewriteFile(readPlainFile(path), { workflow: workflow && toSaved(workflow), fixes: changes?.fixes });
    const beside = extrasPathOf(path);
    const extras = changes && extrasText(readPlainFile(beside), changes.extras);
    if (text !== undefined) {
      if (Buffer.byteLength(text) > MAX_FILE_BYTES) throw new Error("it would be larger than the limit of 2 MiB");
      // A text that could not be read back is not written.
      parseWorkflowFile(text);
      replace(path, text);
    }
    if (extras === null) rmSync(beside);
    else if (extras !== undefined) replace(beside, extras);
    return [...(text === undefined ? [] : [path]), ...(extras === undefined ? [] : [beside])];
  } catch (error) {
    throw new Error(`Cannot write ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}
