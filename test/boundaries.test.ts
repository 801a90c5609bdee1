// The lines between packages and layers that docs/internals/architecture.md draws.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const packages = readdirSync(join(root, "packages"));
const read = (path) => readFileSync(path, "utf8");

function sourcesOf(name) {
  const folder = join(root, "packages", name, "src");
  return readdirSync(folder, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => join(folder, file));
}

function importsOf(file, { atLoad = false } = {}) {
  const found = read(file).matchAll(/^(?:import|export) (type )?[^;]*?from "([^"]+)"|import\("([^"]+)"\)/gm);
  return [...found]
    .filter(([, isType, fixed]) => !atLoad || (fixed && !isType))
    .map(([, , fixed, dynamic]) => fixed ?? dynamic);
}

/** The packages and Node modules that loading some files loads. */
function loadedBy(files) {
  const seen = new Set(files);
  const outside = new Set();
  for (const file of seen) {
    for (const name of importsOf(file, { atLoad: true })) {
      if (name.startsWith(".")) seen.add(join(dirname(file), name));
      else outside.add(name);
    }
  }
  return [...outside].sort();
}

const MAY_IMPORT = { cli: /./, adapters: /^@escouade\/engine\/adapter$/, web: /^@escouade\/engine\/core$/ };

test.each(packages)("%s imports only what it may", (name) => {
  const allowed = MAY_IMPORT[name.split("-")[0]] ?? /^$/;
  const wrong = sourcesOf(name).flatMap((file) =>
    importsOf(file).filter((target) =>
      target.startsWith(".")
        ? relative(join(root, "packages", name, "src"), join(dirname(file), target)).startsWith("..")
        : target.startsWith("@escouade/") && !allowed.test(target),
    ),
  );
  expect(wrong).toEqual([]);
});

test("the engine names no harness", () => {
  // Prices are exempt: a harness's maker may sell models under names of its own, or be the source of a rate.
  const isOfPrices = /(?:money.model-name|prices.lookup|prices.supplement)\.ts$/;
  const named = /\b(?:codex|opencode|copilot|cursor)\b|\.claude\b|Claude Code/i;
  const naming = sourcesOf("engine").filter((file) => named.test(read(file).replace(/\/\*\*[^]*?\*\//g, "")));
  expect(naming.filter((file) => !isOfPrices.test(file))).toEqual([]);
});

/** From the lowest. The files at the root of `src` are the entry points, above them all. */
const LAYERS = {
  engine: "base harness domain projections store project-files history control live sharing admin".split(" "),
  cli: "shell hook demo features servers".split(" "),
};

const partsOf = (name, file) => relative(join(root, "packages", name, "src"), file).split(sep);

/** Every import within a package, types and dynamic ones included, as the two paths from its `src`. */
const edgesOf = (name) =>
  sourcesOf(name).flatMap((file) =>
    importsOf(file)
      .filter((target) => target.startsWith("."))
      .map((target) => [partsOf(name, file), partsOf(name, join(dirname(file), target))]),
  );

const shown = (edges) => edges.map((edge) => edge.map((parts) => parts.join("/")).join(" imports "));

function upwardAmong(layers, edges) {
  const rank = (parts) => (parts.length === 1 ? layers.length : layers.indexOf(parts[0]));
  return shown(edges.filter(([from, to]) => rank(from) < 0 || rank(to) > rank(from)));
}

/** An import counts between the two siblings, files or folders, at which its paths part. */
function cycleAmong(edges) {
  const next = new Map();
  for (const [from, to] of edges) {
    const depth = from.findIndex((part, index) => part !== to[index]) + 1;
    const [a, b] = [from, to].map((parts) => parts.slice(0, depth).join("/"));
    next.set(a, (next.get(a) ?? new Set()).add(b));
  }
  const done = new Set();
  function visit(node, path) {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (done.has(node)) return undefined;
    done.add(node);
    return [...(next.get(node) ?? [])].map((other) => visit(other, [...path, node])).find(Boolean);
  }
  return [...next.keys()].map((node) => visit(node, [])).find(Boolean);
}

test.each(Object.keys(LAYERS))("in %s, a file imports only its own layer or a lower one", (name) => {
  expect(upwardAmong(LAYERS[name], edgesOf(name))).toEqual([]);
});

test.each(packages)("in %s, no files or folders import each other in a cycle", (name) => {
  expect(cycleAmong(edgesOf(name))).toBeUndefined();
});

test("those two checks find what they look for", () => {
  const edges = (...pairs) => pairs.map((pair) => pair.split(" ").map((path) => path.split("/")));
  expect(upwardAmong(["low", "high"], edges("high/a low/b", "low/b high/c", "other/d low/b"))).toEqual([
    "low/b imports high/c",
    "other/d imports low/b",
  ]);
  expect(cycleAmong(edges("x/a/one x/b/one", "x/b/two x/a/two"))).toEqual(["x/a", "x/b", "x/a"]);
  expect(cycleAmong(edges("x/a x/b", "x/a x/c", "x/b x/c"))).toBeUndefined();
});

test("a feature of the CLI imports no other feature", () => {
  const across = edgesOf("cli").filter(
    ([from, to]) => from[0] === "features" && to[0] === "features" && from[1] !== to[1],
  );
  expect(shown(across)).toEqual([]);
});

test("the architecture's diagram shows the layers of the tree, in their order", () => {
  const [, diagram] = /```text\n([^]*?)```/.exec(read(join(root, "docs/internals/architecture.md")));
  const drawn = Array.from(diagram.matchAll(/^ +([a-z-]+)\/ /gm), ([, layer]) => layer);
  expect(drawn).toEqual([...LAYERS.cli.toReversed(), ...LAYERS.engine.toReversed()]);
});

const engineFiles = (pattern) => sourcesOf("engine").filter((file) => pattern.test(partsOf("engine", file).join("/")));

test("the domain and the projections do no I/O, and read no clock", () => {
  const pure = engineFiles(/^(?:core\.ts|domain\/|projections\/)/);
  const usesEffect = /^import (?!type )\{([^}]*)\} from "effect"/m;
  const fromEffect = pure.flatMap((file) => usesEffect.exec(read(file))?.[1].match(/\w+/g) ?? []);
  expect(fromEffect.filter((name) => !["Schema", "Struct"].includes(name))).toEqual([]);
  expect(loadedBy(pure)).toEqual(["effect", "node:path", "picomatch/posix.js", "xstate"]);
  expect(pure.filter((file) => /Date\.now|new Date\(\)|Math\.random|performance\.now/.test(read(file)))).toEqual([]);
});

test("what the page may import loads no Effect", () => {
  expect(loadedBy(engineFiles(/^core\.ts/))).not.toContain("effect");
});

test.each([
  ["squad", "squad"],
  ["plan", "wave"],
  ["delegation", "agent"],
])("only its own folders name the stream and the opening of a %s", (kind, folder) => {
  const naming = sourcesOf("engine").filter((file) => new RegExp(`"${kind}(?: |-opened)"`).test(read(file)));
  expect(naming.filter((file) => !partsOf("engine", file)[1].startsWith(folder))).toEqual([]);
});

test("no code chooses its way by the words of a message", () => {
  const branching = /\b(?:reason|message|refusal|objection)\??\.(?:startsWith|endsWith|includes)\(["`][A-Za-z]/;
  const files = packages.filter((name) => !name.startsWith("adapters")).flatMap(sourcesOf);
  expect(files.filter((file) => branching.test(read(file)))).toEqual([]);
});

test("the adapter kit loads nothing but Node", () => {
  expect(loadedBy([join(root, "packages/engine/src/adapter.ts")]).filter((name) => !name.startsWith("node:"))).toEqual(
    [],
  );
});

test.each(["pnpm-lock.yaml", "test/harness/programs/package-lock.json"])("%s names no registry", (lockfile) => {
  expect(read(join(root, lockfile))).not.toMatch(/:\/\/|tarball:/);
});
