// What a person can do from the page.
import { Schema } from "effect";
import { Count, Flag, Text } from "./fields.ts";

const MAX_MAXIMUM = 999_999;

const Name = Schema.NonEmptyString;
const answer = { gate: Name, granted: Flag };
const correction = { type: Schema.Literal("correct workflow"), project: Name, workflow: Name };
const max = Schema.NullOr(Count.check(Schema.isLessThanOrEqualTo(MAX_MAXIMUM)));

/** The body of `POST /api/act`, which answers `{ "message" }`, or `{ "error" }` with a status of 400 or more. */
export const PageAction = Schema.Union([
  Schema.Struct({ type: Schema.Literal("answer gate"), agent: Name, ...answer }),
  Schema.Struct({ type: Schema.Literal("answer squad's gate"), squad: Name, ...answer }),
  Schema.Struct({ type: Schema.Literal("cancel agent"), agent: Name }),
  Schema.Struct({ ...correction, edit: Schema.Literal("rename"), step: Name, name: Text }),
  Schema.Struct({ ...correction, edit: Schema.Literal("remove"), step: Name }),
  Schema.Struct({ ...correction, edit: Schema.Literal("link"), from: Name, to: Name }),
  Schema.Struct({ ...correction, edit: Schema.Literal("max"), from: Name, to: Name, max }),
]);
export type PageAction = typeof PageAction.Type;
