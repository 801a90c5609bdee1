import { Data } from "effect";

export class DelegationError extends Data.TaggedError("DelegationError")<{ readonly message: string }> {}

export const refuse = (message: string): DelegationError => new DelegationError({ message });
