// The shape that every kind of orchestrated work has, and the three ways in which its state moves on.
import type { Untimed } from "./define-event.ts";

interface Timed {
  readonly type: string;
  readonly at: number;
}

/** What duties need from outside, since the domain reads no clock and draws no random number. */
export interface DutyContext {
  readonly at: number;
  newAgentId(): string;
}

/** The rules of one kind of work. A move is a proposed event that has no time yet. Only `evolve` changes a state. */
export interface Aggregate<State, Event extends Timed, Command = never, Actor = never> {
  /** Gives the state after a stream's first event, or undefined if that event does not open this kind. */
  open(first: { readonly type: string }): State | undefined;
  /** Applies an event in place. What has happened is never refused. */
  evolve(state: State, event: Event): void;
  /** Says why an event may not be recorded now. */
  objection(state: State, event: Event): string | undefined;
  /** Gives the moves that carry out a command, or the reason for refusing it. */
  decide(state: State, command: Command, actor: Actor, at: number): readonly Untimed<Event>[] | string;
  /** Gives the moves that the engine makes by itself. */
  duties(state: State, context: DutyContext): Iterable<Untimed<Event>>;
  /** Whether the work needs a supervisor now. */
  isLive(state: State): boolean;
}

export type Decision<Event> = { readonly events: readonly Event[] } | { readonly refusal: string };

/** A driver looks at the world again after this many duties, so that a long chain of them cannot starve it. */
const MAX_DUTIES = 200;

const timed = <Event extends Timed>(move: Untimed<Event>, at: number): Event => ({ ...move, at }) as unknown as Event;

/** Applies each move that meets no objection, and gives their events. */
export function play<State, Event extends Timed>(
  aggregate: Pick<Aggregate<State, Event>, "evolve" | "objection">,
  state: State,
  moves: Iterable<Untimed<Event>>,
  at: number,
): Event[] {
  const events: Event[] = [];
  for (const move of moves) {
    const event = timed(move, at);
    if (aggregate.objection(state, event) !== undefined) continue;
    aggregate.evolve(state, event);
    events.push(event);
  }
  return events;
}

/** Decides a command and plays its moves. Only the first move can refuse it, since the others follow from that one. */
export function execute<State, Event extends Timed, Command, Actor>(
  aggregate: Aggregate<State, Event, Command, Actor>,
  state: State,
  command: Command,
  actor: Actor,
  at: number,
): Decision<Event> {
  const moves = aggregate.decide(state, command, actor, at);
  if (typeof moves === "string") return { refusal: moves };
  const refusal = moves[0] && aggregate.objection(state, timed(moves[0], at));
  return refusal === undefined ? { events: play(aggregate, state, moves, at) } : { refusal };
}

/** Plays duties until none is left. */
export function doDuties<State, Event extends Timed>(
  aggregate: Pick<Aggregate<State, Event>, "evolve" | "objection" | "duties">,
  state: State,
  context: DutyContext,
): Event[] {
  const events: Event[] = [];
  for (let count = -1; count < events.length && events.length < MAX_DUTIES; ) {
    count = events.length;
    events.push(...play(aggregate, state, aggregate.duties(state, context), context.at));
  }
  return events;
}

/** Rebuilds a state from a whole stream. */
export function fold<State, Event extends Timed>(
  aggregate: Pick<Aggregate<State, Event>, "open" | "evolve">,
  [first, ...events]: readonly Event[],
): State | undefined {
  const state = first && aggregate.open(first);
  if (state) for (const event of events) aggregate.evolve(state, event);
  return state;
}
