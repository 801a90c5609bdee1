import { resolve } from "node:path";
import { about, Figure, Flag, listOf, MaybeText, Text, Texts } from "@escouade/engine/documents";
import {
  answerPlanGate,
  awaitPlanner,
  type Caller,
  checkoutOf,
  checkPlan,
  directPlan,
  findPlan,
  followPlan,
  Need,
  notePlanLook,
  PlanStatus,
  type PlanStream,
  plannerOutcomeInWords,
  planStatusOf,
  Review,
  startPlan,
  startPlanner,
} from "@escouade/engine/runtime";
import { Effect, Schema } from "effect";
import { Name, optional, Positive, timeoutArgument, WAIT_SECONDS } from "../../shell/mcp/arguments.ts";
import { Bounded, type ToolContext, tool } from "../../shell/mcp/tool.ts";
import type { Services } from "../../shell/on-disk.ts";

const LONGEST_LIST = 128;

const PLAN = { plan: optional("Its slug or path, if several are under way.", Name) };
const Path = about("The path of its IMPL document.", Name);
const STAFFING = {
  harness: optional("By default, your own.", Name),
  model: optional("By default, the harness's.", Name),
  max_usd: optional("A cap for each agent.", Positive),
};
const Violations = listOf({ rule: Text, message: Text });
const Waves = listOf({ number: Figure, agents: listOf({ id: Text, files: Texts }) });

/** Answers with the status of the plan that the call names, after a step on it. Its open gates then count as seen. */
const statusAfter =
  <Input extends { readonly plan?: string }>(
    step: (caller: Caller, stream: PlanStream, input: Input) => Effect.Effect<unknown, Error, Services>,
  ) =>
  (input: Input, { as }: ToolContext) =>
    as(
      Effect.fnUntraced(function* (caller) {
        const names = input.plan === undefined ? [] : [input.plan, resolve(caller.folder, input.plan)];
        const stream = yield* findPlan(caller, ...names);
        yield* step(caller, stream, input);
        const status = boundedStatus(stream);
        yield* notePlanLook(caller, stream);
        return status;
      }),
    );

/** Cuts each agent's list of files, which is what makes a large plan too long for an answer. */
const shortened = <Wave extends (typeof Waves.Type | PlanStatus["waves"])[number]>(
  waves: readonly Wave[],
  limit: number,
): Wave[] =>
  waves.map((wave) => ({
    ...wave,
    agents: wave.agents.map((agent) => ({ ...agent, files: agent.files.slice(0, limit) })),
  }));

function boundedStatus({ state: fold }: PlanStream): Bounded<PlanStatus> {
  const status = planStatusOf(fold);
  return new Bounded(LONGEST_LIST, (limit) => ({
    ...status,
    waves: shortened(status.waves, limit),
    needs: status.needs.slice(0, limit + 1),
  }));
}

export const WAVE_TOOLS = [
  tool({
    name: "draft_plan",
    title: "Have a plan written",
    description:
      "Starts a planner, which judges whether a feature suits parallel agents and writes its plan. It returns at once. Call `read_draft` when you are woken, or to wait.",
    input: Schema.Struct({
      feature: optional("All that the planner must know, or with `revise` what is wrong.", Schema.NonEmptyString),
      from: optional("A plan written for another framework, to start from.", Name),
      revise: optional("The plan to change.", Name),
      ...STAFFING,
    }),
    output: Schema.Struct({ id: Text, caveats: Texts }),
    answer: ({ from, revise, max_usd: maxUsd, ...rest }, { as }) =>
      as((caller) =>
        startPlanner(caller, {
          ...rest,
          maxUsd,
          from: from && resolve(caller.folder, from),
          revise: revise && resolve(caller.folder, revise),
        }),
      ),
  }),
  tool({
    name: "read_draft",
    title: "A planner's result",
    description: "Waits for a planner, and gives its verdict and the path of its plan.",
    input: Schema.Struct({ id: about("From `draft_plan`.", Name), timeout_seconds: timeoutArgument }),
    output: Schema.Struct({
      status: Text,
      timedOut: about("It goes on. Call this again.", Flag),
      reason: MaybeText,
      verdict: MaybeText,
      path: MaybeText,
      valid: Flag,
      violations: Violations,
      summary: Texts,
    }),
    async answer({ id, timeout_seconds: seconds = WAIT_SECONDS }, { as }) {
      const planning = await as((caller) => awaitPlanner(caller, id, seconds * 1000));
      return { ...planning, summary: planning.timedOut ? [] : plannerOutcomeInWords(planning) };
    },
  }),
  tool({
    name: "check_plan",
    title: "Check a plan",
    description: "Says whether a plan can be run, and what is wrong if not. It costs nothing.",
    isReadOnly: true,
    input: Schema.Struct({ plan: Path }),
    output: Schema.Struct({ valid: Flag, waves: Waves, violations: Violations, warnings: Texts }),
    async answer({ plan }, { as }) {
      const { folder } = await as(Effect.succeed);
      const check = checkPlan(resolve(folder, plan), checkoutOf(folder) ?? folder);
      return new Bounded(LONGEST_LIST, (limit) => ({ ...check, waves: shortened(check.waves, limit) }));
    },
  }),
  tool({
    name: "run_plan",
    title: "Run a plan",
    description:
      "Runs a plan, or goes on with one that is blocked, and returns at once. A new or changed plan is not run: you get its `review`. Show that to the user, and only once they agree call this again with `reviewed`.",
    input: Schema.Struct({
      plan: Path,
      reviewed: optional("The id of the review that the user has agreed to.", Name),
      keep_changes: optional("Start although the checkout has uncommitted changes.", Flag),
      ...STAFFING,
    }),
    output: Schema.Struct({
      state: Schema.Literals(["running", "complete", "not started"]),
      needs: about("Why it was not started.", Schema.Array(Need)),
      review: Schema.NullOr(Review),
      warnings: Texts,
    }),
    async answer({ plan, reviewed, keep_changes: keepsChanges = false, max_usd: maxUsd, ...rest }, { as }) {
      const isReviewed = ({ id }: Review) => Effect.succeed(id === reviewed);
      const started = await as((caller) => startPlan(caller, plan, { ...rest, maxUsd, keepsChanges, isReviewed }));
      const { stream, isComplete, needs = [], review = null, warnings } = started;
      const fix = "Show the user the review. Once they agree, call this again with `reviewed`.";
      return {
        state: isComplete ? "complete" : stream ? "running" : "not started",
        needs: needs.map((need) => (need.kind === "review" ? { ...need, fix } : need)),
        review,
        warnings,
      } as const;
    },
  }),
  tool({
    name: "get_plan_status",
    title: "A run's status",
    description:
      "All that a lead needs to pick a run up: its waves, its agents, its latest steps, and what `needs` doing.",
    isReadOnly: true,
    input: Schema.Struct(PLAN),
    output: PlanStatus,
    answer: statusAfter(() => Effect.void),
  }),
  tool({
    name: "wait_for_plan",
    title: "Wait for a run",
    description:
      "Returns when the run is over or blocked. At the timeout its `outcome` is null, and it goes on: call this again.",
    isReadOnly: true,
    input: Schema.Struct({ timeout_seconds: timeoutArgument, ...PLAN }),
    output: PlanStatus,
    answer: statusAfter((_, stream, { timeout_seconds: seconds = WAIT_SECONDS }) => followPlan(stream, seconds * 1000)),
  }),
  tool({
    name: "direct_wave_agent",
    title: "Direct an agent",
    description:
      "`send` gives it a message. `redirect` stops its turn, or lifts its hold, and tells it what to do. `replace` gives its worktree to a fresh agent. `approve` and `deny` answer its gate. None changes what it owns.",
    input: Schema.Struct({
      agent: about("Its id in the plan, such as B.", Name),
      action: Schema.Literals(["send", "redirect", "replace", "approve", "deny"]),
      gate: optional("To approve or deny, such as g2. By default, the one that you were last shown.", Name),
      text: optional("To send or redirect.", Schema.NonEmptyString),
      harness: optional("To replace. By default, the same.", Name),
      model: optional("To replace.", Name),
      ...PLAN,
    }),
    output: PlanStatus,
    answer: statusAfter((caller, stream, { agent: seat, action: type, gate, text, harness, model }) => {
      if (type === "approve" || type === "deny")
        return answerPlanGate(caller, stream, { seat, named: gate }, type === "approve");
      if (type === "replace") return directPlan(caller, stream, { type, seat, harness, model });
      if (text === undefined) return Effect.fail(new Error(`Give \`text\` with "${type}".`));
      return directPlan(caller, stream, { type, seat, text });
    }),
  }),
  tool({
    name: "abandon_plan",
    title: "Abandon a run",
    description:
      "Stops a run for good, and lands nothing. Branches and worktrees that hold work are kept. Have the user's word.",
    input: Schema.Struct(PLAN),
    output: PlanStatus,
    answer: statusAfter((caller, stream) =>
      Effect.andThen(directPlan(caller, stream, { type: "abandon", discards: false }), () =>
        followPlan(stream, WAIT_SECONDS * 1000),
      ),
    ),
  }),
];
