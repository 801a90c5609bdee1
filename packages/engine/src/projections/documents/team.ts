// What `replay --everyone` adds to a post-mortem. Programs rely on these names: add, never change.
import type { Totals } from "./totals.ts";

/** One person's, machine's or project's part. Its figures are those of a replay of that part alone. */
export interface Share
  extends Totals,
    Pick<SessionSummary, "sessions" | "runs" | "brokenRules" | "harnesses" | "endedAt"> {
  readonly key: string | null;
  readonly pieces: number;
  readonly people: readonly string[];
  readonly machines: readonly string[];
}

export interface Everyone extends SessionSummary {
  /** Of work. */
  readonly pieces: number;
  /** With no password. */
  readonly database: string;
  /** Costliest first. */
  readonly by: Readonly<Record<"person" | "machine" | "project", readonly Share[]>>;
}

export interface SessionSummary {
  readonly sessions: number;
  readonly runs: number;
  readonly projects: number;
  readonly brokenRules: number;
  readonly harnesses: readonly string[];
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  /** What harnesses do not show, and of how many sessions. */
  readonly gaps: readonly {
    readonly harness: string;
    readonly missing: readonly string[];
    readonly sessions: number;
  }[];
  /** Whether a step's cost is unknown, so that the share of rework is too. */
  readonly hasUnknownStep: boolean;
}
