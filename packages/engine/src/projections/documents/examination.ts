// A close look at some sessions, as the post-mortem gives it. Programs rely on these names: add, never change.

/** `unknown` is time of which the harness shows too little to tell, such as a long gap with no record. */
export const TIME_KINDS = ["model", "tools", "subagents", "person", "peer", "limit", "unknown"] as const;
export type TimeKind = (typeof TIME_KINDS)[number];

/** Milliseconds. The kinds add up to `elapsedMs`. */
export interface TimeSplit extends Readonly<Record<TimeKind, number>> {
  readonly elapsedMs: number;
}

export interface TimeView extends TimeSplit {
  /** By step, or in a squad or a plan by agent. What is in no step has no name. */
  readonly parts: readonly (TimeSplit & { readonly workflow: string | null; readonly name: string | null })[];
}

export interface LastEdit {
  readonly path: string;
  readonly at: number | null;
  /** What followed it. `unknown` is a command that may be a check, or a harness that does not show commands. */
  readonly check: "passed" | "failed" | "step" | "none" | "unknown";
  /** The command, the sub-agent or the step that checked. */
  readonly by: string | null;
}

/** What the figures leave out. Shares are from 0 to 1. */
export interface CoverageView {
  /** Of the requests. */
  readonly unpriced: number;
  /** Of the stays: those whose usage was not all recorded. */
  readonly unseen: number;
  /** Of the cost: what was spent in no step. Null if no cost is known. */
  readonly outside: number | null;
  /** How many sessions had their tool calls read for `time` and for findings. */
  readonly examined: number;
  /** What the data cannot answer, in sentences. */
  readonly unanswered: readonly string[];
}

/** An agent's or a sub-agent's line in a timeline. */
export interface Lane {
  readonly id: string;
  readonly session: string;
  /** The lane of the agent that launched it. */
  readonly parent: string | null;
  /** A sub-agent's role. Null for a session's own agent. */
  readonly role: string | null;
  /** In order, and never overlapping. `stay` is an id among the post-mortem's stays. */
  readonly spans: readonly (readonly [from: number, to: number, kind: TimeKind, stay: string])[];
  /** Each priced request. */
  readonly spend: readonly (readonly [at: number, usd: number])[];
}
