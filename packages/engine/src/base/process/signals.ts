import type { Order } from "./system.ts";

const SIGNALS: Record<Order, readonly NodeJS.Signals[]> = {
  // A stopped process handles no signal until it is continued.
  terminate: ["SIGTERM", "SIGCONT"],
  freeze: ["SIGSTOP"],
  kill: ["SIGKILL"],
};

export async function sendSignals(order: Order, pids: readonly number[]): Promise<void> {
  for (const pid of pids) {
    try {
      for (const signal of SIGNALS[order]) process.kill(pid, signal);
    } catch {
      // It is gone, or it is another user's. The next look tells which.
    }
  }
}
