import { Schema } from "effect";

const Text = Schema.NullOr(Schema.String);
const Names = Schema.Array(Schema.String);
/** A model's reading added or changed this. */
const isRefined = Schema.optionalKey(Schema.Boolean);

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

/** A command, a sub-agent or a file that, according to a person, shows that an agent is in a step. */
export const StepSignal = Schema.Union([
  Schema.Struct({ command: Schema.NonEmptyString }),
  Schema.Struct({ agent: Schema.NonEmptyString }),
  Schema.Struct({ file: Schema.NonEmptyString }),
]);
export type StepSignal = typeof StepSignal.Type;

export const Step = Schema.Struct({
  name: Schema.String,
  command: Schema.String,
  /** Depth from the entry. Steps may tie. */
  order: Schema.Natural,
  description: Schema.String,
  path: Schema.String,
  agents: Schema.Array(Schema.Struct({ name: Schema.String, path: Text, description: Schema.String, isRefined })),
  reads: Names,
  writes: Names,
  /** The desktop app's model added this step. */
  guessed: Schema.optionalKey(Schema.Boolean),
  /** Other names of its door. */
  also: Schema.optionalKey(Names),
  /** After a correction, the steps that it was made of. Its own name then opens no door. */
  from: Schema.optionalKey(Names),
  signals: Schema.optionalKey(Schema.Array(StepSignal)),
  isRefined,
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
  /** What shows that the way exists. Absent means the text alone. */
  witness: Schema.optionalKey(Schema.Literals(["text", "history", "both"])),
  /** A doubtful way is shown only on request, and never makes rework or a broken rule. */
  isDoubtful: Schema.optionalKey(Schema.Boolean),
  /** The line that declares it. */
  source: Schema.optionalKey(Schema.Struct({ path: Schema.String, line: Schema.Natural })),
  isRefined,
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
  /** The prompt's numbered instructions, and the ways back among them. */
  steps: Schema.optionalKey(Schema.Array(Schema.Struct({ n: Schema.Natural, text: Schema.String }))),
  returns: Schema.optionalKey(Schema.Array(Transition)),
  /** The fingerprint of the prompt file's text. A turn with the same one is a turn of the loop. */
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
  isRefined,
});
export type Workflow = typeof Workflow.Type;

/** The corrections that the shared format holds. */
export const Fixes = Schema.Struct({
  dismissed: Schema.optionalKey(Schema.Boolean),
  removed: Schema.optionalKey(Names),
  steps: Schema.optionalKey(
    Schema.Array(
      Schema.Struct({
        name: Schema.NonEmptyString,
        from: Schema.optionalKey(Names),
        signals: Schema.optionalKey(Schema.Array(StepSignal)),
      }),
    ),
  ),
});
export type Fixes = typeof Fixes.Type;

const Ends = { from: Schema.String, to: Schema.String };

/** The corrections that the shared format cannot hold. They name steps as `fixes` leaves them. */
export const Extras = Schema.Struct({
  links: Schema.optionalKey(
    Schema.Array(Schema.Struct({ ...Ends, witness: Schema.optionalKey(Schema.Literal("history")) })),
  ),
  maxima: Schema.optionalKey(Schema.Array(Schema.Struct({ ...Ends, max: Schema.NullOr(Schema.Natural) }))),
  /** Neighbours in `fixes.steps` that share an order. */
  ties: Schema.optionalKey(Schema.Array(Names)),
});
export type Extras = typeof Extras.Type;

/** All that one workflow's files say of every version of it. */
export const Corrections = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  /** Recognises a version that had another id. */
  marks: Names,
  path: Schema.String,
  fixes: Fixes,
  extras: Extras,
});
export type Corrections = typeof Corrections.Type;

/** What held of a model's answer. Each workflow has only the steps that it listed and the ways that it cited. */
export const Refinement = Schema.Struct({
  workflows: Schema.Array(Workflow),
  notSteps: Schema.Array(Schema.Struct({ repo: Schema.String, name: Schema.String })),
  notWays: Schema.Array(Schema.Struct({ repo: Schema.String, ...Ends })),
});
export type Refinement = typeof Refinement.Type;
