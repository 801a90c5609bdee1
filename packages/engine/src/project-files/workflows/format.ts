// The format of workflow files, which the desktop app shares.
import { Schema } from "effect";
import {
  Door,
  Extras,
  Fixes,
  PromptLoop,
  StateFile,
  Step,
  Transition,
  Workflow,
} from "../../domain/workflow/schema.ts";

export const VERSION = 1;

export const HEADER = [
  "# A workflow of this project. Escouade keeps `workflow` up to date, and never commits.",
  "# Corrections go under `fixes`, where they outlast every new reading.",
  "# yaml-language-server: $schema=https://escouade.dev/schemas/escouade-workflow.schema.json",
].join("\n");

/** A key that may be null may also be left out. */
const Text = Schema.optionalKey(Schema.NullOr(Schema.String));
const Count = Schema.optionalKey(Schema.NullOr(Schema.Natural));

const { from: _from, signals: _signals, isRefined: _ofStep, ...step } = Step.fields;
const { isRefined: _ofWorkflow, ...workflow } = Workflow.fields;
const { from, to, back } = Transition.fields;
const SavedTransition = Schema.Struct({ from, to, back, condition: Text, max: Count });

export const SavedWorkflow = Schema.Struct({
  ...workflow,
  id: Schema.NonEmptyString,
  harness: Text,
  doors: Schema.Array(
    Schema.Struct({
      ...Door.fields,
      /** The checkers of the step's returns to itself. They are here because only a door may have keys of our own. */
      checkers: Schema.optionalKey(Schema.Array(Schema.NullOr(Schema.String))),
      /** The steps to which this one has a doubtful way. */
      doubtful: Schema.optionalKey(Schema.Array(Schema.String)),
      /** The steps to which only history showed a way. */
      mined: Schema.optionalKey(Schema.Array(Schema.String)),
    }),
  ),
  steps: Schema.Array(
    Schema.Struct({
      ...step,
      agents: Schema.Array(Schema.Struct({ name: Schema.String, path: Text, description: Schema.String })),
    }),
  ),
  transitions: Schema.Array(SavedTransition),
  stateFiles: Schema.Array(StateFile),
  exit: Text,
  promptLoop: Schema.optionalKey(
    Schema.NullOr(
      Schema.Struct({
        ...PromptLoop.fields,
        /** Release 0.1.0 wrote only the path, which the desktop app cannot read. */
        list: Schema.optionalKey(Schema.NullOr(Schema.Union([StateFile, Schema.String]))),
        returns: Schema.optionalKey(Schema.Array(SavedTransition)),
        fingerprint: Schema.optionalKey(Schema.String),
        maxTurns: Count,
      }),
    ),
  ),
});
export type SavedWorkflow = typeof SavedWorkflow.Type;

export const WorkflowFile = Schema.Struct({
  version: Schema.Literal(VERSION),
  workflow: SavedWorkflow,
  fixes: Schema.optionalKey(Schema.NullOr(Fixes)),
});

export const ExtrasFile = Schema.Struct({ version: Schema.Literal(VERSION), ...Extras.fields });

/** What `schemas/escouade-workflow.schema.json` holds. Only `fixes` is closed to other keys. */
export function workflowJsonSchema(): object {
  const { schema, definitions } = Schema.toJsonSchemaDocument(WorkflowFile, { onExcessProperty: "ignore" });
  const fixes = Schema.toJsonSchemaDocument(Schema.NullOr(Fixes), { onExcessProperty: "error" }).schema;
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "An Escouade workflow file",
    ...schema,
    properties: { ...(schema.properties as object), fixes },
    ...(Object.keys(definitions).length > 0 && { $defs: definitions }),
  };
}
