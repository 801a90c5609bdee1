import { Schema } from "effect";

const Texts = Schema.Array(Schema.NonEmptyString);

/** One agent of a team, as its parent asks for it. */
export const AgentDefinition = Schema.Struct({
  role: Schema.NonEmptyString,
  task: Schema.NonEmptyString,
  /** The roles whose results the agent needs before it starts. */
  after: Schema.optionalKey(Texts),
  harness: Schema.optionalKey(Schema.NonEmptyString),
  model: Schema.optionalKey(Schema.NonEmptyString),
  owns: Schema.optionalKey(Texts),
  shell: Schema.optionalKey(Schema.Boolean),
});
export type AgentDefinition = typeof AgentDefinition.Type;
