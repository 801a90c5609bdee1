// Makes the worktrees of a run, and gives each what the project needs and git does not carry.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { Effect } from "effect";
import { addWorktree, isWorktree, restore, unlock } from "../../../base/git/worktrees.ts";
import { isOwned } from "../../../base/globs/globs.ts";
import type { Move, Tips } from "../../../domain/wave/events.ts";
import { integrationsOf, type Place, placeOf } from "../../../domain/wave/places.ts";
import { baseOf, nextWave, type Seat } from "../../../domain/wave/state.ts";
import { listOf } from "../../../domain/wave/words.ts";
import { locateAll } from "../../../store/project/projects.ts";
import { halt, type JobContext } from "./job-context.ts";

/** Returns false if the plan asks for nothing. */
export const setUpWorktree = Effect.fnUntraced(function* (
  context: JobContext,
  { repository, worktree }: Place,
  seat: string | null,
) {
  const { copy, setup } = context.run.plan.workshop;
  const { checkout } = repository;
  for (const pattern of copy) {
    const files = yield* context.git.list(checkout, "ls-files", "-z", "--others", "--", pattern);
    if (files.length === 0 && context.run.opening.repositories.length === 1)
      yield* context.warn(`There is no untracked ${pattern} in ${checkout} to copy.`);
    for (const file of files)
      cpSync(join(checkout, file), join(worktree, file), { recursive: true, force: false, verbatimSymlinks: true });
  }
  const { passed = true, output = "" } =
    setup === null ? {} : yield* context.runAndRecord("set-up", setup, worktree, seat);
  if (!passed)
    return yield* halt(
      "set-up",
      `The set-up failed in ${worktree}:\n${output}`,
      "Mend it, or `escouade.setup` in the plan",
    );
  return copy.length > 0 || setup !== null;
});

/** What a command has left behind, less anything that could be the agent's work. */
export const litterAmong = (paths: readonly string[], { planned: { files } }: Seat): string[] =>
  paths.filter((path) => !isOwned(path, files) && !files.some((file) => file.startsWith(path)));

export const makeWorktree = Effect.fnUntraced(function* (context: JobContext, seat: Seat) {
  const { run, git } = context;
  const place = placeOf(run, seat);
  const aside = yield* addWorktree(git, place.repository.checkout, place, baseOf(run, seat), seat.member !== null);
  if (aside) yield* context.warn(`What was left of ${seat.id}'s worktree is in ${aside}.`);
  // The worktree's sessions must still belong to this project once it is removed.
  const { project } = run.opening;
  yield* locateAll([{ cwd: place.worktree, repository: null }], {
    folder: project,
    checkout: project,
    project,
    identity: null,
  });
  const { paths = [] } = (yield* setUpWorktree(context, place, seat.id))
    ? yield* git.status(place.worktree, "normal")
    : {};
  const litter = litterAmong(paths, seat);
  return [{ type: "worktree-made", seat: seat.id, litter }] satisfies Move[];
});

/** Where each integration branch is. A person may have committed there, and what they left unsaved stops the run. */
export const integrationTips = Effect.fnUntraced(function* (context: JobContext) {
  const { run, git } = context;
  const tips: Record<string, string> = {};
  for (const place of integrationsOf(run)) {
    const { repository, worktree, branch } = place;
    // A worktree that has never been used may be half made.
    if (!isWorktree(worktree) || !run.hasBegun)
      yield* addWorktree(git, repository.checkout, place, run.tips[repository.name] ?? "", run.hasBegun);
    const status = yield* git.status(worktree, "no");
    if (status.branch !== branch)
      return yield* halt("integration", `${worktree} is not on its branch.`, `Run \`git switch ${branch}\` there`);
    if (status.paths.length > 0)
      return yield* halt(
        "integration",
        `${worktree} has uncommitted changes: ${listOf(status.paths)}.`,
        "Commit or undo them",
      );
    tips[repository.name] = status.head ?? "";
  }
  return tips as Tips;
});

export const beginWave = Effect.fnUntraced(function* (context: JobContext) {
  const bases = yield* integrationTips(context);
  return [{ type: "wave-begun", wave: nextWave(context.run)?.number ?? 0, bases }] satisfies Move[];
});

/** Undoes whatever a crash or a stop cut short, back to the last step that was recorded. */
export const tidy = Effect.fnUntraced(function* ({ run, git }: JobContext) {
  for (const place of integrationsOf(run)) {
    const tip = run.tips[place.repository.name] ?? "";
    if (!isWorktree(place.worktree)) yield* addWorktree(git, place.repository.checkout, place, tip, true);
    yield* unlock(git, place);
    yield* restore(git, place, tip);
  }
});
