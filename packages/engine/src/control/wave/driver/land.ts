// Moves the user's branch, and only ever forward to a commit that has passed the checks.
import { join } from "node:path";
import { Effect } from "effect";
import { operationIn } from "../../../base/git/operation.ts";
import { worktreesOf } from "../../../base/git/worktrees.ts";
import { entryAt } from "../../../base/globs/paths.ts";
import type { Move, Repository } from "../../../domain/wave/events.ts";
import { integrationsOf, type Place } from "../../../domain/wave/places.ts";
import { listOf, shellWord } from "../../../domain/wave/words.ts";
import { prove } from "./checks.ts";
import { halt, type JobContext } from "./job-context.ts";
import { mergeInto } from "./merge.ts";
import { integrationTips } from "./worktrees.ts";

const usersTip = Effect.fnUntraced(function* ({ git }: JobContext, { checkout, branch, commit }: Repository) {
  const tip = yield* git.resolve(checkout, `refs/heads/${branch}`);
  const again = `Make it again where the work should land, as with \`git branch ${shellWord(branch)} ${commit.slice(0, 12)}\``;
  return tip ?? (yield* halt("branch-gone", `The branch ${branch} is no longer in ${checkout}.`, again));
});

export const approach = (context: JobContext) =>
  Effect.map(integrationTips(context), (from): Move[] => [{ type: "landing-begun", from }]);

/** Takes in what the user has committed meanwhile. Whatever has not passed the checks meets them now. */
export const catchUp = Effect.fnUntraced(function* (context: JobContext) {
  const { run, git } = context;
  const tips = { ...run.tips };
  for (const place of integrationsOf(run)) {
    const { repository, worktree } = place;
    const { name, branch, checkout, commit: start } = repository;
    const theirs = yield* usersTip(context, repository);
    const ours = tips[name] ?? "";
    if (!(yield* git.contains(checkout, theirs, start)) && !run.isRewriteKnown)
      return yield* halt(
        "branch-rewritten",
        `${branch} has been rewritten, and no longer holds ${start.slice(0, 12)}, where the run began. Landing would bring the old commits back.`,
        `Take the work from ${place.branch} by hand, as with \`git rebase --onto\`, and \`escouade wave abandon\`. Or, to merge it as it is`,
      );
    const isBehind = !(yield* git.contains(checkout, ours, theirs));
    const tip = isBehind ? yield* mergeInto(context, place, { branch, commit: theirs }) : ours;
    if (tip === run.proven[name]) continue;
    const red = yield* prove(context, place, yield* git.changed(worktree, theirs, tip));
    if (red)
      return yield* halt(
        "red",
        `\`${red.command}\` fails on the finished work together with what ${branch} now holds:\n${red.output}`,
        `Commit a fix on ${branch}, or in ${worktree}`,
      );
    tips[name] = yield* git.line(worktree, "rev-parse", "HEAD");
  }
  return [{ type: "landing-verified", tips }] satisfies Move[];
});

/** Lists the uncommitted files that block the landing. A file that already has its new text is staged instead. */
const obstaclesIn = Effect.fnUntraced(function* (
  { git, usersGit }: JobContext,
  checkout: string,
  from: string,
  to: string,
) {
  const incoming = new Set(yield* git.changed(checkout, from, to));
  const touched = (yield* git.status(checkout, "all")).paths.filter((path) => incoming.has(path));
  const differing: string[] = [];
  for (const path of touched) {
    const entry = entryAt(join(checkout, path));
    const own = entry?.isFile() ? yield* git.line(checkout, "hash-object", "--", path) : entry && "no file";
    if (own !== (yield* git.resolve(checkout, `${to}:${path}`))) differing.push(path);
  }
  if (differing.length === 0 && touched.length > 0)
    yield* usersGit.run(checkout, "update-index", "--add", "--remove", "--", ...touched);
  return differing;
});

export const land = Effect.fnUntraced(function* (context: JobContext) {
  const { run, git, usersGit } = context;
  const moves: { readonly place: Place; readonly tip: string; readonly checkout: string | undefined }[] = [];
  // No repository moves until all can.
  for (const place of integrationsOf(run)) {
    const { name, branch, checkout: own } = place.repository;
    const theirs = yield* usersTip(context, place.repository);
    const tip = run.tips[name] ?? "";
    if (yield* git.contains(own, theirs, tip)) continue;
    if (!(yield* git.contains(own, tip, theirs))) return [{ type: "landing-begun", from: run.tips }] satisfies Move[];
    const checkout = (yield* worktreesOf(git, own)).find((one) => one.branch === branch)?.worktree;
    const operation = yield* operationIn(git, checkout ?? own);
    if (operation && (checkout !== undefined || operation.rebased === `refs/heads/${branch}`))
      return yield* halt(
        "unfinished",
        `The work has passed its checks, and ${checkout ?? own} is in the middle of \`git ${operation.name}\`. It waits on ${place.branch}.`,
        `Finish that, or run \`git ${operation.name} --abort\` there`,
      );
    const obstacles = checkout === undefined ? [] : yield* obstaclesIn(context, checkout, theirs, tip);
    if (obstacles.length > 0)
      return yield* halt(
        "uncommitted",
        `The work has passed its checks, and uncommitted changes in ${checkout} are in its way: ${listOf(obstacles)}. It waits on ${place.branch}.`,
        "Commit or stash them",
      );
    moves.push({ place, tip, checkout });
  }
  for (const {
    place: { repository },
    tip,
    checkout,
  } of moves) {
    const ref = `refs/heads/${repository.branch}`;
    yield* checkout === undefined
      ? usersGit.run(repository.checkout, "fetch", "--quiet", "--no-write-fetch-head", ".", `${tip}:${ref}`)
      : usersGit.run(checkout, "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", tip);
    if (!(yield* git.contains(repository.checkout, ref, tip)))
      return yield* halt(
        "git",
        `Git reported no failure, yet ${repository.branch} does not hold ${tip}.`,
        "Look at that branch",
      );
  }
  return [{ type: "plan-landed" }] satisfies Move[];
});
