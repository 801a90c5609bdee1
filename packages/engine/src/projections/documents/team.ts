// What `replay --everyone` adds to a post-mortem.
import { Schema } from "effect";
import { Count, Flag, listOf, MaybeText, oneOf, pick, Text, Texts } from "./fields.ts";
import { TIMES, Totals } from "./totals.ts";

export const SessionSummary = Schema.Struct({
  sessions: Count,
  runs: Count,
  projects: Count,
  brokenRules: Count,
  harnesses: Texts,
  ...TIMES,
  /** What harnesses do not show, and of how many sessions. */
  gaps: listOf({ harness: Text, missing: Texts, sessions: Count }),
  /** Whether a step's cost is unknown, so that the share of rework is too. */
  hasUnknownStep: Flag,
});
export type SessionSummary = typeof SessionSummary.Type;

/** One person's, machine's or project's part. Its figures are those of a replay of that part alone. */
export const TeamShare = Schema.Struct({
  key: MaybeText,
  ...Totals.fields,
  ...pick(SessionSummary, "sessions", "runs", "brokenRules", "harnesses", "endedAt"),
  pieces: Count,
  people: Texts,
  machines: Texts,
});
export type TeamShare = typeof TeamShare.Type;

export const Everyone = Schema.Struct({
  ...SessionSummary.fields,
  /** How many pieces of work there are. */
  pieces: Count,
  /** The database's URL, with no password. */
  database: Text,
  /** Costliest first. */
  by: Schema.Record(oneOf("person", "machine", "project"), Schema.Array(TeamShare)),
});
export type Everyone = typeof Everyone.Type;
