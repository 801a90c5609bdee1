import { getOrCreate } from "../../base/collections.ts";
import type { JsonObject } from "../../base/json.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { type Cues, cuesFor } from "./cues/cues.ts";
import { type Page, parsePage, type Sentence } from "./markdown.ts";

const MAX_REMEMBERED = 2000;
const SPACE_ENTITY = /&(?:nbsp|ensp|emsp|thinsp|#160|#xa0);/gi;

/** The user's own definitions are read for every project, and projects hold copies of the same frameworks. */
const remembered = new Map<string, Page>();

/** A file that discovery has opened. It is parsed on first use, since most that are named are never looked into. */
export class Text {
  readonly path: string;
  readonly shownPath: string;
  /** As the file has it, and as its rules are read. */
  readonly written: string;
  readonly whole: string;
  #page: Page | undefined;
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

  #parsed(): Page {
    if (this.#page) return this.#page;
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    this.#page = getOrCreate(remembered, this.whole, () => parsePage(this.whole));
    return this.#page;
  }
}
