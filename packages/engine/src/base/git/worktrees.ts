// Making, tidying and listing the worktrees that Escouade keeps.

import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Effect, Semaphore } from "effect";
import { statOf } from "../files/paths.ts";
import type { Git } from "./git.ts";
import { parseWorktrees } from "./status.ts";

/** Two `git worktree add` at once collide on the lock of the repository's settings. */
const oneAtATime = Semaphore.makeUnsafe(1);

interface Worktree {
  readonly branch: string;
  readonly worktree: string;
}

export const isWorktree = (folder: string): boolean => statOf(join(folder, ".git")) !== undefined;

const removeLocks = Effect.fnUntraced(function* (git: Git, folder: string, names: readonly string[]) {
  const paths = yield* git.line(folder, "rev-parse", ...names.flatMap((name) => ["--git-path", `${name}.lock`]));
  for (const lock of paths.split("\n")) rmSync(resolve(folder, lock), { force: true });
});

/** Call it only for branches of ours that no worktree is on, where a lock can only be that of a git that died. */
export const unlockBranches = (git: Git, checkout: string, branches: readonly string[]) =>
  removeLocks(
    git,
    checkout,
    branches.map((branch) => `refs/heads/${branch}`),
  );

/**
 * Adds a worktree on its branch, which starts at `base` if it is new. A folder that is in the way is deleted only if
 * nobody can have worked in it. Otherwise it is moved aside, and its new path is returned.
 */
export const addWorktree = Effect.fnUntraced(function* (
  git: Git,
  checkout: string,
  { branch, worktree }: Worktree,
  base: string,
  isUsed: boolean,
) {
  const aside = isUsed && statOf(worktree) ? `${worktree}.${Date.now()}` : undefined;
  if (aside) renameSync(worktree, aside);
  else rmSync(worktree, { recursive: true, force: true });
  // Twice forced, git takes over what it remembers of one that was deleted or half made, if the folder above is there.
  mkdirSync(dirname(worktree), { recursive: true, mode: 0o700 });
  const add = (...what: string[]) => git.run(checkout, "worktree", "add", "--quiet", "--force", "--force", ...what);
  const exists = (yield* git.resolve(checkout, `refs/heads/${branch}`)) !== undefined;
  const undo = Effect.gen(function* () {
    yield* Effect.ignore(git.run(checkout, "worktree", "remove", "--force", "--force", worktree));
    if (!exists) yield* Effect.ignore(git.run(checkout, "update-ref", "-d", `refs/heads/${branch}`, base));
  });
  const adding = exists ? add(worktree, branch) : add("--no-track", "-b", branch, worktree, base);
  const attempt = oneAtATime.withPermit(Effect.tapError(adding, () => undo));
  yield* Effect.catch(attempt, (error) =>
    error.stderr.includes(`${branch}.lock`)
      ? Effect.andThen(unlockBranches(git, checkout, [branch]), attempt)
      : Effect.fail(error),
  );
  return aside;
});

/** Puts a worktree that only Escouade has used back on its branch, at a commit, whatever was going on in it. */
export const restore = (git: Git, { branch, worktree }: Worktree, commit: string) =>
  git.run(worktree, "-c", "core.hooksPath=", "checkout", "--quiet", "--force", "-B", branch, commit);

const UNSHARED = "git status --porcelain && git rev-list -1 HEAD --all --not --remotes --tags";

/** Whether a submodule has changes or commits of its own. Its repository goes with the worktree, so they would too. */
export const hasSubmoduleWork = (git: Git, worktree: string) =>
  statOf(join(worktree, ".gitmodules"))
    ? Effect.match(git.line(worktree, "submodule", "--quiet", "foreach", "--recursive", UNSHARED), {
        onFailure: () => true,
        onSuccess: (found) => found !== "",
      })
    : Effect.succeed(false);

/** Removes a worktree's locks. Call it after a crash, once no git of ours is left. */
export const unlock = (git: Git, { branch, worktree }: Worktree) =>
  removeLocks(git, worktree, ["index", "HEAD", "ORIG_HEAD", `refs/heads/${branch}`]);

export const worktreesOf = Effect.fnUntraced(function* (git: Git, checkout: string) {
  const output = yield* git.run(checkout, "worktree", "list", "--porcelain");
  return parseWorktrees(output).map(({ path, branch }) => ({ worktree: resolve(path), branch }));
});
