// From the text of a pattern or a team file to what it says. A mistake is thrown, with its line.

import { Result, Schema } from "effect";
import { type Mistake, type Path, YamlFile } from "../../base/files/yaml-file.ts";
import { noSuchHarness } from "../../domain/agent/harnesses.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { AgentDefinition } from "./member.ts";

export const PLACEHOLDER = /\{\{ *([\w-]+) *\}\}/g;
/** In a member with `each`, the value that this copy of it is for. */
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

type Flaw = readonly [path: Path, message: string];

function* flawsIn({ inputs, members }: Pattern): Generator<Flaw> {
  if (members.length === 0) yield [["members"], "a team needs at least one member"];
  const names = Object.keys(inputs ?? {});
  if (names.includes(ITEM)) yield [["inputs", ITEM], `"${ITEM}" is kept for \`each\`. Give this input another name`];
  const roles = members.map(({ role }) => role);
  for (const [index, { role, task, each, after = [] }] of members.entries()) {
    const at = (key: string): Path => ["members", index, key];
    if (roles.indexOf(role) < index) yield [at("role"), `two members have the role "${role}". Rename one`];
    for (const other of after.filter((one) => one === role || !roles.includes(one)))
      yield [at("after"), `no other member has the role "${other}". The roles are ${roles.join(", ")}`];
    if (each !== undefined && !names.includes(each)) yield [at("each"), `"${each}" is not declared under \`inputs\``];
    // With no inputs there is nothing to fill in, and braces are plain text.
    for (const [placeholder, name = ""] of inputs ? task.matchAll(PLACEHOLDER) : [])
      if (!names.includes(name) && !(name === ITEM && each !== undefined))
        yield [at("task"), `${placeholder} is not declared under \`inputs\``];
  }
}

function* grantsIn({ members }: Pattern): Generator<Flaw> {
  for (const [index, { shell, owns = [] }] of members.entries())
    if (shell || owns.length > 0)
      yield [
        ["members", index, shell ? "shell" : "owns"],
        "a repository's pattern cannot grant `shell` or `owns`. If you trust it, give its path to `escouade team spawn`, or copy it to `patterns/` in the data folder",
      ];
}

function* strangersIn({ members }: Pattern, runnable: readonly string[]): Generator<Flaw> {
  for (const [index, { harness }] of members.entries())
    if (harness !== undefined && !runnable.includes(harness))
      yield [["members", index, "harness"], noSuchHarness(harness, runnable)];
}

interface Leave {
  readonly mayGrant: boolean;
  /** The harnesses that it may name. By default, any. */
  readonly runnable?: readonly string[] | undefined;
}

const errorOf = ({ line, message }: Mistake): Error => new Error(`line ${line}: ${message}`);

export function parsePattern(text: string, { mayGrant, runnable }: Leave): Pattern {
  const file = new YamlFile(plainText(text));
  if (file.syntaxError) throw errorOf(file.syntaxError);
  const value: unknown = file.document.toJS();
  if (typeof value !== "object" || value === null)
    throw errorOf({ line: 1, message: "expected `members:`, and under it a list with a `role` and a `task` for each" });
  // A bare list is its members.
  if (Array.isArray(value)) file.document.contents = file.document.createNode({ members: file.document.contents });
  const pattern = Result.getOrThrowWith(file.decode(Pattern, file.document.toJS()), errorOf);
  const [flaw] = [
    ...flawsIn(pattern),
    ...(mayGrant ? [] : grantsIn(pattern)),
    ...(runnable ? strangersIn(pattern, runnable) : []),
  ];
  if (flaw) throw errorOf({ line: file.lineOf(flaw[0]), message: flaw[1] });
  return pattern;
}
