import { Data } from "effect";
import { reasonWithPath } from "../../base/errors.ts";

export class BrakeError extends Data.TaggedError("BrakeError")<{ readonly message: string }> {
  static from = (cause: unknown): BrakeError => new BrakeError({ message: reasonWithPath(cause) });
}
