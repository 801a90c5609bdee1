// Whose worktree a folder was, if it went before Escouade saw it. Git keeps nothing of it but its branch.
import { basename, join } from "node:path";
import { Effect } from "effect";
import { Journal } from "../journal/journal.ts";
import type { CatalogEntry } from "../merge/catalog.ts";
import { isWithin, statOf } from "./locate.ts";
import { foldersAround, gitFile } from "./marks.ts";

const MAX_BYTES = 2 ** 22;
/** Any repository may have a branch of such a name. */
const COMMON = /^(?:main|master|trunk|dev|develop|development|next|staging|gh-pages)$/;

/** As `shop-fix`, `shop.worktrees/fix` and `worktrees/shop/fix` are after `shop`. */
function isNamedAfter(folder: string, repository: string): boolean {
  const name = basename(repository);
  return foldersAround(folder)
    .filter((one) => !isWithin(repository, one))
    .some((one) => basename(one).startsWith(name) && /^(?:[-_.]|$)/.test(basename(one).slice(name.length)));
}

/** Gives a function from a folder, and a session that ran there, to the one repository that all signs point to. */
export function worktreeOwners(repositories: readonly string[]) {
  const listed = new Map<string, Set<string>>();
  const hasBranch = (repository: string, branch: string): boolean => {
    if (!listed.has(repository)) {
      const text = gitFile(repository, "packed-refs", MAX_BYTES) + gitFile(repository, "logs/HEAD", MAX_BYTES);
      const names = text.matchAll(/ refs\/heads\/(\S+)|\tmerge (\S+):/g);
      listed.set(repository, new Set(Array.from(names, ([, packed, merged]) => packed ?? merged ?? "")));
    }
    return (
      listed.get(repository)?.has(branch) || statOf(join(repository, ".git/refs/heads", branch))?.isFile() === true
    );
  };
  return Effect.fnUntraced(function* (folder: string, session: Pick<CatalogEntry, "harness" | "id"> | undefined) {
    if (!session || repositories.length === 0) return undefined;
    const readings = yield* (yield* Journal).readingsOf(session.harness, session.id);
    const [branch] = readings.flatMap(({ observations }) =>
      observations.flatMap((fact) =>
        (fact.type === "session-seen" && fact.cwd === folder) ||
        (fact.type === "place-changed" && fact.folder === folder)
          ? (fact.branch ?? [])
          : [],
      ),
    );
    if (branch === undefined || COMMON.test(branch)) return undefined;
    const namesakes = repositories.filter((repository) => isNamedAfter(folder, repository));
    // A branch of one plain word is too little to go on by itself.
    const likely = namesakes.length > 0 || !/[-_/\d]/.test(branch) ? namesakes : repositories;
    const owners = likely.filter((repository) => hasBranch(repository, branch));
    return owners.length === 1 ? owners[0] : undefined;
  });
}
