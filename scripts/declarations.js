// Writes the types of `escouade/adapter`, such that using them needs no other package.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";
import { root } from "./pnpm.js";

const source = join(root, "packages/engine/src");

function typeOf(schema, indent) {
  if (schema.$ref) return schema.$ref.split("/").at(-1);
  if (schema.anyOf) return schema.anyOf.map((member) => typeOf(member, indent)).join(" | ");
  if (schema.enum || "const" in schema)
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(" | ");
  if (schema.type === "array") return `ReadonlyArray<${typeOf(schema.items, indent)}>`;
  if (schema.type !== "object") return { integer: "number" }[schema.type] ?? schema.type;
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const isOptional = !schema.required?.includes(name);
    // JSON has no `undefined`, so the schema shows an optional field as one that may be null.
    const value = isOptional ? { anyOf: field.anyOf.filter(({ type }) => type !== "null") } : field;
    const about = name === "type" ? schema.description : descriptionOf(field);
    const comment = about ? `${indent}  /** ${about} */\n` : "";
    return `${comment}${indent}  readonly ${name}${isOptional ? "?" : ""}: ${typeOf(value, `${indent}  `)}${isOptional ? " | undefined" : ""};\n`;
  });
  return `{\n${fields.join("")}${indent}}`;
}

const descriptionOf = (schema) =>
  schema.description ?? [...(schema.anyOf ?? []), ...(schema.allOf ?? [])].map(descriptionOf).find(Boolean);

/** The observations are defined with Effect's Schema. Their types are printed from it, so that Effect is not in them. */
async function observationTypes(scratch) {
  const file = join(scratch, "schema.mjs");
  await build({ input: join(source, "harness/observation-json-schema.ts"), platform: "node", output: { file } });
  const { definitions } = (await import(pathToFileURL(file).href)).observationJsonSchema();
  return [
    ...Object.entries(definitions).map(
      ([name, schema]) => `/** ${schema.description} */\nexport type ${name} = ${typeOf(schema, "")};`,
    ),
    'export type Observed<Type extends Observation["type"]> = Extract<Observation, { readonly type: Type }>;\n',
  ].join("\n\n");
}

export async function writeDeclarations(folder) {
  const scratch = join(folder, ".scratch");
  mkdirSync(scratch, { recursive: true });
  const compilerOptions = {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    noCheck: true,
    rootDir: source,
    outDir: scratch,
  };
  const config = {
    extends: join(root, "tsconfig.json"),
    compilerOptions,
    include: [],
    files: [join(source, "adapter.ts")],
  };
  writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify(config));
  const { status, stdout } = spawnSync(
    process.execPath,
    [join(root, "node_modules/typescript/bin/tsc"), "-p", scratch],
    { encoding: "utf8" },
  );
  if (status !== 0) throw new Error(`The declarations could not be written:\n${stdout}`);
  writeFileSync(join(scratch, "harness/observation.d.ts"), await observationTypes(scratch));

  const wanted = new Set([join(scratch, "adapter.d.ts")]);
  for (const file of wanted) {
    const text = readFileSync(file, "utf8").replace(/(from |import\()"([^"]+)"/g, (_, before, name) => {
      if (!name.startsWith(".")) throw new Error(`${relative(scratch, file)} would make adapters depend on ${name}.`);
      wanted.add(join(dirname(file), name.replace(/\.ts$/, ".d.ts")));
      return `${before}"${name.replace(/\.ts$/, ".js")}"`;
    });
    const target = join(folder, relative(scratch, file));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
  }
  rmSync(scratch, { recursive: true });
}
