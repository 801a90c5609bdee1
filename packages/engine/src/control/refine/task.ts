// What every kind of second reading has in common: a task for a model, and what is made of its answer.
import { Data, type Effect } from "effect";
import type { JsonObject } from "../../base/json.ts";
import type { Installation } from "../../store/installation.ts";
import type { Journal } from "../../store/journal/journal.ts";
import type { Snapshots } from "../../store/journal/snapshots.ts";

export class RefineError extends Data.TaggedError("RefineError")<{ readonly message: string }> {}

export type RefineAction<Result> = Effect.Effect<Result, Error, Installation | Journal | Snapshots>;

/** A part of an answer that does not hold. Neither text may repeat words of the answer that were not checked. */
export interface Refusal {
  readonly what: string;
  readonly why: string;
}

export interface CheckedAnswer {
  /** How the answer differs from what the rules found, one change to a line. */
  readonly changes: readonly string[];
  readonly refused: readonly Refusal[];
  /** Keeps what holds as a model's corrections, in place of an earlier reading. */
  readonly keep: RefineAction<void>;
}

export interface RefineTask {
  /** The whole task. A model needs nothing else to answer it. */
  readonly prompt: string;
  /** What the prompt holds, for a person who must agree to send it: "12 definitions". */
  readonly holds: string;
  /** The files that the prompt quotes or sums up. */
  readonly files: readonly string[];
  /** What was left out to bound the prompt, in sentences. */
  readonly cuts: readonly string[];
  /** Changes nothing. Fails if the answer is malformed, or if nothing in it holds. */
  check(answer: JsonObject): RefineAction<CheckedAnswer>;
}

export interface Refiner {
  /** The command's second word. */
  readonly subject: "workflows" | "work";
  task(folder: string): RefineAction<RefineTask>;
  /** Drops all of the model's corrections in the project, and none of a person's. Gives false if there were none. */
  drop(folder: string): RefineAction<boolean>;
}
