// Pieces of work as a post-mortem gives them. Programs rely on these names: add, never change.
import type { Cause, Delivery, NameSource, Signal } from "../../domain/work/vocabulary.ts";
import type { LastEdit } from "./examination.ts";
import type { Evidence } from "./finding.ts";
import type { Spend } from "./totals.ts";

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
