// Costly results, kept under a name for as long as what they were computed from stays the same.
import { Effect } from "effect";

/** Holds one value per name. The revision is any text that changes when the value's inputs do. */
export interface Cache {
  get<Value>(name: string, revision: string): Value | undefined;
  put(name: string, revision: string, value: unknown): void;
}

export type Computation<Value, Failure, Needs> = Effect.Effect<Value, Failure, Needs> | (() => Value);

/** The cached value, or else the result of an Effect or a plain function, which is cached unless it is undefined. */
export const cached = <Value, Failure = never, Needs = never>(
  cache: Cache,
  name: string,
  revision: string,
  compute: Computation<Value, Failure, Needs>,
): Effect.Effect<Value, Failure, Needs> =>
  Effect.suspend(() => {
    const known = cache.get<Value>(name, revision);
    if (known !== undefined) return Effect.succeed(known);
    return Effect.map(Effect.isEffect(compute) ? compute : Effect.sync(compute), (value) => {
      if (value !== undefined) cache.put(name, revision, value);
      return value;
    });
  });

interface Entry {
  readonly revision: string;
  readonly value: unknown;
}

/** A cache for a long-lived process, which sweeps it now and then. */
export class MemoryCache implements Cache {
  #recent = new Map<string, Entry>();
  #older = new Map<string, Entry>();

  get<Value>(name: string, revision: string): Value | undefined {
    const entry = this.#recent.get(name) ?? this.#older.get(name);
    if (entry?.revision !== revision) return undefined;
    this.#recent.set(name, entry);
    return entry.value as Value;
  }

  put(name: string, revision: string, value: unknown): void {
    this.#recent.set(name, { revision, value });
  }

  /** Forgets the values that have not been asked for since the previous sweep. */
  sweep(): void {
    this.#older = this.#recent;
    this.#recent = new Map();
  }
}
