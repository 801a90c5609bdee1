// Turns the tables of phrases into patterns. Every gap is bounded, so matching takes linear time.

import { getOrCreate } from "../../../base/collections.ts";
import { LANGUAGES } from "./languages.ts";
import type { CueTable } from "./table.ts";

/** In a sentence that is being tested, this character stands for the name in question. */
export const THIS = "\uf8f0";
/** This character stands for any other door's name. */
export const OTHER = "\uf8f1";

/** The letters of the scripts that separate their words with spaces. */
const LETTER = "a-z\\u00c0-\\u024f";
const STARTS_WORD = new RegExp(`^[${LETTER}]`);
const ENDS_WORD = new RegExp(`[${LETTER}]$`);
const QUOTES = " `\"'“”«»「」（）()\\[\\]";
const GAP = `(?:[^${THIS}.;!?。；]|\\.(?! )){0,50}?`;

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** A pattern for any of these names, longest first, with `separator` as the pattern for each hyphen. */
export const anyName = (keys: Iterable<string>, separator: string): string =>
  [...keys]
    .sort((a, b) => b.length - a.length)
    .map((key) => escaped(key).replaceAll("-", separator))
    .join("|") || "(?!)";

function patternOf(phrase: string, number: string, mayHaveColon: boolean): string {
  const around = `[${QUOTES}${mayHaveColon ? ":：" : ""}]{0,4}`;
  const parts = phrase.replace(/^\^/, "").split(/ ?(\{\}|#|…) ?/);
  const body = parts.map((part) => {
    if (part === "{}") return `${around}${THIS}${around}`;
    if (part === "…") return GAP;
    if (part === "#") return ` ?${number} ?`;
    const words = part.split("*").map(escaped).join(`[${LETTER}]{0,10}`).replaceAll("'", "['’]");
    return `${STARTS_WORD.test(part) ? `(?<![${LETTER}-])` : ""}${words}${ENDS_WORD.test(part) ? `(?![${LETTER}])` : ""}`;
  });
  return `${phrase.startsWith("^") ? `^[^${LETTER}${THIS}]{0,8}` : ""}${body.join("")}`;
}

/** Works like `matchAll`, which would copy the pattern for every sentence. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const found: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match?.[0]; match = pattern.exec(text)) found.push(match);
  pattern.lastIndex = 0;
  return found;
}

type Cue = Exclude<keyof CueTable, "numbers">;

/** The patterns of some languages together. Texts are tested in lower case. */
export class Cues {
  readonly #tables: readonly CueTable[];
  readonly #numbers: ReadonlyMap<string, number>;
  readonly #patterns = new Map<string, RegExp>();

  constructor(tables: readonly CueTable[]) {
    this.#tables = tables;
    this.#numbers = new Map(
      tables.flatMap(({ numbers }) =>
        numbers.flatMap((forms, index) => forms.split("|").map((form) => [form, index + 1] as const)),
      ),
    );
  }

  has(cue: Cue, text: string): boolean {
    return this.pattern(cue).test(text);
  }

  all(cue: Cue, text: string): RegExpExecArray[] {
    return matchesOf(this.pattern(cue, "g"), text);
  }

  /** Whether the text says not to use the name in question. */
  forbids(text: string): boolean {
    return this.has("negation", text) && !this.has("insistence", text);
  }

  /** The number that a match of `maximum` holds. */
  numberIn(match: RegExpExecArray): number {
    const written = match.slice(1).find(Boolean) ?? "";
    return this.#numbers.get(written) ?? Number(written.normalize("NFKC"));
  }

  phrases(cue: Cue): string[] {
    return this.#tables.flatMap((table) => table[cue]);
  }

  pattern(cue: Cue, flags = ""): RegExp {
    return getOrCreate(this.#patterns, cue + flags, () => this.#compile(cue, flags));
  }

  #compile(cue: Cue, flags: string): RegExp {
    const words = [...this.#numbers.keys()].sort((a, b) => b.length - a.length).map(escaped);
    // All the words share one boundary, since one for each takes five times as long to compile.
    const spaced = `(?<![${LETTER}-])(?:${words.filter((word) => STARTS_WORD.test(word)).join("|") || "(?!)"})(?![${LETTER}])`;
    const number = `(${["(?<![\\d.])[\\d０-９]{1,3}(?![\\d%]|\\.\\d)", spaced, ...words.filter((word) => !STARTS_WORD.test(word))].join("|")})`;
    // "After: /plan" says what comes after this step, and "after /plan" the opposite.
    const mayHaveColon = cue !== "follows" && cue !== "precedes";
    const patterns = this.phrases(cue).map((phrase) => patternOf(phrase, number, mayHaveColon));
    return new RegExp(patterns.join("|") || "(?!)", flags);
  }
}

const SAMPLE_LENGTH = 2000;
const FOREIGN_LETTER = /[\u00df-\u00f6\u00f8-\u024f\u3040-\u9fff]/;
const cuesByLanguages = new Map<string, Cues>();

const cuesOf = (languages: readonly string[]): Cues =>
  getOrCreate(
    cuesByLanguages,
    languages.join(),
    () => new Cues([...new Set(languages)].flatMap((one) => LANGUAGES[one] ?? [])),
  );

/** Picks English plus the language whose common words the text has most of. A short text may be in any. */
export function cuesFor(text: string): Cues {
  const sample = text.slice(0, SAMPLE_LENGTH).toLowerCase();
  // The other languages' patterns are slow to compile, and most texts plainly need none.
  const english = FOREIGN_LETTER.test(sample) ? 0 : cuesOf(["en"]).all("common", sample).length;
  if (english >= 2 && english * 150 > sample.length + 150) return cuesOf(["en"]);
  const counts = Object.keys(LANGUAGES).map((language) => ({
    language,
    count: cuesOf([language]).all("common", sample).length,
  }));
  const most = Math.max(...counts.map(({ count }) => count));
  return cuesOf([
    "en",
    ...counts.filter(({ count }) => (most < 3 ? count >= most - 1 : count * 2 > most)).map(({ language }) => language),
  ]);
}

interface ProgressCues {
  /** Each pattern has the groups `done` and `total`. */
  readonly phases: readonly RegExp[];
  readonly status: RegExp;
}

let progress: ProgressCues | undefined;

/** The patterns for a state file's lines, in all languages at once. */
export function progressCues(): ProgressCues {
  if (progress) return progress;
  const any = (cue: Cue): string => cuesOf(Object.keys(LANGUAGES)).phrases(cue).map(escaped).join("|");
  const phase = any("phase");
  const done = "(?<done>\\d{1,3})";
  const total = "(?<total>\\d{1,3})";
  progress = {
    phases: [
      `(?:${phase})(?: [${LETTER}]{1,12})? ?[:：]? ?${done}(?:\\.\\d+)? ?(?:/|／|${any("outOf")}) ?${total}`,
      // Chinese and Japanese put the number before the word.
      `第 ?${done} ?(?:${phase})?[，,、 （(]{0,2}(?:/|／|共|全) ?${total} ?个?(?:${phase})`,
      `全 ?${total} ?(?:${phase})中 ?${done}`,
    ].map((pattern) => new RegExp(pattern, "i")),
    status: new RegExp(`^[\\s>*-]{0,8}(?:${any("status")}) ?[:：] *(\\S.*)`, "i"),
  };
  return progress;
}
