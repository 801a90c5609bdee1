// Answers that were costly to make, and are made again only at a pace that their cost allows.
import { Effect } from "effect";

/** An answer that takes less time than this is always up to date. */
const CHEAP_MS = 150;
/** A costlier answer is reused for this many times what it took, so a busy agent costs a tenth of a core. */
const PACE = 9;
const MAX_STANDS_MS = 30_000;

interface Entry<Value> {
  readonly revision: string;
  readonly value: Value;
  readonly standsUntil: number;
}

export class ThrottledCache<Value> {
  readonly #entry = new Map<string, Entry<Value>>();
  readonly #size: number;
  /** When the first answer that was given out of date may be made again. */
  #dueAt = Number.POSITIVE_INFINITY;

  constructor(size = Number.POSITIVE_INFINITY) {
    this.#size = size;
  }

  get<Failure, Needs>(name: string, revision: string, make: Effect.Effect<Value, Failure, Needs>) {
    return Effect.suspend(() => {
      const entry = this.#entry.get(name);
      const began = performance.now();
      if (entry?.revision === revision) return Effect.succeed(entry.value);
      if (entry && began < entry.standsUntil) {
        this.#dueAt = Math.min(this.#dueAt, entry.standsUntil);
        return Effect.succeed(entry.value);
      }
      return Effect.map(make, (value) => {
        const now = performance.now();
        // The first answer may have had to fold every session, which says nothing of the next one's cost.
        const standsMs = !entry || now - began < CHEAP_MS ? 0 : Math.min((now - began) * PACE, MAX_STANDS_MS);
        this.#entry.delete(name);
        this.#entry.set(name, { revision, value, standsUntil: now + standsMs });
        for (const oldest of this.#entry.keys()) if (this.#entry.size > this.#size) this.#entry.delete(oldest);
        return value;
      });
    });
  }

  /** True once for answers that were given out of date, when asking again would bring them up to date. */
  takeDue(): boolean {
    const isDue = performance.now() >= this.#dueAt;
    if (isDue) this.#dueAt = Number.POSITIVE_INFINITY;
    return isDue;
  }

  /** Stops reusing outdated answers, for when a person is waiting to see a change. */
  expire(): void {
    for (const [name, entry] of this.#entry) this.#entry.set(name, { ...entry, standsUntil: 0 });
  }
}
