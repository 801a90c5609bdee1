import { getOrCreate } from "../../base/collections.ts";
import type { JsonObject } from "../../base/json.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { type Cues, cuesFor } from "./cues/cues.ts";
import { type ParsedMarkdown, parsePage, type Sentence } from "./markdown.ts";

const MAX_CACHED = 2000;
const SPACE_ENTITY = /&(?:nbsp|ensp|emsp|thinsp|#160|#xa0);/gi;

/** Parses are shared, since every project reads the user's definitions, and many copy the same frameworks. */
const parsedByText = new Map<string, ParsedMarkdown>();

/** A file that discovery has opened. It is parsed on first use, since most that are named are never looked into. */
export class Text {
  readonly path: string;
  readonly shownPath: string;
  /** `written` is the text as the file has it, and `whole` is the plain form that the rules read. */
  readonly written: string;
  readonly whole: string;
  #page: ParsedMarkdown | undefined;
  #cues: Cues | undefined;

  constructor(path: string, shownPath: string, written: string) {
    this.path = path;
    this.shownPath = shownPath;
    this.written = written;
    this.whole = plainText(written.replace(SPACE_ENTITY, " "));
  }

  get frontMatter(): JsonObject {
    return this.#parsed().frontMatter;
  }

  get flaw(): string | undefined {
    return this.#parsed().flaw;
  }

  get sentences(): readonly Sentence[] {
    return this.#parsed().sentences;
  }

  get cues(): Cues {
    this.#cues ??= cuesFor(this.whole);
    return this.#cues;
  }

  #parsed(): ParsedMarkdown {
    if (this.#page) return this.#page;
    if (parsedByText.size >= MAX_CACHED) parsedByText.clear();
    this.#page = getOrCreate(parsedByText, this.whole, () => parsePage(this.whole));
    return this.#page;
  }
}
