// The answers that a post-mortem has only when they are asked for. Programs rely on these names: add, never change.

import type { Cause } from "../../domain/work/vocabulary.ts";
import type { Tokens } from "../../harness/observation.ts";
import type { TimeKind } from "./examination.ts";
import type { Evidence } from "./finding.ts";

export interface AgentAt {
  readonly session: string;
  readonly harness: string;
  /** In its squad or its plan. */
  readonly name: string | null;
  readonly run: string | null;
  readonly stay: string | null;
  readonly step: string | null;
  /** Which of its run's stays in that step it was, from 1. */
  readonly nth: number | null;
  /** `ended` is after its last fact. */
  readonly doing: TimeKind | "ended";
  /** The programs and tools that it waited for. */
  readonly tools: readonly string[];
  /** The roles of those at work. */
  readonly subagents: readonly string[];
  readonly costUsd: number | null;
}

export interface WorkAt {
  readonly id: string;
  readonly name: string;
  /** The number of its latest turn. */
  readonly turn: number | null;
  /** Set if that turn was rework: which round it was in, from 1, and why. */
  readonly round: number | null;
  readonly cause: Cause | null;
  readonly costUsd: number | null;
  readonly reworkUsd: number | null;
}

export interface RunAt {
  readonly id: string;
  readonly name: string;
  readonly step: string;
  /** Since its last lap. A way back that has a maximum is here even if it was not taken. */
  readonly returns: readonly {
    readonly from: string;
    readonly to: string;
    readonly count: number;
    readonly max: number | null;
  }[];
  readonly costUsd: number | null;
}

export interface SeatAt {
  /** A codename, or a planned agent's id. */
  readonly name: string;
  readonly status: string;
  /** The globs that were its alone. */
  readonly owns: readonly string[];
  /** In a plan. Null for the scaffolds too. */
  readonly wave: number | null;
  /** Those that it had sent. */
  readonly messages: number;
  readonly costUsd: number | null;
}

/** A squad or a plan. */
export interface CrewAt {
  readonly id: string;
  readonly name: string;
  readonly phase: string;
  readonly seats: readonly SeatAt[];
  /** A plan has none but its seats. */
  readonly tasks: readonly {
    readonly id: string;
    readonly title: string;
    readonly owner: string | null;
    readonly status: string;
    readonly strikes: number;
  }[];
  /** The messages are each seat's. So are the dollars in a plan, for each agent that holds the seat. */
  readonly budget: { readonly usd: number | null; readonly messages: number };
  /** The open ones. */
  readonly gates: readonly { readonly name: string; readonly action: string }[];
  readonly costUsd: number | null;
}

export interface InstantView {
  /** Null for a time of day, if nothing has a date. */
  readonly instant: number | null;
  /** Against the subject's first and last facts. */
  readonly when: "before" | "during" | "after" | "unknown";
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  readonly agents: readonly AgentAt[];
  readonly work: readonly WorkAt[];
  readonly runs: readonly RunAt[];
  readonly squads: readonly CrewAt[];
  readonly plans: readonly CrewAt[];
  readonly unanswered: readonly string[];
}

/** One that is known only in part is null. */
export type Measures = Readonly<Record<"costUsd" | "activeMs" | "returns" | "reworkUsd", number | null>> & {
  /** Only of a piece of work. */
  readonly rounds?: number | null;
};

export interface Contrast {
  readonly own: Measures;
  readonly median: Measures;
  /** How many runs, or pieces of work, the median is of. */
  readonly runs: number;
}

export interface VersionView {
  readonly version: string;
  /** When its first run began. */
  readonly since: number | null;
  readonly runs: number;
  readonly median: Measures;
}

export interface Comparison {
  /** What is compared: a run or a piece of work. Both are null if the subject has neither. */
  readonly run: string | null;
  readonly work: string | null;
  /** The ids of the runs or the pieces that it is set against, oldest first. */
  readonly earlier: readonly string[];
  readonly overall: Contrast | null;
  /** A step's median is of the runs that went through it. */
  readonly steps: readonly (Contrast & { readonly step: string })[];
  /** The furthest above its median, in cost or failing that in time. Null if none is above. */
  readonly worstStep: string | null;
  /** Oldest first. A run that went on across two versions is in neither. */
  readonly versions: readonly VersionView[];
  /** From the version before this run's to its own, or to the next if it ran under the first. */
  readonly change: {
    readonly before: VersionView;
    readonly after: VersionView;
    readonly verdict: "better" | "worse" | "unclear" | "too-few";
  } | null;
  readonly unanswered: readonly string[];
}

export interface Limit {
  readonly kind: "usd" | "returns" | "rounds";
  readonly amount: number;
}

export interface Halt {
  readonly kind: "work" | "run" | "squad" | "plan" | "session";
  readonly id: string;
  readonly name: string;
  readonly verdict: "stopped" | "never" | "unknown";
  /** Why it is unknown, or what `never` leaves out. */
  readonly doubt: string | null;
  /** All that the cap counts. */
  readonly costUsd: number | null;
  readonly stop: {
    readonly at: number;
    readonly session: string;
    readonly stay: string;
    readonly step: string | null;
    readonly evidence: Evidence;
    readonly spentUsd: number | null;
    readonly afterUsd: number | null;
    /** Null if a harness does not show how long its turns took. */
    readonly afterActiveMs: number | null;
    readonly afterElapsedMs: number;
  } | null;
}

export interface WhatIf {
  readonly cap: Limit;
  /** Those that spent most after their stop come first. A cap on returns has only runs, and one on rounds only pieces. */
  readonly subjects: readonly Halt[];
}

/** A request, where it was read. */
export interface PricedLine {
  readonly file: string;
  readonly line: number;
  readonly at: number | null;
  readonly session: string;
  readonly stay: string | null;
  readonly subagent: string | null;
  readonly model: string | null;
  readonly tokens: Tokens;
  /** Null if it has no price. */
  readonly costUsd: number | null;
  readonly isEstimate: boolean;
}

export interface Explanation {
  readonly kind: "cost" | "rework" | "outside" | "step" | "stay" | "finding";
  /** A step's name, a stay's id or a finding's kind. Otherwise the same as `kind`. */
  readonly name: string;
  /** The figure. It is the sum of the lines and `differenceUsd`. */
  readonly costUsd: number | null;
  /** In order of time. */
  readonly lines: readonly PricedLine[];
  /** Below 0, what a finding's lines would have cost in any case. Above, what no line shows. */
  readonly differenceUsd: number;
}

export interface Answers {
  readonly at?: InstantView;
  readonly compare?: Comparison;
  readonly whatIf?: readonly WhatIf[];
  readonly explain?: Explanation;
}
