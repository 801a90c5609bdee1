// Opens the files that discovery reads, each once, and follows their includes within the allowed folders.
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { getOrCreate } from "../../base/collections.ts";
import { reasonOf } from "../../base/errors.ts";
import { isOnDisk, isWithin, realPath, statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import type { Problem } from "../../harness/kit/contract.ts";
import { MAX_DEFINITION_BYTES } from "../../harness/kit/definitions.ts";
import { matchesOf, THIS } from "./cues/cues.ts";
import type { Definition } from "./definitions.ts";
import type { Sentence } from "./markdown.ts";
import { Text } from "./text.ts";

const MAX_DEPTH = 4;
const MAX_INCLUDES = 60;
const MAX_TOTAL_BYTES = 64 * 2 ** 20;
/** The files that tell people and agents how the commands are used. */
const GUIDES = ["README.md", "AGENTS.md", "CLAUDE.md", "QUICKSTART.md", "QUICK-START.md"];
const MARKDOWN_PATH =
  /(?<![\w./~$}-])(@?)((?:~|\$HOME|\$\{\w+\}|[A-Za-z]:)?[\w./\\\u00c0-\u1fff\u3040-\ud7af-]{1,240}\.md)(?![\w-])/g;

/** A Markdown file that a sentence names. */
interface Reference {
  readonly target: Text;
  readonly sentence: Sentence;
  /** Whether the file is to be read as part of the instructions. */
  readonly isInclude: boolean;
}

export class TextLoader {
  readonly problems: Problem[] = [];
  /** Every path whose content, or absence, the result depends on. */
  readonly consulted = new Set<string>();
  readonly #texts = new Map<string, Text | undefined>();
  readonly #references = new Map<Text, readonly Reference[]>();
  readonly #resolved = new Map<string, Text | undefined>();
  readonly #realRoots = new Map<string, string | null>();
  readonly #isFile = new Map<string, boolean>();
  #bytes = 0;

  open(path: string, shownPath: string): Text | undefined {
    if (!this.#texts.has(path)) this.#texts.set(path, this.#read(path, shownPath));
    return this.#texts.get(path);
  }

  /** The guides of the definition's repository, and of the folder or plugin that it comes in. */
  guidesOf({ scope, repo, folder, reach }: Definition): Text[] {
    const roots = scope === "project" ? reach.slice(0, 1).map((root) => join(root.folder, repo)) : [];
    const paths = [...roots, dirname(folder)].flatMap((root) => GUIDES.map((name) => join(root, name)));
    return paths.flatMap((path) => {
      this.consulted.add(path);
      // A guide is no definition, so one that is too large is not a problem to report.
      return ((statOf(path)?.size ?? 0) <= MAX_DEFINITION_BYTES && this.#openWithin(path, reach)) || [];
    });
  }

  shownPathOf(path: string): string | undefined {
    return this.#texts.get(path)?.shownPath;
  }

  /** The files that a text includes, at any depth up to the limit, nearest first. */
  includesOf(text: Text, definition: Definition, isBarred: (text: Text) => boolean): Text[] {
    const depths = new Map([[text, 0]]);
    const includers = new Map<Text, Text>();
    const isAbove = (target: Text, below: Text | undefined): boolean =>
      below !== undefined && (below === target || isAbove(target, includers.get(below)));
    for (const [current, depth] of depths) {
      for (const { target, isInclude, sentence } of depth < MAX_DEPTH ? this.referencesIn(current, definition) : []) {
        if (isAbove(target, current) && sentence.text.includes("@")) {
          this.problems.push({
            path: current.path,
            reason: `line ${sentence.line} includes ${target.shownPath}, which includes it; the circle was not followed`,
          });
        }
        if (isInclude && !depths.has(target) && !isBarred(target) && depths.size <= MAX_INCLUDES) {
          depths.set(target, depth + 1);
          includers.set(target, current);
        }
      }
    }
    return [...depths.keys()].slice(1);
  }

  referencesIn(text: Text, definition: Definition): readonly Reference[] {
    return getOrCreate(this.#references, text, () => this.#findReferences(text, definition));
  }

  #findReferences(text: Text, definition: Definition): Reference[] {
    return (text.whole.includes(".md") ? text.sentences : []).flatMap((sentence, place, sentences) => {
      if (!sentence.text.includes(".md")) return [];
      // A long path is often wrapped onto a line of its own, away from its verb.
      const above = sentences[place - 1];
      const wrapped =
        above?.line === sentence.line - 1 && !above.isHeading && /[a-z]$/.test(above.text) ? above.text : "";
      return matchesOf(MARKDOWN_PATH, sentence.text).flatMap(({ 1: at, 2: written = "", index }) => {
        const isLink = sentence.text.endsWith("](", index);
        const isMarked = at === "@" || isLink;
        const target =
          isMarked || written.includes("/") ? this.#resolve(written, at === "@", text, definition) : undefined;
        if (!target || target === text) return [];
        if (at === "@") return [{ target, sentence, isInclude: true }];
        const before = `${sentence.lead} ${index <= 1 ? wrapped : ""} ${sentence.text.slice(0, index)}`.toLowerCase();
        const isAside = (["negation", "related", "example"] as const).some((cue) => text.cues.has(cue, before + THIS));
        // The words of the path itself are no instruction, and a path with a line's number is a citation.
        const after = sentence.text.slice(index + written.length).toLowerCase();
        const isInstruction =
          !/^:\d/.test(after) &&
          (text.cues.has("include", `${before} ${after}`) || sentence.text.length < written.length + 8);
        return [{ target, sentence, isInclude: isInstruction && !isAside }];
      });
    });
  }

  #read(path: string, shownPath: string): Text | undefined {
    this.consulted.add(path);
    try {
      if (this.#bytes > MAX_TOTAL_BYTES)
        throw new Error(`the project's definitions pass the limit of ${MAX_TOTAL_BYTES / 2 ** 20} MiB in all`);
      const whole = readText(path, MAX_DEFINITION_BYTES);
      this.#bytes += whole.length;
      return new Text(path, shownPath, whole);
    } catch (error) {
      this.problems.push({ path, reason: reasonOf(error) });
      return undefined;
    }
  }

  #resolve(written: string, isMarked: boolean, from: Text, definition: Definition): Text | undefined {
    const key = `${dirname(from.path)}\n${isMarked}\n${written}`;
    if (!this.#resolved.has(key)) this.#resolved.set(key, this.#search(written, isMarked, from, definition));
    return this.#resolved.get(key);
  }

  /** Most harnesses are not installed, and their folders need no search. */
  #realRoot(folder: string): string | null {
    return getOrCreate(this.#realRoots, folder, () => (isOnDisk(folder) ? realPath(folder) : null));
  }

  #search(written: string, isMarked: boolean, from: Text, { reach }: Definition): Text | undefined {
    const path = written.replaceAll("\\", "/");
    const rest = path.replace(/^(?:~|\$HOME|\$\{\w+\})\//, "");
    // An installer writes its own machine's prefix into a path. From the harness's folder on, the path is right.
    const tail = /(?:^|\/)(\.[a-z][\w-]*\/.+)$/.exec(rest)?.[1];
    const folder = dirname(from.path);
    const bases = rest !== path || isAbsolute(path) ? [] : [folder, dirname(folder), dirname(dirname(folder))];
    // A skill finds its own files below its folder, wherever it believes that folder to be.
    const [, below] = path.split(`/${basename(folder)}/`);
    const own = basename(from.path) === "SKILL.md" ? (below ?? (path.startsWith("${") ? rest : undefined)) : undefined;
    const candidates = [
      ...bases.map((base) => resolve(base, path)),
      ...reach
        .filter(({ folder: root }) => this.#realRoot(root) !== null)
        .flatMap(({ folder: root }) => [
          resolve(root, rest),
          ...(tail ? [join(root, tail), join(dirname(root), tail)] : []),
        ]),
      ...(own === undefined ? [] : [resolve(folder, own)]),
    ];
    // If an include that is missing turns up, the result changes.
    if (isMarked) for (const candidate of candidates.slice(0, bases.length + 3)) this.consulted.add(candidate);
    for (const candidate of candidates) {
      const text = this.#openWithin(candidate, reach);
      if (text) return text;
    }
    return undefined;
  }

  #openWithin(path: string, reach: Definition["reach"]): Text | undefined {
    if (!reach.some(({ folder }) => isWithin(path, folder)) || !this.#exists(path)) return undefined;
    // A link may lead out of the allowed folders.
    const real = realPath(path);
    const root = reach.find(({ folder }) => isWithin(real, this.#realRoot(folder) ?? folder));
    if (!root) return undefined;
    return this.open(
      path,
      join(root.shown, relative(this.#realRoot(root.folder) ?? root.folder, real)).replaceAll(sep, "/"),
    );
  }

  #exists(path: string): boolean {
    return getOrCreate(this.#isFile, path, () => statOf(path)?.isFile() === true);
  }
}
