// Reads the YAML of missions, archetypes and plans as its author meant it. A mistake is thrown, with its line and fix.

import { Result, Schema, SchemaAST, type SchemaIssue } from "effect";
import { isAlias, isPair, isScalar, visit } from "yaml";
import { firstIssueOf, type Mistake, YamlFile, type YamlPath } from "../../base/files/yaml-file.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { placeIn } from "./errors.ts";

const NOT_TEXT = new Set(["usd", "messages", "shell", "deputy", "worktree", "sweepMinutes", "checkMinutes"]);
const QUOTE_IT = "Put quotes around a value that holds `: ` or starts with `*`, `!`, `[` or `{`";

/** To YAML, a glob that starts with `*` is an alias, and `! grep` is `grep` with a tag. */
function misreadingIn(file: YamlFile): Mistake | undefined {
  let found: Mistake | undefined;
  visit(file.document, {
    Node(_, node) {
      const sign = isAlias(node) ? !node.resolve(file.document) && "*" : node.tag !== undefined && "!";
      if (sign) found ??= { line: file.lineAt(node), message: `A leading \`${sign}\` means something else in YAML` };
    },
  });
  return found;
}

/** Reads `check: true` and `id: 1.10` as text, and leaves out a key with nothing after it. */
export function valueAsMeant({ document }: YamlFile): unknown {
  visit(document, {
    Pair: (_, { value }) => (value === null || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined),
    Scalar(_, node, parents) {
      const key = parents.findLast(isPair)?.key;
      if (!NOT_TEXT.has(String(key)) && typeof node.value !== "string") node.value = node.source;
    },
  });
  return document.toJS();
}

function* unknownKeys(shape: SchemaAST.AST, value: unknown, path: YamlPath): Generator<[YamlPath, string]> {
  if (typeof value !== "object" || value === null) return;
  if (SchemaAST.isUnion(shape)) for (const type of shape.types) yield* unknownKeys(type, value, path);
  else if (Array.isArray(value)) {
    const [item] = SchemaAST.isArrays(shape) ? shape.rest : [];
    if (item) for (const [index, one] of value.entries()) yield* unknownKeys(item, one, [...path, index]);
  } else if (SchemaAST.isObjects(shape)) {
    const keys = new Map(shape.propertySignatures.map(({ name, type }) => [String(name), type]));
    for (const [key, one] of Object.entries(value)) {
      const type = keys.get(key);
      if (type) yield* unknownKeys(type, one, [...path, key]);
      else yield [[...path, key], `There is no key "${key}" here. Use one of ${[...keys.keys()].join(", ")}.`];
    }
  }
}

function fixFor({ kind }: Mistake, line: string, ifRepeated: string | undefined): string {
  if (kind === "limit") return "Write it more plainly";
  if (kind === "repeated key" && ifRepeated) return ifRepeated;
  if (line.startsWith("```")) return "Remove the Markdown fence";
  return /^\s*\t/.test(line) ? "Use plain spaces, and no tabs" : QUOTE_IT;
}

/** An example for each key that takes further keys, or whose entries do. */
const EXAMPLES: Readonly<Record<string, string>> = {
  exit: "- check: npm test",
  teammates: "- { name: mason, archetype: implementer }",
  tasks: "- { id: T1, title: Write the encoder }",
  budget: "budget: { usd: 10 }",
  models: "models: { flash: haiku, strong: opus }",
  forge: "forge: { model: strong }",
};

/** The innermost cause of the first issue, which is the one that `firstIssueOf` words. */
function causeOf(issue: SchemaIssue.Issue): SchemaIssue.Issue {
  const inner = "issues" in issue ? issue.issues[0] : "issue" in issue ? issue.issue : undefined;
  return inner ? causeOf(inner) : issue;
}

function wordsFor(error: Schema.SchemaError): [YamlPath, string] {
  const { path, message } = firstIssueOf(error);
  const { _tag: kind, ...cause } = causeOf(error.issue);
  const key = path.findLast((part) => !/^\d+$/.test(part));
  if (key === undefined) return [path, "Expected lines of the form `key: value`."];
  if (kind === "MissingKey") return [path, `\`${key}\` is missing. Add it.`];
  const [expected] = "ast" in cause ? (SchemaAST.isUnion(cause.ast) ? cause.ast.types : [cause.ast]) : [];
  if (expected && SchemaAST.isArrays(expected))
    return [path, `\`${key}\` is a list. Write it as \`${key}: [one, two]\`.`];
  if (expected && SchemaAST.isObjects(expected) && EXAMPLES[key])
    return [path, `\`${key}\` takes keys with values here, as in \`${EXAMPLES[key]}\`.`];
  if (expected && SchemaAST.isString(expected)) return [path, `\`${key}\` takes text. ${QUOTE_IT}.`];
  return [path, `${path.join(".")}: ${message}.`];
}

/** Throws at a mistake of syntax. `ifRepeated` is the fix to suggest for a key that is there twice. */
export function openYaml(text: string, name: string, ifRepeated?: string) {
  const file = new YamlFile(plainText(text));
  const mistake = file.syntaxError ?? misreadingIn(file);
  if (!mistake) return { file, placeOf: (path: YamlPath): string => placeIn(name, file.lineOfKey(path)) };
  const fix = fixFor(mistake, text.split("\n")[mistake.line - 1] ?? "", ifRepeated);
  throw new Error(`${placeIn(name, mistake.line)}: ${mistake.message}. ${fix}.`);
}

export function parseYaml<Value>(schema: Schema.Codec<Value, unknown>, text: string, name: string) {
  const { file, placeOf } = openYaml(text, name);
  const refusal = ([path, message]: [YamlPath, string]): Error => new Error(`${placeOf(path)}: ${message}`);
  for (const unknown of unknownKeys(schema.ast, file.document.toJS(), [])) throw refusal(unknown);
  const decoded = Schema.decodeUnknownResult(schema)(valueAsMeant(file));
  return { given: Result.getOrThrowWith(decoded, (error) => refusal(wordsFor(error))), placeOf };
}
