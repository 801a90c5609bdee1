// Where the projects that the journal remembers are now.

import { dirname, join, sep } from "node:path";
import { getOrCreate } from "../../base/collections.ts";
import { foldersAround, isOnDisk, isWithin, realPath, statOf } from "../../base/files/paths.ts";
import { birthOf, identityOf, type Location, sortedNamesIn } from "./locate.ts";
import { carriesOn, displacedName, type Marks, marksOf } from "./marks.ts";

const MAX_NEIGHBOURS = 2000;

/** The folders in a folder and those one level further down, by their identity. */
function neighboursIn(parent: string): Map<string | null, string> {
  const inside = (folder: string): string[] => sortedNamesIn(folder).map((name) => join(folder, name));
  const paths = inside(parent).slice(0, MAX_NEIGHBOURS);
  for (const path of paths.slice())
    if (paths.length < MAX_NEIGHBOURS) paths.push(...inside(path).slice(0, MAX_NEIGHBOURS));
  return new Map(paths.map((path) => [identityOf(path), path]));
}

function memoised<Value>(compute: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => getOrCreate(values, key, () => compute(key));
}

/** Finds moved projects. It remembers what it sees on disk, so make a new one for each pass. */
export class Moves {
  readonly marksOf = memoised(marksOf);
  readonly #identityOf = memoised(identityOf);
  readonly #neighboursIn = memoised(neighboursIn);
  readonly #projects: readonly string[];
  /** Where each identity was last seen. */
  readonly #known: ReadonlyMap<string | null, string>;
  readonly #carriedOn = new Map<string, boolean>();
  #present: Map<string | null, string> | undefined;
  #copies: Map<string | undefined, string> | undefined;

  /** `projects` are those that a moved one may turn out to be, or to hold. */
  constructor(projects: readonly string[], remembered: readonly Location[]) {
    this.#projects = [...new Set(projects)];
    this.#known = new Map(remembered.map(({ identity, project }) => [identity, project]));
  }

  hasLeft({ project, identity }: Location): boolean {
    return identity !== null && this.#identityOf(project) !== identity;
  }

  follow(last: Location): Location {
    const { project, identity, formerly } = last;
    const original = formerly && this.#find(formerly);
    if (original) return this.#at(original, { ...last, formerly: undefined });
    if (!this.hasLeft(last)) return identity === null ? last : this.#at(project, last);
    const moved = this.#find(identity) ?? (isOnDisk(project) ? undefined : this.#copyOf(last));
    if (moved) return this.#at(moved, last);
    if (!isOnDisk(project)) return last;
    // A project that made way for another was most likely put close by.
    const aside = this.#neighboursIn(dirname(project)).get(identity);
    if (aside) return this.#at(realPath(aside), last);
    if (!this.#isCarriedOn(last)) return renamed(last, displacedName(project, last));
    // A new clone stands in for the old one only while that is nowhere to be seen.
    const now = this.marksOf(project);
    const isCopy = now.clone === last.clone && last.clone !== undefined;
    const hasItsInode = now.identity?.split(":")[0] === identity?.split(":")[0];
    return this.#at(project, isCopy || hasItsInode ? last : { ...last, formerly: formerly ?? identity ?? undefined });
  }

  /** When a checkout came to its path. If it was made elsewhere, it was moved no later than its last change. */
  arrivalOf({ checkout, project, identity }: Location, before: Location): number {
    const { birthtimeMs = 0, ctimeMs = 0 } = statOf(checkout) ?? {};
    const wasElsewhere = checkout === project && (this.#known.get(identity) ?? project) !== project;
    const isOlder = birthtimeMs < birthOf(before.identity);
    return Math.floor(wasElsewhere || isOlder ? ctimeMs : birthtimeMs);
  }

  #at(project: string, last: Location): Location {
    return { ...renamed(last, project), ...this.marksOf(project) };
  }

  #find(identity: string | null): string | undefined {
    this.#present ??= new Map(
      this.#projects
        .filter(isOnDisk)
        .flatMap(foldersAround)
        .map((folder) => [this.#identityOf(folder), folder]),
    );
    return this.#present.get(identity);
  }

  /** Finds a project that a move to another disk has copied. A copy that was seen beside its original is separate. */
  #copyOf({ clone }: Marks): string | undefined {
    if (clone === undefined) return undefined;
    this.#copies ??= new Map(
      this.#projects
        .filter((project) => isOnDisk(project) && !this.#known.has(this.#identityOf(project)))
        .map((project) => [this.marksOf(project).clone, project]),
    );
    return this.#copies.get(clone);
  }

  #isCarriedOn(last: Location): boolean {
    return getOrCreate(this.#carriedOn, `${last.identity} ${last.project}`, () => carriesOn(last.project, last));
  }
}

function renamed(last: Location, project: string): Location {
  const isInside = project !== last.project && last.project !== sep && isWithin(last.checkout, last.project);
  return { ...last, project, checkout: isInside ? project + last.checkout.slice(last.project.length) : last.checkout };
}
