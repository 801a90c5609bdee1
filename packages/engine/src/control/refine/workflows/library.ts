// The texts that a model is shown, and that its citations are checked against.
import { getOrCreate, groupBy } from "../../../base/collections.ts";
import { doorKey, roleKey } from "../../../domain/workflow/graph.ts";
import type { Definition } from "../../../project-files/discovery/definitions.ts";
import { MAX_DOORS } from "../../../project-files/discovery/discover.ts";
import { type FoundDoor, findDoors, type Subagent } from "../../../project-files/discovery/doors.ts";
import type { Sentence } from "../../../project-files/discovery/markdown.ts";
import { MentionFinder } from "../../../project-files/discovery/mention-finder.ts";
import { SubagentFinder } from "../../../project-files/discovery/subagents.ts";
import type { Text } from "../../../project-files/discovery/text.ts";
import { TextLoader } from "../../../project-files/discovery/text-loader.ts";
import { looseNamesAmong } from "./loose-names.ts";

/** Only this much of a line is shown, so only this much can be cited. */
export const MAX_LINE = 600;
/** A name that is also a plain word, as "plan" is, must be set apart: in bold, in a chain, or called a command. */
const APART_BEFORE = /(?:\*\*|["“|→⇒]|->|=>|^\s*(?:[-*#]+|\d+[.)]))\s*$/;
const APART_AFTER = /^\s*(?:\*\*|["”|→⇒]|->|=>|(?:command|skill|phase|step|workflow)\b)/i;

/** A line without words is not shown, so it cannot be cited. */
export const hasWords = (line: string): boolean => /[\p{L}\p{N}]/u.test(line);

export interface Page {
  readonly text: Text;
  readonly lines: readonly string[];
  /** The doors whose instructions it holds. A README has none. */
  readonly owners: readonly string[];
}

/** The definitions of one repository. */
export class Shelf {
  readonly repo: string;
  readonly doors: readonly FoundDoor[];
  readonly agents: readonly Subagent[];
  /** By the path that is shown. */
  readonly pages: ReadonlyMap<string, Page>;
  readonly subagents: SubagentFinder;
  readonly #mentions: MentionFinder;
  readonly #looseNamesIn: (line: string) => string[];
  readonly #doors: ReadonlyMap<string, FoundDoor>;
  readonly #agents: ReadonlyMap<string, Subagent>;
  readonly #named = new Map<Page, readonly ReadonlySet<string>[]>();
  readonly #anywhere = new Map<Page, ReadonlySet<string>>();
  readonly #sentences = new Map<Page, ReadonlyMap<number, readonly Sentence[]>>();

  constructor(
    repo: string,
    definitions: readonly Definition[],
    loader: TextLoader,
    isBarred: (path: string) => boolean,
  ) {
    const readable = definitions.filter(({ kind }) => kind !== "script" && kind !== "prompt").slice(0, MAX_DOORS);
    const { doors, agents } = findDoors(readable, loader);
    const folders = new Map(doors.map(({ definition }) => [definition.folder, definition]));
    const guides = [...folders.values()].flatMap((definition) => loader.guidesOf(definition));
    const held = [
      ...guides.map((text) => ({ text, owners: [] })),
      ...doors.flatMap(({ name, texts }) => texts.map((text) => ({ text, owners: [name] }))),
    ].filter(({ text }) => !isBarred(text.path));
    this.repo = repo;
    this.doors = doors;
    this.agents = Array.from(agents.values(), ({ name, path, description }) => ({ name, path, description }));
    this.pages = new Map(
      Array.from(
        groupBy(held, ({ text }) => text),
        ([text, own]) => {
          const lines = text.whole.split("\n").map((line) => line.slice(0, MAX_LINE));
          return [text.shownPath, { text, lines, owners: own.flatMap(({ owners }) => owners) }];
        },
      ),
    );
    this.subagents = new SubagentFinder(agents, loader);
    this.#mentions = new MentionFinder(doors);
    this.#looseNamesIn = looseNamesAmong(doors.map(({ name }) => name));
    this.#doors = new Map(doors.map((door) => [doorKey(door.name), door]));
    this.#agents = new Map(this.agents.map((agent) => [roleKey(agent.name), agent]));
  }

  door(name: string): FoundDoor | undefined {
    return this.#doors.get(doorKey(name));
  }

  agent(name: string): Subagent | undefined {
    return this.#agents.get(roleKey(name));
  }

  isNamedIn(page: Page, door: string): boolean {
    return getOrCreate(this.#anywhere, page, () => new Set(this.namedIn(page).flatMap((doors) => [...doors]))).has(
      door,
    );
  }

  sentencesAt(page: Page, line: number): readonly Sentence[] {
    return getOrCreate(this.#sentences, page, () => groupBy(page.text.sentences, (one) => one.line)).get(line) ?? [];
  }

  /** For each line of a page, the doors that it names. */
  namedIn(page: Page): readonly ReadonlySet<string>[] {
    const known = this.#named.get(page);
    if (known) return known;
    const mentioned = groupBy(this.#mentions.mentionsIn(page.text), ({ sentence }) => sentence.line);
    const named = page.lines.map((line, index) => {
      const spots = this.#mentions
        .namesIn(line, page.text)
        .filter(
          ({ door, start, end, isMarked }) =>
            isMarked ||
            APART_BEFORE.test(line.slice(0, start).slice(-12)) ||
            APART_AFTER.test(line.slice(end, end + 12)) ||
            mentioned.get(index + 1)?.some(({ to }) => to === door),
        );
      return new Set([...spots.map(({ door }) => door), ...this.#looseNamesIn(line)]);
    });
    this.#named.set(page, named);
    return named;
  }
}

export function openLibrary(definitions: readonly Definition[], isBarred: (path: string) => boolean): Shelf[] {
  const loader = new TextLoader();
  return Array.from(
    groupBy(definitions, ({ repo }) => repo),
    ([repo, own]) => new Shelf(repo, own, loader, isBarred),
  ).filter(({ doors }) => doors.length > 1);
}
