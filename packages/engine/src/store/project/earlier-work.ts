// Which of a folder's sessions ran in a private project that had its path before, or may have.
import { Effect } from "effect";
import { foldersAround, isOnDisk, isWithin } from "../../base/files/paths.ts";
import type { CatalogEntry } from "../../domain/session/catalog.ts";
import { birthOf, identityOf, isRepository, type Location } from "./locate.ts";
import type { Locations } from "./locations.ts";
import { displacedName, marksOf } from "./marks.ts";
import type { Privacy } from "./privacy.ts";
import { Branches, branchIn, COMMON_BRANCH, isNamedAfter } from "./removed-worktrees.ts";

/** Where a repository keeps worktrees of its own, as `.worktrees/fix` or `.trees/fix`. */
const OWN_WORKTREES = /^[\\/](?:\.|worktrees[\\/])/;

export class EarlierWork {
  readonly #branches = new Branches();
  readonly #locations: Locations;
  readonly #private: readonly string[];
  /** The private projects that have left their listed paths, and may have stopped anywhere on their way. */
  readonly #moved: readonly Location[];

  constructor(locations: Locations, privacy: Privacy, listed: readonly Location[]) {
    this.#locations = locations;
    const projects = [...new Set(locations.all.map(({ project }) => project))];
    this.#private = projects.filter((project) => privacy.realmOf(project) !== null && isRepository(project));
    this.#moved = listed.filter(
      ({ folder, checkout, identity }) => identity !== null && (!isWithin(folder, checkout) || !isOnDisk(folder)),
    );
  }

  /** The locations that set such sessions apart. Only unchecked sessions that began before `until` are looked at. */
  among(sessions: readonly CatalogEntry[], location: Location, until: number) {
    const { folder, checkedTo = 0 } = location;
    const starts = sessions
      .flatMap((session) => (typeof session.firstAt === "number" ? { session, at: session.firstAt } : []))
      .sort((a, b) => a.at - b.at);
    const placed = Effect.forEach(starts, ({ session, at }) => {
      const recorded = this.#locations.of(folder, at) ?? location;
      const isDue =
        at >= checkedTo && at < until && session.repository === null && !this.#private.includes(recorded.project);
      const other = isDue ? this.#placeOf(session, at, { ...recorded, folder }) : Effect.succeed(undefined);
      return Effect.map(other, (found) => ({ at, recorded, found }));
    });
    return Effect.map(placed, (all) =>
      all.flatMap(({ at, found }, index): Location[] => {
        if (!found) return [];
        const before = all[index - 1];
        const kept = before && !before.found ? [{ ...before.recorded, folder, isNew: undefined, until: at }] : [];
        return [...kept, { ...found, until: at + 1 }];
      }),
    );
  }

  #placeOf(session: CatalogEntry, at: number, location: Location) {
    const { folder, project } = location;
    return Effect.map(branchIn(folder, session), ({ branch, isBrought }): Location | undefined => {
      const around = [project, ...foldersAround(folder)];
      const isOwn = branch === undefined || isBrought || around.some((one) => this.#branches.has(one, branch));
      const owner = isOwn ? undefined : this.#branches.ownerOf(folder, branch, this.#private);
      if (owner) return { folder, checkout: folder, project: owner, ...marksOf(owner) };
      // Once a folder has been seen, only a private repository's claim counts against it.
      if (!location.isNew || session.cwd !== folder) return undefined;
      const isInDoubt =
        this.#mayHaveStopped(location, at) ||
        (branch !== undefined && this.#mayBeWorktree(location, at, branch, isOwn));
      const unknown = { identity: null };
      return isInDoubt ? { folder, checkout: folder, project: displacedName(folder, unknown), ...unknown } : undefined;
    });
  }

  /** Whether a private project that has moved may have had the path before the folder that is there now. */
  #mayHaveStopped({ checkout }: Location, at: number): boolean {
    return at < birthOf(identityOf(checkout)) && this.#moved.some(({ identity }) => birthOf(identity) <= at);
  }

  #mayBeWorktree({ folder, checkout, project }: Location, at: number, branch: string, isOwn: boolean): boolean {
    // A repository's sub-folder that already existed then was no worktree.
    if (isOnDisk(folder) && isRepository(checkout) && birthOf(identityOf(folder)) <= at) return false;
    const claimants = this.#private.filter((repository) => this.#branches.has(repository, branch));
    if (COMMON_BRANCH.test(branch)) return !isOwn && claimants.some((repository) => isNamedAfter(folder, repository));
    if (isOwn) return claimants.length > 0 && !isWithin(folder, project) && !isNamedAfter(folder, project);
    if (claimants.length > 0) return true;
    // The branch has been deleted, so it may have belonged to any private repository that existed then.
    const isKeptInside = isWithin(folder, project) && OWN_WORKTREES.test(folder.slice(project.length));
    return !isKeptInside && this.#private.some((repository) => birthOf(identityOf(repository)) <= at);
  }
}
