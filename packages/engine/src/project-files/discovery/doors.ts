// Makes one door of each command or skill, however many copies of it the harnesses have.
import { basename, dirname, sep } from "node:path";
import { addTo, groupBy, sortedBy } from "../../base/collections.ts";
import { asObjects, asText } from "../../base/json.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import { doorKey } from "../../domain/workflow/graph.ts";
import type { Definition } from "./definitions.ts";
import { firstOfEach } from "./groups.ts";
import type { Text } from "./text.ts";
import type { TextLoader } from "./text-loader.ts";

/** Two texts are copies if they share this much of the longer one's lines. */
const COPY_SHARE = 0.6;
const MIN_COPY_LINES = 4;
/** A file that more doors than this include is boilerplate, and says nothing about any one of them. */
const MAX_INCLUDERS = 4;

export interface Subagent {
  readonly name: string;
  readonly path: string | null;
  readonly description: string;
}

/** A sub-agent that has a file, which may give it a title with spaces in it. */
export interface DefinedSubagent extends Subagent {
  readonly title: string;
}

export interface FoundDoor {
  readonly name: string;
  readonly also: readonly string[];
  readonly definition: Definition;
  readonly description: string;
  /** The door's own text comes first, then the texts that it includes. */
  readonly texts: readonly Text[];
}

interface DoorDraft {
  readonly definition: Definition;
  readonly text: Text;
  readonly names: Set<string>;
}

const descriptionOf = ({ frontMatter }: Text): string => excerpt(asText(frontMatter.description)) ?? "";

/** Reads a field of the front matter without parsing the file, since most agents are only ever named. */
const fieldOf = ({ whole }: Text, field: string): string | undefined =>
  new RegExp(`^${field} ?[:=] *["']?([^"'\\n]+)`, "m").exec(whole.slice(0, 2000))?.[1]?.trim();

/** A skill or a prompt file may call itself by another name than that of its folder or file. */
function declaredNames({ kind, prefix, path }: Definition, { frontMatter }: Text): string[] {
  const name = kind === "skill" || path.endsWith(".prompt.md") ? (asText(frontMatter.name) ?? "") : "";
  return /^[\w.:-]{1,64}$/.test(name) ? [prefix && !name.includes(":") ? `${prefix}:${name}` : name] : [];
}

export function findDoors(
  definitions: readonly Definition[],
  loader: TextLoader,
): { doors: FoundDoor[]; agents: Map<string, DefinedSubagent> } {
  const opened = sortedBy(definitions, ({ scope, kind }) => [scope, kind === "command" ? 0 : 1]).flatMap(
    (definition) => {
      const text = loader.open(definition.path, definition.shownPath);
      return text ? [{ definition, text }] : [];
    },
  );
  const agentFiles = new Map<string, (typeof opened)[number]>();
  for (const one of opened.filter(({ definition }) => definition.kind === "agent").reverse()) {
    const { name, prefix } = one.definition;
    const declared = fieldOf(one.text, "name");
    agentFiles.set(declared && !declared.includes(" ") ? (prefix ? `${prefix}:${declared}` : declared) : name, one);
  }

  const drafts: DoorDraft[] = [];
  for (const { definition, text } of opened.filter(
    (one) => one.definition.kind === "command" || one.definition.kind === "skill",
  )) {
    if (text.flaw) loader.problems.push({ path: text.path, reason: `${text.flaw}; the rest of it was read` });
    // A prompt that only names an agent has its text in that agent's file, and the two are one step.
    const agent = asText(text.frontMatter.agent) ?? "";
    const isShell = text.sentences.length < 3 && agentFiles.has(agent);
    drafts.push({
      definition,
      text: (isShell && agentFiles.get(agent)?.text) || text,
      names: new Set([definition.name, ...declaredNames(definition, text)]),
    });
    if (isShell) agentFiles.delete(agent);
  }
  // Agents that hand off to each other are chosen by the user, as commands are.
  const handedTo = (text: Text): string[] =>
    /^handoffs:/m.test(text.whole)
      ? asObjects(text.frontMatter.handoffs).flatMap(({ agent }) => asText(agent) ?? [])
      : [];
  const targets = new Set([...drafts, ...agentFiles.values()].flatMap(({ text }) => handedTo(text).map(doorKey)));
  for (const [name, { definition, text }] of agentFiles) {
    if (!targets.has(doorKey(name)) && handedTo(text).length === 0) continue;
    drafts.push({ definition: { ...definition, name }, text, names: new Set([name]) });
    agentFiles.delete(name);
  }

  const originals = withoutCopies(drafts);
  const own = new Set([...drafts, ...agentFiles.values()].map(({ text }) => text));
  // Counting direct includes first spares parsing the boilerplate that they already reveal.
  const includedBy = ({ text, definition }: DoorDraft): Text[] =>
    loader.referencesIn(text, definition).flatMap(({ target, isInclude }) => (isInclude ? target : []));
  const directly = originals.flatMap((draft) => [...new Set(includedBy(draft))]);
  const direct = groupBy(directly, (text) => text);
  const isCommon = (text: Text): boolean => (direct.get(text)?.length ?? 0) > MAX_INCLUDERS;
  const includes = originals.map(({ text, definition }) =>
    loader.includesOf(
      text,
      definition,
      (target) => own.has(target) || isCommon(target) || isTemplate(target) || isOthers(target, definition),
    ),
  );
  const includers = groupBy(includes.flat(), (text) => text);
  return {
    doors: originals.map(({ definition, text, names }, index) => ({
      name: definition.name,
      also: [...names].filter((name) => doorKey(name) !== doorKey(definition.name)).sort(),
      definition,
      description: descriptionOf(text),
      texts: [
        text,
        ...(includes[index] ?? []).filter((included) => (includers.get(included)?.length ?? 0) <= MAX_INCLUDERS),
      ],
    })),
    agents: new Map(
      Array.from(agentFiles, ([name, { text }]) => [
        name,
        {
          name,
          title: fieldOf(text, "name") ?? name,
          path: text.shownPath,
          description: excerpt(fieldOf(text, "description")) ?? "",
        },
      ]),
    ),
  };
}

/** A template or an example is what a step writes or tells a sub-agent, and is not part of its instructions. */
const isTemplate = ({ shownPath }: Text): boolean => /templates?\b|examples?\b|-prompt\.md$/i.test(shownPath);

/** Work in progress and the project's own documents are read by a step, and are not its instructions. */
function isOthers({ path, shownPath }: Text, { path: door }: Definition): boolean {
  const isHidden = /^[.~]/.test(shownPath) && !/^[A-Z_]+\.md$/.test(basename(path));
  return (
    !isHidden &&
    !path.startsWith(dirname(door) + sep) &&
    !/(?:^|\/)(?:prompts?|workflows?|commands?|skills?|instructions?|steps?)\//i.test(shownPath)
  );
}

/** Commands in one folder, or of one plugin, are different commands, however alike. */
const areSiblings = (one: Definition | undefined, other: Definition): boolean =>
  one?.folder === other.folder ||
  (other.prefix !== undefined && one?.prefix === other.prefix && one.kind === other.kind);

function withoutCopies(drafts: readonly DoorDraft[]): DoorDraft[] {
  const named = firstOfEach(drafts, ({ definition }) => doorKey(definition.name));
  if (named.every(({ definition }) => definition.folder === named[0]?.definition.folder)) return named;
  const holders = new Map<string, number[]>();
  const sizes: number[] = [];
  const originals: DoorDraft[] = [];
  for (const draft of named) {
    const lines = new Set(
      draft.text.whole
        .split("\n")
        .map((line) => line.trim())
        .filter((line) => line.length > 20),
    );
    const shared = new Map<number, number>();
    for (const line of lines)
      for (const index of holders.get(line)?.slice(0, 20) ?? []) shared.set(index, (shared.get(index) ?? 0) + 1);
    const [index] = [...shared]
      .sort((a, b) => b[1] - a[1])
      .find(
        ([other, count]) =>
          count >= MIN_COPY_LINES &&
          count >= COPY_SHARE * Math.max(lines.size, sizes[other] ?? 0) &&
          !areSiblings(originals[other]?.definition, draft.definition),
      ) ?? [-1];
    const original = originals[index];
    if (original) original.names.add(draft.definition.name);
    else {
      for (const line of lines) addTo(holders, line, originals.length);
      sizes.push(lines.size);
      originals.push(draft);
    }
  }
  return originals;
}
