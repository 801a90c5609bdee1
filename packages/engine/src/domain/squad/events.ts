// What happens in a squad. Its agents have streams of their own, and its driver copies here what bears on the mission.
import { Schema } from "effect";
import { Parent } from "../agent/events.ts";
import { event, type Untimed } from "../define-event.ts";
import { ESTIMATE_MARK, MaybeText, Texts } from "../schemas.ts";
import { Mission, Task, Teammate, Terms, Tier } from "./mission.ts";

const { String: Name, Boolean: Flag, Finite: Figure } = Schema;

/** `rule` is `escouade squad run`, which plays the standing loop. */
export const Lead = Schema.Literals(["rule", "person", "agent"]);
export type Lead = typeof Lead.Type;

export const Kind = Schema.Literals(["forge", "deputy", "teammate", "reviewer"]);
export type Kind = typeof Kind.Type;

export const Purpose = Schema.Literals([
  "charter",
  "work",
  "checkpoint",
  "messages",
  "consolidate",
  "handoff",
  "review",
]);
export type Purpose = typeof Purpose.Type;

/** The changes of plan that an edit to the registry can ask for. */
export const Change = Schema.Union([
  Schema.Struct({ type: Schema.Literal("task-planned"), task: Task }),
  Schema.Struct({ type: Schema.Literal("ownership-set"), name: Name, owns: Texts }),
  Schema.Struct({ type: Schema.Literal("terms-amended"), terms: Terms }),
]);
export type Change = typeof Change.Type;

export const SquadEvent = Schema.Union([
  event("squad-opened", {
    id: Name,
    slug: Name,
    project: Name,
    /** Where the squad works, and where its registry is. */
    checkout: Name,
    registry: Name,
    mission: Mission,
    lead: Lead,
    /** The lead's session, if it is an agent. */
    parent: Schema.NullOr(Parent),
    /** Why the work deserves a squad, or null if it does not and was forced. */
    suitability: MaybeText,
    /** What earlier squads left for the Forge. */
    lessons: Name,
    /** Minutes east of UTC, so that the registry's times come out the same anywhere. */
    utcOffset: Figure,
  }),
  /** Taking over also gives what had failed another try. */
  event("lead-took-over", { lead: Lead, parent: Schema.NullOr(Parent) }),
  event("run-begun", {}),
  event("decision-logged", { by: Name, text: Name }),

  event("terms-amended", { terms: Terms }),
  event("teammate-added", { teammate: Teammate }),
  event("ownership-set", { name: Name, owns: Texts }),
  /** A new task, or a change to one. */
  event("task-planned", { task: Task }),
  /** The teammate could not be run. With no heir, its tasks are left with no owner. */
  event("stream-replanned", { name: Name, heir: MaybeText, reason: Name }),
  event("edit-proposed", { edit: Name, file: Name, change: Change }),
  event("edit-settled", { edit: Name, confirmed: Flag }),

  event("charter-written", {
    name: Name,
    version: Figure,
    text: Name,
    by: Schema.Literals(["forge", "deputy", "lead", "mission", "archetype"]),
  }),
  /** An intent. `subject` is what a reviewer is to judge. */
  event("agent-enlisted", { agent: Name, name: Name, kind: Kind, subject: MaybeText }),
  event("agent-joined", { agent: Name, session: Name }),
  /** An intent. The agent's id is dead from here on. */
  event("agent-dismissed", { agent: Name, as: Schema.Literals(["retired", "stopped"]), note: MaybeText }),
  /** No process of the agent is left. If it was not dismissed, it was lost, and `reason` says how. */
  event("agent-gone", { agent: Name, reason: MaybeText }),
  event("agent-measured", {
    agent: Name,
    costUsd: Schema.NullOr(Figure),
    ...ESTIMATE_MARK,
    contextTokens: Schema.NullOr(Figure),
    compactions: Figure,
    violations: Texts,
    /** Whether the agent waits for a usage limit. */
    isPaused: Flag,
  }),

  /** An intent. `subject` is a task, a criterion or a codename, and `messages` are delivered with it. */
  event("turn-asked", { agent: Name, purpose: Purpose, subject: MaybeText, text: Name, messages: Texts }),
  event("turn-recalled", { agent: Name }),
  event("turn-ended", { agent: Name }),

  event("task-reported", { task: Name, agent: Name }),
  event("task-blocked", { task: Name }),
  /** An intent. `subject` is a task's id or a criterion's, and `mark` finds its processes. */
  event("check-begun", { subject: Name, mark: Name }),
  event("check-ended", { subject: Name, passed: Flag, output: Name }),
  event("review-ended", { subject: Name, passed: Flag, output: Name }),
  event("strike-recorded", { task: Name, reason: Name }),
  event("task-completed", { task: Name }),
  event("task-stalled", { task: Name }),
  event("task-handed-back", { task: Name, reason: Name }),
  event("sweep-asked", {}),
  /** `active` are the agents that were heard from since the sweep before. */
  event("swept", { active: Texts }),

  /** `from` and `to` are codenames, or `lead`. `toAgent` is the id that the sender named, if it named one. */
  event("message-sent", {
    message: Name,
    from: Name,
    fromAgent: MaybeText,
    to: Name,
    toAgent: MaybeText,
    text: Name,
    kind: Schema.Literals(["note", "blocker", "report"]),
  }),
  /** Messages set aside for the agent's open turn. Any that it does not take come with the next turn. */
  event("messages-steered", { agent: Name, messages: Texts }),
  event("messages-delivered", { to: Name, agent: MaybeText, messages: Texts }),

  /** `request` is the gate's id in the agent's own stream, or null if it was asked for ahead. */
  event("gate-raised", { gate: Name, agent: Name, request: MaybeText, action: Name, forPerson: Flag }),
  event("gate-decided", {
    gate: Name,
    /** Null if the gate lapsed with its turn. */
    granted: Schema.NullOr(Flag),
    by: Schema.Literals(["lead", "person", "engine"]),
    /** The approval given ahead that this one uses up. */
    under: MaybeText,
  }),

  event("rotation-begun", { name: Name, reason: Name, tier: Tier, asksHandoff: Flag }),
  event("handoff-received", { name: Name, text: Name }),
  event("rotation-completed", { name: Name }),

  event("dissolve-asked", {}),
  event("dissolve-refused", {}),
  /** Tasks that are still open are carried. */
  event("dissolve-begun", { aborted: Flag, reason: MaybeText }),
  /** An intent: it is recorded before the registry is moved. */
  event("archive-begun", { path: Name }),
  event("squad-archived", {}),
]);
export type SquadEvent = typeof SquadEvent.Type;

export type Happening<Type extends SquadEvent["type"]> = Extract<SquadEvent, { readonly type: Type }>;
export type SquadOpening = Happening<"squad-opened">;

/** An event that is yet to be recorded. */
export type Move = Untimed<SquadEvent>;
