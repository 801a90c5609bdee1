// A command's words as its program gets them, as far as that can be told without running anything.
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import type * as Syntax from "unbash";
import { pathFrom } from "../../../base/globs/paths.ts";
import { fits } from "../patterns.ts";

export interface Word {
  /** The word without its quotes. A computed part stays as it was written. */
  readonly text: string;
  readonly kind: "literal" | "glob" | "computed";
}

/** Where a command runs. Undefined after a `cd` to somewhere that is computed. */
export type Folder = string | undefined;

/** One program, as a shell or another program would start it. */
export interface Call {
  readonly program: string;
  readonly args: readonly Word[];
  readonly folder: Folder;
  /** The text of the call's here-document. */
  readonly input: Word | undefined;
}

export const literal = (text: string): Word => ({ text, kind: "literal" });
export const computed = (text: string): Word => ({ text, kind: "computed" });

const MAX_ALTERNATIVES = 64;
const PLAIN_BRACES = /^\{[\w./-]*(?:,[\w./-]*)+\}$/;

export function joinWords(words: readonly Word[], separator: string): Word {
  const kind = (["computed", "glob"] as const).find((vague) => words.some((word) => word.kind === vague));
  return { text: words.map(({ text }) => text).join(separator), kind: kind ?? "literal" };
}

function alternativesOf(part: Syntax.WordPart, folder: Folder): Word[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [literal(part.value)];
    case "DoubleQuoted":
    case "LocaleString": {
      const inner = part.parts.flatMap((one) => alternativesOf(one, folder));
      return [joinWords(inner, "")];
    }
    case "Glob":
      return [{ text: "*", kind: "glob" }];
    case "BraceExpansion":
      return PLAIN_BRACES.test(part.text) ? part.text.slice(1, -1).split(",").map(literal) : [computed(part.text)];
    default:
      if (/^\$(?:HOME|\{HOME\})$/.test(part.text)) return [literal(homedir())];
      return [folder && /^\$(?:PWD|\{PWD\}|\(pwd\))$/.test(part.text) ? literal(folder) : computed(part.text)];
  }
}

/** Braces make several words of one. */
export function wordsOf(word: Syntax.Word | Syntax.Assignment, folder: Folder): Word[] {
  if (word.type === "Assignment") return [computed(word.text)];
  let words = [literal(word.parts ? "" : word.value)];
  for (const part of word.parts ?? []) {
    const alternatives = alternativesOf(part, folder);
    if (words.length * alternatives.length > MAX_ALTERNATIVES) return [computed(word.text)];
    words = words.flatMap((start) => alternatives.map((end) => joinWords([start, end], "")));
  }
  if (!word.text.startsWith("~")) return words;
  return words.map(({ text, kind }) =>
    /^~(?:\/|$)/.test(text) ? { text: homedir() + text.slice(1), kind } : computed(text),
  );
}

/** The path that a word names. Undefined if the word is computed, or is a glob that could reach `..` or `.git`. */
export function pathOf({ text, kind }: Word, folder: Folder): string | undefined {
  if (kind === "computed") return undefined;
  if (kind === "glob") {
    const hidden = text
      .slice(text.lastIndexOf("/", text.indexOf("*")) + 1)
      .split("/")
      .filter((name) => name.startsWith("."));
    if (hidden.some((name) => fits("..", name) || fits(".git", name))) return undefined;
  }
  return folder === undefined ? (isAbsolute(text) ? text : undefined) : pathFrom(folder, text);
}

/** The folder that a word names, if it is one and known. */
export const folderOf = (word: Word | undefined, from: Folder): Folder =>
  word?.kind === "literal" ? pathOf(word, from) : undefined;

/** Gives `git` for `/usr/bin/git`, `Git.exe` and, after `npx`, `git@2`. */
export const programOf = ({ text }: Word): string =>
  (text.split(/[\\/]/).at(-1) ?? "").toLowerCase().replace(/\.(?:exe|cmd|bat|[cm]?js)$|(?<=.)@.*/s, "");
