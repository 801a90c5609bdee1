// Short names for the schemas that most events and documents are made of.
import { Schema } from "effect";

export const MaybeText = Schema.NullOr(Schema.String);
export const MaybeNumber = Schema.NullOr(Schema.Finite);
export const Texts = Schema.Array(Schema.String);

/** Set beside a `costUsd` that rests on a relative's rates, since a model has no price. */
export const ESTIMATE_MARK = { isEstimate: Schema.optionalKey(Schema.Literal(true)) };
