// Removes worktrees and branches, and only those whose work is safe elsewhere.
import { readdirSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Effect } from "effect";
import { isWithin, statOf } from "../../../base/files/paths.ts";
import { literal } from "../../../base/git/git.ts";
import { hasSubmoduleWork, isWorktree, unlockBranches, worktreesOf } from "../../../base/git/worktrees.ts";
import type { Move, Repository } from "../../../domain/wave/events.ts";
import { integrationOf, placeOf } from "../../../domain/wave/places.ts";
import { seatsAtWork } from "../../../domain/wave/state.ts";
import { unsavedIn } from "./inspect.ts";
import type { JobContext } from "./job-context.ts";

const AT_ONCE = 4;

function removeIfEmpty(folder: string): void {
  if (statOf(folder)?.isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
}

/** Returns false if the worktree is kept. */
const removeWorktree = Effect.fnUntraced(function* (context: JobContext, repository: Repository, worktree: string) {
  const { run, git } = context;
  const seat = [...run.seats.values()].find((one) => placeOf(run, one).worktree === worktree);
  const isIntegration = worktree === integrationOf(run, repository).worktree;
  // A removal that was cut short may have taken its `.git` first.
  if (statOf(worktree) && !isWorktree(worktree))
    yield* Effect.ignore(git.run(repository.checkout, "worktree", "repair"));
  if (!run.discards && isWorktree(worktree)) {
    // What is untracked in an integration worktree was made by the checks.
    const status = yield* git.status(worktree, isIntegration ? "no" : "normal");
    const unsaved = seat ? unsavedIn(run, seat, status) : status.paths;
    // A crash in the middle of a removal leaves files missing, and loses nothing.
    const isOnlyMissing = (isIntegration || seat?.mergedAs) && unsaved.every((path) => !statOf(`${worktree}/${path}`));
    if (status.branch === undefined || (unsaved.length > 0 && !isOnlyMissing)) return false;
    if (seat && (yield* hasSubmoduleWork(git, worktree))) return false;
  }
  const isRemoved = yield* Effect.isSuccess(
    git.run(repository.checkout, "worktree", "remove", "--force", "--force", worktree),
  );
  if (isRemoved) removeIfEmpty(dirname(worktree));
  return isRemoved;
});

/** A branch is deleted only if the branch `holder` contains it. Gives what is kept. */
const sweep = Effect.fnUntraced(function* (
  context: JobContext,
  repository: Repository,
  holder: string,
  isDue: (name: string) => boolean,
) {
  const { run, git } = context;
  const { checkout, stem } = repository;
  const all = yield* worktreesOf(git, checkout);
  const ours = all.filter(({ worktree }) => isWithin(worktree, run.opening.folder) && isDue(worktree));
  const removed = yield* Effect.filter(ours, ({ worktree }) => removeWorktree(context, repository, worktree), {
    concurrency: AT_ONCE,
  });
  const inUse = all.filter((one) => !removed.includes(one)).map(({ branch }) => branch);
  const branchesOf = (...filter: string[]) =>
    Effect.map(
      git.line(checkout, "for-each-ref", "--format=%(refname:lstrip=2)", ...filter, `refs/heads/${stem}/`),
      (text) => text.split("\n").filter((branch) => branch !== "" && isDue(branch)),
    );
  const hasHolder = (yield* git.resolve(checkout, holder)) !== undefined;
  const safe = run.discards ? yield* branchesOf() : hasHolder ? yield* branchesOf(`--merged=${holder}`) : [];
  const due = safe.filter((branch) => !inUse.includes(branch));
  if (due.length > 0) {
    yield* unlockBranches(git, checkout, due);
    yield* git.run(checkout, "branch", "--quiet", "-D", ...due);
  }
  return [...ours.flatMap((one) => (removed.includes(one) ? [] : one.worktree)), ...(yield* branchesOf())];
});

export const clearWave = Effect.fnUntraced(function* (context: JobContext) {
  const { run } = context;
  const names = seatsAtWork(run).flatMap((seat) => [placeOf(run, seat).branch, placeOf(run, seat).worktree]);
  const kept = yield* Effect.forEach(run.opening.repositories, (repository) =>
    sweep(context, repository, run.tips[repository.name] ?? "", (name) => names.includes(name)),
  );
  return [{ type: "wave-cleared", wave: run.wave ?? 0, kept: kept.flat() }] satisfies Move[];
});

/** A plan that git does not track is left for its user to add. */
const commitPlan = Effect.fnUntraced(function* (context: JobContext, { checkout, branch, planPath }: Repository) {
  const status = yield* context.git.status(checkout, "no");
  if (planPath === null || status.branch !== branch || !status.paths.includes(planPath)) return;
  const message = `docs: complete the plan ${context.run.plan.slug}`;
  yield* Effect.catch(
    context.usersGit.run(checkout, "commit", "--quiet", "-m", message, "--", literal(planPath)),
    (error) => context.warn(`The work has landed, and ${planPath} is left for you to commit. ${error.message}`),
  );
});

export const close = Effect.fnUntraced(function* (context: JobContext) {
  const { opening, landedAt } = context.run;
  const kept: string[] = [];
  for (const repository of opening.repositories.filter(({ checkout }) => isWorktree(checkout))) {
    if (landedAt !== null) yield* commitPlan(context, repository);
    kept.push(...(yield* sweep(context, repository, `refs/heads/${repository.branch}`, () => true)));
  }
  // A crash may have come between the removal of a worktree and that of the folder around it.
  for (const name of statOf(opening.folder) ? readdirSync(opening.folder) : [])
    removeIfEmpty(join(opening.folder, name));
  removeIfEmpty(opening.folder);
  return [{ type: "plan-closed", kept }] satisfies Move[];
});
