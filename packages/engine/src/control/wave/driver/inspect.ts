// Asks git what an agent has really done.
import { join } from "node:path";
import { Effect } from "effect";
import { statOf } from "../../../base/files/paths.ts";
import { diffOf } from "../../../base/git/diff.ts";
import { literal } from "../../../base/git/git.ts";
import type { GitStatus } from "../../../base/git/status.ts";
import { isWorktree } from "../../../base/git/worktrees.ts";
import type { Claim } from "../../../domain/plan/report.ts";
import type { Inspection, Move } from "../../../domain/wave/events.ts";
import { isUnowned, touchedBy } from "../../../domain/wave/ownership.ts";
import { placeOf } from "../../../domain/wave/places.ts";
import { baseOf, isScaffold, type Seat, type WaveState } from "../../../domain/wave/state.ts";
import { safeClaim } from "../../../project-files/plan/claims.ts";
import { readPlan } from "../../../project-files/plan/read.ts";
import type { JobContext } from "./job-context.ts";

export const unsavedIn = (run: WaveState, seat: Seat, { paths }: GitStatus): string[] =>
  paths.filter((path) => !seat.litter?.includes(path) && !isUnowned(run, seat, path));

/** Files that the plan names and a .gitignore hides, which would go with the worktree. */
function hiddenIn({ git }: JobContext, worktree: string, files: readonly string[]) {
  const present = files.filter((file) => statOf(join(worktree, file))?.isFile()).map(literal);
  return present.length === 0
    ? Effect.succeed([])
    : git.list(worktree, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ...present);
}

/** Reads the report that an agent wrote in its copy of the plan. A spoilt copy holds none. */
function claimInCopy(path: string, seat: Seat): Claim | undefined {
  try {
    const report = readPlan(path).reports.get(seat.id);
    return report && safeClaim(report);
  } catch {
    return undefined;
  }
}

export const inspect = Effect.fnUntraced(function* (context: JobContext, seat: Seat) {
  const { run, git } = context;
  const { repository, branch, worktree } = placeOf(run, seat);
  const { checkout, planPath } = repository;
  const base = baseOf(run, seat);
  const status = isWorktree(worktree) ? yield* git.status(worktree, "normal") : undefined;
  const tip = (status?.branch === branch ? status.head : yield* git.resolve(checkout, `refs/heads/${branch}`)) ?? base;
  const diff = yield* diffOf(git, checkout, base, tip);
  const untouched = seat.planned.files.filter((file) => !touchedBy(diff).includes(file));
  const present =
    isScaffold(seat) && untouched.length > 0
      ? yield* git.list(checkout, "ls-tree", "-z", "--name-only", tip, "--", ...untouched)
      : untouched;
  const inspection: Inspection = {
    ...diff,
    hasWorktree: status !== undefined,
    strayedTo: !status || status.branch === branch ? null : (status.branch ?? "a detached head"),
    commit: tip === base ? null : tip,
    uncommitted: status ? [...unsavedIn(run, seat, status), ...(yield* hiddenIn(context, worktree, untouched))] : [],
    missing: untouched.filter((file) => !present.includes(file)),
  };
  const hasWritten = planPath !== null && [...touchedBy(diff), ...(status?.paths ?? [])].includes(planPath);
  const claim = hasWritten && !seat.claim ? claimInCopy(join(worktree, planPath), seat) : undefined;
  return [{ type: "seat-inspected", seat: seat.id, inspection, ...(claim && { claim }) }] satisfies Move[];
});
