// Does a chore, and turns whatever goes wrong into a stop with its reason and the way on.
import { Cause, Effect, Semaphore } from "effect";
import { accountOf, reasonOf } from "../../../base/errors.ts";
import { GitError } from "../../../base/git/git.ts";
import type { Chore } from "../../../domain/wave/duties.ts";
import type { Move, Stop } from "../../../domain/wave/events.ts";
import type { PlanRun } from "../../../domain/wave/plan-run.ts";
import { progressOf } from "../../../domain/wave/progress.ts";
import { recordProgress } from "../../../project-files/plan/write.ts";
import { audit } from "./audit.ts";
import { clearWave, close } from "./clear.ts";
import { beginWave, makeWorktree, tidy } from "./furnish.ts";
import { inspect } from "./inspect.ts";
import { approach, catchUp, land } from "./land.ts";
import { mergeSeat } from "./merge.ts";
import { Halt, halt, type Site } from "./site.ts";
import { verify } from "./verify.ts";

/** Those that change an integration worktree, which only Escouade has used since the intent was recorded. */
const INTEGRATING: ReadonlySet<Chore["kind"]> = new Set(["merge", "verify", "catch up"]);

/** Two runs that moved one branch at once would each find it moved, or its index locked, halfway through. */
const usersBranch = Semaphore.makeUnsafe(1);

export const keyOf = (chore: Chore): string =>
  "seat" in chore ? `${chore.kind} ${chore.seat.id} ${chore.seat.member?.turns}` : chore.kind;

function write(run: PlanRun) {
  const progress = progressOf(run);
  const written: Move = { type: "plan-written", filed: run.books.filed, state: progress.state };
  try {
    recordProgress(run.books.opening.path, progress);
    return Effect.succeed<Move[]>([written]);
  } catch (error) {
    const text = `The plan cannot be brought up to date: ${reasonOf(error)}`;
    // Whoever gives a run up may well have deleted its plan.
    return run.phase === "abandoning"
      ? Effect.succeed<Move[]>([written, { type: "plan-warned", text }])
      : Effect.fail(halt("plan-file", text, `Mend ${run.books.opening.path}, or go back to the branch that has it`));
  }
}

function workOf(site: Site, run: PlanRun, chore: Chore) {
  if ("seat" in chore) return { worktree: makeWorktree, inspect, merge: mergeSeat }[chore.kind](site, chore.seat);
  if (chore.kind === "write") return write(run);
  if (chore.kind === "land") return usersBranch.withPermit(land(site));
  if (chore.kind === "close") return site.books.landedAt === null ? close(site) : usersBranch.withPermit(close(site));
  return { begin: beginWave, audit, verify, clear: clearWave, approach, "catch up": catchUp }[chore.kind](site);
}

function stopFor(error: unknown): Stop {
  if (error instanceof Halt) return error.stop;
  if (error instanceof GitError)
    return halt("git", error.message, "Nothing is lost. Mend what git names, which may be a hook of the repository")
      .stop;
  return halt("error", `${accountOf(error)}.`, "Mend that").stop;
}

/** `isFirst` says that the last chore may have been cut short by a crash. */
export const perform = Effect.fnUntraced(function* (site: Site, run: PlanRun, chore: Chore, isFirst: boolean) {
  const integrates = INTEGRATING.has(chore.kind);
  const work = Effect.gen(function* () {
    if (integrates && isFirst) yield* tidy(site);
    const moves: readonly Move[] = yield* workOf(site, run, chore);
    return moves;
  });
  return yield* Effect.catchCause(work, (cause) =>
    Effect.gen(function* () {
      if (Cause.hasInterruptsOnly(cause)) return yield* Effect.interrupt;
      if (integrates) yield* Effect.ignoreCause(tidy(site));
      const moves: readonly Move[] = [{ type: "plan-stopped", ...stopFor(Cause.squash(cause)) }];
      return moves;
    }),
  );
});
