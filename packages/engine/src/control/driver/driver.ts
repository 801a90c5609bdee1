// What a kind of work gives to the driver loop, and what the loop gives to it.
import type { Effect, Layer } from "effect";
import type { Environment } from "../../base/environment.ts";
import type { Agent } from "../../domain/agent/delegation.ts";
import type { AgentMove, AgentSpec, Stop } from "../../domain/agent/events.ts";
import type { Untimed } from "../../domain/define-event.ts";
import type { onDisk } from "../../store/installation/stores.ts";
import type { Installation } from "../../store/installation.ts";
import type { Conversation } from "../agent-runner/conversation.ts";
import type { Meter } from "../agents/meter.ts";

export type Step<Result = unknown> = Effect.Effect<Result, Error, Installation | Layer.Success<typeof onDisk>>;

/** Drives the work with an id for as long as it is live. */
export type Drive = (id: string, services: DriverServices) => Step;

export interface DriverServices {
  readonly meter: Meter;
  /** The conversations of the running agents, by id. */
  readonly conversations: ReadonlyMap<string, Conversation>;
  /** Logs an error that should not stop the work. */
  report(error: unknown): Effect.Effect<void>;
}

/** An agent of the work, as the work's own stream knows it. */
export interface Member {
  readonly id: string;
  readonly isGone: boolean;
  /** How many turns it has been asked for. `turn` is the latest, until it is answered. */
  readonly turns: number;
  readonly turn: { readonly text: string; readonly isRecalled: boolean } | null;
}

export interface DrivenState<Own extends Member> {
  readonly opening: { readonly id: string; readonly project: string };
  readonly members: ReadonlyMap<string, Own>;
}

export interface Enlistment {
  readonly spec: Omit<AgentSpec, "after" | "limits" | "resumes">;
  readonly at: number;
  readonly checkout: string;
  readonly maxUsd: number | null;
}

/** Messages for an agent in mid-turn. `move` sets them aside, so that its own tools do not bring them a second time. */
export interface Mail<Event> {
  readonly move: Untimed<Event>;
  readonly ids: readonly string[];
  readonly text: string;
}

/** Between the work's stream and its members' delegations. */
export interface Relay<State, Event, Own extends Member> {
  enlistmentOf(state: State, member: Own): Enlistment;
  /** How the member's agent is to end, once the work has dismissed it. */
  dismissalOf(state: State, member: Own): Stop | undefined;
  /** The move for a member that was dismissed before it had an agent. */
  neverStarted(member: Own): Untimed<Event>;
  /** What has happened to the agent, and is not yet in the work's stream. */
  passUp(state: State, member: Own, agent: Agent): Iterable<Untimed<Event>>;
  /** The moves that end a member's turn, given its reply. */
  afterTurn(state: State, member: Own, reply: string, agent: Agent): Iterable<Untimed<Event>>;
  /** What the work has decided for the agent, apart from its turns and its end. */
  passDown?(state: State, member: Own, agent: Agent): Iterable<AgentMove>;
  mailFor(state: State, member: Own): Mail<Event> | undefined;
}

export interface Driver<State, Event, Own extends Member> extends Relay<State, Event, Own> {
  /** Runs at each tick, before the members are looked at. */
  readonly tick?: Step;
  /** Runs for each member at each tick, before anything is passed up. */
  observe?(member: Own, agent: Agent): Step;
  /** The slow work that the state calls for, by key. The loop starts what is new, and ends what is no longer there. */
  jobs(state: State, env: Environment): ReadonlyMap<string, Step>;
  /** Whether only a person can move the work on, so that the loop may look less often. */
  isResting?(state: State): boolean;
}
