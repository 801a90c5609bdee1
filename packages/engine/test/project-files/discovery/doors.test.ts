import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { putAll, scratch } from "../../../../../test/support/scratch.ts";
import { DefinitionFinder } from "../../../src/project-files/discovery/definitions.ts";
import { discover } from "../../../src/project-files/discovery/discover.ts";

const claude = {
  harness: "claude",
  findDefinitions: (_, project) =>
    ["command", "skill", "agent"].map((kind) => ({
      path: join(project, ".claude", `${kind}s`),
      kind,
      scope: "project",
    })),
};
function workflowsOf(texts) {
  const files = Object.entries(texts).map(([name, text]) => [
    `.claude/${name.endsWith(".md") ? name : `commands/${name}.md`}`,
    text,
  ]);
  const project = putAll(scratch(), Object.fromEntries(files));
  return discover(new DefinitionFinder([claude], { home: "/nowhere", env: {} }).inProject(project).definitions)
    .workflows;
}
const ways = (texts) =>
  workflowsOf(texts).flatMap(({ transitions }) => transitions.map(({ from, to }) => `${from} → ${to}`));

describe("a command's other spellings", () => {
  test.each([
    ["shop/", "shop:"],
    ["shop.", "shop."],
    ["shop-", "shop-"],
  ])("the family %s may leave out its prefix", (file, prefix) => {
    expect(ways({ [`${file}cut`]: "Next step: `/sew`.", [`${file}sew`]: "" })).toEqual([`${prefix}cut → ${prefix}sew`]);
  });

  test("a short name goes to the command that has it in full", () => {
    expect(ways({ "shop/cut": "Next step: `/sew`.", "shop/sew": "", sew: "" })).toEqual(["shop:cut → sew"]);
  });

  test("a short name means nothing outside the family, or beside full names", () => {
    expect(ways({ cut: "Next step: `/sew`.", "shop/sew": "" })).toEqual([]);
    expect(ways({ "shop/cut": "Usage: /shop:cut\n\nThen call /health.", "shop/health": "" })).toEqual([]);
  });

  test.each([
    ["commands/sew.md", "`.claude/commands/sew.md`"],
    ["commands/sew.md", "./sew.md"],
    ["skills/sew/SKILL.md", "`~/.claude/skills/shop/sew/SKILL.md`"],
    ["skills/sew/SKILL.md", "@../skills/sew/SKILL.md"],
  ])("%s is named by the path %s", (file, written) => {
    expect(ways({ cut: `Next step: ${written}.`, [file]: "" })).toEqual(["cut → sew"]);
  });

  test("a document with a command's name is not that command", () => {
    expect(ways({ "shop/cut": "Then write plan.md. Then write docs/shop/plan.md.", "shop/plan": "" })).toEqual([]);
  });
});
