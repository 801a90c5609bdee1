import { Schema } from "effect";

const Text = Schema.NullOr(Schema.String);
const Names = Schema.Array(Schema.String);

export const Door = Schema.Struct({
  name: Schema.String,
  command: Schema.String,
  kind: Schema.Literals(["command", "skill", "agent"]),
  scope: Schema.Literals(["project", "user"]),
  path: Schema.String,
  description: Schema.String,
  role: Schema.Literals(["entry", "step", "other"]),
  enters: Names,
});
export type Door = typeof Door.Type;

export const Step = Schema.Struct({
  name: Schema.String,
  command: Schema.String,
  /** Depth from the entry. Steps may tie. */
  order: Schema.Natural,
  description: Schema.String,
  path: Schema.String,
  agents: Schema.Array(Schema.Struct({ name: Schema.String, path: Text, description: Schema.String })),
  reads: Names,
  writes: Names,
  /** Other names of its door. */
  also: Schema.optionalKey(Names),
});
export type Step = typeof Step.Type;

export const Transition = Schema.Struct({
  from: Schema.String,
  to: Schema.String,
  back: Schema.Boolean,
  condition: Text,
  max: Schema.NullOr(Schema.Natural),
  /** For a step's return to itself, the sub-agent whose relaunches count. */
  checker: Schema.optionalKey(Schema.String),
  /** The line that declares it. */
  source: Schema.optionalKey(Schema.Struct({ path: Schema.String, line: Schema.Natural })),
});
export type Transition = typeof Transition.Type;

export const StateFile = Schema.Struct({ path: Schema.String, writtenBy: Names, readBy: Names });
export type StateFile = typeof StateFile.Type;

export const PromptLoop = Schema.Struct({
  /** Whether a script plays the prompt (`loop`), or only its file was found (`file`). */
  via: Schema.Literals(["file", "loop"]),
  prompt: Schema.String,
  /** The state file that lists the work. */
  list: Text,
  /** Of the prompt file's text: a turn with the same one is a turn of the loop. */
  fingerprint: Schema.String,
  maxTurns: Schema.NullOr(Schema.Natural),
});

export const Workflow = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  kind: Schema.Literals(["cycle", "prompt"]),
  harness: Text,
  repo: Schema.String,
  doors: Schema.Array(Door),
  steps: Schema.Array(Step),
  transitions: Schema.Array(Transition),
  stateFiles: Schema.Array(StateFile),
  exit: Text,
  promptLoop: Schema.NullOr(PromptLoop),
});
export type Workflow = typeof Workflow.Type;
