// From the YAML of a mission or an archetype to what it says. A mistake is thrown, with its line and its fix.

import { Result, Schema, SchemaAST } from "effect";
import { isAlias, isPair, isScalar, visit } from "yaml";
import { firstIssueOf, type Mistake, type Path, YamlFile } from "../../base/files/yaml-file.ts";
import { plainText } from "../../harness/kit/plain-text.ts";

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

/** `check: true` and `id: 1.10` are text, and a key with nothing after it is not there. */
function takeAsMeant({ document }: YamlFile): void {
  visit(document, {
    Pair: (_, { value }) => (value === null || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined),
    Scalar(_, node, parents) {
      const key = parents.findLast(isPair)?.key;
      if (!NOT_TEXT.has(String(key)) && typeof node.value !== "string") node.value = node.source;
    },
  });
}

function* unknownKeys(shape: SchemaAST.AST, value: unknown, path: Path): Generator<[Path, string]> {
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

function fixFor({ message }: Mistake, line: string): string {
  if (message.includes("the limit of")) return "Write it more plainly";
  if (line.startsWith("```")) return "Remove the Markdown fence";
  return /^\s*\t/.test(line) ? "Use plain spaces, and no tabs" : QUOTE_IT;
}

/** For a key that takes further keys, or whose entries do. */
const EXAMPLES: Readonly<Record<string, string>> = {
  exit: "- check: npm test",
  teammates: "- { name: mason, archetype: implementer }",
  tasks: "- { id: T1, title: Write the encoder }",
  budget: "budget: { usd: 10 }",
  models: "models: { flash: haiku, strong: opus }",
  forge: "forge: { model: strong }",
};

function wordsFor(error: Schema.SchemaError): [Path, string] {
  const { path, message } = firstIssueOf(error);
  const key = path.findLast((part) => !/^\d+$/.test(part));
  if (key === undefined) return [path, "Expected lines of the form `key: value`."];
  if (message === "Missing key") return [path, `\`${key}\` is missing. Add it.`];
  if (message.startsWith("Expected array")) return [path, `\`${key}\` is a list. Write it as \`${key}: [one, two]\`.`];
  if (message.startsWith("Expected object") && EXAMPLES[key])
    return [path, `\`${key}\` takes keys with values here, as in \`${EXAMPLES[key]}\`.`];
  if (message.startsWith("Expected string")) return [path, `\`${key}\` takes text. ${QUOTE_IT}.`];
  return [path, `${path.join(".")}: ${message}.`];
}

export function parseYaml<Value>(schema: Schema.Codec<Value, unknown>, text: string, name: string) {
  const file = new YamlFile(plainText(text));
  const placeOf = (path: Path): string => `${name}, line ${file.lineOfKey(path)}`;
  const refusal = ([path, message]: [Path, string]): Error => new Error(`${placeOf(path)}: ${message}`);

  const mistake = file.syntaxError ?? misreadingIn(file);
  if (mistake)
    throw new Error(
      `${name}, line ${mistake.line}: ${mistake.message}. ${fixFor(mistake, text.split("\n")[mistake.line - 1] ?? "")}.`,
    );
  for (const unknown of unknownKeys(schema.ast, file.document.toJS(), [])) throw refusal(unknown);
  takeAsMeant(file);
  const value: unknown = file.document.toJS();
  const given = Result.getOrThrowWith(Schema.decodeUnknownResult(schema)(value), (error) => refusal(wordsFor(error)));
  return { given, placeOf };
}
