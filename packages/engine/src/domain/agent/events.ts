// What happens to the agents that Escouade runs. One stream holds a delegation: a lone agent, or a team.

import { Schema } from "effect";
import type { Untimed } from "../define-event.ts";
import { event } from "../define-event.ts";

const Text = Schema.NullOr(Schema.String);
const Figure = Schema.NullOr(Schema.Finite);
const Texts = Schema.Array(Schema.String);

export const AgentSpec = Schema.Struct({
  id: Schema.String,
  role: Text,
  harness: Schema.String,
  model: Text,
  /** An excerpt of its task. */
  summary: Schema.String,
  /** The agents of its team that must be done before it starts. */
  after: Texts,
  /** Globs from the checkout, beside its own folder and its team's. */
  owns: Texts,
  shell: Schema.Boolean,
  limits: Schema.Struct({ usd: Figure, ms: Schema.Finite, silenceMs: Schema.Finite }),
  /** Whether it goes on by itself when a usage limit is reset. */
  resumes: Schema.Boolean,
  /** An agent of a squad has no task of its own. It takes turns as they are queued, until it is stopped. */
  squad: Schema.optionalKey(Schema.Struct({ id: Schema.String, folder: Schema.String })),
  /** So does an agent of a wave, whose checkout is a worktree of its own. This is the id of its plan's run. */
  plan: Schema.optionalKey(Schema.String),
  /** A planner is sent back until its plan validates. These are the file that was named for it, and the one it revises. */
  drafts: Schema.optionalKey(Schema.Struct({ out: Text, revises: Text })),
});
export type AgentSpec = typeof AgentSpec.Type;

/** A session of a harness, or a client that names no session. */
export const Parent = Schema.Struct({ harness: Text, session: Schema.String });
export type Parent = typeof Parent.Type;

export const Ending = Schema.Literals(["done", "failed", "canceled"]);
export type Ending = typeof Ending.Type;

/** The limit that an agent passed, where that is why it is stopped. */
const StopCause = Schema.Literals(["cap", "time", "silence"]);
export type StopCause = typeof StopCause.Type;

export interface Stop {
  readonly ending: Ending;
  readonly reason: string | null;
  readonly cause?: StopCause;
}

const ofAgent = <const Type extends string, const Fields extends Schema.Struct.Fields>(type: Type, fields: Fields) =>
  event(type, { agent: Schema.String, ...fields });

export const AgentEvent = Schema.Union([
  /** An intent. Every process of this launch carries the mark, so they are found even if no outcome is recorded. */
  ofAgent("launch-begun", { mark: Schema.String }),
  ofAgent("process-started", { pid: Schema.Finite, identity: Text }),
  ofAgent("session-opened", { session: Schema.String, isLoadable: Schema.Boolean }),
  /** An intent. */
  ofAgent("prompt-sent", {}),
  ofAgent("terms-set", { terms: Schema.Struct({ owns: Texts, allow: Texts, gates: Texts, humanGates: Texts }) }),
  ofAgent("turn-queued", { turn: Schema.Finite }),
  ofAgent("turn-withdrawn", { turn: Schema.Finite }),
  ofAgent("turn-finished", { turn: Schema.Finite }),
  ofAgent("gate-opened", {
    gate: Schema.String,
    action: Schema.String,
    reason: Schema.String,
    forPerson: Schema.optionalKey(Schema.Boolean),
  }),
  ofAgent("gate-answered", { gate: Schema.String, granted: Schema.Boolean }),
  ofAgent("agent-noted", {
    kind: Schema.Literals(["refusal", "violation", "warning"]),
    text: Schema.String,
    /** For a violation, the file that the agent changed and does not own. */
    changed: Schema.optionalKey(Schema.String),
  }),
  ofAgent("usage-limit-hit", { resetsAt: Figure, ranMs: Schema.Finite }),
  /** Its processes were ended while it waits for that limit. Its session will be loaded again. */
  ofAgent("agent-parked", {}),
  ofAgent("resume-asked", {}),
  /** Its supervisor died, and what was left of the launch has been ended. */
  ofAgent("agent-interrupted", { ranMs: Schema.Finite }),
  /** An intent. The first one decides how the agent ends. */
  ofAgent("stop-asked", { ending: Ending, reason: Text, cause: Schema.optionalKey(StopCause) }),
  /** No process of it is left. */
  ofAgent("agent-settled", { exitCode: Figure, costUsd: Figure }),
]);
export type AgentEvent = typeof AgentEvent.Type;

export const DelegationEvent = Schema.Union([
  event("delegation-opened", {
    /** The team's id, or the lone agent's. */
    id: Schema.String,
    /** Null for a person. */
    parent: Schema.NullOr(Parent),
    wake: Schema.Literals(["prompt", "hook", "wait"]),
    project: Schema.String,
    checkout: Schema.String,
    agents: Schema.Array(AgentSpec),
  }),
  ...AgentEvent.members,
  /** It was left for the parent's hook. */
  event("wake-up-posted", {}),
  /** The parent has asked for it, or has canceled the work. */
  event("wake-up-closed", { by: Schema.Literals(["wait", "result", "cancel"]) }),
]);
export type DelegationEvent = typeof DelegationEvent.Type;
export type DelegationOpening = Extract<DelegationEvent, { readonly type: "delegation-opened" }>;

export type AgentMove = Untimed<DelegationEvent>;

/** Long texts have a stream of their own, so that folding a delegation never reads them. */
export const TextKept = Schema.Struct({ type: Schema.Literal("text-kept"), text: Schema.String });
