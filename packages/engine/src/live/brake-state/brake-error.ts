import { Data } from "effect";
import { accountOf } from "../../base/errors.ts";

export class BrakeError extends Data.TaggedError("BrakeError")<{ readonly message: string }> {
  static from = (cause: unknown): BrakeError => new BrakeError({ message: accountOf(cause) });
}
