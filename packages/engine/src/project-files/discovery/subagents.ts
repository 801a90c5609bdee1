// Which sub-agents a door launches.
import { basename } from "node:path";
import { getOrCreate } from "../../base/collections.ts";
import { roleKey } from "../../domain/workflow/graph.ts";
import { anyName, matchesOf, THIS } from "./cues/cues.ts";
import type { DefinedSubagent, FoundDoor, Subagent } from "./doors.ts";
import { firstOfEach } from "./groups.ts";
import type { Sourced } from "./limits.ts";
import type { Sentence } from "./markdown.ts";
import type { Text } from "./text.ts";
import type { TextLoader } from "./text-loader.ts";

const TYPE = /\b(?:subagent|agent)_type["']? ?[=:] ?["'`]([\w:.-]+)["'`]/g;
/** Harnesses' own all-purpose agents, which say nothing of a step. */
const GENERIC = /^(?:general(?:-?purpose)?|default)$/i;

const AGENTS = /agent|エージェント|代理/;
const WORKERS = /agents|sub-?tasks/;
/** What may come before a name that opens an item of a list or a row of a table. */
const ITEM_START = /^(?:[-*+>|\s`"[(]|\d+[.)])*(?:[\w.-]+:){0,3}$/;
const USED =
  /\b(?:use|using|run|invoke|call|ask|task|consult|engage)[ (]+(?:the |an? |one |\d+ )?[`"]?(?:[\w.-]+:){0,3}$/;

/** An item that names a setting and gives its default says what the setting does elsewhere. */
const SETTING = /^[-*+|\s]*`[\w.]+` ?[-:|—–].*\bdefaults?\b/i;

const bold = new WeakMap<Text, ReadonlySet<string>>();

/** Sentences have lost their asterisks, so what is in bold is read from the whole text. */
const boldIn = (text: Text): ReadonlySet<string> =>
  getOrCreate(
    bold,
    text,
    () => new Set(matchesOf(/\*\*([^*\n]{1,60}?):?\*\*/g, text.whole).map(([, name = ""]) => name)),
  );

const launchLines = new WeakMap<Text, ReadonlyMap<number, number>>();

/** For each section that says to launch agents without naming them, the first line that says so. */
const launchLinesIn = (text: Text): ReadonlyMap<number, number> =>
  getOrCreate(launchLines, text, () => {
    const launches = text.sentences.filter((sentence) => {
      const line = sentence.text.toLowerCase();
      const verbs = line.replace(/(?:sub-?)?agent\w*/g, "");
      return WORKERS.test(line) && text.cues.has("launch", verbs) && !text.cues.forbids(line + THIS);
    });
    return new Map(launches.reverse().map(({ section, line }) => [section, line]));
  });

/** Whether a sentence launches the agent that it names at this spot. */
function isLaunch(
  text: Text,
  sentence: Sentence,
  { 0: written, index }: RegExpExecArray,
  isIncluded: boolean,
): boolean {
  const { cues } = text;
  const { text: line, lead, heading } = sentence;
  const before = line.slice(0, index).toLowerCase();
  const after = line.slice(index + written.length).toLowerCase();
  if (cues.forbids(before + THIS + after) || cues.has("provenance", before + THIS + after)) return false;
  if (SETTING.test(line) && /^[^`]*`[^`]*`/.test(before)) return false;
  if (before.endsWith("@") || line.includes("agents/")) return true;
  const isSetApart = /[-._]|[A-Z]\w* [A-Z]/.test(written) || before.endsWith("`") || boldIn(text).has(written);
  // Plain words that happen to spell a name, as "code review" may, need the word "agent" just after them.
  if (written.includes(" ") && !isSetApart) return /^ (?:sub-?)?agent/.test(after);
  if (cues.has("launch", before + THIS + after) || /^`? agents\b/.test(after)) return true;
  if (isSetApart && USED.test(before)) return true;
  const isItem = ITEM_START.test(before) && (isSetApart || /^(?:$| ?[-:(|—–])/.test(after));
  const above = lead || heading;
  const isAside = cues.forbids(above + THIS) || cues.has("related", above) || cues.has("example", above);
  const hasVerb = cues.has("launch", above.replace(/(?:sub-?)?agent\w*/g, "")) || cues.has("run", above + THIS);
  const isAnnounced = (): boolean => (launchLinesIn(text).get(sentence.section) ?? sentence.line) < sentence.line;
  // An included file may be a catalogue of all the agents, so a list there must be said to be launched.
  return isItem && !isAside && (hasVerb || (!isIncluded && (AGENTS.test(above) || isAnnounced())));
}

export class SubagentFinder {
  readonly #agents: ReadonlyMap<string, Subagent>;
  readonly #loader: TextLoader;
  readonly #pattern: RegExp;

  constructor(agents: ReadonlyMap<string, DefinedSubagent>, loader: TextLoader) {
    const all = Array.from(agents.values(), ({ title, ...agent }) => ({ title, agent }));
    this.#agents = new Map([
      ...all.map(({ title, agent }) => [roleKey(title), agent] as const).filter(([key]) => key !== ""),
      ...all.map(({ agent }) => [roleKey(agent.name), agent] as const),
    ]);
    this.#loader = loader;
    this.#pattern = new RegExp(`(?<![\\w-])(?:${anyName(this.#agents.keys(), "[-._ ]")})(?![\\w-])`, "gi");
  }

  /** Lists each sub-agent once, in the order of first launch. */
  launchedBy({ texts, definition }: FoundDoor): Sourced<Subagent>[] {
    const all = texts.flatMap((text, index) => [
      ...this.#named(text, index > 0),
      ...this.#fromTemplates(text, definition),
    ]);
    return firstOfEach(all, ({ value }) => value.name);
  }

  /** The known agents that a line names. */
  namedIn(line: string): Subagent[] {
    return (line.match(this.#pattern) ?? []).flatMap((name) => this.#agents.get(roleKey(name)) ?? []);
  }

  #named(text: Text, isIncluded: boolean): Sourced<Subagent>[] {
    const mayName = (line: string): boolean => line.includes("_type") || line.search(this.#pattern) >= 0;
    return (mayName(text.whole) ? text.sentences.filter((one) => mayName(one.text)) : []).flatMap((sentence) => {
      const line = sentence.text;
      const typed = line.includes("_type")
        ? Array.from(line.matchAll(TYPE), ([, name = ""]) => name).filter((name) => !GENERIC.test(name))
        : [];
      const named = matchesOf(this.#pattern, line)
        .filter((spot) => isLaunch(text, sentence, spot, isIncluded))
        .flatMap(([name]) => this.#agents.get(roleKey(name)) ?? []);
      const agents = [
        ...typed.map((name) => this.#agents.get(roleKey(name)) ?? { name, path: null, description: "" }),
        ...named,
      ];
      return agents.map((value) => ({ value, text, sentence }));
    });
  }

  /** A framework with no agent files fills in a template for a generic sub-agent. */
  #fromTemplates(text: Text, definition: FoundDoor["definition"]): Sourced<Subagent>[] {
    return this.#loader.referencesIn(text, definition).flatMap(({ target, sentence }) => {
      const opening = target.whole.slice(0, 300).toLowerCase();
      const isPrompt =
        /prompt|template|modèle|plantilla|vorlage|modelo|テンプレート|模板/.test(opening) && !opening.startsWith("---");
      if (!isPrompt || !AGENTS.test(opening) || !text.cues.has("launch", opening.replaceAll(" agent", ""))) return [];
      const name = basename(target.path).replace(/(?:[-_.]prompt)?\.md$/, "");
      return [{ value: { name, path: target.shownPath, description: "" }, text, sentence }];
    });
  }
}
