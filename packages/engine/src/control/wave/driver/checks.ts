// Runs the plan's checks on an integration branch, after making its lockfiles again.
import { join, posix } from "node:path";
import { Effect } from "effect";
import { statOf } from "../../../base/files/paths.ts";
import { literal } from "../../../base/git/git.ts";
import { restore } from "../../../base/git/worktrees.ts";
import { LOCKFILES, lockCommandFor } from "../../../domain/plan/lockfiles.ts";
import { checksOf } from "../../../domain/wave/checks.ts";
import type { Place } from "../../../domain/wave/places.ts";
import { halt, type JobContext } from "./job-context.ts";
import { setUpWorktree } from "./worktrees.ts";

export interface Red {
  readonly command: string;
  readonly output: string;
}

/** Commits what a command changed among these files, and undoes the rest. Returns false if there was nothing. */
const keepChanges = Effect.fnUntraced(function* (
  { git }: JobContext,
  place: Place,
  files: readonly string[],
  message: string,
) {
  const { paths } = yield* git.status(place.worktree, "no");
  const kept = paths.filter((path) => files.includes(path));
  if (kept.length > 0) yield* git.run(place.worktree, "commit", "--quiet", "-m", message, "--", ...kept.map(literal));
  if (kept.length < paths.length) yield* restore(git, place, "HEAD");
  return kept.length > 0;
});

const remakeLockfiles = Effect.fnUntraced(function* (context: JobContext, place: Place, changed: readonly string[]) {
  const { lockfiles: own } = context.run.plan.workshop;
  const besideManifests = changed.flatMap((path) =>
    [...LOCKFILES].flatMap(([name, { manifest }]) =>
      posix.basename(path) === manifest ? posix.join(posix.dirname(path), name) : [],
    ),
  );
  for (const path of new Set([...changed, ...besideManifests])) {
    const command = lockCommandFor(path, own);
    if (command === undefined || !statOf(join(place.worktree, path))) continue;
    const { passed, output } = yield* context.runAndRecord(
      "lockfile",
      command,
      join(place.worktree, posix.dirname(path)),
    );
    if (!passed)
      return yield* halt(
        "lockfile",
        `${path} could not be made again:\n${output}`,
        "Mend that, or give another command under `escouade.lockfiles` in the plan",
      );
    yield* keepChanges(context, place, [path], `chore: make ${path} again`);
  }
});

/** `changed` are the files that the merges brought. Gives the first required check that fails. */
export const prove = Effect.fnUntraced(function* (context: JobContext, place: Place, changed: readonly string[]) {
  const { run } = context;
  yield* remakeLockfiles(context, place, changed);
  if (yield* setUpWorktree(context, place, null)) yield* restore(context.git, place, "HEAD");
  const checks = checksOf(run.plan, place.repository.name).filter(({ timing }) => timing !== "pre-merge");
  for (const { type, command, required, fixes } of checks.toSorted(
    (one, other) => Number(other.fixes) - Number(one.fixes),
  )) {
    let result = yield* context.runAndRecord(type, command, place.worktree);
    const hasFixed = yield* keepChanges(
      context,
      place,
      fixes || type === "lint" ? changed : [],
      `style: apply the fixes of ${type}`,
    );
    // Some fixers fail whenever they have changed something.
    if (hasFixed && !result.passed) result = yield* context.runAndRecord(type, command, place.worktree);
    if (result.passed) continue;
    if (required) return { command, output: result.output } satisfies Red;
    yield* context.warn(`The optional gate \`${command}\` fails.`);
  }
  return undefined;
});
