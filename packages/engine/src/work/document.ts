// Pieces of work as a post-mortem gives them. Programs rely on these names: add, never change.
import type { LastEdit } from "../inquiry/document.ts";
import type { Spend } from "../postmortem/document.ts";
import type { Evidence } from "../postmortem/finding.ts";

/** `return` is a workflow's. The others are inferred. */
export const CAUSES = ["review", "check", "correction", "return"] as const;
export type Cause = (typeof CAUSES)[number];

/** What marked some rework, in the words that `--explain` uses. */
export const SIGNALS = {
  "review-read": "The agent read a pull request's review comments.",
  "review-command": "A review command was under way.",
  "review-named": "The prompt spoke of a review.",
  "ci-read": "The agent read the results of CI.",
  "check-named": "The prompt said that a check had failed.",
  "commit-refused": "A commit was refused, and the agent changed files.",
  complaint: "The prompt said that the work was wrong.",
  "failure-pasted": "The prompt held a pasted failure.",
  "fault-named": "The prompt said that something did not work.",
  return: "The run went back to an earlier step.",
  marked: "A person marked it.",
} as const;
export type Signal = keyof typeof SIGNALS;

/** From the least to the most final. */
export const DELIVERIES = ["committed", "pushed", "pull-request", "merged"] as const;
export type Delivery = (typeof DELIVERIES)[number];

export type NameSource =
  "team" | "pull-request" | "plan" | "ticket" | "title" | "command" | "commit" | "branch" | "file" | "none";

/** A stretch of rework with one cause. */
export interface Round {
  readonly cause: Cause;
  readonly costUsd: number | null;
  readonly activeMs: number | null;
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  /** Its turns, by their `number` in the piece. */
  readonly turns: readonly number[];
  readonly signal: Signal;
  readonly evidence: Evidence;
}

export interface WorkView extends Spend {
  readonly id: string;
  readonly name: string;
  readonly namedBy: NameSource;
  readonly project: string | null;
  /** Ids, in order. */
  readonly sessions: readonly string[];
  readonly runs: readonly string[];
  readonly branches: readonly string[];
  readonly pullRequests: readonly number[];
  readonly tickets: readonly string[];
  /** The furthest that its sessions show it to have gone. A person may have taken it further by hand. */
  readonly delivered: Delivery | null;
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  readonly turns: number;
  readonly filesWritten: number;
  /** `firstTryUsd`, `reworkUsd` and `reworkUnknownUsd` add up to `costUsd`. The first two are null if no turn can be judged. */
  readonly firstTryUsd: number | null;
  readonly reworkUsd: number | null;
  readonly reworkMs: number | null;
  /** What the turns cost whose facts are gone. */
  readonly reworkUnknownUsd: number;
  readonly rounds: readonly Round[];
  /** Null if it edited no code. */
  readonly lastEdit: LastEdit | null;
}

export interface CauseView {
  readonly cause: Cause;
  readonly rounds: number;
  readonly costUsd: number | null;
  readonly activeMs: number | null;
}

/** A person's prompt, and all that the agent and its sub-agents did for it. */
export interface WorkTurnView {
  readonly id: string;
  readonly session: string;
  /** Where its prompt was read. */
  readonly file: string;
  readonly line: number;
  readonly at: number | null;
  readonly endedAt: number | null;
  /** Null for talk and housekeeping that serve no piece. */
  readonly work: string | null;
  /** Its rank in that piece, from 1. `escouade work split` and `mark` take it. */
  readonly number: number | null;
  /** Both are null where the facts are gone. */
  readonly rework: boolean | null;
  readonly cause: Cause | null;
  readonly command: string | null;
  readonly branch: string | null;
  /** Which of these it did, in this order. */
  readonly did: readonly ("edit" | "check" | "commit" | "push" | "open-pull-request" | "merge-pull-request")[];
  readonly costUsd: number | null;
  readonly activeMs: number | null;
}
