// From a plan's file to its run: a new one, or the one that it already has.

import { join, resolve } from "node:path";
import { Clock, Effect, Predicate } from "effect";
import { realPath } from "../../base/files/paths.ts";
import { Git } from "../../base/git/git.ts";
import { noSuchHarness, runnableIn } from "../../domain/agent/harnesses.ts";
import type { Plan, Violation } from "../../domain/plan/plan.ts";
import { isRevised } from "../../domain/wave/decide.ts";
import type { PlanOpening, Staffing } from "../../domain/wave/events.ts";
import { wavesOf } from "../../domain/wave/state.ts";
import { readPlan } from "../../project-files/plan/read.ts";
import { repositoriesOf } from "../../project-files/plan/repositories.ts";
import type { Need } from "../../projections/wave/status.ts";
import { agentSettingsOf } from "../../store/config/agent-settings.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Installation } from "../../store/installation.ts";
import { locate } from "../../store/project/locate.ts";
import { locateContext } from "../../store/project/projects.ts";
import { harnessTermsOf } from "../acp/terms.ts";
import { type Caller, mayDelegate } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { checked } from "../agents/setting.ts";
import { caveatsOf, runnableAdapter } from "../agents/spawn.ts";
import { goOn, leadOf } from "./direct.ts";
import type { PlanStream } from "./plans.ts";
import { plans } from "./plans.ts";
import { repositoryAt, wavesLanded, withOwnNames } from "./preflight.ts";
import { type Review, reviewOf } from "./review.ts";

const GIT_MS = 120_000;
const MAX_RIVALS = 5;

interface StartRequest {
  readonly harness?: string | undefined;
  readonly model?: string | undefined;
  readonly maxUsd?: number | undefined;
  readonly keepsChanges: boolean;
  /** Whether a person has seen this and agrees. It is asked for a plan that is new or has changed. */
  isReviewed(review: Review): Effect.Effect<boolean>;
}

/** A plan that was not set going has no stream. */
export interface Started {
  readonly stream?: PlanStream;
  readonly isNew?: boolean;
  readonly isComplete?: boolean;
  readonly needs?: readonly Need[];
  readonly violations?: readonly Violation[];
  readonly review?: Review;
  readonly warnings: readonly string[];
}

const unreviewed = (review: Review): Started => ({
  review,
  warnings: [],
  needs: [
    {
      kind: "review",
      agent: null,
      reason: "Nobody has reviewed this plan, and its commands run on this machine.",
      fix: "Read it, then run it again with --yes.",
    },
  ],
});

/** Gives what the harnesses cannot prevent or show. */
const staff = Effect.fnUntraced(function* (plan: Plan, { harness, maxUsd }: Staffing, done: readonly number[]) {
  const { host, adapters: all } = yield* Installation;
  const agents = wavesOf(plan).flatMap((wave) => (done.includes(wave.number) ? [] : wave.agents));
  const runnable = runnableIn(all);
  for (const { id, harness: own } of agents)
    if (own && !runnable.includes(own))
      return yield* refuse(`Agent ${id} of the plan: ${noSuchHarness(own, runnable)}.`);
  const adapters = yield* Effect.forEach(new Set(agents.map((agent) => agent.harness ?? harness)), (one) =>
    runnableAdapter(one || undefined),
  );
  return adapters.flatMap((adapter) => caveatsOf(adapter, harnessTermsOf(adapter, host), maxUsd !== null));
});

const resume = Effect.fnUntraced(function* (
  caller: Caller,
  git: Git,
  stream: PlanStream,
  plan: Plan,
  request: StartRequest,
) {
  const run = stream.state;
  const { harness = run.staffing.harness, maxUsd = run.staffing.maxUsd } = request;
  const staffing = {
    harness,
    maxUsd,
    model: request.model ?? (harness === run.staffing.harness ? run.staffing.model : null),
  };
  const done = [...run.verified];
  yield* staff(plan, staffing, done);
  if (isRevised(run, plan)) {
    const { repositories } = run.opening;
    const stranger = wavesOf(plan)
      .flatMap(({ agents }) => agents)
      .find(({ repo }) => !repositories.some(({ name }) => name === (repo ?? "")));
    if (stranger)
      return yield* refuse(
        `${stranger.id} works in a repository that this run does not have. Finish the run without it, or abandon it.`,
      );
    const review = yield* reviewOf(git, plan, repositories, staffing, done);
    if (!(yield* request.isReviewed(review))) return unreviewed(review);
  }
  yield* goOn(caller, stream, plan, staffing);
  return { stream, warnings: [] } satisfies Started;
});

const start = Effect.fnUntraced(function* (caller: Caller, given: string, request: StartRequest) {
  yield* mayDelegate(caller);
  const { dataFolder, host } = yield* Installation;
  const path = realPath(resolve(caller.folder, given));
  const git = new Git(host.env, "", GIT_MS);
  const { project, checkout } = locate(caller.folder, null, yield* locateContext);
  const earlier = yield* plans.around(caller);
  const last = earlier.findLast(({ opening }) => opening.path === path);
  const document = yield* checked(() => readPlan(path));
  const stream = last && (yield* plans.open(last.opening.id));
  if (document.isComplete && !last?.isOpen)
    return { ...(stream?.state.phase === "complete" && { stream }), isComplete: true, warnings: [] } satisfies Started;

  const located = document.plan && repositoriesOf(document.plan, checkout);
  const violations = [...document.violations, ...(located?.violations ?? [])];
  if (!document.plan || !located || violations.length > 0) {
    const needs = violations.map(({ rule, message }) => ({ kind: rule, agent: null, reason: message, fix: "" }));
    return { violations, needs, warnings: document.warnings } satisfies Started;
  }
  const { plan, folders } = withOwnNames(document.plan, located.found, checkout);
  if (stream && last?.isOpen) return yield* resume(caller, git, stream, plan, request);

  const repositories = yield* Effect.forEach(folders, ([name, folder]) =>
    repositoryAt(git, name, folder, { ...request, plan, path, others: earlier.map(({ opening }) => opening.path) }),
  );
  const skipped = yield* wavesLanded(git, plan, document, repositories);
  const settings = agentSettingsOf(yield* loadConfig);
  const staffing = {
    // With none, the agents that name none take after the first that does.
    harness: request.harness ?? settings.harness ?? caller.parent?.harness ?? plan.waves[0]?.agents[0]?.harness ?? "",
    model: request.model ?? null,
    maxUsd: request.maxUsd ?? settings.maxUsd ?? null,
  };
  const caveats = yield* staff(plan, staffing, skipped);
  const review = yield* reviewOf(git, plan, repositories, staffing, skipped);
  if (!(yield* request.isReviewed(review))) return { ...unreviewed(review), warnings: document.warnings };

  const id = yield* plans.nextId(project, earlier.length);
  const at = yield* Clock.currentTimeMillis;
  const folder = join(realPath(dataFolder), "worktrees", id);
  const opening: PlanOpening = {
    type: "plan-opened",
    at,
    id,
    project,
    path,
    plan,
    repositories,
    folder,
    skipped,
    staffing,
    parent: caller.parent,
  };
  const started = yield* plans.start(opening, { type: "plan-reviewed", at, by: leadOf(caller) });
  return { stream: started, isNew: true, warnings: [...document.warnings, ...caveats] } satisfies Started;
});

/** A command that loses a race looks again, and joins the winner's run or opens the next. Nobody is asked twice. */
export function startPlan(caller: Caller, path: string, request: StartRequest) {
  let agreed: string | undefined;
  const isReviewed = Effect.fnUntraced(function* (review: Review) {
    if (agreed !== review.id && (yield* request.isReviewed(review))) agreed = review.id;
    return agreed === review.id;
  });
  return Effect.suspend(() => start(caller, path, { ...request, isReviewed })).pipe(
    Effect.map((started): Started => started),
    Effect.retry({ times: MAX_RIVALS, while: (error) => Predicate.isTagged(error, "VersionConflict") }),
    Effect.catchTag("VersionConflict", () =>
      refuse("Other runs were started in this project at the same moment. Run this again."),
    ),
    Effect.catchTag("Halt", ({ stop }) => Effect.succeed<Started>({ needs: [{ ...stop, agent: null }], warnings: [] })),
  );
}
