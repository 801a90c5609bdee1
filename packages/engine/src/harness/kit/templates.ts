// Some harnesses keep only what a command expanded to. This finds the command again, from its file.

import { orUndefined } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { DefinitionFolder } from "./contract.ts";
import { definitionsIn, MAX_DEFINITION_BYTES } from "./definitions.ts";

const FRONT_MATTER = /^---[ \t]*\n(?:[^]*?\n)?---[ \t]*(?:\n|$)/;
/** Arguments, and shell commands that are replaced by their output. */
const PLACEHOLDER = /(\$ARGUMENTS|\$\d|!`[^`]*`)/;
/** With less fixed text than this, a template would match what people type. */
const MIN_FIXED_LENGTH = 12;

export interface Expansion {
  readonly name: string;
  /** An excerpt of the arguments. */
  readonly args: string | undefined;
}

interface Template {
  readonly name: string;
  /** Fixed texts at even places, and the placeholders between them at odd ones. */
  readonly parts: readonly string[];
  readonly fixedLength: number;
}

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

function templateOf(name: string, text: string): Template[] {
  const parts = text.split(PLACEHOLDER).map(squeezed);
  const fixedLength = parts.reduce((sum, part, index) => sum + (index % 2 === 0 ? part.length : 0), 0);
  return fixedLength < MIN_FIXED_LENGTH ? [] : [{ name, parts, fixedLength }];
}

/** A definition that cannot be read is passed over here, since discovery reports it. */
const templateIn = (name: string, path: string): Template[] =>
  templateOf(name, orUndefined(() => readText(path, MAX_DEFINITION_BYTES))?.replace(FRONT_MATTER, "") ?? "");

/** The arguments, if the text is the template filled in. What follows the template's end is arguments too. */
function argumentsIn(text: string, { parts }: Template): string | undefined {
  const [opening = ""] = parts;
  if (!text.startsWith(opening)) return undefined;
  const values = new Map<string, string>();
  let at = opening.length;
  for (let index = 1; index < parts.length; index += 2) {
    const [placeholder = "", fixed = ""] = parts.slice(index, index + 2);
    const found = fixed === "" && index + 2 === parts.length ? text.length : text.indexOf(fixed, at);
    if (found < 0) return undefined;
    if (placeholder.startsWith("$") && !values.has(placeholder)) values.set(placeholder, text.slice(at, found));
    at = found + fixed.length;
  }
  return squeezed(values.get("$ARGUMENTS") ?? [...values.values(), text.slice(at)].join(" "));
}

/**
 * Reads the commands and skills in some folders, and returns a function that tells which of them a prompt is the
 * expansion of. White space does not count. The template with the most fixed text wins, then the earliest folder.
 * `inline` adds commands that have no file.
 */
export function expansionMatcher(
  folders: readonly DefinitionFolder[],
  inline: readonly { readonly name: string; readonly template: string }[] = [],
): (prompt: string) => Expansion | undefined {
  const templates = folders
    .filter(({ kind }) => kind !== "agent")
    .flatMap((folder) => definitionsIn(folder).files.flatMap(({ name, path }) => templateIn(name, path)))
    .concat(inline.flatMap(({ name, template }) => templateOf(excerpt(name) ?? name, template)))
    .sort((a, b) => b.fixedLength - a.fixedLength);
  return (prompt) => {
    const text = templates.length === 0 ? "" : squeezed(prompt);
    for (const template of templates) {
      const args = argumentsIn(text, template);
      if (args !== undefined) return { name: template.name, args: excerpt(args) };
    }
    return undefined;
  };
}
