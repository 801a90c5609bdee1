// Does a job, and turns whatever goes wrong into a stop with its reason and the way on.
import { Cause, Effect, Semaphore } from "effect";
import { reasonOf, reasonWithPath } from "../../../base/errors.ts";
import { GitError } from "../../../base/git/run.ts";
import type { Job } from "../../../domain/wave/duties.ts";
import type { Move, Stop } from "../../../domain/wave/events.ts";
import type { PlanRun } from "../../../domain/wave/plan-run.ts";
import { progressOf } from "../../../domain/wave/progress.ts";
import { recordProgress } from "../../../project-files/plan/write.ts";
import { audit } from "./audit.ts";
import { clearWave, close } from "./clear.ts";
import { inspect } from "./inspect.ts";
import { Halt, halt, type JobContext } from "./job-context.ts";
import { approach, catchUp, land } from "./land.ts";
import { mergeSeat } from "./merge.ts";
import { verify } from "./verify.ts";
import { beginWave, makeWorktree, tidy } from "./worktrees.ts";

/** These jobs change an integration worktree, which only Escouade has used since the intent was recorded. */
const INTEGRATING: ReadonlySet<Job["kind"]> = new Set(["merge", "verify", "catch up"]);

/** Two runs that moved one branch at once would each find it moved, or its index locked, halfway through. */
const usersBranch = Semaphore.makeUnsafe(1);

export const keyOf = (job: Job): string =>
  "seat" in job ? `${job.kind} ${job.seat.id} ${job.seat.member?.turns}` : job.kind;

function write(run: PlanRun) {
  const progress = progressOf(run);
  const written: Move = { type: "plan-written", filed: run.filed, state: progress.state };
  try {
    recordProgress(run.opening.path, progress);
    return Effect.succeed<Move[]>([written]);
  } catch (error) {
    const text = `The plan cannot be brought up to date: ${reasonOf(error)}`;
    // Whoever gives a run up may well have deleted its plan.
    return run.phase === "abandoning"
      ? Effect.succeed<Move[]>([written, { type: "plan-warned", text }])
      : Effect.fail(halt("plan-file", text, `Mend ${run.opening.path}, or go back to the branch that has it`));
  }
}

function workOf(context: JobContext, run: PlanRun, job: Job) {
  if ("seat" in job) return { worktree: makeWorktree, inspect, merge: mergeSeat }[job.kind](context, job.seat);
  if (job.kind === "write") return write(run);
  if (job.kind === "land") return usersBranch.withPermit(land(context));
  if (job.kind === "close")
    return context.run.landedAt === null ? close(context) : usersBranch.withPermit(close(context));
  return { begin: beginWave, audit, verify, clear: clearWave, approach, "catch up": catchUp }[job.kind](context);
}

function stopFor(error: unknown): Stop {
  if (error instanceof Halt) return error.stop;
  if (error instanceof GitError)
    return halt("git", error.message, "Nothing is lost. Mend what git names, which may be a hook of the repository")
      .stop;
  return halt("error", `${reasonWithPath(error)}.`, "Mend that").stop;
}

/** `isFirst` says that the last job may have been cut short by a crash. */
export const perform = Effect.fnUntraced(function* (context: JobContext, run: PlanRun, job: Job, isFirst: boolean) {
  const integrates = INTEGRATING.has(job.kind);
  const work = Effect.gen(function* () {
    if (integrates && isFirst) yield* tidy(context);
    const moves: readonly Move[] = yield* workOf(context, run, job);
    return moves;
  });
  return yield* Effect.catchCause(work, (cause) =>
    Effect.gen(function* () {
      if (Cause.hasInterruptsOnly(cause)) return yield* Effect.interrupt;
      if (integrates) yield* Effect.ignoreCause(tidy(context));
      const moves: readonly Move[] = [{ type: "plan-stopped", ...stopFor(Cause.squash(cause)) }];
      return moves;
    }),
  );
});
