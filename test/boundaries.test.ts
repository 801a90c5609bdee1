// The lines between packages that docs/internals/architecture.md draws.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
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
  // Its price code knows the Claude models, and its kit gives one harness as an example of a name.
  const named = /\b(?:codex|opencode|copilot|cursor)\b|\.claude\b|Claude Code/i;
  expect(sourcesOf("engine").filter((file) => named.test(read(file).replace(/\/\*\*[^]*?\*\//g, "")))).toEqual([]);
});

test("the machines and projections do no I/O, and read no clock", () => {
  const pure = sourcesOf("engine").filter(
    (file) =>
      /src.(?:core\.ts|(?:agent|merge|money|postmortem|run|squad|status|stay|workflow|excerpt)[\\/])/.test(file) &&
      !/(?:schema|events|mission)\.ts$/.test(file),
  );
  expect(loadedBy(pure)).toEqual(["picomatch/posix.js", "xstate"]);
  expect(pure.filter((file) => /Date\.now|new Date\(\)|Math\.random|performance\.now/.test(read(file)))).toEqual([]);
});

test("the adapter kit loads nothing but Node", () => {
  expect(loadedBy([join(root, "packages/engine/src/adapter.ts")]).filter((name) => !name.startsWith("node:"))).toEqual(
    [],
  );
});

test.each(["pnpm-lock.yaml", "test/harness/programs/package-lock.json"])("%s names no registry", (lockfile) => {
  expect(read(join(root, lockfile))).not.toMatch(/:\/\/|tarball:/);
});
