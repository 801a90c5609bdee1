// Finds what is new in one channel of one harness, without listing thousands of old sources each time.

import { dirname, join } from "node:path";
import { isWithin, statOf } from "../../base/files/paths.ts";
import { entriesIn } from "../../base/files/walk.ts";
import type { Problem, Source } from "../../harness/kit/contract.ts";
import { fileSource, timeInStamp } from "../../harness/kit/files.ts";
import type { Listing } from "./catch-up.ts";

/** This many of the latest files and folders are looked at each time. The rest wait for the next listing. */
const MAX_FILES = 64;
const MAX_FOLDERS = 96;
/** A folder that changed this lately may get its first source at any moment. */
const YOUNG_MS = 24 * 3_600_000;
/** File times are coarse, so a folder that changed this close to a listing may have done so after it. */
const CLOCK_GRAIN_MS = 20;
const RETRY_MS = { first: 2000, longest: 600_000 };

/** How long a listing of so many sources is trusted: as a rule, and once something has been seen to change. */
export interface RelistPolicy {
  routine(sources: number): number;
  prompted(sources: number): number;
}

interface Failure extends Problem {
  readonly delay: number;
  readonly retryAt: number;
}

const changedAt = (folder: string): number => statOf(folder)?.mtimeMs ?? 0;

export class Feed {
  readonly #list: () => Listing;
  #listing: Listing | undefined;
  #listedAt = 0;
  #isStale = false;
  /** Every source as last seen, and those that have not been read in that state. */
  #stamps = new Map<string, string>();
  readonly #unread = new Map<string, Source>();
  readonly #failures = new Map<string, Failure>();
  #files = new Set<string>();
  #folders = new Map<string, number>();

  constructor(list: () => Listing) {
    this.#list = list;
  }

  /** The folders in which a change is most likely. */
  get folders(): string[] {
    return [...this.#folders.keys()];
  }

  get places(): Listing["places"] {
    return this.#listing?.places ?? [];
  }

  get problems(): Problem[] {
    return [...(this.#listing?.problems ?? []), ...this.#failures.values()];
  }

  /** Notes that a path has changed. Returns false if the path does not concern this feed. */
  notice(path: string): boolean {
    if (timeInStamp(this.#stamps.get(path) ?? "") !== undefined) this.#files.add(path);
    else if (this.#folders.has(dirname(path)) || this.#folders.has(path)) this.#isStale = true;
    else return false;
    return true;
  }

  /** The sources to read now. They are given again until they are passed to `settle`. */
  changes(now: number, { routine, prompted }: RelistPolicy): Listing {
    const age = Math.abs(now - this.#listedAt);
    const size = this.#stamps.size;
    const isDue = age >= routine(size) || (age >= prompted(size) && this.#hasNewFiles());
    const listing = this.#listing && !isDue ? this.#probe(this.#listing) : this.#relist(now);
    const sources = [...this.#unread.values()].filter(({ path }) => (this.#failures.get(path)?.retryAt ?? now) <= now);
    return { ...listing, sources, problems: [] };
  }

  /** Records which sources were read. One that could not be read is tried again, ever less often. */
  settle({ sources }: Listing, problems: readonly Problem[], now: number): void {
    const reasons = new Map(problems.map(({ path, reason }) => [path, reason]));
    for (const { path } of sources) {
      const reason = reasons.get(path);
      const delay = Math.min((this.#failures.get(path)?.delay ?? RETRY_MS.first / 2) * 2, RETRY_MS.longest);
      if (reason === undefined) this.#forget(path);
      else this.#failures.set(path, { path, reason, delay, retryAt: now + delay });
    }
  }

  #forget(path: string): void {
    this.#unread.delete(path);
    this.#failures.delete(path);
  }

  #hasNewFiles(): boolean {
    return (this.#isStale ||= [...this.#folders].some(([folder, time]) => changedAt(folder) !== time));
  }

  /** A writer that keeps its file open may raise no event, so the latest files are always looked at. */
  #probe(listing: Listing): Listing {
    for (const path of this.#files) {
      try {
        const source = fileSource(path);
        if (source.stamp !== this.#stamps.get(path)) this.#unread.set(path, source);
        this.#stamps.set(path, source.stamp);
      } catch {
        this.#files.delete(path);
        this.#isStale = true;
      }
    }
    return listing;
  }

  #relist(now: number): Listing {
    const began = Date.now();
    const { sources, ...listing } = this.#list();
    const changed = sources.filter(({ path, stamp }) => stamp !== this.#stamps.get(path));
    for (const source of changed) this.#unread.set(source.path, source);
    if (changed.length > 0 || sources.length !== this.#stamps.size || this.#folders.size === 0 || this.#hasNewFiles()) {
      this.#stamps = new Map(sources.map(({ path, stamp }) => [path, stamp]));
      for (const path of this.#unread.keys()) if (!this.#stamps.has(path)) this.#forget(path);
      const files = sources
        .map(({ path, stamp }) => ({ path, time: timeInStamp(stamp) }))
        .sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
      this.#files = new Set(files.slice(0, MAX_FILES).flatMap(({ path, time }) => (time === undefined ? [] : path)));
      const folders = likelyFolders(listing.places, files, began);
      this.#folders = new Map(
        folders.map((folder) => {
          const time = changedAt(folder);
          return [folder, time < began - CLOCK_GRAIN_MS || time > Date.now() ? time : Number.NaN];
        }),
      );
    }
    this.#isStale = false;
    this.#listedAt = now;
    return (this.#listing = { ...listing, sources: [] });
  }
}

/** The places, then the folders above the latest files, the young folders in those, and those above other files. */
function likelyFolders(places: readonly string[], files: readonly { readonly path: string }[], now: number): string[] {
  const folders = new Set(places.filter((place) => statOf(place)?.isDirectory()));
  const addWays = (some: typeof files, limit: number): void => {
    for (const { path } of some) {
      if (folders.size >= limit) return;
      let folder = dirname(path);
      do folders.add(folder);
      while (!folders.has((folder = dirname(folder))) && places.some((place) => isWithin(folder, place)));
    }
  };
  addWays(files.slice(0, MAX_FILES), MAX_FOLDERS / 2);
  for (const folder of folders) {
    if (folders.size >= MAX_FOLDERS || now - changedAt(folder) > YOUNG_MS) continue;
    const young = entriesIn(folder)
      .flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []))
      .map((path) => ({ path, age: now - changedAt(path) }))
      .filter(({ age }) => age < YOUNG_MS)
      .sort((a, b) => a.age - b.age);
    for (const { path } of young.slice(0, MAX_FOLDERS / 12)) folders.add(path);
  }
  addWays(files, MAX_FOLDERS);
  return [...folders].slice(0, MAX_FOLDERS);
}
