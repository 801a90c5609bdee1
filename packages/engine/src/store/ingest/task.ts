// Reading one source. It runs on any thread, so it imports neither Effect nor SQLite.
import { existsSync } from "node:fs";
import { isMissing, reasonOf } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import type { Json } from "../../base/json.ts";
import type { Adapter, Channel, Piece, Source } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import { contentOf, type SourceAppend } from "../journal/append.ts";
import { readSpool } from "./spool.ts";

export interface ReadTask {
  readonly harness: string;
  readonly channel: Channel;
  readonly adapterVersion: number;
  readonly source: Source;
  readonly expectedVersion: number;
  /** Null to begin a new reading. */
  readonly position: Json | null;
  readonly unreadBytes: number;
}

export interface ReadQueue {
  readonly tasks: readonly ReadTask[];
  readonly host: Host;
  readonly counter: Int32Array;
}

/** A thread's progress on the task at an index. */
export interface ReadResult {
  readonly task: number;
  readonly append: SourceAppend | null;
  readonly isLast: boolean;
  /** Why the reading stopped short. */
  readonly failure?: string | undefined;
}

export async function* readSource(
  adapters: readonly Adapter[],
  { tasks, host }: ReadQueue,
  index: number,
): AsyncGenerator<ReadResult> {
  const task = tasks[index];
  const adapter = adapters.find(({ harness }) => harness === task?.harness);
  if (!task || !adapter) return;
  const { harness, channel, adapterVersion, source, position } = task;
  const isUntimed = channel === "transcript" && adapter.abilities.transcript.time !== true && !source.isTimed;
  let count = 0;
  const appendOf = (piece: Piece, isEnd: boolean): SourceAppend => ({
    harness,
    channel,
    path: source.path,
    adapterVersion,
    begins: piece.restarted ? "rewritten" : count === 0 && task.position === null ? "new" : null,
    expectedVersion: task.expectedVersion + count++,
    end: isEnd ? { stamp: source.stamp, bytes: source.bytes } : null,
    ...contentOf(harness, piece, isUntimed ? (statOf(source.path)?.mtime.getTime() ?? null) : null),
  });

  // Each piece waits for the next, since only then is it known whether it was the last.
  let pending: Piece | undefined;
  try {
    for await (const piece of channel === "transcript"
      ? adapter.read(source, position, host)
      : readSpool(source.path, position)) {
      const previous = pending;
      pending = piece;
      if (previous) yield { task: index, append: appendOf(previous, false), isLast: false };
    }
  } catch (error) {
    // A file that was deleted since it was listed is no failure.
    const failure = isMissing(error) && !existsSync(source.path) ? undefined : reasonOf(error) + reached(pending);
    yield { task: index, append: pending ? appendOf(pending, false) : null, isLast: true, failure };
    return;
  }
  yield { task: index, append: pending ? appendOf(pending, true) : null, isLast: true };
}

function reached(piece: Piece | undefined): string {
  const lines = Array.from(piece?.observations.values() ?? [], (facts) => facts.at(-1)?.line ?? 0);
  const line = lines.reduce((a, b) => Math.max(a, b), 0);
  return line > 0 ? ` (it was read up to line ${line})` : "";
}

const WARM_UP_TASKS = 16;

/**
 * Sorts the largest first, so that no thread is left alone with a large source at the end. A few of every size go
 * ahead: code that is optimised before it has met each kind of file is thrown away and compiled again.
 */
export function inReadingOrder(tasks: readonly ReadTask[]): ReadTask[] {
  const stride = Math.ceil(tasks.length / WARM_UP_TASKS);
  const isSample = (index: number): boolean => index % stride === stride - 1;
  const sorted = tasks.toSorted((a, b) => b.unreadBytes - a.unreadBytes);
  return [...sorted.filter((_, index) => isSample(index)), ...sorted.filter((_, index) => !isSample(index))];
}

/** Threads share one counter, and each takes the next task as it comes free. */
export function* claimTasks({ counter, tasks }: ReadQueue): Generator<number> {
  for (let index = Atomics.add(counter, 0, 1); index < tasks.length; index = Atomics.add(counter, 0, 1)) yield index;
}
