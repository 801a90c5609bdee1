// Pieces of work as a post-mortem gives them.
import { Schema } from "effect";
import { CAUSES, DELIVERIES, NAME_SOURCES, SIGNALS, type Signal } from "../../domain/work/vocabulary.ts";
import { TURN_ACTS } from "../vocabulary.ts";
import { LastEdit } from "./examination.ts";
import { about, Count, Figure, Flag, MaybeNumber, MaybeText, pick, Text, Texts } from "./fields.ts";
import { Evidence } from "./finding.ts";
import { Spend, TIMES } from "./totals.ts";

const Cause = Schema.Literals(CAUSES);
const COSTS = pick(Spend, "costUsd", "activeMs");

/** A stretch of rework with one cause. */
export const Round = Schema.Struct({
  cause: Cause,
  ...COSTS,
  ...TIMES,
  /** The round's turns, by their `number` in the piece. */
  turns: Schema.Array(Count),
  signal: Schema.Literals(Object.keys(SIGNALS) as Signal[]),
  evidence: Evidence,
});
export type Round = typeof Round.Type;

export const WorkView = Schema.Struct({
  id: Text,
  name: Text,
  namedBy: Schema.Literals(NAME_SOURCES),
  project: MaybeText,
  /** Ids, in order. */
  sessions: Texts,
  runs: Texts,
  branches: Texts,
  pullRequests: Schema.Array(Figure),
  tickets: Texts,
  /** The furthest that the sessions show the piece to have gone. A person may have taken it further by hand. */
  delivered: about("Null if no session shows a commit.", Schema.NullOr(Schema.Literals(DELIVERIES))),
  ...TIMES,
  turns: Count,
  /** How many of its turns a model has read, in `escouade refine work`. Absent if none. */
  refinedTurns: Schema.optional(Count),
  filesWritten: Count,
  ...Spend.fields,
  /** `firstTryUsd`, `reworkUsd` and `reworkUnknownUsd` add up to `costUsd`. The first two are null if no turn can be judged. */
  firstTryUsd: MaybeNumber,
  reworkUsd: MaybeNumber,
  reworkMs: MaybeNumber,
  /** The cost of the turns whose facts are gone. */
  reworkUnknownUsd: Figure,
  rounds: Schema.Array(Round),
  /** Null if the piece edited no code. */
  lastEdit: Schema.NullOr(LastEdit),
});
export type WorkView = typeof WorkView.Type;

export const CauseView = Schema.Struct({ cause: Cause, rounds: Count, ...COSTS });
export type CauseView = typeof CauseView.Type;

/** A person's prompt, and all that the agent and its sub-agents did for it. `file` and `line` locate the prompt. */
export const WorkTurnView = Schema.Struct({
  id: Text,
  session: Text,
  ...pick(Evidence, "file", "line", "at"),
  endedAt: MaybeNumber,
  /** Null for talk and housekeeping that serve no piece. */
  work: MaybeText,
  /** The turn's rank in that piece, from 1. `escouade work split` and `mark` take it. */
  number: MaybeNumber,
  /** `rework` and `cause` are null where the turn's facts are gone. */
  rework: Schema.NullOr(Flag),
  cause: Schema.NullOr(Cause),
  command: MaybeText,
  branch: MaybeText,
  did: Schema.Array(Schema.Literals(TURN_ACTS)),
  ...COSTS,
});
export type WorkTurnView = typeof WorkTurnView.Type;
