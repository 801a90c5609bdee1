import { about, Figure } from "@escouade/engine/documents";
import { Schema } from "effect";

export const optional = <S extends Schema.Top>(description: string, schema: S) =>
  Schema.optionalKey(about(description, schema));

export const Positive = Figure.check(Schema.isGreaterThan(0));
export const Name = Schema.NonEmptyString.check(Schema.isMaxLength(4096));

export const projectArgument = (byDefault: string) =>
  optional(`A project's name, path or id. By default, ${byDefault}.`, Name);

/** A wait stays under a minute, after which some harnesses give up on a tool. */
export const WAIT_SECONDS = 50;
export const timeoutArgument = optional(
  `By default, ${WAIT_SECONDS}.`,
  Positive.check(Schema.isLessThanOrEqualTo(600)),
);
