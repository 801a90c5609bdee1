import { basename } from "node:path";
import { costliestFirst } from "@escouade/engine/core";
import {
  about,
  CauseView,
  Count,
  Finding,
  Group,
  Grouping,
  listOf,
  Postmortem,
  pick,
  Round,
  RunView,
  SessionView,
  StayView,
  StepView,
  Text,
  TimeSplit,
  Totals,
  WorkView,
} from "@escouade/engine/documents";
import { projectIdOf } from "@escouade/engine/runtime";
import { Schema } from "effect";
import { windowOf } from "../../shell/arguments/when.ts";
import { Name, optional, projectArgument } from "../../shell/mcp/arguments.ts";
import { Bounded, tool } from "../../shell/mcp/tool.ts";

const LONGEST_LIST = 100;

const COST = ["requests", "costUsd", "estimatedUsd", "activeMs"] as const;
const SPEND = [...COST, "tokens", "unpricedRequests"] as const;
const REWORK = ["returns", "reworkUsd", "reworkMs"] as const;
const TIMES = ["startedAt", "endedAt"] as const;
const LATEST = "The latest, oldest first.";

const list = <Fields extends Schema.Struct.Fields>(description: string, fields: Fields) =>
  about(description, listOf(fields));

// A round's `signal`, a finding's `kind` and a stay's `outcome` are plain text here, so that a new one breaks no client.
const Answer = Schema.Struct({
  project: Text,
  projectId: Text,
  ...pick(Postmortem, "window"),
  totals: about(
    "Of everything, listed or not.",
    Schema.Struct(pick(Totals, ...SPEND, ...REWORK, "reworkUnknownUsd", "unmeteredStays", "turns")),
  ),
  causes: list("Where the rework came from. All but a workflow's `return` are inferred.", CauseView.fields),
  work: list("Pieces of work, costliest first. Null rework is unknown, not zero.", {
    ...pick(WorkView, "id", "name", "sessions", "branches", "pullRequests", "delivered", ...TIMES, ...COST),
    ...pick(WorkView, "firstTryUsd", "reworkUsd", "reworkUnknownUsd"),
    rounds: list("Its rework, in order.", { ...pick(Round, "cause", "signal", "costUsd", "turns"), signal: Text }),
  }),
  findings: list("What went wrong, costliest first.", {
    kind: Text,
    ...pick(Finding, "isBrokenRule", "message", "action", "costUsd", "costMs", "work", "run", "stay"),
  }),
  time: about("Where the elapsed time went, in milliseconds.", Schema.NullOr(TimeSplit)),
  steps: list("Cost by step.", pick(StepView, "workflow", "step", "stays", ...COST, ...REWORK)),
  ...pick(Postmortem, "returns"),
  runs: list(LATEST, pick(RunView, "id", "workflow", ...TIMES, ...COST, ...REWORK)),
  sessions: list(LATEST, {
    ...pick(SessionView, "id", "harness", "missing", ...TIMES, ...SPEND),
    stays: list(LATEST, {
      ...pick(StayView, "id", "workflow", "step", "run", "return", "lap", "rework", "overMax"),
      outcome: Text,
      ...pick(StayView, "reason", "subagents", ...COST),
    }),
  }),
  groups: list("Cost by what `by` names.", pick(Group, "key", ...COST)),
  omitted: about("How many of each kind did not fit. Narrow the question to see them.", Schema.Record(Text, Count)),
});

function shortened(whole: Postmortem, groups: readonly Group[], limit: number) {
  const omitted: Record<string, number> = {};
  const take = <Item>(kind: string, all: readonly Item[], end: "first" | "last"): Item[] => {
    const over = Math.max(0, all.length - limit);
    if (over > 0) omitted[kind] = (omitted[kind] ?? 0) + over;
    return end === "first" ? all.slice(0, limit) : all.slice(over);
  };
  const steps = new Set(take("steps", whole.steps.toSorted(costliestFirst), "first"));
  return {
    ...whole,
    work: take("work", whole.work.toSorted(costliestFirst), "first").map((piece) => ({
      ...piece,
      sessions: piece.sessions.slice(-limit),
      branches: piece.branches.slice(-limit),
      pullRequests: piece.pullRequests.slice(-limit),
      rounds: take("rounds", piece.rounds, "first").map((round) => ({ ...round, turns: round.turns.slice(0, limit) })),
    })),
    findings: take("findings", whole.findings, "first"),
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

export const postmortemTool = tool({
  name: "get_postmortem",
  title: "Post-mortem",
  description:
    "Where the money and the time went in a project, a piece of work, a run or a session: by piece of work with its rounds of rework, by step and by session, with what went wrong and what to change.",
  isReadOnly: true,
  input: Schema.Struct({
    target: optional("The id of a piece of work, a run or a session, or `last`. By default, the whole project.", Name),
    project: projectArgument("your own"),
    since: optional("Count only requests from then on: today, yesterday, monday, 7d, 12h or 2026-12-24.", Name),
    until: optional("Count only requests before then.", Name),
    by: optional("By default, model.", Grouping),
  }),
  output: Answer,
  async answer({ target, by = "model", since, until, ...input }, call) {
    const request = { target, by: by === "model" ? undefined : by, window: windowOf({ since, until }, new Date()) };
    const { project, postmortem } = await call.ask((questions) => questions.postmortem(request, input.project));
    const named = { project: basename(project), projectId: projectIdOf(project) };
    return new Bounded(LONGEST_LIST, (limit) => ({
      ...named,
      ...shortened(postmortem, postmortem.by[by] ?? [], limit),
    }));
  },
});
