// Recognises the commands of `opencode.json`, by the rules of the kit's matcher, which takes only files.
import { excerpt } from "@escouade/engine/adapter";
import type { Matcher } from "../records/prompt.ts";
import type { InlineCommand } from "./config.ts";

/** `{env:…}` and `{file:…}` often stand for secrets, so they are wildcards and are never looked up. */
const PLACEHOLDER = /(\$ARGUMENTS|\$\d|!`[^`]*`|\{(?:env|file):[^{}]+\})/;
/** With less fixed text than this, a template would match what people type. */
const MIN_FIXED_LENGTH = 12;

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Fixed texts at even places, and the placeholders between them at odd ones. */
const partsOf = (template: string): string[] => template.split(PLACEHOLDER).map(squeezed);

const fixedLengthOf = ({ template }: InlineCommand): number =>
  partsOf(template).reduce((sum, part, index) => sum + (index % 2 === 0 ? part.length : 0), 0);

export const isRecognisable = (command: InlineCommand): boolean => fixedLengthOf(command) >= MIN_FIXED_LENGTH;

function argumentsIn(text: string, parts: readonly string[]): string | undefined {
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
  // Next to a substitution, the arguments cannot be told from the secret that it may have put there.
  if (parts.some((part, index) => index % 2 === 1 && part.startsWith("{"))) return "";
  return squeezed(values.get("$ARGUMENTS") ?? [...values.values(), text.slice(at)].join(" "));
}

export function withInlineCommands(matchFile: Matcher, commands: readonly InlineCommand[]): Matcher {
  const templates = commands
    .filter(isRecognisable)
    .sort((a, b) => fixedLengthOf(b) - fixedLengthOf(a))
    .map((command) => ({ ...command, parts: partsOf(command.template) }));
  if (templates.length === 0) return matchFile;
  return (prompt) => {
    const [file, text] = [matchFile(prompt), squeezed(prompt)];
    for (const { name, template, parts } of templates) {
      const args = argumentsIn(text, parts);
      // Against a file, it wins only as the more precise of the two: when it is itself an expansion of that file.
      if (args !== undefined && (!file || matchFile(template)?.name === file.name))
        return { name: excerpt(name) ?? name, args: excerpt(args) };
    }
    return file;
  };
}
