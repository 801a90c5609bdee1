// The fixed words of the documents. They are kept apart from the Schemas, so that using them does not load Effect.

export const STATUSES = [
  "starting",
  "working",
  "waiting",
  "idle",
  "stalled",
  "done",
  "failed",
  "canceled",
  "retired",
] as const;

export const WAITS = ["permission", "question", "gate", "brake", "usage limit"] as const;

export const GROUPINGS = [
  "session",
  "day",
  "branch",
  "model",
  "harness",
  "project",
  "subagent",
  "command",
  "work",
] as const;

/** `unknown` is time of which the harness shows too little to tell, such as a long gap with no record. */
export const TIME_KINDS = ["model", "tools", "subagents", "person", "peer", "limit", "unknown"] as const;

/** What a turn can be shown to have done, in the order that it is listed. */
export const TURN_ACTS = ["edit", "check", "commit", "push", "open-pull-request", "merge-pull-request"] as const;

/** The kinds of finding that make `replay --check` fail. */
export const BROKEN_RULES = [
  "return-over-max",
  "loop-over-max",
  "third-attempt",
  "message-budget",
  "retired-id",
  "two-owners",
  "criteria-unmet",
  "wrote-outside",
] as const;

/** The kinds of finding whose `costUsd` is an estimate of what their action would have saved. */
export const SAVINGS = [
  "command-failing",
  "file-rewritten",
  "repeated-error",
  "cache-lost",
  "large-context",
  "carried-context",
  "many-rounds",
] as const;
