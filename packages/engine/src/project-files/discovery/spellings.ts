// The ways to name a door other than by its name: without the prefix of its family, or by the path of its file.
import { dirname, resolve } from "node:path";
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { doorKey } from "../../domain/workflow/graph.ts";
import { matchesOf } from "./cues/cues.ts";
import type { FoundDoor } from "./doors.ts";
import type { Text } from "./text.ts";

const TYPED = /(?<![\w/.:$}>~*\]-])\/([a-z][\w-]{0,60})(?![\w/-]|[.:]\w)/g;
const IN_FULL = /(?<![\w/.~}-])\/(\w{1,60})[:._-]\w/g;
const PATH = /(?<![\w./\\~$@{}-])@?([\w./\\~${}-]{1,240}\.md)(?![\w-])/g;
/** The harnesses' own commands keep their meaning, whatever a family calls its members. */
const BUILT_IN = /^(?:clear|compact|help|model)$/;

export interface Spelling {
  readonly door: string;
  readonly start: number;
  readonly end: number;
}

const tailOf = (path: string): string => path.split(/[\\/]/).slice(-2).join("/");
const familyOf = (name: string): string => /^([^:._-]+)[:._-]/.exec(name)?.[1] ?? "";

/** A spelling that two doors share names neither. */
function unambiguous(pairs: readonly (readonly [string, string])[]): Map<string, string> {
  const shared = groupBy(pairs, ([spelling]) => spelling);
  return new Map(pairs.filter(([spelling]) => shared.get(spelling)?.length === 1));
}

export class Spellings {
  readonly #names: ReadonlySet<string>;
  readonly #short: ReadonlyMap<string, string>;
  readonly #tails: ReadonlyMap<string, string>;
  readonly #paths: ReadonlyMap<string, string>;
  readonly #families: ReadonlyMap<Text, string>;
  readonly #writesInFull = new Map<Text, boolean>();

  constructor(doors: readonly FoundDoor[]) {
    this.#names = new Set(
      doors
        .flatMap(({ name, also, definition: { prefix } }) => [
          name,
          ...also,
          name.slice(prefix ? prefix.length + 1 : 0),
        ])
        .map(doorKey),
    );
    this.#short = unambiguous(
      doors.flatMap(({ name }) => {
        const family = familyOf(name);
        const rests = new Set([name.slice(family.length + 1), ...name.split(":").slice(1).slice(-1)]);
        return family === "" ? [] : Array.from(rests, (rest) => [`${family} ${doorKey(rest)}`, name] as const);
      }),
    );
    this.#tails = unambiguous(doors.map(({ name, definition }) => [tailOf(definition.path), name]));
    this.#paths = new Map(doors.map(({ name, definition }) => [definition.path, name]));
    this.#families = new Map(doors.flatMap(({ name, texts }) => texts.map((text) => [text, familyOf(name)])));
  }

  /** Finds such spellings in one line of a text. */
  in(line: string, text: Text): Spelling[] {
    const found = (pattern: RegExp, doorOf: (written: string) => string | undefined): Spelling[] =>
      matchesOf(pattern, line).flatMap(({ 0: whole, 1: written = "", index: start }) => {
        const door = doorOf(written);
        return door === undefined ? [] : { door, start, end: start + whole.length };
      });
    return [
      ...(line.includes("/") ? found(TYPED, (written) => this.#byShortName(written, text)) : []),
      ...(line.includes(".md") ? found(PATH, (written) => this.#byPath(written, text)) : []),
    ];
  }

  /** Only a family's own texts leave out its prefix. In one that writes it, a bare `/health` is something else. */
  #byShortName(written: string, text: Text): string | undefined {
    const family = this.#families.get(text);
    const key = doorKey(written);
    const door = this.#short.get(`${family} ${key}`);
    if (door === undefined || this.#names.has(key) || BUILT_IN.test(key)) return undefined;
    const isInFull = (): boolean => matchesOf(IN_FULL, text.whole).some((typed) => typed[1] === family);
    return getOrCreate(this.#writesInFull, text, isInFull) ? undefined : door;
  }

  /** A bare `plan.md` is more often what a step writes than the command beside it, so a path needs a folder. */
  #byPath(written: string, text: Text): string | undefined {
    if (!/[\\/]/.test(written)) return undefined;
    if (/^\.\.?\//.test(written)) {
      const door = this.#paths.get(resolve(dirname(text.path), written));
      if (door !== undefined) return door;
    }
    return /(?:^|[\\/])(?:commands?|prompts?|workflows?|agents?)[\\/]|SKILL\.md$/.test(written)
      ? this.#tails.get(tailOf(written))
      : undefined;
  }
}
