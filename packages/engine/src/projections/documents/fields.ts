// What the documents are built from. Programs rely on the names in this folder: add, never change.
// Times are epoch milliseconds, and null stands for what is not known.
// These files load Effect's Schema, so only the MCP server and the page's server import their values.
import { Schema } from "effect";

export const Text = Schema.String;
export const Texts = Schema.Array(Text);
export const Count = Schema.Natural;
export const Figure = Schema.Finite;
export const Flag = Schema.Boolean;
export const MaybeText = Schema.NullOr(Text);
export const MaybeNumber = Schema.NullOr(Figure);

/** Adds a description that agents read in a tool's schema. */
export const about = <S extends Schema.Top>(description: string, schema: S) => schema.annotate({ description });

export const oneOf = <const Words extends readonly string[]>(...words: Words) => Schema.Literals(words);

export const listOf = <const Fields extends Schema.Struct.Fields>(fields: Fields) =>
  Schema.Array(Schema.Struct(fields));

/** Some of a document's fields. Unlike `Struct.pick`, it gives them in the order asked for. */
export const pick = <Fields extends Schema.Struct.Fields, Key extends keyof Fields>(
  { fields }: { readonly fields: Fields },
  ...keys: Key[]
) => Object.fromEntries(keys.map((key) => [key, fields[key]])) as Pick<Fields, Key>;
