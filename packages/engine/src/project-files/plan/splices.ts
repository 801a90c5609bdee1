// Changes parts of a text, and no other byte.

import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, type Pair, type YAMLMap } from "yaml";
import { asObject, type JsonObject } from "../../base/json.ts";
import { INVISIBLE, plainText } from "../../harness/kit/plain-text.ts";

/** Offsets count in the text as `normalise` gives it. */
export interface Splice {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

export const normalise = (text: string): string => plainText(text.replace(/\r\n?/g, "\n"));

/** The characters that `normalise` leaves out. */
const DROPPED = new RegExp(`\\r(?=\\n)|${INVISIBLE.source}`, "g");

/** Splices at one offset keep their order. */
export function applySplices(original: string, splices: readonly Splice[]): string {
  const lineEnd = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
  const dropped = [...original.matchAll(DROPPED)].map(({ index }, nth) => index - nth);
  const real = (offset: number): number => offset + dropped.findLastIndex((at) => at < offset) + 1;
  let result = "";
  let done = 0;
  for (const { from, to, text } of splices.toSorted((one, other) => one.from - other.from || one.to - other.to)) {
    result += original.slice(done, real(from)) + text.replaceAll("\n", lineEnd);
    done = real(to);
  }
  return result + original.slice(done);
}

/** Characters that are written as escapes because they cannot be seen. They include all that `normalise` changes. */
const UNSEEN = /(?! )[\p{C}\p{Z}\u2011\u2800\u3164\uffa0]|\u034f/gu;
const BEYOND_ASCII = /[^ -~]/g;
/** Matches a value that every version of YAML reads as text without quotes. */
const PLAIN = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)(?:[a-z][\w./-]*|(?!0b)(?=.*[a-df])[\da-f]{7,})$/i;

const escaped = (letter: string): string =>
  letter.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Writes each text on one line, so that none can pass for a key, a heading or the end of a fence. */
export class YamlWriter {
  readonly #unsafe: RegExp;

  constructor(isAscii: boolean) {
    this.#unsafe = isAscii ? BEYOND_ASCII : UNSEEN;
  }

  #json(value: unknown): string {
    const json = JSON.stringify(value, (key, one) => (key === "" ? one : (one ?? undefined)));
    return json.replace(this.#unsafe, escaped);
  }

  #scalar(value: unknown): string {
    return typeof value === "string" && PLAIN.test(value) ? value : this.#json(value);
  }

  /** Writes what follows a key's colon. */
  #after(value: unknown, indent: string): string {
    const inner = `${indent}  `;
    const fields = asObject(value);
    if (fields) return `\n${inner}${this.block(fields, inner)}`;
    if (!Array.isArray(value) || value.length === 0) return ` ${this.#scalar(value)}`;
    const itemOf = (item: unknown, map = asObject(item)) => (map ? this.block(map, `${inner}  `) : this.#scalar(item));
    return value.map((item) => `\n${inner}- ${itemOf(item)}`).join("");
  }

  /** The block's first line is not indented, and its last has no line end. Null values are left out. */
  block(fields: JsonObject, indent: string): string {
    return Object.entries(fields)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => `${this.#scalar(key)}:${this.#after(value, indent)}`)
      .join(`\n${indent}`);
  }

  /** Sets some keys of a map that was parsed from `text`. Null takes a key out, and a map is merged into a map. */
  merge(text: string, map: YAMLMap, fields: JsonObject): Splice[] {
    const start = startOf(map.items[0]) ?? 0;
    const indent = " ".repeat(start - text.lastIndexOf("\n", start - 1) - 1);
    const added: [string, JsonObject[string]][] = [];
    const splices = Object.entries(fields).flatMap(([key, value]): Splice[] => {
      const pair = map.items.find((one) => isScalar(one.key) && (one.key.source ?? one.key.value) === key);
      if (!pair && value !== null) added.push([key, value]);
      if (!pair) return [];
      const old = pair.value;
      const inner = asObject(value);
      if (inner && isMap(old) && old.items.length > 0) return this.merge(text, old, inner);
      if (isNode(old) && isDeepStrictEqual(old.toJSON(), value)) return [];
      const from = startOf(pair) ?? 0;
      const to = endOf(text, pair);
      const colon = text.indexOf(":", isNode(pair.key) ? pair.key.range?.[1] : from) + 1;
      if (map.flow) return [{ from: colon, to, text: ` ${this.#json(value)}` }];
      if (value !== null) return [{ from: colon, to, text: this.#after(value, indent) }];
      return [{ from: text.lastIndexOf("\n", from) + 1, to: lineEndAt(text, to) + 1, text: "" }];
    });
    const last = map.items.at(-1);
    if (added.length === 0 || !last) return splices;
    const rest = Object.fromEntries(added);
    if (map.flow) return [...splices, insertion(endOf(text, last), `, ${this.#json(rest).slice(1, -1)}`)];
    // Blank lines after a block scalar marked with `+` are part of its value.
    const end =
      isNode(last.value) && keepsBlankLines(text, last) ? (last.value.range?.[1] ?? 0) - 1 : endOf(text, last);
    const at = lineEndAt(text, end) + 1;
    const lines = `${indent}${this.block(rest, indent)}\n`;
    return [...splices, insertion(at, lines)];
  }
}

export const insertion = (at: number, text: string): Splice => ({ from: at, to: at, text });
const startOf = (pair: Pair | undefined): number | undefined => (isNode(pair?.key) ? pair.key.range?.[0] : undefined);
const lineEndAt = (text: string, at: number): number => text.indexOf("\n", at);

const keepsBlankLines = (text: string, pair: Pair): boolean =>
  /[|>]\d?\+/.test(text.slice(startOf(pair), endOf(text, pair)));

/** The offset just past the last character of a pair's value. */
function endOf(text: string, { key, value }: Pair): number {
  const keyEnd = isNode(key) ? (key.range?.[1] ?? 0) : 0;
  let end = isNode(value) ? (value.range?.[1] ?? keyEnd) : keyEnd;
  while (end > keyEnd && " \t\n".includes(text[end - 1] ?? "")) end--;
  return end;
}
