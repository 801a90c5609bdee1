// Which commands a person typed, in each of the three ways that a prompt can show it.
import {
  definedNames,
  type Expansion,
  excerpt,
  expansionMatcher,
  fingerprint,
  type Host,
  isWakeUp,
  type Observation,
  type Observed,
  planTitle,
  promptFacts,
} from "@escouade/engine/adapter";
import { definitionsAround } from "./folders.ts";
import type { Place } from "./tools.ts";

const SLASH_COMMAND = /^\/([\p{L}\p{N}][\p{L}\p{N}:._/-]*?)(?:\.md)?(?:\s+([^]*))?$/u;
/** Cursor sends this, below the plan's title, when a plan is accepted. */
const ACCEPTANCE = /^Implement the plan as specified, it is attached for your reference\./m;
/** How Cursor's own prompts begin, which it sends when background work ends. */
const FOLLOW_UPS = [
  /^Perform any necessary follow-up actions in response to/,
  /^Briefly inform the user about the task result/,
  /^The (?:beginning of the )?above subagent result is already visible/,
];

/** Matches a prompt against the commands and skills on the disk. */
export interface Matcher {
  expansionOf(query: string): Expansion | undefined;
  defines(name: string): boolean;
}

type Command = Pick<Observed<"command-invoked">, "name" | "args" | "guessed">;

/** The command files are opened only once a prompt needs them. */
export function matcherFor(host: Host, cwd: string | undefined): Matcher {
  let match: Matcher["expansionOf"] | undefined;
  let names: ReadonlySet<string> | undefined;
  return {
    expansionOf: (query) => (match ??= expansionMatcher(definitionsAround(host, cwd)))(query),
    defines: (name) => (names ??= definedNames(definitionsAround(host, cwd))).has(name),
  };
}

function withoutMentions(query: string, names: readonly string[]): string {
  const mentions = new Set(names.flatMap((name) => [`/${name}`, `/${name}.md`]));
  return query.replace(/(?<!\S)\/\S+/g, (word) => (mentions.has(word) ? "" : word));
}

function attachedCommands(query: string, attached: readonly string[]): Command[] {
  const args = excerpt(withoutMentions(query, attached));
  return attached.flatMap((text) => {
    const name = excerpt(text);
    return name ? [{ name, args }] : [];
  });
}

function slashCommand(query: string, match: Matcher): Command[] {
  const found = SLASH_COMMAND.exec(query);
  const name = excerpt(found?.[1]);
  if (!name) return [];
  if (match.defines(name)) return [{ name, args: excerpt(found?.[2]), guessed: true }];
  // One word may be a door whose file is gone, or a folder such as `/tmp`. More than one is a path.
  return name.includes("/") ? [] : [{ name, guessed: true }];
}

/** The start of a turn of the chat's own agent, and the commands that a person typed in its prompt. */
export function typedTurn(
  place: Place,
  { query, attached, hasImage, isSimulated }: Omit<Prompt, "at">,
  match: Matcher,
): Observation[] {
  const acceptance = ACCEPTANCE.exec(query);
  const isNotice = isWakeUp(query) || (isSimulated && !acceptance) || FOLLOW_UPS.some((opening) => opening.test(query));
  if (isNotice) return [{ type: "turn-started", ...place, origin: "notice", prompt: fingerprint(query) }];
  const named = attached.length > 0 ? attachedCommands(query, attached) : slashCommand(query, match);
  const expansion = named.length > 0 ? undefined : match.expansionOf(query);
  // One channel may have the file's text where the other has what was typed, and both must name the same prompt.
  const prompt = fingerprint(expansion ? `/${expansion.name} ${expansion.args ?? ""}` : query);
  const names = named.map(({ name }) => name);
  const words = withoutMentions(query.slice(0, acceptance?.index), names);
  // Some versions put the person's earlier words where others put the title, so only a heading is taken for one.
  const ending: Observation[] = acceptance
    ? [{ type: "planning-ended", ...place, accepted: true, title: planTitle(words) }]
    : [];
  const facts = promptFacts(expansion ? (expansion.args ?? "") : words, { hasImage });
  return [
    { type: "turn-started", ...place, origin: "person", prompt, ...facts },
    ...(expansion ? [expansion] : named).map((command, index): Observation => {
      const key = index === 0 ? place.key : `${place.key}/${index}`;
      return { type: "command-invoked", ...place, key, ...command, by: "person" };
    }),
    ...ending,
  ];
}

export interface Prompt {
  readonly query: string;
  /** When the prompt was sent, to the minute. */
  readonly at: number | null;
  /** The commands and skills that came with the prompt. */
  readonly attached: readonly string[];
  readonly hasImage: boolean;
  /** Whether Cursor says that it wrote the prompt itself. */
  readonly isSimulated?: boolean;
}
