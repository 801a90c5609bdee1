import { basename } from "node:path";
import { CAUSES, costliestFirst, DELIVERIES, GROUPINGS, type Postmortem, TIME_KINDS } from "@escouade/engine/core";
import { projectIdOf } from "@escouade/engine/runtime";
import { Schema } from "effect";
import { windowOf } from "../../shell/arguments/when.ts";
import { about, bounded, MaybeNumber, MaybeText, Name, projectArgument, Texts, tool } from "../../shell/mcp/tool.ts";

const LONGEST_LIST = 100;

const Tokens = Schema.Struct({
  input: Schema.Finite,
  output: Schema.Finite,
  cacheRead: Schema.Finite,
  cacheWrite: Schema.Finite,
});
const Cost = { requests: Schema.Natural, costUsd: MaybeNumber, activeMs: MaybeNumber };
const Spend = { ...Cost, tokens: Schema.NullOr(Tokens), estimatedUsd: Schema.Finite, unpricedRequests: Schema.Natural };
const Rework = { returns: Schema.Natural, reworkUsd: MaybeNumber, reworkMs: MaybeNumber };
const Cause = Schema.Literals(CAUSES);
const Times = { startedAt: MaybeNumber, endedAt: MaybeNumber };
const listOf = <Fields extends Schema.Struct.Fields>(description: string, fields: Fields) =>
  about(description, Schema.Array(Schema.Struct(fields)));

const Answer = Schema.Struct({
  project: Schema.String,
  projectId: Schema.String,
  window: Schema.Struct({ since: MaybeNumber, until: MaybeNumber }),
  totals: about(
    "Of everything, listed or not.",
    Schema.Struct({
      ...Spend,
      ...Rework,
      reworkUnknownUsd: Schema.Finite,
      unmeteredStays: Schema.Natural,
      turns: Schema.Natural,
    }),
  ),
  causes: listOf("Where the rework came from. All but a workflow's `return` are inferred.", {
    cause: Cause,
    rounds: Schema.Natural,
    costUsd: MaybeNumber,
    activeMs: MaybeNumber,
  }),
  work: listOf("Pieces of work, costliest first. Null rework is unknown, not zero.", {
    id: Schema.String,
    name: Schema.String,
    sessions: Texts,
    branches: Texts,
    pullRequests: Schema.Array(Schema.Finite),
    delivered: about("Null if no session shows a commit.", Schema.NullOr(Schema.Literals(DELIVERIES))),
    ...Times,
    ...Cost,
    firstTryUsd: MaybeNumber,
    reworkUsd: MaybeNumber,
    reworkUnknownUsd: Schema.Finite,
    rounds: listOf("Its rework, in order.", {
      cause: Cause,
      signal: Schema.String,
      costUsd: MaybeNumber,
      turns: Schema.Array(Schema.Natural),
    }),
  }),
  findings: listOf("What went wrong, costliest first.", {
    kind: Schema.String,
    isBrokenRule: Schema.Boolean,
    message: Schema.String,
    action: Schema.String,
    costUsd: MaybeNumber,
    costMs: MaybeNumber,
    work: MaybeText,
    run: MaybeText,
    stay: MaybeText,
  }),
  time: about(
    "Where the elapsed time went, in milliseconds.",
    Schema.NullOr(Schema.Struct(Object.fromEntries(["elapsedMs", ...TIME_KINDS].map((kind) => [kind, Schema.Finite])))),
  ),
  steps: listOf("Cost by step.", {
    workflow: Schema.String,
    step: Schema.String,
    stays: Schema.Natural,
    ...Cost,
    ...Rework,
  }),
  returns: listOf("Costliest first.", {
    run: Schema.String,
    stay: Schema.String,
    from: Schema.String,
    to: Schema.String,
    reworkUsd: MaybeNumber,
    reworkMs: MaybeNumber,
  }),
  runs: listOf("The latest, oldest first.", {
    id: Schema.String,
    workflow: Schema.String,
    ...Times,
    ...Cost,
    ...Rework,
  }),
  sessions: listOf("The latest, oldest first.", {
    id: Schema.String,
    harness: Schema.String,
    missing: about("What its harness does not show.", Texts),
    ...Times,
    ...Spend,
    stays: listOf("The latest, oldest first.", {
      id: Schema.String,
      workflow: MaybeText,
      step: MaybeText,
      run: MaybeText,
      return: Schema.Boolean,
      lap: Schema.Boolean,
      rework: Schema.Boolean,
      overMax: Schema.Boolean,
      outcome: Schema.String,
      reason: MaybeText,
      subagents: Texts,
      ...Cost,
    }),
  }),
  groups: listOf("Cost by what `by` names.", { key: MaybeText, ...Cost }),
  omitted: about(
    "How many of each kind did not fit. Narrow the question to see them.",
    Schema.Record(Schema.String, Schema.Natural),
  ),
});

function shortened(whole: Postmortem, groups: NonNullable<Postmortem["by"]["model"]>, limit: number) {
  const omitted: Record<string, number> = {};
  const take = <Item>(kind: string, all: readonly Item[], end: "first" | "last"): Item[] => {
    const over = Math.max(0, all.length - limit);
    if (over > 0) omitted[kind] = (omitted[kind] ?? 0) + over;
    return end === "first" ? all.slice(0, limit) : all.slice(over);
  };
  const steps = new Set(take("steps", whole.steps.toSorted(costliestFirst), "first"));
  return {
    window: whole.window,
    totals: whole.totals,
    causes: whole.causes,
    work: take("work", whole.work.toSorted(costliestFirst), "first").map((piece) => ({
      ...piece,
      sessions: piece.sessions.slice(-limit),
      branches: piece.branches.slice(-limit),
      pullRequests: piece.pullRequests.slice(-limit),
      rounds: take("rounds", piece.rounds, "first").map((round) => ({ ...round, turns: round.turns.slice(0, limit) })),
    })),
    findings: take("findings", whole.findings, "first"),
    time: whole.time,
    steps: whole.steps.filter((step) => steps.has(step)),
    returns: take("returns", whole.returns, "first"),
    runs: take("runs", whole.runs, "last"),
    sessions: take("sessions", whole.sessions, "last").map((session) => ({
      ...session,
      stays: take("stays", session.stays, "last").map((stay) => ({
        ...stay,
        subagents: stay.subagents.slice(0, limit),
      })),
    })),
    groups: take("groups", groups, "first"),
    omitted,
  };
}

const when = (description: string) => Schema.optionalKey(about(description, Name));

export const postmortemTool = tool({
  name: "get_postmortem",
  title: "Post-mortem",
  description:
    "Where the money and the time went in a project, a piece of work, a run or a session: by piece of work with its rounds of rework, by step and by session, with what went wrong and what to change.",
  isReadOnly: true,
  input: Schema.Struct({
    target: Schema.optionalKey(
      about("The id of a piece of work, a run or a session, or `last`. By default, the whole project.", Name),
    ),
    project: projectArgument("your own"),
    since: when("Count only requests from then on: today, yesterday, monday, 7d, 12h or 2026-12-24."),
    until: when("Count only requests before then."),
    by: Schema.optionalKey(about("By default, model.", Schema.Literals(GROUPINGS))),
  }),
  output: Answer,
  async answer({ target, by = "model", since, until, ...input }, call) {
    const request = { target, by: by === "model" ? undefined : by, window: windowOf({ since, until }, new Date()) };
    const { project, postmortem } = await call.ask((questions) => questions.postmortem(request, input.project));
    const named = { project: basename(project), projectId: projectIdOf(project) };
    const only = Schema.decodeUnknownSync(Answer);
    return bounded(LONGEST_LIST, (limit) =>
      only({ ...named, ...shortened(postmortem, postmortem.by[by] ?? [], limit) }),
    );
  },
});
