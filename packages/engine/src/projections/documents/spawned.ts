// Background agents and teams as commands and tools give them. Programs rely on these names: add, never change.
import type { Status } from "./status.ts";

interface GateView {
  readonly id: string;
  readonly action: string;
  readonly reason: string;
  readonly since: number;
}

export interface SpawnedView {
  readonly id: string;
  readonly status: Status;
  /** Why it is waiting, or has not started yet. */
  readonly waitingFor: "gate" | "usage limit" | "slot" | "teammate" | null;
  /** Why it failed or was stopped. */
  readonly reason: string | null;
  readonly role: string | null;
  readonly team: string | null;
  readonly harness: string;
  readonly model: string | null;
  readonly project: string;
  /** The harness's own id, which `escouade replay` takes. */
  readonly session: string | null;
  /** The start of its task. */
  readonly task: string;
  readonly spawnedAt: number;
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  /** When its usage limit ends, where the harness says. */
  readonly resetsAt: number | null;
  readonly gates: readonly GateView[];
  /** What the policy refused it. */
  readonly refusals: readonly string[];
  /** What it changed outside what it owns. */
  readonly violations: readonly string[];
  readonly warnings: readonly string[];
  /** These three are known once it has settled. */
  readonly exitCode: number | null;
  readonly costUsd: number | null;
  readonly overshootUsd: number | null;
}

export interface WakeUpView {
  /** The same each time, should a crash repeat it. */
  readonly id: string;
  readonly text: string;
}
