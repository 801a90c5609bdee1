// Reads one folder of workflow files. The parser is loaded only when a file has changed.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import { isMissing, reasonOf } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import type { Changes } from "../../domain/workflow/correct.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import type { Problem } from "../../harness/kit/contract.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import { slugOf } from "../../store/project/own-folder.ts";
import { IS_LINK, linkOnWayTo, readPlainFile } from "../reading/files.ts";
import { extrasPathOf, type Place, type WorkflowFolders } from "./places.ts";

export interface SavedFile extends Changes {
  readonly path: string;
  readonly place: Place;
  readonly workflow: Workflow;
  /** In a project of several repositories, the one that holds the file. */
  readonly inner?: string;
}

export interface UnreadFile {
  /** The path of the workflow file, or of the whole folder if that cannot be listed. */
  readonly path: string;
  readonly place: Place;
  readonly inner?: string;
  readonly problem: Problem;
  /** The ids and names that can still be made out in the file, which tell whose it is. */
  readonly names: readonly string[];
}

export interface FolderContents {
  readonly files: readonly SavedFile[];
  readonly unread: readonly UnreadFile[];
  readonly changedAt: number;
}

const namesIn = (text: string): string[] =>
  Array.from(text.matchAll(/^[ -]{1,8}(?:id|name): ["']?([^"'\n]{1,200})/gm), ([, name = ""]) => name.trim());

function parseAll(paths: readonly string[], place: Place, parser: typeof import("./parse.ts")) {
  const read: SavedFile[] = [];
  const unread: UnreadFile[] = [];
  for (const path of paths) {
    let at = path;
    let text = "";
    try {
      text = readPlainFile(path) ?? "";
      const parsed = parser.parseWorkflowFile(text);
      at = extrasPathOf(path);
      const beside = readPlainFile(at);
      read.push({ path, place, ...parsed, extras: beside === undefined ? {} : parser.parseExtrasFile(beside) });
    } catch (error) {
      unread.push({ path, place, problem: { path: at, reason: reasonOf(error) }, names: namesIn(text) });
    }
  }
  // Of two files with one id, the copy is the one that is not named after it.
  const files = new Map<string, SavedFile>();
  const isMisnamed = ({ path, workflow }: SavedFile) => basename(path) !== `${slugOf(workflow.id)}.yml`;
  for (const file of sortedBy(read, (one) => [Number(isMisnamed(one))])) {
    const { path, workflow } = file;
    const first = files.get(workflow.id);
    const reason = `it repeats the id of ${basename(first?.path ?? "")}. Delete one, or give it another id`;
    if (first) unread.push({ path, place, problem: { path, reason }, names: [] });
    else files.set(workflow.id, file);
  }
  return { files: [...files.values()], unread };
}

export const readFolder = Effect.fnUntraced(function* (places: WorkflowFolders, place: Place) {
  const folder = places[place];
  const nothing: FolderContents = { files: [], unread: [], changedAt: 0 };
  const refused = (problem: Problem): FolderContents => ({
    ...nothing,
    unread: [{ path: folder, place, problem, names: [] }],
  });
  let paths: string[];
  try {
    paths = readdirSync(folder)
      .filter((name) => /^[^.].*\.ya?ml$/.test(name))
      .sort()
      .map((name) => join(folder, name));
  } catch (error) {
    return isMissing(error) ? nothing : refused({ path: folder, reason: reasonOf(error) });
  }
  const link = place === "repository" ? linkOnWayTo(folder) : undefined;
  if (link) return refused({ path: link, reason: IS_LINK });
  if (paths.length === 0) return nothing;

  const snapshots = yield* Snapshots;
  const stats = paths.flatMap((path) => [statOf(path), statOf(extrasPathOf(path))]);
  const stamps = JSON.stringify([paths, stats.map((one) => one && [one.size, one.ctimeMs, one.ino])]);
  let found = snapshots.get<FolderContents>(`workflow files ${folder}`, stamps);
  if (!found) {
    const changedAt = stats.reduce((latest, one) => Math.max(latest, one?.mtimeMs ?? 0), 0);
    found = { ...parseAll(paths, place, yield* Effect.promise(() => import("./parse.ts"))), changedAt };
    if (found.unread.length === 0) snapshots.put(`workflow files ${folder}`, stamps, found);
  }
  return found;
});
