// The body of a reader thread.
import { parentPort, workerData } from "node:worker_threads";
import type { Adapter } from "../adapter/contract.ts";
import { claims, perform, type Task } from "./task.ts";

export interface Assignment {
  readonly tasks: readonly Task[];
  readonly counter: Int32Array;
}

export function serveReadings(adapters: readonly Adapter[]): void {
  const { tasks, counter } = workerData as Assignment;
  for (const index of claims(counter, tasks)) {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
    for (const delivery of perform(adapters, tasks, index)) parentPort?.postMessage(delivery);
  }
}
