// The body of a reader thread.
import { parentPort, workerData } from "node:worker_threads";
import type { Adapter } from "../../harness/kit/contract.ts";
import { claimTasks, type ReadQueue, readSource } from "./task.ts";

export async function serveReadings(adapters: readonly Adapter[]): Promise<void> {
  const assignment = workerData as ReadQueue;
  for (const index of claimTasks(assignment)) {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
    for await (const delivery of readSource(adapters, assignment, index)) parentPort?.postMessage(delivery);
  }
}
