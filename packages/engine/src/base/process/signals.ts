import { orUndefined } from "../errors.ts";
import type { SignalKind } from "./system.ts";

const SIGNALS: Record<SignalKind, readonly NodeJS.Signals[]> = {
  // A stopped process handles no signal until it is continued.
  terminate: ["SIGTERM", "SIGCONT"],
  freeze: ["SIGSTOP"],
  kill: ["SIGKILL"],
};

export async function sendSignals(order: SignalKind, pids: readonly number[]): Promise<void> {
  // A process may be gone, or be another user's. The next list of processes tells which.
  for (const pid of pids) for (const signal of SIGNALS[order]) orUndefined(() => process.kill(pid, signal));
}
