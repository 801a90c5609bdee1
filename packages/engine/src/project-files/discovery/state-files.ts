// Which files the steps read and write, and which of those hold the state of the work.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import type { StateFile } from "../../domain/workflow/schema.ts";
import { matchesOf } from "./cues/cues.ts";
import { largestGroup } from "./groups.ts";
import type { Sourced } from "./limits.ts";
import type { Text } from "./text.ts";

const PLACEHOLDER = new RegExp(
  [
    /\$?\{\{[^{}]{0,60}\}\}|\$?\{[^{}\s]{0,40}\}|\[[^[\]\s]{1,40}\](?!\()|<[^<>\s]{1,40}>/,
    // Words in brackets are a placeholder only as a part of a path.
    /(?:\{[\w -]{1,40}\}|\[[\w -]{1,40}\]|<[\w -]{1,40}>)(?=[\w/-]|\.\w)/,
    /\$\([^()./]{1,40}\)|\$[A-Za-z_]+|\$\d|%[A-Z_]{2,40}%/,
    /YYYY-?MM-?DD|\bN{2,4}\b|\bX{2,4}\b|\b[A-Z]+(?:_[A-Z]+)*_DIR(?:ECTORY)?\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const EXTENSION = /\.(?:md|txt|json|ya?ml|toml)\b/;
const PATH =
  /(?<![\w./*~:\u00c0-\u024f-])(?:\.\/)?((?:[\w.*\u00c0-\u024f-]{1,60}\/){0,8}\.?[\w*\u00c0-\u024f-][\w.*\u00c0-\u024f-]{0,80}\.(?:md|txt|json|ya?ml|toml))(?![\w-])/g;
/** Every project has these files, whatever its workflow. Tools' settings and a framework's own texts are among them. */
const COMMONPLACE =
  /(?:^|\/)(?:readme|changelog|contributing|license|claude|agents?|gemini|skill|package(?:-lock)?|[tj]sconfig|settings|config|pyproject|cargo)\.\w+$|(?:^|\/)(?:(?:agents|commands)\/[^/]+|\.(?:mcp|\w+rc|[\w-]+-(?:ci|config))\.\w+)$|^references\/|templates?\b|^[*/.-]*\.\w+$/i;
/** With more candidates than this, a file must concern two steps. */
const FEW = 10;
const MAX_PATTERNS = 200;
const MAX_STATE_FILES = 24;

export interface FileUse extends Sourced<string> {
  readonly isWrite: boolean;
  /** The file's folder is written as a placeholder. */
  readonly isAnywhere: boolean;
}

const uses = new WeakMap<Text, FileUse[]>();

/** The nearest verb before a file's name says what is done with it; else the nearest after; else the lead's. */
function isWritten(before: string, after: string, lead: string, { cues }: Text): boolean {
  const last = (cue: "write" | "read", text: string): number => cues.all(cue, text).at(-1)?.index ?? -1;
  const later = { write: cues.all("write", after), read: cues.all("read", after) };
  const first = (cue: "write" | "read"): number => later[cue][0]?.index ?? Number.POSITIVE_INFINITY;
  // A verb that closes the clause just after a name applies to that name.
  const closing = (cue: "write" | "read"): number =>
    Number(
      later[cue].some(
        ({ 0: verb, index }) => index <= 4 && /^[^ ]{0,3}(?:[.,;。，]|$)/.test(after.slice(index + verb.length)),
      ),
    );
  const nearness =
    closing("write") - closing("read") ||
    last("write", before) - last("read", before) ||
    Number(first("write") < first("read")) - Number(first("read") < first("write"));
  return (nearness || last("write", lead) - last("read", lead)) > 0;
}

export const filesIn = (text: Text): FileUse[] => getOrCreate(uses, text, () => findUses(text));

function findUses(text: Text): FileUse[] {
  return text.sentences
    .filter((one) => EXTENSION.test(one.text))
    .flatMap((sentence) => {
      const line = sentence.text.replace(PLACEHOLDER, "*");
      const paths = matchesOf(PATH, line);
      return paths.flatMap(({ 0: whole, 1: written = "", index }, rank) => {
        const value = written.replace(/\*[*_-]*\*/g, "*").replace(/^(?:\*\/)+/, "");
        if (COMMONPLACE.test(value) || value.split("/").includes("..")) return [];
        // In a language where the verb comes last, the verb before a name belongs to the previous name.
        const isVerbLast = /[\u3040-\u30ff]/.test(line);
        const before = isVerbLast ? "" : line.slice(0, index).toLowerCase();
        const after = line.slice(index + whole.length, isVerbLast ? undefined : paths[rank + 1]?.index).toLowerCase();
        const isWrite = isWritten(before, after, sentence.lead, text);
        return { value, text, sentence, isAnywhere: written.startsWith("*/"), isWrite };
      });
    });
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function isExampleOf(path: string, pattern: string): boolean {
  const [start = "", end = "", ...more] = pattern.split("*");
  return (
    more.length === 0 &&
    path.startsWith(start) &&
    path.endsWith(end) &&
    !path.slice(start.length, -end.length).includes("/")
  );
}

/** A bare name stands for the full path that the workflow gives it most often, or for that name in any folder. */
export function stateFilesOf(
  steps: ReadonlyMap<string, readonly FileUse[]>,
  isDefinition: (path: string) => boolean,
): { file: StateFile; first: FileUse; step: string }[] {
  const named = [...steps].flatMap(([step, own]) => own.map((use) => ({ step, use })));
  const full = groupBy(
    named.map(({ use }) => use.value).filter((path) => path.includes("/") && !isDefinition(path)),
    nameOf,
  );
  // A command is often named after the file that it writes, as `tasks.md` is after `specs/tasks.md`.
  const all = named.filter(({ use }) => !isDefinition(use.value) || full.has(use.value));
  const byValue = groupBy(all, ({ use }) => use.value);
  const patterns = [...new Set([...full.values()].flat())].filter((path) => path.includes("*")).slice(0, MAX_PATTERNS);
  const pathOf = (value: string): string => {
    // A path that is an example of a pattern counts as that pattern.
    if (value.includes("/"))
      return (!value.includes("*") && patterns.find((pattern) => isExampleOf(value, pattern))) || value;
    const { 0: path, length: count } = largestGroup(full.get(value) ?? [], (one) => one);
    const bare = byValue.get(value) ?? [];
    const moves = !path?.includes("*") && bare.filter(({ use }) => use.isAnywhere).length >= count;
    return path && !moves && count * 20 >= bare.length ? path : `**/${value}`;
  };
  const paths = new Map([...byValue.keys()].map((value) => [value, pathOf(value)]));
  const files = [...groupBy(all, ({ use }) => paths.get(use.value) ?? "")].flatMap(([path, mentions]) => {
    const who = (isWrite: boolean): string[] => [
      ...new Set(mentions.filter(({ use }) => use.isWrite === isWrite).map(({ step }) => step)),
    ];
    const write = mentions.find(({ use }) => use.isWrite);
    const concerned = new Set(mentions.map(({ step }) => step)).size;
    const file = { path, writtenBy: who(true), readBy: who(false) };
    return write ? { file, first: write.use, step: write.step, concerned, count: mentions.length } : [];
  });
  const likeliest = files
    .filter(({ concerned }) => files.length <= FEW || concerned > 1)
    .toSorted((a, b) => b.concerned - a.concerned || b.count - a.count)
    .slice(0, MAX_STATE_FILES);
  return files.filter((file) => likeliest.includes(file));
}
