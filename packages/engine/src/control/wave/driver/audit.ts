// The last look before a wave is merged: both trees again, then the gates that come first.
import { Effect } from "effect";
import { literal } from "../../../base/git/git.ts";
import { isWorktree, restore } from "../../../base/git/worktrees.ts";
import { checksOf } from "../../../domain/wave/checks.ts";
import type { Move } from "../../../domain/wave/events.ts";
import { workIn } from "../../../domain/wave/ownership.ts";
import { integrationsOf, placeOf } from "../../../domain/wave/places.ts";
import { baseOf, isScaffold, type Seat, seatsAtWork } from "../../../domain/wave/state.ts";
import { listOf } from "../../../domain/wave/words.ts";
import { inspect, unsavedIn } from "./inspect.ts";
import { halt, type JobContext } from "./job-context.ts";
import { integrationTips, litterAmong } from "./worktrees.ts";

const gatesBefore = ({ run }: JobContext, seat: Seat) =>
  isScaffold(seat) ? [] : checksOf(run.plan, seat.planned.repo).filter(({ timing }) => timing === "pre-merge");

const isAsReported = Effect.fnUntraced(function* (context: JobContext, seat: Seat) {
  const { run, git } = context;
  const { branch, worktree } = placeOf(run, seat);
  // What was reported is in the repository, and needs its worktree only for a gate.
  if (!isWorktree(worktree)) return gatesBefore(context, seat).length === 0;
  const status = yield* git.refreshedStatus(worktree);
  const commit = seat.report?.commit ?? baseOf(run, seat);
  return status.branch === branch && status.head === commit && unsavedIn(run, seat, status).length === 0;
});

/** Whoever changed a wave's file in the user's checkout, it would be in the way of the landing. */
const checkCheckouts = Effect.fnUntraced(function* ({ run, git }: JobContext) {
  for (const { name, checkout } of run.opening.repositories) {
    const seats = seatsAtWork(run).filter(({ planned }) => (planned.repo ?? "") === name);
    const files = new Set(seats.flatMap((seat) => (seat.report ? workIn(run, seat, seat.report) : [])));
    const owned = (path: string): boolean => files.has(path);
    const changed = (yield* git.status(checkout, "all")).paths.filter(owned);
    if (changed.length > 0)
      return yield* halt(
        "checkout-changed",
        `Files of this wave have uncommitted changes in ${checkout}: ${listOf(changed)}. If they are not yours, an agent wrote outside its worktree.`,
        "Commit, stash or undo them",
      );
  }
});

/** What a gate leaves in a worktree that was clean would be taken for its agent's unsaved work. */
const runGate = Effect.fnUntraced(function* (context: JobContext, seat: Seat, type: string, command: string) {
  const { run, git } = context;
  const { worktree } = placeOf(run, seat);
  const result = yield* context.runAndRecord(type, command, worktree, seat.id);
  for (const [untracked, undo] of [
    ["no", ["restore", "--source=HEAD", "--staged", "--worktree"]],
    ["normal", ["clean", "--quiet", "--force", "-d"]],
  ] as const) {
    const left = litterAmong(unsavedIn(run, seat, yield* git.status(worktree, untracked)), seat);
    if (left.length > 0) yield* git.run(worktree, ...undo, "--", ...left.map(literal));
  }
  return result;
});

export const audit = Effect.fnUntraced(function* (context: JobContext) {
  const { run, git } = context;
  const seats = seatsAtWork(run);
  const moved = yield* Effect.filter(seats, (seat) => Effect.map(isAsReported(context, seat), (is) => !is), {
    concurrency: 4,
  });
  if (moved.length > 0) return (yield* Effect.forEach(moved, (seat) => inspect(context, seat))).flat();
  yield* checkCheckouts(context);

  const blames: Move[] = [];
  for (const seat of seats)
    for (const { type, command, required } of gatesBefore(context, seat)) {
      const { passed, output } = yield* runGate(context, seat, type, command);
      if (passed) continue;
      if (required) {
        blames.push({ type: "branch-blamed", seat: seat.id, command, output, isMerged: false });
        break;
      }
      yield* context.warn(`The optional gate \`${command}\` fails on ${seat.id}'s branch.`);
    }
  if (blames.length > 0) return blames;

  // An earlier try at merging is undone, unless a person has built on it.
  const from = { ...(yield* integrationTips(context)) };
  for (const place of integrationsOf(run)) {
    const { name } = place.repository;
    const start = run.from[name] ?? "";
    if (from[name] !== run.tips[name] || from[name] === start) continue;
    yield* restore(git, place, start);
    from[name] = start;
  }
  return [{ type: "merge-begun", wave: run.wave ?? 0, from }] satisfies Move[];
});
