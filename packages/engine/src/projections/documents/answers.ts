// The answers that a post-mortem has only when they are asked for.
import { Schema } from "effect";
import { TIME_KINDS } from "../vocabulary.ts";
import { Count, Figure, Flag, listOf, MaybeNumber, MaybeText, oneOf, pick, Text, Texts } from "./fields.ts";
import { Evidence } from "./finding.ts";
import { TIMES, TokenSums } from "./totals.ts";
import { WorkTurnView } from "./work.ts";

const SUBJECT = { id: Text, name: Text, costUsd: MaybeNumber };

export const AgentAt = Schema.Struct({
  session: Text,
  harness: Text,
  /** The agent's name in its squad or its plan. */
  name: MaybeText,
  run: MaybeText,
  stay: MaybeText,
  step: MaybeText,
  /** Which of the run's stays in that step this was, from 1. */
  nth: MaybeNumber,
  /** `ended` is after the agent's last fact. */
  doing: oneOf(...TIME_KINDS, "ended"),
  /** The programs and tools that the agent waited for. */
  tools: Texts,
  /** The roles of the sub-agents at work. */
  subagents: Texts,
  costUsd: MaybeNumber,
});
export type AgentAt = typeof AgentAt.Type;

export const WorkAt = Schema.Struct({
  ...SUBJECT,
  /** The number of the piece's latest turn. */
  turn: MaybeNumber,
  /** Set if that turn was rework: which round it was in, from 1, and why. */
  round: MaybeNumber,
  ...pick(WorkTurnView, "cause"),
  reworkUsd: MaybeNumber,
});
export type WorkAt = typeof WorkAt.Type;

export const RunAt = Schema.Struct({
  ...SUBJECT,
  step: Text,
  /** The returns since the run's last lap. A way back that has a maximum is listed even if it was not taken. */
  returns: listOf({ from: Text, to: Text, count: Count, max: MaybeNumber }),
});
export type RunAt = typeof RunAt.Type;

export const SeatAt = Schema.Struct({
  /** A codename, or a planned agent's id. */
  name: Text,
  status: Text,
  /** The globs that only this seat could write. */
  owns: Texts,
  /** Null in a squad, and for a plan's scaffolds. */
  wave: MaybeNumber,
  /** How many messages the seat had sent. */
  messages: Count,
  costUsd: MaybeNumber,
});
export type SeatAt = typeof SeatAt.Type;

/** A squad or a plan. */
export const TeamAt = Schema.Struct({
  ...SUBJECT,
  phase: Text,
  seats: Schema.Array(SeatAt),
  /** Empty for a plan, whose seats are its tasks. */
  tasks: listOf({ id: Text, title: Text, owner: MaybeText, status: Text, strikes: Count }),
  /** Messages are per seat. Dollars are for a whole squad, and per agent in a plan. */
  budget: Schema.Struct({ usd: MaybeNumber, messages: Count }),
  /** The gates that were open. */
  gates: listOf({ name: Text, action: Text }),
});
export type TeamAt = typeof TeamAt.Type;

export const InstantView = Schema.Struct({
  /** Null if a time of day was asked for and nothing has a date. */
  instant: MaybeNumber,
  /** Where the instant lies against the subject's first and last facts. */
  when: oneOf("before", "during", "after", "unknown"),
  ...TIMES,
  agents: Schema.Array(AgentAt),
  work: Schema.Array(WorkAt),
  runs: Schema.Array(RunAt),
  squads: Schema.Array(TeamAt),
  plans: Schema.Array(TeamAt),
  unanswered: Texts,
});
export type InstantView = typeof InstantView.Type;

/** A measure that is known only in part is null. Only a piece of work has `rounds`. */
export const Measures = Schema.Struct({
  costUsd: MaybeNumber,
  activeMs: MaybeNumber,
  returns: MaybeNumber,
  reworkUsd: MaybeNumber,
  rounds: Schema.optionalKey(MaybeNumber),
});
export type Measures = typeof Measures.Type;

/** `runs` is how many runs, or pieces of work, the median is of. */
export const Contrast = Schema.Struct({ own: Measures, median: Measures, runs: Count });
export type Contrast = typeof Contrast.Type;

/** `since` is when the version's first run began. */
export const VersionView = Schema.Struct({ version: Text, since: MaybeNumber, runs: Count, median: Measures });
export type VersionView = typeof VersionView.Type;

export const Comparison = Schema.Struct({
  /** What is compared: a run or a piece of work. Both are null if the subject has neither. */
  run: MaybeText,
  work: MaybeText,
  /** The ids of the runs or the pieces that the subject is set against, oldest first. */
  earlier: Texts,
  overall: Schema.NullOr(Contrast),
  /** A step's median is of the runs that went through it. */
  steps: listOf({ step: Text, ...Contrast.fields }),
  /** The step furthest above its median, in cost or failing that in time. Null if none is above. */
  worstStep: MaybeText,
  /** Oldest first. A run that went on across two versions is in neither. */
  versions: Schema.Array(VersionView),
  /** From the version before this run's to its own, or to the next if it ran under the first. */
  change: Schema.NullOr(
    Schema.Struct({ before: VersionView, after: VersionView, verdict: oneOf("better", "worse", "unclear", "too-few") }),
  ),
  unanswered: Texts,
});
export type Comparison = typeof Comparison.Type;

export const Limit = Schema.Struct({ kind: oneOf("usd", "returns", "rounds"), amount: Figure });
export type Limit = typeof Limit.Type;

const Stop = Schema.Struct({
  at: Figure,
  session: Text,
  stay: Text,
  step: MaybeText,
  evidence: Evidence,
  spentUsd: MaybeNumber,
  afterUsd: MaybeNumber,
  /** Null if a harness does not show how long its turns took. */
  afterActiveMs: MaybeNumber,
  afterElapsedMs: Figure,
});

/** What a cap would have done to one subject, whose `costUsd` is all that the cap counts. */
export const CapOutcome = Schema.Struct({
  kind: oneOf("work", "run", "squad", "plan", "session"),
  ...SUBJECT,
  verdict: oneOf("stopped", "never", "unknown"),
  /** Why the verdict is `unknown`, or what `never` leaves out. */
  doubt: MaybeText,
  stop: Schema.NullOr(Stop),
});
export type CapOutcome = typeof CapOutcome.Type;

/** The subjects that spent most after their stop come first. A cap on returns has only runs, and one on rounds only pieces. */
export const WhatIf = Schema.Struct({ cap: Limit, subjects: Schema.Array(CapOutcome) });
export type WhatIf = typeof WhatIf.Type;

/** A request, and where it was read. */
export const PricedLine = Schema.Struct({
  ...pick(Evidence, "file", "line", "at"),
  session: Text,
  stay: MaybeText,
  subagent: MaybeText,
  model: MaybeText,
  tokens: TokenSums,
  costUsd: MaybeNumber,
  isEstimate: Flag,
});
export type PricedLine = typeof PricedLine.Type;

export const Explanation = Schema.Struct({
  kind: oneOf("cost", "rework", "outside", "step", "stay", "finding"),
  /** A step's name, a stay's id or a finding's kind. Otherwise the same as `kind`. */
  name: Text,
  /** The figure, which is the sum of the lines and `differenceUsd`. */
  costUsd: MaybeNumber,
  /** In order of time. */
  lines: Schema.Array(PricedLine),
  /** Below 0, what a finding's lines would have cost in any case. Above, what no line shows. */
  differenceUsd: Figure,
});
export type Explanation = typeof Explanation.Type;
