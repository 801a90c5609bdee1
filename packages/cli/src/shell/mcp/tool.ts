import type { Caller, Questions } from "@escouade/engine/runtime";
import type { Effect, Schema } from "effect";
import type { Services } from "../on-disk.ts";

/** A tool's ways into the engine, for one call. */
export interface ToolContext {
  ask<Answer>(
    question: (questions: Questions, caller: Caller) => Effect.Effect<Answer, Error, Services>,
  ): Promise<Answer>;
  as<Answer>(action: (caller: Caller) => Effect.Effect<Answer, Error, Services>): Promise<Answer>;
  /** Starts an action that outlives the call, and ends with the server. */
  meanwhile(action: (caller: Caller) => Effect.Effect<void, Error, Services>): Promise<void>;
}

/** An answer holds what its schema names, and nothing else. */
export interface Tool<Input = unknown, Output = unknown> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly isReadOnly?: true;
  readonly input: Schema.Codec<Input>;
  readonly output: Schema.Codec<Output>;
  answer(input: Input, call: ToolContext): Promise<NoInfer<Output>>;
}

/** Has the compiler check a tool's code against its schemas. */
export const tool = <Input, Output>(definition: Tool<Input, Output>): Tool => definition;

/** About 20,000 tokens, which every harness passes on whole. */
const MAX_ANSWER_LENGTH = 70_000;

/** Makes an answer with ever shorter lists, until it fits. */
export function bounded<Answer>(longest: number, make: (limit: number) => Answer): Answer {
  const answer = make(longest);
  return longest === 0 || JSON.stringify(answer).length <= MAX_ANSWER_LENGTH
    ? answer
    : bounded(Math.floor(longest / 2), make);
}
