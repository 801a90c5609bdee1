// What the post-mortem learns from some sessions' tool calls.
import { Schema } from "effect";
import { TIME_KINDS } from "../vocabulary.ts";
import { Count, Figure, listOf, MaybeNumber, MaybeText, oneOf, Text, Texts } from "./fields.ts";

export const TimeKind = Schema.Literals(TIME_KINDS);
export type TimeKind = typeof TimeKind.Type;

/** Milliseconds. The kinds add up to `elapsedMs`. */
export const TimeSplit = Schema.Struct({
  elapsedMs: Figure,
  ...(Object.fromEntries(TIME_KINDS.map((kind) => [kind, Figure])) as Record<TimeKind, typeof Figure>),
});
export type TimeSplit = typeof TimeSplit.Type;

export const TimeView = Schema.Struct({
  ...TimeSplit.fields,
  /** By step, or in a squad or a plan by agent. The part that is in no step has no name. */
  parts: listOf({ workflow: MaybeText, name: MaybeText, ...TimeSplit.fields }),
});
export type TimeView = typeof TimeView.Type;

export const LastEdit = Schema.Struct({
  path: Text,
  at: MaybeNumber,
  /** What followed the edit. `unknown` is a command that may be a check, or a harness that does not show commands. */
  check: oneOf("passed", "failed", "step", "none", "unknown"),
  /** The command, the sub-agent or the step that checked. */
  by: MaybeText,
});
export type LastEdit = typeof LastEdit.Type;

/** What the figures leave out. Shares are from 0 to 1. */
export const CoverageView = Schema.Struct({
  /** The share of requests that have no price. */
  unpriced: Figure,
  /** The share of stays whose usage was not all recorded. */
  unseen: Figure,
  /** The share of the cost that was spent in no step. Null if no cost is known. */
  outside: MaybeNumber,
  /** How many sessions had their tool calls read for `time` and for findings. */
  examined: Count,
  /** What the data cannot answer, in sentences. */
  unanswered: Texts,
});

/** An agent's or a sub-agent's line in a timeline. Only the page is given it, so it needs no Schema. */
export interface Lane {
  readonly id: string;
  readonly session: string;
  /** The lane of the agent that launched the sub-agent. */
  readonly parent: string | null;
  /** A sub-agent's role. Null for a session's own agent. */
  readonly role: string | null;
  /** In order, and never overlapping. `stay` is an id among the post-mortem's stays. */
  readonly spans: readonly (readonly [from: number, to: number, kind: TimeKind, stay: string])[];
  /** Each priced request. */
  readonly spend: readonly (readonly [at: number, usd: number])[];
}
