// Agents as `escouade agents --json` gives them. Programs rely on these names: add, never change.
// Times are epoch milliseconds, and null stands for what is not known.

import type { StayView } from "./postmortem.ts";
import type { SpawnedView } from "./spawned.ts";
import type { Status } from "./status.ts";
import type { Spend } from "./totals.ts";

export const WAITS = ["permission", "question", "gate", "brake", "usage limit"] as const;
export type Wait = (typeof WAITS)[number];

export interface Standing {
  readonly status: Status;
  readonly waitingFor: Wait | null;
  readonly needsPerson: boolean;
  /** When it came to have this status. */
  readonly since: number | null;
}

interface Count {
  readonly done: number;
  readonly total: number;
}

/** What the workflow's state files say. */
export interface StateProgress {
  readonly phase: Count | null;
  readonly checked: Count | null;
}

/** Where an agent is in the last workflow that it entered. */
export interface Position extends Pick<StayView, "returned" | "overMax" | "rework"> {
  readonly id: string;
  readonly name: string;
  readonly run: string;
  /** Null, like `pass`, when it has gone outside. */
  readonly step: string | null;
  /** The run's nth stay in this step. */
  readonly pass: number | null;
  /** In a prompt loop, how many turns the run has played. */
  readonly turn: number | null;
  /** When it entered the step, or went outside. */
  readonly since: number | null;
  /** Whether another session has taken the run further. */
  readonly isLeftBehind: boolean;
  readonly runCostUsd: number | null;
  readonly progress: StateProgress | null;
}

/** A brake that has tripped, and that nobody has lifted. */
export interface TripView {
  readonly brake: string;
  readonly reason: string;
  /** Otherwise it was only observed, and the agent goes on. */
  readonly enforced: boolean;
  readonly at: number | null;
}

export interface AgentView extends Standing, Spend {
  /** Its session's, unless Escouade spawned it. */
  readonly id: string;
  readonly session: string | null;
  readonly spawned: SpawnedView | null;
  readonly name: string;
  readonly harness: string;
  readonly project: string | null;
  readonly branch: string | null;
  readonly model: string | null;
  readonly startedAt: number | null;
  readonly lastSeenAt: number | null;
  /** The tool that is running, or that waits for permission. */
  readonly tool: string | null;
  /** Those that are running. */
  readonly subagents: readonly string[];
  readonly workflow: Position | null;
  readonly trips: readonly TripView[];
  /** What its harness does not show. */
  readonly missing: readonly string[];
}

export interface Board {
  readonly at: number;
  /** Those who need a person come first. */
  readonly agents: readonly AgentView[];
  /** Recent agents that are past the limit of the list. */
  readonly more: number;
  /** In the other projects that may be seen. */
  readonly elsewhere: { readonly working: number; readonly needPerson: number };
  readonly warnings: readonly string[];
}
