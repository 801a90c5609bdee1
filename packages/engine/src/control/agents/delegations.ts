// The streams of delegations.
import { Effect } from "effect";
import { type Actor, type Command, delegationAggregate } from "../../domain/agent/aggregate.ts";
import type { Delegation } from "../../domain/agent/delegation.ts";
import type { DelegationEvent } from "../../domain/agent/events.ts";
import { streamOf } from "../../domain/agent/ids.ts";
import { DELEGATION } from "../../domain/agent/kind.ts";
import { openStream, type Stream } from "../../store/journal/aggregate-stream.ts";
import { Journal } from "../../store/journal/journal.ts";

export type DelegationStream = Stream<Delegation, DelegationEvent, Command, Actor>;

/** `id` is an agent's or a team's. */
export const openDelegation = (id: string) => openStream(delegationAggregate, streamOf(id) ?? "");

/** Keeps delegations open, for a process that looks at them again and again. */
export class DelegationCache {
  readonly #streams = new Map<string, DelegationStream>();
  #sequence = 0;

  /** Oldest first. */
  get streams(): DelegationStream[] {
    return [...this.#streams.values()];
  }

  /** Gives the streams that have changed. */
  readonly sync = Effect.gen({ self: this }, function* () {
    const changed: DelegationStream[] = [];
    const names = yield* (yield* Journal).changedStreams(DELEGATION.prefix, this.#sequence);
    for (const { stream: name } of names) {
      const known = this.#streams.get(name);
      if (known) yield* known.sync;
      const stream = known ?? (yield* openStream(delegationAggregate, name));
      if (!stream) continue;
      this.#streams.set(name, stream);
      changed.push(stream);
    }
    this.#sequence = names.reduce((last, { sequence }) => Math.max(last, sequence), this.#sequence);
    return changed;
  });

  drop(isDone: (delegation: Delegation) => boolean): void {
    for (const [name, { state }] of this.#streams) if (isDone(state)) this.#streams.delete(name);
  }
}
