import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { COMMANDS } from "../packages/cli/src/commands.ts";
import { adapters } from "../packages/cli/src/shell/adapters.ts";
import { byTask, nounOf, overallHelp } from "../packages/cli/src/shell/arguments/help.ts";
import { cliPage } from "./support/cli-page.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const markdownIn = (folder, options) =>
  readdirSync(join(root, folder), options)
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));
const pages = [
  ...markdownIn("."),
  ...markdownIn("docs", { recursive: true }),
  ...readdirSync(join(root, "packages"))
    .map((name) => `packages/${name}/README.md`)
    .filter((page) => existsSync(join(root, page))),
];

/** In a block of code, `#` starts no heading and brackets make no link. */
const proseOf = (page) => read(page).replace(/^ *(`{3,})[^]*?^ *\1$/gm, "");

/** The anchors that GitHub gives to a page's headings. It numbers a heading that repeats an earlier one. */
function anchorsOf(page) {
  const slugs = Array.from(proseOf(page).matchAll(/^#{1,6} +(.+)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/\]\([^)]*\)|[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

test.each(pages)("every link in %s leads to a file, and to a heading if it names one", (page) => {
  const links = Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g), ([, link]) => link);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path === "" ? page : join(dirname(page), path);
    return !existsSync(join(root, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the command reference is what the commands' help says", () => {
  const path = "docs/reference/cli.md";
  if (process.env.RECORD) writeFileSync(join(root, path), cliPage());
  expect(read(path), "The page is out of date. Write it again with `npm run docs`").toBe(cliPage());
});

test("the help lists every command under one task, by its name or by its noun", () => {
  const names = (commands) => commands.map(({ name }) => name).sort();
  expect(names(byTask(COMMANDS).flatMap(({ commands }) => commands))).toEqual(names(COMMANDS));
  const rows = overallHelp(COMMANDS).map((line) => line.split("  ")[1]);
  expect(names(COMMANDS.filter((one) => !rows.includes(one.name) && !rows.includes(nounOf(one))))).toEqual([]);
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
