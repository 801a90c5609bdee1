// Parses and checks a pattern or a team file. A mistake is thrown, with its line.

import { Result, Schema } from "effect";
import { type Mistake, YamlFile } from "../../base/files/yaml-file.ts";
import { noSuchHarness } from "../../domain/agent/harnesses.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { FieldError } from "../reading/errors.ts";
import { AgentDefinition } from "./member.ts";

export const PLACEHOLDER = /\{\{ *([\w-]+) *\}\}/g;
/** In a member with `each`, this placeholder stands for the value that each copy is made for. */
export const ITEM = "item";

const Input = Schema.Struct({
  description: Schema.String,
  default: Schema.optionalKey(Schema.String),
});

const Pattern = Schema.Struct({
  description: Schema.optionalKey(Schema.String),
  inputs: Schema.optionalKey(Schema.Record(Schema.String, Input)),
  members: Schema.Array(Schema.Struct({ ...AgentDefinition.fields, each: Schema.optionalKey(Schema.String) })),
});
export type Pattern = typeof Pattern.Type;

function checkMembers({ inputs, members }: Pattern): void {
  if (members.length === 0) throw new FieldError(["members"], "a team needs at least one member");
  const names = Object.keys(inputs ?? {});
  if (names.includes(ITEM))
    throw new FieldError(["inputs", ITEM], `"${ITEM}" is kept for \`each\`. Give this input another name`);
  const roles = members.map(({ role }) => role);
  for (const [index, { role, task, each, after = [] }] of members.entries()) {
    const at = (key: string, message: string) => new FieldError(["members", index, key], message);
    if (roles.indexOf(role) < index) throw at("role", `two members have the role "${role}". Rename one`);
    for (const other of after.filter((one) => one === role || !roles.includes(one)))
      throw at("after", `no other member has the role "${other}". The roles are ${roles.join(", ")}`);
    if (each !== undefined && !names.includes(each)) throw at("each", `"${each}" is not declared under \`inputs\``);
    // With no inputs there is nothing to fill in, and braces are plain text.
    for (const [placeholder, name = ""] of inputs ? task.matchAll(PLACEHOLDER) : [])
      if (!names.includes(name) && !(name === ITEM && each !== undefined))
        throw at("task", `${placeholder} is not declared under \`inputs\``);
  }
}

const NO_GRANTS =
  "a repository's pattern cannot grant `shell` or `owns`. If you trust it, give its path to `escouade team spawn`, or copy it to `patterns/` in the data folder";

/** `runnable` are the harnesses that the pattern may name. By default it may name any. */
function checkRights({ members }: Pattern, mayGrant: boolean, runnable: readonly string[] | undefined): void {
  for (const [index, { shell, owns = [] }] of mayGrant ? [] : members.entries())
    if (shell || owns.length > 0) throw new FieldError(["members", index, shell ? "shell" : "owns"], NO_GRANTS);
  for (const [index, { harness }] of members.entries())
    if (runnable && harness !== undefined && !runnable.includes(harness))
      throw new FieldError(["members", index, "harness"], noSuchHarness(harness, runnable));
}

const errorOf = ({ line, message }: Mistake): Error => new Error(`line ${line}: ${message}`);

export function parsePattern(text: string, mayGrant: boolean, runnable?: readonly string[]): Pattern {
  const file = new YamlFile(plainText(text));
  if (file.syntaxError) throw errorOf(file.syntaxError);
  const value: unknown = file.document.toJS();
  if (typeof value !== "object" || value === null)
    throw errorOf({ line: 1, message: "expected `members:`, and under it a list with a `role` and a `task` for each" });
  // A file that is a bare list is a list of members.
  if (Array.isArray(value)) file.document.contents = file.document.createNode({ members: file.document.contents });
  const pattern = Result.getOrThrowWith(file.decode(Pattern, file.document.toJS()), errorOf);
  try {
    checkMembers(pattern);
    checkRights(pattern, mayGrant, runnable);
    return pattern;
  } catch (error) {
    throw error instanceof FieldError ? errorOf({ line: file.lineOf(error.path), message: error.message }) : error;
  }
}
