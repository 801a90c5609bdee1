// Recognises the commands of `opencode.json` beside those that have files.
import { type DefinitionFolder, expansionMatcher } from "@escouade/engine/adapter";
import type { Matcher } from "../records/prompt.ts";
import type { InlineCommand } from "./config.ts";

/** `{env:…}` and `{file:…}` often stand for secrets, so they are never looked up. */
const SUBSTITUTION = /\{(?:env|file):[^{}]+\}/g;
/** To the kit, the output of a shell command is any text. */
const WILDCARD = "!``";

export function commandMatcher(folders: readonly DefinitionFolder[], commands: readonly InlineCommand[]): Matcher {
  const match = expansionMatcher(
    folders,
    commands.map(({ name, template }) => ({ name, template: template.replace(SUBSTITUTION, WILDCARD) })),
  );
  // Next to a substitution, the arguments cannot be told from the secret that it may have put there.
  const secretive = new Set(
    commands.filter(({ template }) => template.search(SUBSTITUTION) >= 0).map(({ name }) => name),
  );
  return (prompt) => {
    const found = match(prompt);
    return found && secretive.has(found.name) ? { name: found.name, args: undefined } : found;
  };
}

export const isRecognisable = (command: InlineCommand): boolean =>
  commandMatcher([], [command])(command.template) !== undefined;
