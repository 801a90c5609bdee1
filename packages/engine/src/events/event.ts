// The journal's events that no adapter reports: what Escouade read for itself, and what people corrected.
import { Schema } from "effect";
import { Corrections, Workflow } from "../workflow/schema.ts";

export const Event = Schema.Union([
  Schema.Struct({
    type: Schema.Literal("folder-located"),
    folder: Schema.String,
    checkout: Schema.String,
    project: Schema.String,
    /** Tells the project's folder from any other on this disk, so that it is recognised after a move. */
    identity: Schema.NullOr(Schema.String),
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
    /** All that the project's workflow files held. It replaces any earlier list. */
    corrections: Schema.Array(Corrections),
  }),
  Schema.Struct({
    type: Schema.Literal("run-corrected"),
    stay: Schema.String,
    /** A stay of the run that this one belongs to, or null when it starts a run. */
    joins: Schema.NullOr(Schema.String),
  }),
]);
export type Event = typeof Event.Type;

export type EventOf<Type extends Event["type"]> = Extract<Event, { readonly type: Type }>;
