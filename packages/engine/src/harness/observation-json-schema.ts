import { type JsonSchema, Schema } from "effect";
import { Observation } from "./observation.ts";

/** The build prints the adapter kit's types from this. */
export const observationJsonSchema = (): JsonSchema.Document<"draft-2020-12"> =>
  Schema.toJsonSchemaDocument(Observation);
