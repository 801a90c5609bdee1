import { Effect } from "effect";

interface Kept {
  readonly dependsOn: string;
  readonly value: unknown;
}

/** Results that a long-lived process keeps in memory for as long as they hold and are asked for. */
export class Memo {
  #young = new Map<string, Kept>();
  #old = new Map<string, Kept>();

  get<Value, Failure, Needs>(
    name: string,
    dependsOn: string,
    make: Effect.Effect<Value, Failure, Needs>,
  ): Effect.Effect<Value, Failure, Needs> {
    return Effect.suspend(() => {
      const kept = this.#young.get(name) ?? this.#old.get(name);
      const found = kept?.dependsOn === dependsOn ? Effect.succeed(kept.value as Value) : make;
      return Effect.tap(found, (value) => Effect.sync(() => this.#young.set(name, { dependsOn, value })));
    });
  }

  /** Forgets what has not been asked for since the sweep before. */
  sweep(): void {
    this.#old = this.#young;
    this.#young = new Map();
  }
}
