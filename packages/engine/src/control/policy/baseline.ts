// A checkout's files at one moment, and which of them have changed since. No file is opened.
import type { Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { getOrCreate } from "../../base/collections.ts";
import { type WalkEntry, walk } from "../../base/files/walk.ts";
import { committedBetween, statusOf } from "../../base/git/changed-paths.ts";
import type { GitStatus } from "../../base/git/status.ts";
import { entryAt } from "../../base/globs/paths.ts";
import { coalesce } from "../../base/process/coalesce.ts";
import { isRepository } from "../../store/project/locate.ts";

interface Baseline {
  readonly at: number;
  /** Undefined for a plain folder, or a repository that git will not read. */
  readonly status: GitStatus | undefined;
  /** Has a stamp for each file that differs from the commit, or for every file of a plain folder. */
  readonly stamps: ReadonlyMap<string, string>;
}

const MAX_ENTRIES = 20_000;
const SKIPPED = new Set([".git", "node_modules", ".venv", "__pycache__"]);
const REST_MS = 10;
/** File times come from a coarse clock, so a file written just after a baseline may seem older than it. */
const CLOCK_GRAIN_MS = 20;
const ABSENT = "";

export const fileTimeNow = (): number => Date.now() - CLOCK_GRAIN_MS;

const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.ino}:${stats.mode}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : ABSENT;

/** Shallow files come first, since they are the likeliest to be someone's work. */
function* filesIn(root: string): Generator<string> {
  const enter = ({ dirent }: WalkEntry) => dirent.isDirectory() && !SKIPPED.has(dirent.name);
  let count = 0;
  for (const { dirent, relative } of walk(root, { enter, breadthFirst: true })) {
    if (SKIPPED.has(dirent.name)) continue;
    if (++count > MAX_ENTRIES) return;
    if (!dirent.isDirectory()) yield relative;
  }
}

async function stampsOf(root: string, paths: Iterable<string>): Promise<Map<string, string>> {
  const stamps = new Map<string, string>();
  for (const path of paths) {
    stamps.set(path, stampOf(entryAt(join(root, path))));
    if (stamps.size % 500 === 0) await yieldToEventLoop();
  }
  return stamps;
}

async function takeBaseline(checkout: string): Promise<Baseline> {
  const at = fileTimeNow();
  const status = isRepository(checkout) ? await statusOf(checkout).catch(() => undefined) : undefined;
  return { at, status, stamps: await stampsOf(checkout, status?.paths ?? filesIn(checkout)) };
}

const sharedBaselines = new Map<string, () => Promise<Baseline>>();

/** Agents that start or end together in a checkout share one baseline. */
export const baselineOf = (checkout: string): Promise<Baseline> =>
  getOrCreate(sharedBaselines, checkout, () => coalesce(() => takeBaseline(checkout), REST_MS))();

export async function changedSince(before: Baseline, checkout: string): Promise<string[]> {
  const now = await baselineOf(checkout);
  const committed = now.status
    ? await committedBetween(checkout, before.status?.head, now.status.head).catch(() => [])
    : [];
  const stamps = await stampsOf(checkout, new Set([...before.stamps.keys(), ...now.stamps.keys(), ...committed]));
  const hasChanged = (path: string): boolean => {
    if (before.stamps.has(path)) return before.stamps.get(path) !== stamps.get(path);
    if (before.status && now.status) return true;
    // The file may be old, and only have been beyond the first baseline's limit.
    return (entryAt(join(checkout, path))?.ctimeMs ?? 0) >= before.at;
  };
  return [...stamps.keys()].filter(hasChanged).sort();
}
