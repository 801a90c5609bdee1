// Which commands a person typed, in each of the three ways that a prompt can show it.
import {
  type Expansion,
  excerpt,
  expansionMatcher,
  fingerprint,
  type Host,
  type Observation,
  type Observed,
} from "@escouade/engine/adapter";
import { definitionsAround } from "./folders.ts";
import type { Place } from "./tools.ts";

const SLASH_COMMAND = /^\/([\p{L}\p{N}][\p{L}\p{N}:._/-]*?)(?:\.md)?(?:\s+([^]*))?$/u;

export type Matcher = (query: string) => Expansion | undefined;
type Command = Pick<Observed<"command-invoked">, "name" | "args" | "guessed">;

/** It opens the command files only once a prompt needs them. */
export function matcherFor(host: Host, cwd: string | undefined): Matcher {
  let match: Matcher | undefined;
  return (query) => {
    match ??= expansionMatcher(definitionsAround(host, cwd));
    return match(query);
  };
}

function attachedCommands(query: string, attached: readonly string[]): Command[] {
  const mentions = new Set(attached.flatMap((name) => [`/${name}`, `/${name}.md`]));
  const args = excerpt(query.replace(/(?<!\S)\/\S+/g, (word) => (mentions.has(word) ? "" : word)));
  return attached.flatMap((text) => {
    const name = excerpt(text);
    return name ? [{ name, args }] : [];
  });
}

function slashCommand(query: string): Command[] {
  const found = SLASH_COMMAND.exec(query);
  const name = excerpt(found?.[1]);
  return name ? [{ name, args: excerpt(found?.[2]), guessed: true }] : [];
}

/** The start of a turn that a person prompted, and the commands in its prompt. */
export function typedTurn(place: Place, query: string, attached: readonly string[], match: Matcher): Observation[] {
  const named = attached.length > 0 ? attachedCommands(query, attached) : slashCommand(query);
  const expansion = named.length > 0 ? undefined : match(query);
  // One channel may have the file's text where the other has what was typed, and both must name the same prompt.
  const prompt = fingerprint(expansion ? `/${expansion.name} ${expansion.args ?? ""}` : query);
  return [
    { type: "turn-started", ...place, origin: "person", prompt },
    ...(expansion ? [expansion] : named).map((command, index): Observation => {
      const key = index === 0 ? place.key : `${place.key}/${index}`;
      return { type: "command-invoked", ...place, key, ...command, by: "person" };
    }),
  ];
}
