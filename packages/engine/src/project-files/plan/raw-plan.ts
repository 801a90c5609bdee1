// A plan as its author wrote it, and the lenient reading of its values.
import type { YamlPath } from "../../base/files/yaml-file.ts";
import { asObject, type JsonObject } from "../../base/json.ts";
import type { Violation } from "../../domain/plan/plan.ts";
import { explained } from "../reading/errors.ts";
import { openYaml, valueAsMeant } from "../reading/lenient-yaml.ts";

/** A plan in either form, under the keys of the YAML form. */
export interface RawPlan {
  readonly fields: JsonObject;
  /** Gives the file and the line of a key. */
  placeOf(path: YamlPath): string;
}

/** Collects what is wrong with a plan. */
export class PlanIssues {
  readonly violations: Violation[] = [];
  readonly warnings: string[] = [];
  readonly #placeOf: RawPlan["placeOf"];

  constructor(placeOf: RawPlan["placeOf"]) {
    this.#placeOf = placeOf;
  }

  refuse(rule: string, path: YamlPath, message: string): void {
    this.violations.push({ rule, message: `${this.#placeOf(path)}: ${message}` });
  }

  warn(path: YamlPath, message: string): void {
    this.warnings.push(`${this.#placeOf(path)}: ${message}`);
  }
}

/** Scalars stay text, or a commit such as `1234e56` would be a number. `linesAbove` is a fence's offset in its file. */
export function yamlIn(text: string, name: string, linesAbove = 0): RawPlan & { readonly given: unknown } {
  const { file, placeOf } = openYaml("\n".repeat(linesAbove) + text, name, "Take one of the two out");
  // The value goes through JSON, which refuses an alias that holds itself.
  const given: unknown = explained(
    () => JSON.parse(JSON.stringify(valueAsMeant(file) ?? null)),
    () => `${name} repeats or nests its values without end. Write them out, with no aliases.`,
  );
  return { given, fields: fieldsOf(given), placeOf };
}

/** In Markdown, a value often starts with a backtick or holds `: `, which YAML allows only in quotes. */
export function looseYamlIn(text: string, name: string, linesAbove = 0): ReturnType<typeof yamlIn> {
  try {
    return yamlIn(text, name, linesAbove);
  } catch {
    const bare = /^( *(?:- )?(?:command|description|verification|notes): +)([^\s"'|>[{].*)$/gm;
    const quoted = text.replace(bare, (_, key: string, value: string) => key + JSON.stringify(value.trim()));
    return yamlIn(quoted, name, linesAbove);
  }
}

/** The fields of a map, with YAML's merge key applied. */
export function fieldsOf(value: unknown): JsonObject {
  const { "<<": merged, ...own } = asObject(value) ?? {};
  return Object.assign({}, ...listOf(merged).map(asObject).reverse(), own);
}

/** A single item may be written without its list. */
export const listOf = (value: unknown): readonly unknown[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];

/** Reads a value as text. Text that YAML took for a map or a list, such as `- a: b`, becomes text again. */
export function proseOf(value: unknown, depth = 0): string | null {
  if (value === undefined || value === null || depth > 8) return null;
  if (typeof value !== "object") return String(value);
  const inner = (one: unknown): string => proseOf(one, depth + 1) ?? "";
  if (Array.isArray(value)) return value.map(inner).join("\n");
  return Object.entries(value)
    .map(([key, one]) => `${key}: ${inner(one)}`)
    .join("\n");
}

export const textOf = (value: unknown): string | null => proseOf(value)?.trim() || null;

export const meansNothing = (text: string): boolean =>
  /^(?:[-–—]*|\[\]|\(?(?:none|n\/a|null|nil)\)?\.?(?:\s+[-–—(].*)?)$/is.test(text.trim());

/** Reads a name or a command, without the backticks around it. Null for "none". */
export function wordOf(value: unknown): string | null {
  const word = textOf(value)?.replace(/^(?:\*\*)?`([^`]*)`(?:\*\*)?(?:\s+[-–—(].*)?$/s, "$1") ?? "";
  return meansNothing(word) ? null : word;
}

export const backtickedIn = (text: string): string[] =>
  Array.from(text.matchAll(/`([^`]+)`/g), ([, code = ""]) => code);

export const isYes = (value: unknown): boolean => /^(?:true|yes|y|on)$/i.test(textOf(value) ?? "");

/** `Agent A`, `[A]` and `**A**` are all `A`. */
export const idOf = (value: unknown): string | null =>
  wordOf(textOf(value)?.replace(/[*`[\]]/g, ""))?.replace(/^agent\s+/i, "") ?? null;

/** Reads `2` or `Wave 2`. */
export function numberOf(value: unknown): number | undefined {
  const digits = /^(?:wave\s*)?(\d{1,6}(?:\.\d+)?)(?:\s*\(.*\))?$/i.exec(idOf(value) ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}
