import { resolve } from "node:path";
import {
  awaitPlanner,
  type Caller,
  directPlan,
  findPlan,
  followPlan,
  notePlanLook,
  type PlanStream,
  plannerOutcomeInWords,
  planStatusOf,
  type Review,
  type Started,
  startPlan,
  startPlanner,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import { amountOf } from "../../shell/arguments/amount.ts";
import type { Handler, Input, Outcome } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { asCaller } from "../../shell/caller.ts";
import { canAsk, confirm } from "../../shell/terminal/confirm.ts";
import { logScreenOf, type Screen, screenOf } from "../../shell/terminal/screen.ts";
import { warn } from "../../shell/terminal/warn.ts";
import { ended, following } from "./lead.ts";
import { needView, reviewView } from "./view.ts";

const PLANNER_MS = 90 * 60_000;

/** The commands are shown even to someone who has said yes already. */
const reviewing = (isYes: boolean) => (review: Review) =>
  Effect.promise(async () => {
    const lines = reviewView(review, logScreenOf(process.stderr, process.env));
    if (!isYes && canAsk()) return confirm(lines, "Run it?");
    process.stderr.write(`${lines.join("\n")}\n`);
    return isYes;
  });

function unstarted({ isComplete, needs = [], violations = [], review, warnings }: Started): Outcome {
  const screen = screenOf(process.stdout, process.env);
  return {
    json: {
      id: null,
      outcome: isComplete ? "complete" : "blocked",
      needs,
      violations,
      review: review ?? null,
      warnings,
    },
    text: () =>
      isComplete
        ? ["The plan is marked complete, so there is nothing to run."]
        : ["Nothing was started.", ...needs.flatMap((need) => needView(need, screen))],
    warnings,
    failed: !isComplete,
  };
}

/** A plan that an agent finds at fault goes back to the planner, and from there to a person. */
const replan = Effect.fnUntraced(function* (caller: Caller, { state }: PlanStream) {
  const { outcome, needs, path } = planStatusOf(state);
  const faults = needs.filter(({ kind }) => kind === "needs_replan");
  if (outcome !== "blocked" || faults.length === 0) return undefined;
  const { harness, model, maxUsd } = state.staffing;
  const feature = faults.map(({ agent, reason }) => `Agent ${agent}: ${reason}`).join("\n\n");
  const { id } = yield* startPlanner(caller, {
    revise: path,
    feature,
    harness,
    model: model ?? undefined,
    maxUsd: maxUsd ?? undefined,
  });
  process.stderr.write(`Planner ${id} is revising the plan.\n`);
  return yield* awaitPlanner(caller, id, PLANNER_MS);
});

const run = Effect.fnUntraced(function* (input: Input, caller: Caller, typed: string | undefined) {
  const path = typed ?? (yield* findPlan(caller)).state.opening.path;
  const started = yield* startPlan(caller, path, {
    harness: input.value("harness"),
    model: input.value("model"),
    maxUsd: amountOf(input, "max-usd"),
    keepsChanges: input.has("keep-changes"),
    isReviewed: reviewing(input.has("yes")),
  });
  const { stream, warnings } = started;
  if (!stream) return unstarted(started);
  warn(warnings);
  yield* following(stream, started.isNew ? 0 : undefined);
  const revision = yield* Effect.catch(replan(caller, stream), ({ message }) =>
    Effect.as(
      Effect.sync(() => warn([message])),
      undefined,
    ),
  );
  const outcome = ended(stream, "complete", revision && { revision });
  yield* notePlanLook(caller, stream);
  if (!revision) return outcome;
  const next = revision.valid
    ? [...plannerOutcomeInWords(revision), "Read the change, then `escouade wave run` asks for your review."]
    : [`The planner did not revise the plan. \`escouade agent check ${revision.id}\` says why.`];
  return { ...outcome, text: (screen: Screen) => [...outcome.text(screen), "", ...next] };
});

/** Unlike a real run, the demo does not outlive its command. */
const playDemo = Effect.fnUntraced(function* (caller: Caller, path: string) {
  const started = yield* startPlan(caller, path, {
    harness: "scripted",
    keepsChanges: false,
    isReviewed: reviewing(true),
  });
  const { stream } = started;
  if (!stream) return unstarted(started);
  yield* following(stream, 0, "Stopping the demo.");
  if (!stream.state.isOver) {
    yield* Effect.ignore(directPlan(caller, stream, { type: "abandon", discards: true }));
    yield* followPlan(stream, 30_000);
  }
  return ended(stream, "complete");
});

export const runCommand: Handler = async (input) => {
  const [typed] = input.operands;
  if (!input.has("demo")) return asCaller(input, (caller) => run(input, caller, typed && resolve(typed)));
  const other = typed ?? ["harness", "model", "project"].find((flag) => input.has(flag));
  if (other !== undefined)
    throw new UsageError(`--demo brings its own plan and project, so leave out ${typed ?? `--${other}`}.`);
  return (await import("../../demo/stage.ts")).onStage(input, "wave", playDemo);
};
