// Merges one branch into an integration branch.
import { Effect } from "effect";
import { literal } from "../../../base/git/git.ts";
import { lockCommandFor } from "../../../domain/plan/lockfiles.ts";
import type { Move } from "../../../domain/wave/events.ts";
import { touchedBy } from "../../../domain/wave/ownership.ts";
import { integrationOf, type Place, placeOf } from "../../../domain/wave/places.ts";
import type { Seat } from "../../../domain/wave/state.ts";
import { listOf, shellWord } from "../../../domain/wave/words.ts";
import { halt, type JobContext } from "./job-context.ts";

interface Incoming {
  readonly branch: string;
  readonly commit: string;
  /** The plan, if the branch has changed its copy. That change is left out. */
  readonly without?: string | undefined;
}

/** Gives the new tip. A lockfile never conflicts, since it is made again. */
export const mergeInto = Effect.fnUntraced(function* (
  context: JobContext,
  { worktree }: Place,
  { branch, commit, without }: Incoming,
) {
  const { git, run } = context;
  const message = `Merge branch '${branch}'`;
  const options = ["--quiet", "--no-ff", "--no-edit", "--no-autostash", ...(without ? ["--no-commit"] : [])];
  const failure = yield* Effect.match(git.run(worktree, "merge", ...options, "-m", message, commit), {
    onFailure: (error) => error,
    onSuccess: () => undefined,
  });
  const conflicts = failure ? yield* git.list(worktree, "diff", "-z", "--name-only", "--diff-filter=U") : [];
  if (failure && conflicts.length === 0) return yield* Effect.fail(failure);
  const isOurs = (path: string): boolean =>
    path === without || lockCommandFor(path, run.plan.workshop.lockfiles) !== undefined;
  const real = conflicts.filter((path) => !isOurs(path));
  if (real.length > 0)
    return yield* halt(
      "conflict",
      `${branch} conflicts with the work that is merged so far, in ${listOf(real)}. The merge has been undone, and your checkout is as it was.`,
      `Run \`git -C ${shellWord(worktree)} merge ${shellWord(branch)}\`, resolve it there and commit`,
    );
  // Git starts no merge of a branch that a person has merged already.
  if ((failure || without) && (yield* git.resolve(worktree, "MERGE_HEAD"))) {
    for (const path of new Set([...conflicts, ...(without ? [without] : [])]))
      yield* (yield* git.resolve(worktree, `HEAD:${path}`))
        ? git.run(worktree, "checkout", "--quiet", "HEAD", "--", literal(path))
        : git.run(worktree, "rm", "--quiet", "--force", "--ignore-unmatch", "--", literal(path));
    yield* git.run(worktree, "commit", "--quiet", "-m", message);
  }
  return yield* git.line(worktree, "rev-parse", "HEAD");
});

export const mergeSeat = Effect.fnUntraced(function* (context: JobContext, seat: Seat) {
  const { run } = context;
  const { repository, branch } = placeOf(run, seat);
  const { report } = seat;
  const commit = report?.commit ?? null;
  const without = (report ? touchedBy(report) : []).find((path) => path === repository.planPath);
  const tip =
    commit === null
      ? (run.tips[repository.name] ?? "")
      : yield* mergeInto(context, integrationOf(run, repository), { branch, commit, without });
  return [{ type: "branch-merged", seat: seat.id, commit, tip }] satisfies Move[];
});
