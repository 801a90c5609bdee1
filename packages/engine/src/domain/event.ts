// The journal's events that no adapter reports: what Escouade read, refused or ran, and what people corrected.
import { Schema } from "effect";
import { DelegationEvent, TextKept } from "./agent/events.ts";
import { BRAKES } from "./brake/brakes.ts";
import { SquadEvent } from "./squad/events.ts";
import { PlanEvent } from "./wave/events.ts";
import { Corrections, Refinement, Workflow } from "./workflow/schema.ts";

/** The project of a person's correction, so that it stays as private as the work. Some sessions have none. */
const Corrected = Schema.optionalKey(Schema.String);

/** Null says that the turn is no rework. */
const ReworkMark = Schema.NullOr(Schema.Literals(["review", "check", "correction"]));

export const Event = Schema.Union([
  Schema.Struct({
    type: Schema.Literal("folder-located"),
    folder: Schema.String,
    checkout: Schema.String,
    project: Schema.String,
    /** Tells the project's folder from any other on this disk, so that it is recognised after a move. */
    identity: Schema.NullOr(Schema.String),
    /** The identity of a folder that this one has replaced, and that takes its history back if it turns up. */
    formerly: Schema.optional(Schema.String),
    /** What git records: a hash of how this clone began, a hash of its origin, and one of its commits. */
    clone: Schema.optional(Schema.String),
    origin: Schema.optional(Schema.String),
    commit: Schema.optional(Schema.String.check(Schema.isPattern(/^[\da-f]{40,64}$/))),
    /** Another project has had the folder since this time, so the event holds for sessions that began before. */
    until: Schema.optional(Schema.Finite),
    /** The folder is seen for the first time, and its sessions have yet to be checked for private work. */
    isNew: Schema.optional(Schema.Boolean),
    /** Sessions that began in the folder before this time have been checked. */
    checkedTo: Schema.optional(Schema.Finite),
    /** Hashes of some names in a private plain folder, by which a copy of it is known. */
    names: Schema.optional(Schema.Array(Schema.String)),
    /** A private folder that was gone before it was seen had been listed by this time. */
    listedAt: Schema.optional(Schema.Finite),
    /** The entry of `private` whose lost folder this project may be. */
    mayBe: Schema.optional(Schema.String),
    /** The folder was gone before it was seen, and only clues give its project. They are weighed anew each time. */
    isInferred: Schema.optional(Schema.Boolean),
  }),
  Schema.Struct({
    type: Schema.Literal("workflows-read"),
    project: Schema.String,
    /** When the files last changed, which is earlier than when they were read. */
    since: Schema.Finite,
    workflows: Schema.Array(Workflow),
  }),
  Schema.Struct({
    type: Schema.Literal("workflows-corrected"),
    project: Schema.String,
    /** All the corrections that the project's workflow files held. The list replaces any earlier one. */
    corrections: Schema.Array(Corrections),
  }),
  /** A model's reading of the project's workflows. It replaces any earlier one, and an empty one drops that. */
  Schema.Struct({ type: Schema.Literal("workflows-refined"), project: Schema.String, refinement: Refinement }),
  Schema.Struct({
    type: Schema.Literal("run-corrected"),
    project: Corrected,
    stay: Schema.String,
    /** A stay of the run that this one belongs to, or null when it starts a run. */
    joins: Schema.NullOr(Schema.String),
  }),
  /** The first of these turns starts a piece of work, with the others and with all that follows it in its piece. */
  Schema.Struct({ type: Schema.Literal("work-split"), project: Corrected, turns: Schema.Array(Schema.String) }),
  /** The pieces that hold these turns are one. */
  Schema.Struct({ type: Schema.Literal("work-joined"), project: Corrected, turns: Schema.Array(Schema.String) }),
  Schema.Struct({
    type: Schema.Literal("rework-marked"),
    project: Corrected,
    turn: Schema.String,
    cause: ReworkMark,
  }),
  /** A model's reading of some turns. It replaces earlier readings of those turns, and holds none of its words. */
  Schema.Struct({
    type: Schema.Literal("work-refined"),
    project: Schema.String,
    turns: Schema.Array(
      Schema.Struct({
        id: Schema.String,
        /** Turns with the same number are one piece of work. Null says that the turn serves none. */
        piece: Schema.NullOr(Schema.Natural),
        cause: ReworkMark,
      }),
    ),
  }),
  /** What models have said of these turns no longer counts. */
  Schema.Struct({
    type: Schema.Literal("work-refinement-dropped"),
    project: Schema.String,
    turns: Schema.Array(Schema.String),
  }),
  Schema.Struct({
    type: Schema.Literal("brake-tripped"),
    /** A later event with the same id brings the trip up to date. */
    id: Schema.String,
    at: Schema.Finite,
    project: Schema.String,
    harness: Schema.String,
    session: Schema.String,
    brake: Schema.Literals(BRAKES),
    /** What was counted: a way back in a run, a run, a session or a day. */
    subject: Schema.String,
    /** In returns or in dollars, like `figure`. */
    limit: Schema.Finite,
    figure: Schema.Finite,
    reason: Schema.String,
    enforced: Schema.Boolean,
  }),
  Schema.Struct({ type: Schema.Literal("brake-lifted"), trip: Schema.String, at: Schema.Finite }),
  /** `mark` is a hash of what must stay out of the journal. */
  Schema.Struct({ type: Schema.Literal("forgotten"), mark: Schema.String }),
  Schema.Struct({ type: Schema.Literal("stream-imported") }),
  ...DelegationEvent.members,
  TextKept,
  ...SquadEvent.members,
  ...PlanEvent.members,
]);
export type Event = typeof Event.Type;

export type EventOf<Type extends Event["type"]> = Extract<Event, { readonly type: Type }>;
