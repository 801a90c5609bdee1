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

/** An answer that knows what matters least in it. The server picks the highest limit, from 1 up, at which it fits. */
export class Bounded<Answer> {
  readonly longest: number;
  readonly make: (limit: number) => Answer;

  constructor(longest: number, make: (limit: number) => Answer) {
    this.longest = longest;
    this.make = make;
  }
}

/** An answer holds what its schema names, and nothing else. */
export interface Tool<Input = unknown, Output = unknown> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly isReadOnly?: true;
  readonly input: Schema.Codec<Input>;
  readonly output: Schema.Codec<Output> & { readonly fields: Readonly<Record<string, Schema.Codec<unknown>>> };
  answer(input: Input, call: ToolContext): Promise<NoInfer<Output> | Bounded<NoInfer<Output>>>;
}

/** Has the compiler check a tool's code against its schemas. */
export const tool = <Input, Output>(definition: Tool<Input, Output>): Tool => definition;
