// Shapes as lines, one promise to a line, so that a break is a line that has gone and an addition is a new one.
import { join, relative, sep } from "node:path";
import { SyntaxKind } from "typescript/ast";
import { API, SymbolFlags } from "typescript/sync";

const NO_TRUNCATION = 1;

function alternativesOf(schema, definitions, within) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return within.includes(name)
      ? [{ type: "itself" }]
      : alternativesOf(definitions[name], definitions, [...within, name]);
  }
  const members =
    schema.anyOf ?? schema.oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ ...schema, type })));
  return members ? members.flatMap((member) => alternativesOf(member, definitions, within)) : [{ ...schema, within }];
}

const valuesOf = (schema) => schema?.enum ?? (schema && "const" in schema ? [schema.const] : []);

/** What tells an object from the others of its union. */
function tagOf({ properties = {} }) {
  const values = ["type", "kind"].map((key) => valuesOf(properties[key])).find(({ length }) => length === 1);
  return values ? `<${values[0]}>` : "";
}

/** Of a JSON Schema. `?` marks a field that may be absent, `[]` a list's items and `.*` a record's values. */
export function linesOf(path, schema, definitions = schema.$defs, outer = []) {
  const alternatives = alternativesOf(schema, definitions, outer);
  const types = new Set(alternatives.map(({ type = "unknown" }) => type));
  const inner = alternatives.flatMap((one) => {
    const { properties = {}, required = [], items, prefixItems = [], additionalProperties: rest, within } = one;
    const own = path + (alternatives.length > 1 ? tagOf(one) : "");
    const parts = [
      ...Object.entries(properties).map(([key, part]) => [`.${key}${required.includes(key) ? "" : "?"}`, part]),
      ...prefixItems.map((part, index) => [`[${index}]`, part]),
      ["[]", items],
      [".*", rest],
    ].filter(([, part]) => typeof part === "object");
    return [
      ...valuesOf(one).map((value) => `${path} = ${JSON.stringify(value)}`),
      ...parts.flatMap(([step, part]) => linesOf(own + step, part, definitions, within)),
    ];
  });
  return [`${path}: ${[...types].sort().join(" | ")}`, ...inner];
}

/** A TypeScript type as a JSON Schema. Those in `names` are given by name, and functions as they are written. */
function schemaOf(checker, type, names = new Map(), within = []) {
  if (within.includes(type.id)) return { type: "itself" };
  if (within.length > 0 && names.has(type.id)) return { type: names.get(type.id) };
  const of = (part) => schemaOf(checker, part, names, [...within, type.id]);
  const written = () => ({ type: checker.typeToString(type, undefined, NO_TRUNCATION) });
  if (type.isUnionType())
    return {
      anyOf: type
        .getTypes()
        .map(of)
        .filter((one) => one.type !== "undefined"),
    };
  if (type.isBooleanLiteralType()) return { type: "boolean" };
  if (type.isLiteralType()) return { type: typeof type.value, const: type.value };
  if (!type.isObjectType() && !type.isIntersectionType()) return written();
  if (checker.isArrayType(type)) return { type: "array", items: of(checker.getTypeArguments(type)[0]) };
  if (checker.isTupleType(type)) return { type: "array", prefixItems: checker.getTypeArguments(type).map(of) };
  // Maps, promises and the like.
  const isBuiltIn = type.getProperties().some(({ name }) => name.startsWith("__@"));
  if (isBuiltIn || type.getCallSignatures().length + type.getConstructSignatures().length > 0) return written();
  const fields = type
    .getProperties()
    .filter(({ name }) => !name.includes("#"))
    .map((field) => [field, checker.getTypeOfSymbol(field)]);
  const mayLack = (part) => part.isUnionType() && part.getTypes().some((one) => one.intrinsicName === "undefined");
  const rest = type.getStringIndexType();
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(([{ name }, part]) => [name, of(part)])),
    required: fields.filter(([, part]) => !mayLack(part)).map(([{ name }]) => name),
    additionalProperties: rest && of(rest),
  };
}

/** The type of every outcome's `json`, under the name of the module that makes it. */
function documentLines({ program, checker }, root) {
  const folder = join(root, "packages/cli/src");
  const lines = [];
  for (const path of program.getSourceFileNames()) {
    const [, module] =
      /^(?:features\/|servers\/|(?=hook\/))(.*)\.ts$/.exec(relative(folder, path).replaceAll(sep, "/")) ?? [];
    if (!module) continue;
    const visit = (node) => {
      const isOutcome =
        node.kind === SyntaxKind.ObjectLiteralExpression && node.properties.some(({ name }) => name?.text === "text");
      const json = isOutcome && node.properties.find(({ name }) => name?.text === "json");
      const type = json && checker.getTypeAtLocation(json.initializer ?? json.name);
      // `replay` prints the post-mortem as text that it has kept. `replay --html` gives it with its type.
      if (type && type.intrinsicName !== "undefined" && !type.getProperty("toJSON"))
        lines.push(
          ...linesOf(`json ${module === "replay/html" ? "replay/replay" : module} $`, schemaOf(checker, type)),
        );
      node.forEachChild(visit);
    };
    visit(program.getSourceFile(path));
  }
  return lines;
}

function exportLines({ program, checker }, root) {
  const module = checker.getSymbolAtLocation(program.getSourceFile(join(root, "packages/engine/src/adapter.ts")));
  const exported = checker.getExportsOfModule(module).map((alias) => {
    const symbol = alias.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const isType = symbol.flags & SymbolFlags.Type;
    return [alias.name, isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol)];
  });
  const names = new Map(exported.filter(([, type]) => !type.isIntrinsicType()).map(([name, type]) => [type.id, name]));
  return exported.flatMap(([name, type]) => linesOf(`export ${name}`, schemaOf(checker, type, names)));
}

/** What only the compiler knows: the JSON documents, and the exports of `escouade/adapter`. */
export function typedLines(root) {
  const api = new API({ cwd: root });
  try {
    const [project] = api.createSnapshot({ openProjects: [join(root, "tsconfig.json")] }).getProjects();
    return [...documentLines(project, root), ...exportLines(project, root)];
  } finally {
    api.close();
  }
}
