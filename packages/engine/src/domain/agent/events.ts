// What happens to the agents that Escouade runs. One stream holds a delegation: a lone agent, or a team.

import { Schema } from "effect";
import type { Untimed } from "../define-event.ts";
import { event } from "../define-event.ts";
import { ESTIMATE_MARK, MaybeNumber, MaybeText, Texts } from "../schemas.ts";

export const AgentSpec = Schema.Struct({
  id: Schema.String,
  role: MaybeText,
  harness: Schema.String,
  model: MaybeText,
  /** An excerpt of the agent's task. */
  summary: Schema.String,
  /** The agents of its team that must be done before it starts. */
  after: Texts,
  /** Globs from the checkout. The agent also owns its own folder and its team's. */
  owns: Texts,
  shell: Schema.Boolean,
  limits: Schema.Struct({ usd: MaybeNumber, ms: Schema.Finite, silenceMs: Schema.Finite }),
  /** Whether the agent goes on by itself when a usage limit is reset. */
  resumes: Schema.Boolean,
  /** An agent of a squad has no task of its own. It takes turns as they are queued, until it is stopped. */
  squad: Schema.optionalKey(Schema.Struct({ id: Schema.String, folder: Schema.String })),
  /** For an agent of a wave, the id of its plan's run. It takes turns too, in a worktree of its own. */
  plan: Schema.optionalKey(Schema.String),
  /** A planner is sent back until its plan validates. These are the file that was named for it, and the one it revises. */
  drafts: Schema.optionalKey(Schema.Struct({ out: MaybeText, revises: MaybeText })),
  /** The agent reads private material and may repeat it, so its result goes only to its file. */
  isOffRecord: Schema.optionalKey(Schema.Boolean),
});
export type AgentSpec = typeof AgentSpec.Type;

/** A session of a harness, or a client that names no session. */
export const Parent = Schema.Struct({ harness: MaybeText, session: Schema.String });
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
  ofAgent("process-started", { pid: Schema.Finite, identity: MaybeText }),
  ofAgent("session-opened", { session: Schema.String, isLoadable: Schema.Boolean }),
  /** An intent: it is recorded before the prompt is sent. */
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
  ofAgent("usage-limit-hit", { resetsAt: MaybeNumber, ranMs: Schema.Finite }),
  /** The agent's processes were ended while it waits for a usage limit. Its session will be loaded again. */
  ofAgent("agent-parked", {}),
  ofAgent("resume-asked", {}),
  /** The agent's supervisor died, and what was left of the launch has been ended. */
  ofAgent("agent-interrupted", { ranMs: Schema.Finite }),
  /** An intent. The first one decides how the agent ends. */
  ofAgent("stop-asked", { ending: Ending, reason: MaybeText, cause: Schema.optionalKey(StopCause) }),
  /** No process of the agent is left. */
  ofAgent("agent-settled", { exitCode: MaybeNumber, costUsd: MaybeNumber, ...ESTIMATE_MARK }),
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
  /** The wake-up was left for the parent's hook. */
  event("wake-up-posted", {}),
  /** The parent has asked for the wake-up, or has canceled the work. */
  event("wake-up-closed", { by: Schema.Literals(["wait", "result", "cancel"]) }),
]);
export type DelegationEvent = typeof DelegationEvent.Type;
export type DelegationOpening = Extract<DelegationEvent, { readonly type: "delegation-opened" }>;

export type AgentMove = Untimed<DelegationEvent>;

/** Long texts have a stream of their own, so that folding a delegation never reads them. */
export const TextKept = Schema.Struct({ type: Schema.Literal("text-kept"), text: Schema.String });
