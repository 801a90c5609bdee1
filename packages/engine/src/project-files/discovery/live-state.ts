// What a workflow's state files say now. They are read on the spot, and the result is never saved.

import { join } from "node:path";
import picomatch from "picomatch/posix.js";
import { getOrCreate, sortedBy } from "../../base/collections.ts";
import { statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { type WalkEntry, walk } from "../../base/files/walk.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { StateFile, Workflow } from "../../domain/workflow/schema.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { orElse } from "../reading/errors.ts";
import { progressCues } from "./cues/cues.ts";

const MAX_BYTES = 2 ** 20;
const MAX_DEPTH = 5;
const MAX_STARS = 4;
const MAX_FOLDERS = 2000;
const ONLY_STARS = { dot: true, nobracket: true, noextglob: true, nobrace: true, nonegate: true };
/** Finished work, examples and other people's code say nothing of where the work is. */
const PASSED_OVER = /^(?:\.git|node_modules|vendor|target|dist|build|_?archived?|templates?|examples?|fixtures)$/i;

interface Progress {
  readonly done: number;
  readonly total: number;
}

interface StateSummary {
  /** `done` is the current phase. */
  readonly phase: Progress | null;
  readonly checked: Progress | null;
  readonly status: string | null;
}

export interface LiveStateFile extends StateFile {
  readonly exists: boolean;
  /** The file that was read. For a pattern, it is the latest file that matches. */
  readonly file: string | null;
  readonly says: StateSummary | null;
}

export type LiveWorkflow = Omit<Workflow, "stateFiles"> & { readonly stateFiles: readonly LiveStateFile[] };

export function saysOf(text: string): StateSummary | null {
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

/** The walk is breadth first, so that the limit falls on the deepest folders. */
function filesIn(root: string, isApart: (path: string) => boolean): string[] {
  let folders = 1;
  const enter = ({ dirent, depth, path }: WalkEntry): boolean =>
    dirent.isDirectory() &&
    depth < MAX_DEPTH &&
    !PASSED_OVER.test(dirent.name) &&
    folders++ < MAX_FOLDERS &&
    !isApart(path);
  const entries = isApart(root) ? [] : [...walk(root, { enter, breadthFirst: true })];
  return entries.filter(({ dirent }) => dirent.isFile()).map(({ relative }) => relative);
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
      const files = getOrCreate(listings, root, () => filesIn(root, isApart));
      const matches = picomatch(pattern, ONLY_STARS);
      // A pattern that matches in any folder must not pick up the workflow's own definitions.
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

const readSays = (path: string): StateSummary | null => orElse(() => saysOf(readText(path, MAX_BYTES)), null);
