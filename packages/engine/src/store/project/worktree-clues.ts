// Gives a removed worktree that no branch accounts for to its repository, by its remote, its commit or its path.

import { basename, isAbsolute } from "node:path";
import { Effect } from "effect";
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { isOnDisk, isWithin } from "../../base/files/paths.ts";
import { Journal } from "../journal/journal.ts";
import { isRepository, type Location, locate } from "./locate.ts";
import { FOLDERS, Locations } from "./locations.ts";
import { marksOf } from "./marks.ts";
import { type Privacy, privacyOf } from "./privacy.ts";
import { locateContext, type VisitedFolder } from "./projects.ts";
import { isNamedAfter, pastOf } from "./removed-worktrees.ts";

type Clues = Pick<VisitedFolder, "remote" | "commit"> & { readonly folder: string };

/** A folder of worktrees, as `worktrees`, `.agent-worktrees` or `shop.worktrees`, with what comes before that word. */
const WORKTREES = /^(?:(.*)[-_.])?worktrees?$/;

/** The names that a path gives to its repository: `shop` in `worktrees/shop/a1`, `worktrees/a1/shop` or `shop.worktrees/a1`. */
function namesIn(folder: string): string[] {
  const parts = folder.split(/[\\/]/);
  const index = parts.findIndex((part) => WORKTREES.test(part));
  if (index < 0) return [];
  const before = WORKTREES.exec(parts[index] ?? "")?.[1];
  return [...(before ? [before] : []), ...parts.slice(index + 1, index + 3)];
}

const isUnplaced = ({ project, identity, commit, isInferred }: Location): boolean =>
  isInferred === true || (identity === null && commit === undefined && isAbsolute(project) && !isOnDisk(project));

/** Weighs clues. It remembers what it reads, so make a new one for each pass. */
class Claims {
  readonly #byRemote: ReadonlyMap<string | undefined, readonly Location[]>;
  readonly #byName: ReadonlyMap<string, readonly Location[]>;
  readonly #privacy: Privacy;
  /** A private folder that is no repository, or has gone, may hold clones that Escouade has never seen. */
  readonly #knowsAllPrivate: boolean;
  readonly #commits = new Map<string, Set<string>>();

  constructor(repositories: readonly Location[], privacy: Privacy) {
    this.#byRemote = groupBy(repositories, ({ origin }) => origin);
    this.#byName = groupBy(repositories, ({ project }) => basename(project));
    this.#privacy = privacy;
    this.#knowsAllPrivate = privacy.roots.every(isRepository);
  }

  /** `before` is the project that the folder was last given to, which keeps it against an equal claim. */
  ownerOf({ folder, remote, commit }: Clues, before: string): Location | undefined {
    const { roots, realmOf } = this.#privacy;
    if (roots.some((root) => isWithin(folder, root))) return undefined;
    const hadCommit = ({ project }: Location): boolean => commit !== undefined && this.#commitsOf(project).has(commit);
    const clones = remote === undefined ? [] : (this.#byRemote.get(remote) ?? []);
    // A namesake with another remote is another repository, unless it has been at that very commit.
    const namesakes = [...new Set(namesIn(folder))]
      .flatMap((name) => this.#byName.get(name) ?? [])
      .filter((one) => remote === undefined || hadCommit(one));
    const claimants = clones.length > 0 ? clones : namesakes;
    const tests = [
      ({ project }: Location) => isNamedAfter(folder, project),
      hadCommit,
      ({ project }: Location) => project === before,
    ];
    const [owner, rival] = tests.reduce(
      (left, test) => (left.length > 1 && left.some(test) ? left.filter(test) : left),
      claimants,
    );
    if (!owner || rival) return undefined;
    if (roots.length === 0) return owner;
    const realm = realmOf(owner.project);
    if (claimants.some(({ project }) => (realmOf(project) ?? realm) !== realm)) return undefined;
    // While any project is private, a name is too little to make work public.
    return realm !== null || (clones.length > 0 && this.#knowsAllPrivate) ? owner : undefined;
  }

  #commitsOf(project: string): Set<string> {
    return getOrCreate(this.#commits, project, () => new Set(pastOf(project).match(/\b[\da-f]{40,64}\b/g)));
  }
}

/** `here` is where the user is, which may be a repository in whose main checkout no session has run. */
export const placeRemovedWorktrees = Effect.fnUntraced(function* (
  locations: Locations,
  visited: readonly VisitedFolder[],
  here: Location,
) {
  const visits = groupBy(visited, ({ cwd }) => cwd);
  const current = locations.all.filter(({ until }) => until === undefined);
  const unplaced = current.filter((one) => visits.has(one.folder) && isUnplaced(one) && !isOnDisk(one.folder));
  if (unplaced.length === 0) return locations;

  const known = [...current, { ...here, ...marksOf(here.project) }].filter(
    ({ commit, origin }) => (commit ?? origin) !== undefined,
  );
  const repositories = [...new Map(known.map((one) => [one.project, one])).values()];
  const claims = new Claims(repositories, yield* privacyOf(locations.all.filter(({ isInferred }) => !isInferred)));
  const around = yield* locateContext;
  const placed = unplaced.flatMap((last): Location[] => {
    const { folder, isNew, checkedTo, mayBe } = last;
    const own = visits.get(folder) ?? [];
    const { remote, commit } = own.find((one) => one.remote ?? one.commit) ?? {};
    const owner = claims.ownerOf({ folder, remote, commit }, last.project);
    if (owner?.project === last.project || (!owner && !last.isInferred)) return [];
    if (!owner) return [locate(folder, own.find((one) => one.repository)?.repository ?? null, around)];
    const { project, identity, clone, origin } = owner;
    const marks = { identity, clone, origin, commit: owner.commit };
    return [{ folder, checkout: last.checkout, project, ...marks, isNew, checkedTo, mayBe, isInferred: true }];
  });
  const events = locations.eventsFor(placed);
  return events.length === 0 ? locations : new Locations(yield* (yield* Journal).decide(FOLDERS, () => events));
});
