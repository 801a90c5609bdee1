// What a workflow's state files say now. It is read on the spot, and never saved.

import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch/posix.js";
import { sortedBy } from "../../base/collections.ts";
import { statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { StateFile, Workflow } from "../../domain/workflow/schema.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { progressCues } from "./cues/cues.ts";

const MAX_BYTES = 2 ** 20;
const MAX_DEPTH = 5;
const MAX_STARS = 4;
const MAX_FOLDERS = 2000;
/** Finished work, examples and other people's code say nothing of where the work is. */
const PASSED_OVER = /^(?:\.git|node_modules|vendor|target|dist|build|_?archived?|templates?|examples?|fixtures)$/i;

interface Progress {
  readonly done: number;
  readonly total: number;
}

interface Says {
  /** `done` is the current phase. */
  readonly phase: Progress | null;
  readonly checked: Progress | null;
  readonly status: string | null;
}

export interface LiveStateFile extends StateFile {
  readonly exists: boolean;
  /** The file that was read: for a pattern, the latest that matches. */
  readonly file: string | null;
  readonly says: Says | null;
}

export type LiveWorkflow = Omit<Workflow, "stateFiles"> & { readonly stateFiles: readonly LiveStateFile[] };

export function saysOf(text: string): Says | null {
  let fence = "";
  let done = 0;
  let total = 0;
  let phase: Progress | null = null;
  let status: string | null = null;
  const cues = progressCues();
  for (const whole of plainText(text).split("\n")) {
    const line = whole.slice(0, 300).replaceAll("**", "");
    const mark = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    if (mark && (fence === "" || mark.startsWith(fence))) fence = fence === "" ? mark : "";
    if (fence !== "") continue;
    const box = /^[\s>]*(?:[-*+]|\d+[.)]) +\[([ xX])\](?!\()/.exec(line)?.[1];
    if (box) [done, total] = [done + Number(box !== " "), total + 1];
    const found = cues.phases.map((pattern) => pattern.exec(line)?.groups).find(Boolean);
    if (found) phase ??= { done: Number(found.done), total: Number(found.total) };
    status ??= excerpt(cues.status.exec(line)?.[1]) ?? null;
  }
  return phase || status || total > 0 ? { phase, checked: total > 0 ? { done, total } : null, status } : null;
}

/** Breadth first, so that the limit falls on the deepest folders. */
function filesIn(root: string, isApart: (path: string) => boolean): string[] {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    if (isApart(join(root, folder))) continue;
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(join(root, folder), { withFileTypes: true });
    } catch {
      continue;
    }
    const mayGoDown = folder.split("/").length <= MAX_DEPTH;
    for (const entry of entries) {
      if (entry.isFile()) files.push(folder + entry.name);
      else if (entry.isDirectory() && mayGoDown && folders.length < MAX_FOLDERS && !PASSED_OVER.test(entry.name))
        folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}

/** Nothing is read in a folder that is apart, such as a private project within this one. */
export function withLiveState(
  workflows: readonly Workflow[],
  project: string,
  isApart: (path: string) => boolean = () => false,
): LiveWorkflow[] {
  const listings = new Map<string, string[]>();
  return workflows.map((workflow) => {
    const root = join(project, workflow.repo);
    const own = new Set([...workflow.steps, ...workflow.doors].map(({ path }) => path.split("/")[0]));
    const fileFor = (pattern: string): string | undefined => {
      // A saved workflow may come from anyone, and must not point out of the project.
      if (`${workflow.repo}/${pattern}`.split(/[\\/]/).includes("..")) return undefined;
      // Each star can multiply the time that a match takes.
      if (pattern.replaceAll("**", "*").split("*").length - 1 > MAX_STARS) return undefined;
      if (!pattern.includes("*"))
        return statOf(join(root, pattern))?.isFile() && !isApart(join(root, pattern)) ? pattern : undefined;
      const files = listings.get(root) ?? filesIn(root, isApart);
      listings.set(root, files);
      const matches = picomatch(pattern, {
        dot: true,
        nobracket: true,
        noextglob: true,
        nobrace: true,
        nonegate: true,
      });
      // A name that may be anywhere is not one of the workflow's own definitions.
      const found = files.filter(
        (file) =>
          matches(file) && !(pattern.startsWith("**") && workflow.kind === "cycle" && own.has(file.split("/")[0])),
      );
      return sortedBy(found, (file) => [statOf(join(root, file))?.mtimeMs ?? 0, file]).at(-1);
    };
    const stateFiles = workflow.stateFiles.map((stateFile) => {
      const file = fileFor(stateFile.path) ?? null;
      return { ...stateFile, exists: file !== null, file, says: file === null ? null : readSays(join(root, file)) };
    });
    return { ...workflow, stateFiles };
  });
}

function readSays(path: string): Says | null {
  try {
    return saysOf(readText(path, MAX_BYTES));
  } catch {
    return null;
  }
}
