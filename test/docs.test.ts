import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { adapters } from "../packages/cli/src/shell/adapters.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(root, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
  ...readdirSync(join(root, "packages"))
    .map((name) => `packages/${name}/README.md`)
    .filter((page) => existsSync(join(root, page))),
];

test.each(pages)("every link in %s leads somewhere", (page) => {
  const targets = Array.from(read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g), ([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
});

test("the code on the adapters' page is the example's", () => {
  const bare = (code) => code.replace(/\s+/g, "");
  const snippets = Array.from(read("docs/internals/extending.md").matchAll(/```js\n([^]*?)```/g), ([, code]) =>
    bare(code),
  );
  expect(snippets.length).toBeGreaterThan(0);
  expect(snippets.filter((code) => !bare(read("examples/scribe/adapter.mjs")).includes(code))).toEqual([]);
});

test("what is said to be prevented, and how to install, is what the adapters declare", () => {
  const page = read("docs/reference/harnesses.md").replace(/ +/g, " ").replaceAll("\\|", "|");
  for (const { harness, label, running } of adapters) {
    const { write, shell, mcp } = running.rules;
    expect(page).toContain(`| ${label} | ${write} | ${shell} | ${mcp} |`);
    expect(page).toContain(`| \`${harness}\` | \`${running.install}\` |`);
  }
});

test("the table of harnesses is what the adapters declare", () => {
  const word = (ability) => (typeof ability === "string" ? ability : ability ? "yes" : "no");
  const declared = adapters.flatMap(({ label, abilities }) =>
    Object.entries(abilities).map(([channel, { step, subagent, cost, time }]) => [
      label,
      channel,
      ...[step, subagent, cost, time].map(word),
    ]),
  );
  const rows = read("docs/reference/harnesses.md")
    .split("\n")
    .filter((line) => /\| (?:transcript|hook|acp) /.test(line));
  expect(
    rows.map((row) =>
      row
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    ),
  ).toEqual(declared);
});
