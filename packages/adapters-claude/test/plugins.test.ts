import { join } from "node:path";
import { expect, test } from "vitest";
import { putAll, scratch } from "../../../test/support/scratch.ts";
import { definitionsIn } from "../../engine/src/harness/kit/definitions.ts";
import { definedOn, findDefinitions } from "../src/folders.ts";

const ROOT = ".claude/plugins/cache/market/shop/1.0.0";
const MANIFEST = `${ROOT}/.claude-plugin/plugin.json`;

function hostWith(files) {
  const home = scratch();
  const texts = [
    "commands/cut.md",
    "more/sew.md",
    "more/hem.md",
    "kit/press/SKILL.md",
    "crew/tailor.md",
    "../other/far.md",
  ];
  putAll(home, {
    ".claude/settings.json": JSON.stringify({ enabledPlugins: { "shop@market": true } }),
    ".claude/plugins/installed_plugins.json": JSON.stringify({
      plugins: { "shop@market": [{ installPath: join(home, ROOT) }] },
    }),
    ...Object.fromEntries(texts.map((path) => [`${ROOT}/${path}`, "Do it."])),
    ...files,
  });
  return { home, env: {} };
}
const namesOn = (host) =>
  findDefinitions(host, join(host.home, "project")).flatMap((folder) =>
    definitionsIn(folder).files.map(({ name }) => name),
  );

test.each([
  [{ commands: "./more/" }, ["cut", "hem", "sew"]],
  [{ commands: ["./more/sew.md", "./commands/cut.md"], agents: ["./crew/tailor.md"] }, ["cut", "sew", "tailor"]],
  [{ commands: { sew: { source: "./more/sew.md" } } }, ["cut", "sew"]],
  [{ skills: "./kit" }, ["cut", "press"]],
  [{ skills: ["./kit/press"] }, ["cut", "press"]],
  [{ commands: ["../other", "./gone", 3, null], skills: true }, ["cut"]],
])("the manifest %j gives %j", (manifest, names) => {
  expect(namesOn(hostWith({ [MANIFEST]: JSON.stringify(manifest) }))).toEqual(names);
});

test("a broken manifest leaves the usual folders", () => {
  expect(namesOn(hostWith({ [MANIFEST]: "{" }))).toEqual(["cut"]);
});

test("a marketplace's entry gives paths too, and a prompt can name what they hold", () => {
  const plugins = [
    { name: "else", commands: "./more" },
    { name: "shop", skills: ["./kit/press"] },
  ];
  const host = hostWith({
    ".claude/plugins/marketplaces/market/.claude-plugin/marketplace.json": JSON.stringify({ plugins }),
  });
  expect(namesOn(host)).toEqual(["cut", "press"]);
  expect(definedOn(host)("shop:press", host.home)).toBe(true);
});
