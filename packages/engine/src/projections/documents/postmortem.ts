// The post-mortem as `escouade replay --json` gives it.
import { Schema } from "effect";
import { GROUPINGS } from "../vocabulary.ts";
import { Comparison, Explanation, InstantView, WhatIf } from "./answers.ts";
import { CoverageView, LastEdit, TimeView } from "./examination.ts";
import { about, Count, Figure, Flag, listOf, MaybeNumber, MaybeText, oneOf, pick, Text, Texts } from "./fields.ts";
import { Finding } from "./finding.ts";
import { PlanView } from "./plan.ts";
import { SquadView } from "./squad.ts";
import { Everyone } from "./team.ts";
import { Rework, Spend, TIMES, Totals } from "./totals.ts";
import { CauseView, WorkTurnView, WorkView } from "./work.ts";

export const StayView = Schema.Struct({
  id: Text,
  workflow: MaybeText,
  version: MaybeText,
  step: MaybeText,
  run: MaybeText,
  door: MaybeText,
  return: Flag,
  lap: Flag,
  rework: Flag,
  overMax: Flag,
  /** Set for a return: where from, whether the workflow declares it, and which one of how many allowed. */
  returned: Schema.NullOr(Schema.Struct({ from: Text, declared: Flag, count: Count, max: MaybeNumber })),
  /** For a return, the condition that the workflow gives. */
  reason: MaybeText,
  /** The step's returns to itself. */
  relaunches: Count,
  outcome: oneOf("running", "done", "back", "failed", "stopped", "left"),
  ...TIMES,
  elapsedMs: MaybeNumber,
  waitingMs: Figure,
  turns: Count,
  subagents: Texts,
  did: Texts,
  filesWritten: Count,
  ...Spend.fields,
});
export type StayView = typeof StayView.Type;

export const SessionView = Schema.Struct({
  id: Text,
  harness: Text,
  project: MaybeText,
  /** Only a team's history says whose the session is. */
  person: Schema.optionalKey(Text),
  machine: Schema.optionalKey(Text),
  title: MaybeText,
  branch: MaybeText,
  forkedFrom: MaybeText,
  /** The harness's own teams that the session was in. */
  teams: listOf({ name: Text, role: oneOf("lead", "teammate") }),
  missing: about("What its harness does not show.", Texts),
  ...TIMES,
  turns: Count,
  /** The last edit that the session made in no run, if the session was examined. */
  lastEdit: Schema.NullOr(LastEdit),
  ...Spend.fields,
  stays: Schema.Array(StayView),
});
export type SessionView = typeof SessionView.Type;

export const RunView = Schema.Struct({
  id: Text,
  name: Text,
  workflow: Text,
  /** The workflow's steps, in order. */
  steps: Texts,
  /** The steps that can send work back. */
  checkingSteps: Texts,
  /** The steps that the run went past, though every declared way leads through them. */
  skipped: Texts,
  /** Null if the run edited no code, or was not examined. */
  lastEdit: Schema.NullOr(LastEdit),
  project: MaybeText,
  ...TIMES,
  ...Spend.fields,
  ...Rework.fields,
  /** Ids, in order. */
  stays: Texts,
});
export type RunView = typeof RunView.Type;

export const StepView = Schema.Struct({ workflow: Text, step: Text, stays: Count, ...Spend.fields, ...Rework.fields });
export type StepView = typeof StepView.Type;

/** A return, with all the rework up to the next one. */
export const ReturnView = Schema.Struct({
  run: Text,
  stay: Text,
  from: Text,
  to: Text,
  ...pick(Rework, "reworkUsd", "reworkMs"),
});
export type ReturnView = typeof ReturnView.Type;

/** A null `key` gathers what has no value: the session's own agent, work outside any command, an unknown day. */
export const Group = Schema.Struct({ key: MaybeText, ...Spend.fields });
export type Group = typeof Group.Type;

export const TurnView = Schema.Struct({ session: Text, startedAt: MaybeNumber, command: MaybeText, ...Spend.fields });
export type TurnView = typeof TurnView.Type;

export const Grouping = Schema.Literals(GROUPINGS);
export type Grouping = typeof Grouping.Type;

/** A stretch of a critical path. Each begins where the last ended. */
export const PathLink = Schema.Struct({
  from: Figure,
  to: Figure,
  /** An agent's name, a step, `person` or `engine`. */
  who: Text,
  /** Escouade's own words. A command or a gate's action comes after a colon. */
  what: Text,
  session: MaybeText,
});
export type PathLink = typeof PathLink.Type;

const MissingPrice = Schema.Struct({
  /** As in `by.model`. */
  model: MaybeText,
  /** The key to set under `prices`. Null if no price would help. */
  key: MaybeText,
  /** What the requests were priced by: a relative's rates, a share of the harness's total, or nothing. */
  basis: Schema.Literals(["relative", "total", "none"]),
  /** The model whose rates can stand in. */
  relative: MaybeText,
  requests: Count,
  /** Set if what the requests lack is a count of tokens. */
  lacksTokens: Schema.optionalKey(Schema.Literal(true)),
});

export const Postmortem = Schema.Struct({
  window: Schema.Struct({ since: MaybeNumber, until: MaybeNumber }),
  /** In the order that the pieces began. */
  work: Schema.Array(WorkView),
  /** The causes that had a round, costliest first. */
  causes: Schema.Array(CauseView),
  /** In order of time. Only with `--turns`, and for one piece of work. */
  turns: Schema.optionalKey(Schema.Array(WorkTurnView)),
  sessions: Schema.Array(SessionView),
  runs: Schema.Array(RunView),
  steps: Schema.Array(StepView),
  returns: about("Costliest first.", Schema.Array(ReturnView)),
  costliestTurns: Schema.Array(TurnView),
  /** Always by model, sub-agent and command, and also by what `--by` asks for. */
  by: Schema.Record(Grouping, Schema.optionalKey(Schema.Array(Group))),
  totals: Totals,
  /** Set if any request is estimated or unpriced. */
  missingPrices: Schema.optionalKey(Schema.Array(MissingPrice)),
  squads: Schema.Array(SquadView),
  plans: Schema.Array(PlanView),
  /** For one run, squad or plan: the chain of work that set its finish time, in order. */
  criticalPath: Schema.NullOr(Schema.Array(PathLink)),
  /** Where the time of the examined sessions went. Null if none has times. */
  time: Schema.NullOr(TimeView),
  coverage: CoverageView,
  /** Costliest first. */
  findings: Schema.Array(Finding),
  warnings: Texts,
  /** Set in a team's overview, whose figures count everything and whose lists hold only some. */
  everyone: Schema.optionalKey(Everyone),
  at: Schema.optionalKey(InstantView),
  compare: Schema.optionalKey(Comparison),
  whatIf: Schema.optionalKey(Schema.Array(WhatIf)),
  explain: Schema.optionalKey(Explanation),
});
export type Postmortem = typeof Postmortem.Type;
