// Drives one run of a plan until it is over or blocked. Its jobs are what needs git or a command.

import { Effect } from "effect";
import type { Environment } from "../../../base/environment.ts";
import { processTable } from "../../../base/process/process-table.ts";
import { endTree } from "../../../base/process/tree.ts";
import { waveAggregate } from "../../../domain/wave/aggregate.ts";
import { type Job, jobsOf } from "../../../domain/wave/duties.ts";
import type { PlanRun } from "../../../domain/wave/plan-run.ts";
import { holderOf, seatsAtWork } from "../../../domain/wave/state.ts";
import type { Drive, Step } from "../../driver/driver.ts";
import { drive } from "../../driver/loop.ts";
import { plans } from "../plans.ts";
import { gitMarkOf, halt, JobContext, landingMarkOf } from "./job-context.ts";
import { keyOf, perform } from "./jobs.ts";
import { waveRelay } from "./relay.ts";

const POLL_MS = 200;
const GRACE_MS = 1000;
/** Writing the plan costs three readings of it, so reports that come in a burst are written together. */
const WRITE_MS = 2000;
/** A hook may have left a process that carries git's mark for good. */
const LANDING_MS = 30_000;

const untilGone = Effect.fnUntraced(function* (mark: string) {
  const living = Effect.orElseSucceed(
    Effect.tryPromise(() => processTable.list()),
    () => [],
  );
  while ((yield* living).some((one) => one.mark === mark && !one.isZombie)) yield* Effect.sleep(POLL_MS);
}, Effect.timeoutOption(LANDING_MS));

export const drivePlan: Drive = Effect.fnUntraced(function* (id, services) {
  const stream = yield* plans.read(id);
  let isFirst = true;
  let writtenAt = Number.NEGATIVE_INFINITY;

  const doJob = Effect.fnUntraced(function* (job: Job, env: Environment) {
    const key = keyOf(job);
    const wasFirst = isFirst;
    if (job.kind !== "write") isFirst = false;
    const context = new JobContext(stream.state, env, (...moves) => stream.record(() => moves));
    const moves = yield* perform(context, stream.state, job, wasFirst);
    yield* stream.record((run, at) => {
      // A lead may have spoken meanwhile, and then what the job found is out of date.
      if (!jobsOf(run).some((one) => keyOf(one) === key)) return [];
      const objection = moves[0] && waveAggregate.objection(run, { ...moves[0], at });
      return objection ? [{ type: "plan-stopped", ...halt("refused", objection, "Change the plan").stop }] : moves;
    });
    if (job.kind === "write") writtenAt = performance.now();
  });

  function jobs(run: PlanRun, env: Environment): Map<string, Step> {
    const wanted = new Map(jobsOf(run).map((job) => [keyOf(job), doJob(job, env)]));
    const isBusy = wanted.has("write") && seatsAtWork(run).some((seat) => seat.litter === null || holderOf(seat)?.turn);
    if (isBusy && performance.now() - writtenAt < WRITE_MS) wanted.delete("write");
    return wanted;
  }

  // A supervisor that died may have left git at work. Only in the user's checkout is git left to finish.
  yield* Effect.promise(() => endTree({ mark: gitMarkOf(stream.state) }, GRACE_MS));
  yield* stream.sync;
  if (["landing", "closing"].includes(stream.state.phase)) yield* untilGone(landingMarkOf(stream.state));
  yield* drive(stream, { ...waveRelay(services), jobs }, services);
});
