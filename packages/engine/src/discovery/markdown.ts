import MarkdownIt from "markdown-it";
import { parse } from "yaml";
import { asObject, type JsonObject } from "../adapter/json.ts";

export interface Page {
  readonly frontMatter: JsonObject;
  readonly sentences: readonly string[];
}

const FRONT_MATTER = /^---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/;
/** Rules look at one sentence at a time, and none this long is prose. */
const MAX_SENTENCE = 600;

// Only the blocks are needed: the inline text is matched as it was written.
const markdown = MarkdownIt().disable(["inline", "linkify", "replacements", "smartquotes", "text_join"]);

function frontMatterOf(yaml: string): JsonObject {
  try {
    return asObject(parse(yaml, { logLevel: "error" })) ?? {};
  } catch {
    // Harnesses accept front matter that is not YAML, such as an unquoted colon in a description.
    return Object.fromEntries(Array.from(yaml.matchAll(/^([\w-]+): *(.*)$/gm), ([, key = "", value]) => [key, value]));
  }
}

const MAX_REMEMBERED = 2000;
/** The user's own definitions are read for every project, and projects hold copies of the same frameworks. */
const remembered = new Map<string, Page>();

export function pageOf(text: string): Page {
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const page = remembered.get(text) ?? parsePage(text);
  remembered.set(text, page);
  return page;
}

function parsePage(text: string): Page {
  const head = FRONT_MATTER.exec(text);
  const sentences = markdown.parse(text.slice(head?.[0].length ?? 0), {}).flatMap(({ type, content }) => {
    const passages = type === "inline" ? [content.replaceAll("\n", " ")] : content.split("\n");
    return passages.flatMap((passage) => passage.split(/(?<=[.!?]) +(?=[\p{Lu}*])/u));
  });
  return {
    frontMatter: frontMatterOf(head?.[1] ?? ""),
    sentences: sentences.map((sentence) => sentence.slice(0, MAX_SENTENCE).replaceAll("**", "").trim()).filter(Boolean),
  };
}
