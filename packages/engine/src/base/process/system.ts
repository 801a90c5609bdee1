// What an operating system must tell and do for a tree of processes to be ended.

/** This variable is set for an agent, and so for all that it starts, even what leaves its group or loses its parent. */
export const MARK = "ESCOUADE_AGENT_MARK";

export interface Process {
  readonly pid: number;
  readonly parent: number;
  /** Its process group and session, each numbered after the process that founded it. */
  readonly groups: readonly number[];
  /** The start time in the system's own unit. With the pid, it tells one process from any other. */
  readonly startedAt: number;
  readonly mark: string | undefined;
  readonly isZombie: boolean;
}

export type SignalKind = "terminate" | "freeze" | "kill";

export interface ProcessTable {
  list(): Promise<readonly Process[]>;
  /** What tells a child, started a moment ago at `since`, from a later process with its pid. */
  identityOf(pid: number, since: number): string | null;
  hasIdentity(process: Process, identity: string): boolean;
  send(order: SignalKind, pids: readonly number[]): Promise<void>;
  /** A variable's value in the nearest ancestor of this process that has it. */
  variableAbove(name: string): string | undefined;
}
