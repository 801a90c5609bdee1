// An aggregate's state, kept level with its stream in the journal. Every change to orchestrated work goes through here.
import { randomBytes } from "node:crypto";
import { Clock, Effect, References } from "effect";
import { idsFor } from "../../domain/agent/ids.ts";
import { type Aggregate, type Decision, doDuties, execute, fold, play } from "../../domain/aggregate.ts";
import type { Untimed } from "../../domain/define-event.ts";
import type { Event } from "../../domain/event.ts";
import { Journal, type JournalError } from "./journal.ts";

export type TimedEvent = Extract<Event, { readonly at: number }>;

export interface Stream<State, Own, Command = never, Actor = never> {
  /** Read it anew each time: the state is replaced when a write fails. */
  readonly state: State;
  /** How many events the stream has. */
  readonly version: number;
  readonly isLive: boolean;
  /** Folds what other processes have recorded. */
  readonly sync: Effect.Effect<void, JournalError>;
  /** Records the moves that meet no objection. If another process wrote first, they are asked for again. */
  record(movesOf: (state: State, at: number) => Iterable<Untimed<Own>>): Effect.Effect<readonly Own[], JournalError>;
  execute(command: Command, actor: Actor): Effect.Effect<Decision<Own>, JournalError>;
  /** Records the duties of the state as of the last sync. */
  readonly doDuties: Effect.Effect<readonly Own[], JournalError>;
  /** Calls a function whenever the stream has grown. Gives the way to stop. */
  listen(listener: () => void): () => void;
}

/** Gives undefined if there is no such stream, or if it was imported: nothing acts on imported work. */
export const openStream = Effect.fnUntraced(function* <State, Own extends TimedEvent, Command, Actor>(
  aggregate: Aggregate<State, Own, Command, Actor>,
  name: string,
) {
  const journal = yield* Journal;
  if (yield* journal.isImported(name)) return undefined;
  const read = (after: number) => Effect.map(journal.read(name, after), (events) => events as Own[]);
  const past = yield* read(0);
  const folded = fold(aggregate, past);
  if (!folded) return undefined;
  const listeners = new Set<() => void>();
  let state: State = folded;
  /** Zero while the state may hold events that the journal does not. */
  let version = past.length;

  function advance(count: number): void {
    version += count;
    if (count > 0) for (const listener of listeners) queueMicrotask(listener);
  }
  const sync = Effect.gen(function* () {
    const events = yield* read(version);
    if (version === 0) state = fold(aggregate, events) ?? state;
    else for (const event of events) aggregate.evolve(state, event);
    advance(events.length);
  });
  const write = <Outcome extends Decision<Own>>(
    change: (at: number) => Outcome,
  ): Effect.Effect<Outcome, JournalError> =>
    Effect.gen(function* () {
      const outcome = change(yield* Clock.currentTimeMillis);
      if (!("events" in outcome) || outcome.events.length === 0) return outcome;
      const expectedVersion = version;
      version = 0;
      yield* Effect.tapError(journal.append({ stream: name, expectedVersion, events: outcome.events }), () => sync);
      version = expectedVersion;
      advance(outcome.events.length);
      return outcome;
    }).pipe(Effect.catchTag("VersionConflict", () => write(change)));
  // The journal is synchronous, so no other fiber can see a state between its change and its commit.
  const alone = Effect.provideService(References.PreventSchedulerYield, true);
  const eventsOf = (change: (at: number) => Own[]) =>
    Effect.map(
      write((at) => ({ events: change(at) })),
      ({ events }) => events,
    );
  const duties = eventsOf((at) =>
    doDuties(aggregate, state, { at, newAgentId: () => idsFor(at, randomBytes(3).toString("hex")).agent(0) }),
  );

  const stream: Stream<State, Own, Command, Actor> = {
    get state() {
      return state;
    },
    get version() {
      return version;
    },
    get isLive() {
      return aggregate.isLive(state);
    },
    sync: alone(sync),
    record: (movesOf) =>
      alone(
        Effect.andThen(
          sync,
          eventsOf((at) => play(aggregate, state, movesOf(state, at), at)),
        ),
      ),
    execute: (command, actor) =>
      alone(
        Effect.andThen(
          sync,
          write((at) => execute(aggregate, state, command, actor, at)),
        ),
      ),
    doDuties: alone(Effect.suspend(() => (version === 0 ? Effect.andThen(sync, duties) : duties))),
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
  return stream;
});
