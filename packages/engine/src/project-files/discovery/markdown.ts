// Cuts a Markdown text into sentences that know their line, their heading and the line that introduces them.
import MarkdownIt, { type Token } from "markdown-it";
import { parse } from "yaml";
import { reasonOf } from "../../base/errors.ts";
import { asObject, type JsonObject } from "../../base/json.ts";

export interface Sentence {
  readonly text: string;
  readonly line: number;
  /** The nearest heading or tag above the sentence, in lower case. */
  readonly heading: string;
  /** The headings that the nearest one lies under, in lower case, but for the title. */
  readonly outerHeadings: string;
  /** The line that introduces the sentence's list or fence and ends in a colon, in lower case. */
  readonly lead: string;
  /** Sentences with the same number lie under the same heading. */
  readonly section: number;
  readonly isHeading: boolean;
  readonly isCode: boolean;
}

export interface ParsedMarkdown {
  readonly frontMatter: JsonObject;
  /** Why the front matter could not be read, if it could not. */
  readonly flaw: string | undefined;
  readonly sentences: readonly Sentence[];
}

const FRONT_MATTER = /^---[ \t]*\n((?:.*\n){0,400}?)---[ \t]*(?:\n|$)/;
/** A list of bare names, such as tools, is valid without asking the YAML parser, which is slow to start. */
const PLAIN_LIST = /^([\w-]+):(?:(?:\n +- \w[\w*-]*)+| \[[\w, -]*\])$/gm;
const USED_LISTS = ["handoffs", "next"];
/** Rules look at one sentence at a time, so this bounds what any pattern is run on. */
const MAX_SENTENCE = 500;
const SENTENCE_END = /[.!?] +(?=[A-ZÀ-Þ*¿¡])|[。！？](?!$)/g;
const HEADING = /^#{1,6} +(.*)|^<([a-z_-]+)(?: +name="([^"]*)")?[^<>]*>$/;
const LISTED = /^(?:[-*+] |\d+[.)] |[`/$|])/;
/** A fence in one of these languages holds a program, where a command's name is not an instruction. */
const PROGRAM = /^(?:js|javascript|ts|typescript|tsx|jsx|python|py|go|rust|java|c|cpp|json|dot|graphviz|mermaid)\b/;

// Only the blocks are needed: inline text is matched as it was written, and a table's row is one line.
const markdown = MarkdownIt({ maxNesting: 20 }).disable([
  "normalize",
  "inline",
  "linkify",
  "replacements",
  "smartquotes",
  "text_join",
  "table",
  "lheading",
  "reference",
]);

/** Makes tokens with only the fields that blocks use. The parser's own tokens take a third of a parse's time. */
markdown.block.State = class extends markdown.block.State {
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    if (nesting < 0) this.level--;
    const token = { type, tag, level: this.level, content: "", info: "", map: null } as Token;
    if (nesting > 0) this.level++;
    this.tokens.push(token);
    return token;
  }
};

function frontMatterOf(yaml: string): Pick<ParsedMarkdown, "frontMatter" | "flaw"> {
  const pairs = yaml
    .replace(PLAIN_LIST, (list, key: string) => (USED_LISTS.includes(key) ? list : ""))
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => /^([\w-]+): +(.*)$/.exec(line));
  const flat = Object.fromEntries(
    pairs.flatMap((pair) => (pair ? [[pair[1], pair[2]?.trim().replace(/^(["'])(.*)\1$/, "$2")]] : [])),
  );
  // Harnesses accept lines of `key: text` that are not YAML, such as a description with a colon in it.
  const isFlat = pairs.every((pair) => pair && (pair[1] === "argument-hint" || !/^[[{|>]/.test(pair[2] ?? "")));
  try {
    return {
      frontMatter: isFlat ? flat : (asObject(parse(yaml, { logLevel: "error", maxAliasCount: 20 })) ?? {}),
      flaw: undefined,
    };
  } catch (error) {
    const [reason] = reasonOf(error).split(/ at line|\n/);
    return { frontMatter: flat, flaw: `its front matter is not valid YAML (${reason})` };
  }
}

/** Joins the lines of a paragraph that were only wrapped, and keeps apart those that each say their own thing. */
function runsOf(lines: readonly string[], first: number, isCode: boolean): { text: string; line: number }[] {
  const runs: { text: string; line: number }[] = [];
  lines.forEach((whole, index) => {
    if (whole === "") return;
    const text = (whole.includes("**") ? whole.replaceAll("**", "") : whole).trim();
    const last = isCode || index === 0 ? undefined : runs.at(-1);
    const isWrapped =
      last &&
      // A short line is wrapped too if the next word, such as a long path, would not have fitted on it.
      (last.text.length > 40 || (last.text.includes(" ") && last.text.length + `${text} `.indexOf(" ") > 80)) &&
      last.text.length < 4 * MAX_SENTENCE &&
      !/[.:!?|>。：]$/.test(last.text) &&
      /^[a-zà-ÿ`([]/.test(text);
    if (isWrapped) last.text += ` ${text}`;
    else if (text !== "") runs.push({ text, line: first + index });
  });
  return runs;
}

function partsOf(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let end = SENTENCE_END.exec(text); end; end = SENTENCE_END.exec(text)) {
    parts.push(text.slice(start, end.index + 1));
    start = SENTENCE_END.lastIndex;
  }
  parts.push(text.slice(start));
  return parts;
}

export function parsePage(text: string): ParsedMarkdown {
  const head = FRONT_MATTER.exec(text);
  const skipped = head ? head[0].split("\n").length - 1 : 0;
  const sentences: Sentence[] = [];
  let heading = "";
  let outerHeadings = "";
  const outline: string[] = [];
  let lead = "";
  let section = 0;
  let listDepth = 0;
  let leadIsSpent = false;
  let inHeading = false;

  for (const { type, tag, content, map, info } of markdown.parse(text.slice(head?.[0].length ?? 0), {})) {
    if (type === "heading_open") {
      outline.length = Number(tag.slice(1));
      outerHeadings = outline.slice(2).join(" ");
    } else if (type === "inline" && inHeading) outline.push(content.slice(0, 80).toLowerCase());
    if (type === "heading_open" || type === "heading_close") inHeading = type === "heading_open";
    else if (type === "list_item_open") listDepth++;
    else if (type === "list_item_close") listDepth--;
    const isCode = type === "fence" || type === "code_block";
    if (!map || (isCode ? PROGRAM.test(info) : type !== "inline")) continue;

    const isShell = isCode && /^(?:ba|z)?sh\b|^shell/.test(info);
    for (const run of runsOf(
      content.includes("\n") ? content.split("\n") : [content],
      skipped + map[0] + (type === "fence" ? 2 : 1),
      isCode,
    )) {
      // A fence that shows a command's output can have headings of its own.
      const found = isShell || (run.text[0] !== "#" && run.text[0] !== "<") ? null : HEADING.exec(run.text);
      const isHeading = inHeading || found !== null;

      if (isHeading) {
        heading = (found?.[3] ?? found?.[2] ?? found?.[1] ?? run.text).toLowerCase().replaceAll("_", " ");
        lead = "";
        section++;
      } else if (lead !== "" && leadIsSpent && listDepth === 0 && !LISTED.test(run.text)) lead = "";
      for (const part of partsOf(run.text)) {
        sentences.push({
          text: part.slice(0, MAX_SENTENCE),
          line: run.line,
          heading,
          outerHeadings,
          lead,
          section,
          isHeading,
          isCode,
        });
      }
      const end = run.text[run.text.length - 1];
      leadIsSpent = end !== ":" && end !== "：";
      if (!leadIsSpent) lead = (sentences.at(-1)?.text ?? "").slice(-120).toLowerCase();
    }
  }
  const unclosed = !head && /^---[ \t]*\n[\w-]+:/.test(text) ? "its front matter has no closing `---`" : undefined;
  const { frontMatter, flaw } = frontMatterOf(head?.[1] ?? "");
  return { frontMatter, flaw: flaw ?? unclosed, sentences };
}
