import { setTimeout as sleep } from "node:timers/promises";

/**
 * Lets many callers share a costly look at the world. Each gets one that began after it asked, so none is stale.
 * Looks never overlap, and rest between them.
 */
export function coalesce<T>(look: () => Promise<T>, restMs: number): () => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  let restsUntil = 0;

  async function lookNext(): Promise<T> {
    await last;
    await sleep(Math.max(0, restsUntil - performance.now()));
    next = undefined;
    const result = look().finally(() => {
      restsUntil = performance.now() + restMs;
    });
    last = result.catch(() => {});
    return result;
  }
  return () => (next ??= lookNext());
}
