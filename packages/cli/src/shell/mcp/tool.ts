import type { Caller, Questions } from "@escouade/engine/runtime";
import { Installation, onDisk } from "@escouade/engine/runtime";
import { type Effect, Layer, Schema } from "effect";

/** A tool's ways into the engine, for one call. */
export interface Call {
  ask<Answer>(
    question: (questions: Questions, caller: Caller) => Effect.Effect<Answer, Error, Services>,
  ): Promise<Answer>;
  as<Answer>(action: (caller: Caller) => Effect.Effect<Answer, Error, Services>): Promise<Answer>;
  /** Goes on after the call, for as long as the server does. */
  meanwhile(action: (caller: Caller) => Effect.Effect<void, Error, Services>): Promise<void>;
}

/** An answer holds what its schema names, and nothing else. */
export interface Tool<Input = unknown, Output = unknown> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly isReadOnly: boolean;
  readonly input: Schema.Codec<Input>;
  readonly output: Schema.Codec<Output>;
  answer(input: Input, call: Call): Promise<NoInfer<Output>>;
}

/** Holds a tool's code to its schemas. */
export const tool = <Input, Output>(definition: Tool<Input, Output>): Tool => definition;

export const about = <S extends Schema.Top>(description: string, schema: S) => schema.annotate({ description });
export const optional = <S extends Schema.Top>(description: string, schema: S) =>
  Schema.optionalKey(about(description, schema));
export const Positive = Schema.Finite.check(Schema.isGreaterThan(0));
export const MaybeText = Schema.NullOr(Schema.String);
export const MaybeNumber = Schema.NullOr(Schema.Finite);
export const Texts = Schema.Array(Schema.String);
export const Name = Schema.NonEmptyString.check(Schema.isMaxLength(4096));

export const projectArgument = (byDefault: string) =>
  Schema.optionalKey(about(`A project's name, path or id. By default, ${byDefault}.`, Name));

/** Under the minute after which some harnesses give up on a tool. */
export const WAIT_SECONDS = 50;
export const timeoutArgument = optional(
  `By default, ${WAIT_SECONDS}.`,
  Positive.check(Schema.isLessThanOrEqualTo(600)),
);

/** About 20,000 tokens, which every harness passes on whole. */
const MAX_ANSWER_LENGTH = 70_000;

/** Makes an answer with ever shorter lists, until it fits. */
export function bounded<Answer>(longest: number, make: (limit: number) => Answer): Answer {
  const answer = make(longest);
  return longest === 0 || JSON.stringify(answer).length <= MAX_ANSWER_LENGTH
    ? answer
    : bounded(Math.floor(longest / 2), make);
}

export type Services = Installation | Layer.Success<typeof onDisk>;
