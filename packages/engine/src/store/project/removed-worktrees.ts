// Whose worktree a folder was, if it was gone before Escouade saw it. Git keeps nothing of it but its branch.

import { basename, join } from "node:path";
import { Effect } from "effect";
import { getOrCreate } from "../../base/collections.ts";
import { foldersAround, isWithin, statOf } from "../../base/files/paths.ts";
import type { CatalogEntry } from "../../domain/session/catalog.ts";
import { Journal } from "../journal/journal.ts";
import { gitFolderOf } from "./locate.ts";
import { gitFile } from "./marks.ts";

const MAX_BYTES = 2 ** 22;

/** Where a repository's branches point, and where its checkout has been. */
export const pastOf = (repository: string): string =>
  gitFile(repository, "packed-refs", MAX_BYTES) + gitFile(repository, "logs/HEAD", MAX_BYTES);

/** Any repository may have a branch of such a name. */
export const COMMON_BRANCH = /^(?:main|master|trunk|dev|develop|development|next|staging|gh-pages)$/;

/** Whether a folder is named after a repository, as `shop-fix` and `worktrees/shop/fix` are after `shop`. */
export function isNamedAfter(folder: string, repository: string): boolean {
  const name = basename(repository);
  return foldersAround(folder)
    .filter((one) => !isWithin(repository, one))
    .some((one) => basename(one).startsWith(name) && /^(?:[-_.]|$)/.test(basename(one).slice(name.length)));
}

/** The branch that a session had in a folder. A branch that it only brought from another folder proves nothing. */
export const branchIn = Effect.fnUntraced(function* (folder: string, session: Pick<CatalogEntry, "harness" | "id">) {
  const facts = (yield* (yield* Journal).readingsOf(session.harness, session.id)).flatMap((one) => one.observations);
  const [branch] = facts.flatMap((fact) =>
    (fact.type === "session-seen" && fact.cwd === folder) || (fact.type === "place-changed" && fact.folder === folder)
      ? (fact.branch ?? [])
      : [],
  );
  const starts = facts.flatMap((fact) => (fact.type === "session-seen" && fact.branch === branch ? fact : []));
  return {
    branch: branch === "HEAD" ? undefined : branch,
    isBrought: starts.length > 0 && starts.every(({ cwd }) => cwd !== folder),
  };
});

/** The branches of repositories. Each is read once, so make a new one for each pass. */
export class Branches {
  readonly #listed = new Map<string, Set<string>>();

  /** Whether a repository has a branch, or remembers it. */
  has(repository: string, branch: string): boolean {
    const listed = getOrCreate(this.#listed, repository, () => {
      const names = pastOf(repository).matchAll(/ refs\/heads\/(\S+)|\tmerge (\S+):|\tcheckout: moving from (\S+)/g);
      return new Set(Array.from(names, ([, packed, merged, left]) => packed ?? merged ?? left ?? ""));
    });
    return listed.has(branch) || statOf(join(gitFolderOf(repository), "refs/heads", branch))?.isFile() === true;
  }

  /** The one repository that all signs point to, for a folder that had a branch. */
  ownerOf(folder: string, branch: string | undefined, repositories: readonly string[]): string | undefined {
    if (branch === undefined || COMMON_BRANCH.test(branch)) return undefined;
    const namesakes = repositories.filter((repository) => isNamedAfter(folder, repository));
    // A branch of one plain word is too little to go on by itself.
    const likely = namesakes.length > 0 || !/[-_/\d]/.test(branch) ? namesakes : repositories;
    const owners = likely.filter((repository) => this.has(repository, branch));
    return owners.length === 1 ? owners[0] : undefined;
  }
}
