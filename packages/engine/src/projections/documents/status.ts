import { Schema } from "effect";
import { STATUSES } from "../vocabulary.ts";

export const Status = Schema.Literals(STATUSES);
export type Status = typeof Status.Type;
