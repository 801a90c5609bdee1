// The facts of a prompt, with the commands that it names, since no ACP update says that a command was expanded.

import { asObjects, asText, type Json } from "../../base/json.ts";
import { excerpt, fingerprint } from "../../base/text/excerpt.ts";
import type { Dialect, NamedCommand } from "../../harness/kit/dialect.ts";
import { promptFacts } from "../../harness/kit/prompt.ts";
import type { Observation } from "../../harness/observation.ts";
import { asId, placeOf } from "./frame.ts";

const MAX_OFFERED = 2000;
const LEADING_COMMAND = /^\s*\/([\p{L}\p{N}][\p{L}\p{N}:._-]{0,79})(?:\s|$)/u;

function leadingCommand(prompt: string): NamedCommand[] {
  const [whole = "", name] = LEADING_COMMAND.exec(prompt) ?? [];
  return name === undefined ? [] : [{ name, args: prompt.slice(whole.length) }];
}

/** The names in an `available_commands_update`. */
export function offeredIn(commands: Json | undefined): ReadonlySet<string> {
  const names = asObjects(commands).slice(0, MAX_OFFERED);
  return new Set(names.flatMap(({ name }) => asId(name)?.replace(/^[/$]/, "") ?? []));
}

export function factsOfPrompt(
  blocks: Json | undefined,
  { key, at }: { readonly key: string; readonly at: number },
  dialect: Dialect,
  offered: ReadonlySet<string>,
): Observation[] {
  const texts = asObjects(blocks).flatMap(({ text }) => asText(text) ?? []);
  const [typed = ""] = texts;
  const named = (dialect.commandsIn?.(typed) ?? leadingCommand(typed)).filter(({ name }) => excerpt(name) === name);
  const commands = named.map(
    ({ name, args }, rank): Observation => ({
      type: "command-invoked",
      ...placeOf(rank === 0 ? key : `${key}/${rank}`, at),
      name,
      by: "person",
      // The text after a word that only looks like a command is conversation, and is not stored.
      ...(offered.has(name) ? { args: excerpt(args) } : { guessed: true }),
    }),
  );
  const prompt = texts.length > 0 ? fingerprint(texts.join("\n")) : undefined;
  const names = new Set(named.map(({ name }) => name));
  const words = texts.join("\n").replace(/(?<!\S)[/$]\S+/g, (word) => (names.has(word.slice(1)) ? "" : word));
  const facts = promptFacts(words, { hasImage: asObjects(blocks).some(({ type }) => type === "image") });
  return [{ type: "turn-started", ...placeOf(key, at), origin: "person", prompt, ...facts }, ...commands];
}
