// Adds and removes one table of a TOML file, line by line, since parsing and printing would lose its comments.

import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { orUndefined } from "../../base/errors.ts";
import { asObject, type JsonObject } from "../../base/json.ts";
import { lineEndOf } from "./json-text.ts";

/** The error names a place and never quotes it, since the file may hold secrets. */
export function parseToml(text: string): JsonObject {
  try {
    return asObject(parse(text, { integersAsBigInt: "asNeeded" })) ?? {};
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const what = /^(?:Invalid TOML document: )?(.*)/.exec(error.message)?.[1];
    throw new Error(`it is not valid TOML (line ${error.line}, column ${error.column}: ${what})`, { cause: error });
  }
}

const parsed = (text: string): JsonObject | undefined => orUndefined(() => parseToml(text));

/** Removes a table, whose header may be quoted or spaced, with its sub-tables. Comments stay. */
function withoutLines(text: string, table: string, name: string): string {
  const kept: string[] = [];
  let isInside = false;
  for (const line of text.split(/(?<=\n)/)) {
    const header = line.trimStart().startsWith("[") ? parsed(line) : undefined;
    if (header) isInside = asObject(header[table])?.[name] !== undefined;
    if (header && isInside && kept.at(-1)?.trim() === "") kept.pop();
    if (!isInside || /^\s*(?:#|$)/.test(line)) kept.push(line);
  }
  return text.endsWith("\n") ? kept.join("") : kept.join("").replace(/\r?\n$/, "");
}

/** Sets `[table.name]`, or removes it. The result is read back, and refused if anything else has changed. */
export function withTable(text: string, table: string, name: string, entry: JsonObject | undefined): string {
  let edited = withoutLines(text, table, name);
  if (entry) {
    const lineEnd = lineEndOf(text);
    const lines = stringify({ [table]: { [name]: entry } })
      .trim()
      .replaceAll("\n", lineEnd);
    if (edited === "") edited = lines + lineEnd;
    else edited += edited.endsWith("\n") ? lineEnd + lines + lineEnd : lineEnd + lineEnd + lines;
  }
  const withEntry = (whole: JsonObject, own: unknown) =>
    structuredClone({ ...whole, [table]: { ...asObject(whole[table]), [name]: own } });
  const result = parsed(edited);
  if (
    !result ||
    !isDeepStrictEqual(withEntry(result, asObject(result[table])?.[name]), withEntry(parseToml(text), entry))
  )
    throw new Error(`its "${table}" are not written as [${table}.NAME] tables`);
  return edited;
}
