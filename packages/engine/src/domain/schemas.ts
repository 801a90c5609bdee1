// Short names for the schemas that most events and documents are made of.
import { Schema } from "effect";

export const MaybeText = Schema.NullOr(Schema.String);
export const MaybeNumber = Schema.NullOr(Schema.Finite);
export const Texts = Schema.Array(Schema.String);
