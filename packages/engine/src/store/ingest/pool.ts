import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import { claimTasks, type ReadQueue, type ReadResult, type ReadTask, readSource } from "./task.ts";

/** A thread takes about as long to start as this many bytes take to read. */
const BYTES_PER_THREAD = 24 * 2 ** 20;
const MAX_THREADS = 7;
/** Deliveries are gathered for this long, and then share one commit. */
const GATHER_MS = 60;

/** Reads on this thread and on as many others as are worth starting. Each task's deliveries come in order. */
export async function* readAll(
  adapters: readonly Adapter[],
  tasks: readonly ReadTask[],
  host: Host,
  readerModule: URL | undefined,
): AsyncGenerator<ReadResult[]> {
  const assignment: ReadQueue = {
    tasks,
    host: { home: host.home, env: { ...host.env } },
    counter: new Int32Array(new SharedArrayBuffer(4)),
  };
  const bytes = tasks.reduce((sum, { unreadBytes }) => sum + unreadBytes, 0);
  const worthwhile = Math.min(tasks.length - 1, Math.floor(bytes / BYTES_PER_THREAD));
  const wanted = Math.min(availableParallelism() - 1, MAX_THREADS, worthwhile);
  const gathered: ReadResult[] = [];
  const unfinished = new Set(tasks.keys());
  const threads = new Set<Worker>();
  let wake = (): void => {};
  const receive = (delivery: ReadResult): void => {
    gathered.push(delivery);
    if (delivery.isLast) unfinished.delete(delivery.task);
    wake();
  };

  for (let started = 0; readerModule && started < wanted; started++) {
    const thread = new Worker(readerModule, { workerData: assignment });
    threads.add(thread);
    thread.on("message", receive);
    // What a failed thread leaves undone is read below, where its error can be reported.
    thread.on("error", () => {});
    thread.on("exit", () => {
      threads.delete(thread);
      wake();
    });
  }

  async function* readHere(indexes: Iterable<number>): AsyncGenerator<ReadResult[]> {
    let since = performance.now();
    for (const index of indexes) {
      for await (const delivery of readSource(adapters, assignment, index)) {
        receive(delivery);
        if (performance.now() - since < GATHER_MS) continue;
        await setImmediate();
        yield gathered.splice(0);
        since = performance.now();
      }
    }
  }

  try {
    yield* readHere(claimTasks(assignment));
    while (unfinished.size > 0 && threads.size > 0) {
      if (gathered.length > 0) yield gathered.splice(0);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    yield* readHere([...unfinished]);
    yield gathered.splice(0);
  } finally {
    for (const thread of threads) void thread.terminate();
  }
}
