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

const withSew = (sew, more = {}) => workflowsOf({ cut: "Next step: `/sew`.", sew, ...more })[0];

describe("a maximum within a step", () => {
  const maximum = (text) => withSew(text).transitions.find(({ from, to }) => from === to)?.max;

  test.each([
    "## A model answer\n\nRepeat the stitch, up to three attempts.",
    "## Examples\n\n### A hem\n\nRepeat the stitch, up to three attempts.",
    "Write something like this sample:\n\n- Repeat the stitch, up to three attempts.",
    "The motor jams, so it waits and tries again, up to three attempts.",
  ])("is not taken from %j", (text) => expect(maximum(text)).toBeUndefined());

  test("is taken from an instruction after the examples", () => {
    expect(maximum("## Examples\n\n### A hem\n\n## Check\n\nIf it fails, sew again, up to three attempts.")).toBe(3);
  });
});

test.each([
  "{{date}}",
  "{{ run.date }}",
  "<the date>",
  "[the date]",
  "{the date}",
  "$(date +%F)",
  "%DATE%",
  "YYYYMMDD",
])("%s in a state file's path stands for any name", (part) => {
  const { stateFiles } = withSew(`Write \`.shop/${part}/${part}-seam.md\`.`);
  expect(stateFiles.map(({ path }) => path)).toEqual([".shop/*/*-seam.md"]);
});

describe("a sub-agent", () => {
  const agents = { "agents/seam-checker.md": "---\nname: Stitch Inspector\n---\n", "agents/presser.md": "" };
  const launched = (text) => withSew(text, agents).steps[1].agents.map(({ name }) => name);

  test.each([
    ["Use one or more `Seam Checker` subagents.", ["seam-checker"]],
    ["Dispatch Stitch Inspector on each seam.", ["seam-checker"]],
    ["Hand it to the seam checker agent.", ["seam-checker"]],
    ["Use **presser** on each seam.", ["presser"]],
    ["Task shop:seam-checker(the hem)", ["seam-checker"]],
    ["Run these agents together:\n\n1. **presser** for the hem\n2. seam-checker", ["presser", "seam-checker"]],
    ["## Agents\n\n| Name | Job |\n| - | - |\n| presser | Hems |", ["presser"]],
    ["Use the presser on each seam.", []],
    ["The agent is its own seam checker here.", []],
    ["Do not launch Seam Checker.", []],
    ["Never launch these:\n\n- seam-checker", []],
    ["## Related agents\n\n- seam-checker", []],
  ])("in %j is %j", (text, names) => expect(launched(text)).toEqual(names));

  test.each([
    ["Agent registry", []],
    ["Agents to launch", ["presser"]],
  ])("in an included list under %j is %j", (heading, names) => {
    const { steps } = withSew("@.claude/notes/crew.md", {
      ...agents,
      "notes/crew.md": `## ${heading}\n\n- presser: hems`,
    });
    expect(steps[1].agents.map(({ name }) => name)).toEqual(names);
  });
});

test.each([
  ["If the seam is crooked, go back to `/cut`.", "the seam is crooked"],
  ["Go back to `/cut` if any tests fail.", "any tests fail"],
  ["Go back to `/cut` unless you like it.", "unless you like it"],
  ["On failure, go back to `/cut`.", "the step fails"],
  ["| `too_short` | Go back to `/cut` |", "the outcome is too_short"],
  ["Go back to `/cut` (default: true if absent).", null],
  ["Go back to `/cut` if needed.", null],
  ["Go back to `/cut` (if frontend work).", null],
  ["If the sleeves, the hem or the collar are short, go back to `/cut`.", null],
  ["Go back to `/cut` even if the seam is straight.", null],
  ["| 60% | Go back to `/cut` |", null],
])("the condition of %j is %j", (text, condition) => {
  expect(withSew(text).transitions.find(({ back }) => back).condition).toBe(condition);
});

test("a skill also answers to the name in its front matter", () => {
  const [{ steps }] = workflowsOf({
    cut: "Next step: `/tailor.stitch`.",
    "skills/sew/SKILL.md": "---\nname: tailor.stitch\n---\nSew.",
  });
  expect(steps.map(({ name, also = [] }) => [name, ...also])).toEqual([["cut"], ["sew", "tailor.stitch"]]);
});

test("a setting that describes a sub-agent does not launch it", () => {
  const [{ steps }] = workflowsOf({
    cut: "- `shop.checks` — run seam-checker after sewing (default: true)\n\nNext step: `/sew`.",
    sew: "Launch these agents:\n\n- `seam-checker` — checks the seams by default",
    "agents/seam-checker.md": "Check.",
  });
  expect(steps.map(({ agents }) => agents.map(({ name }) => name))).toEqual([[], ["seam-checker"]]);
});

test("a state file may be hidden, or have a command's name", () => {
  const [{ stateFiles }] = workflowsOf({
    cut: "Write `work/cut.md`. Update `.progress.json`. Update `.mcp.json`.\n\nNext step: `/sew`.",
    sew: "Read `cut.md`.",
  });
  expect(stateFiles.map(({ path, readBy }) => [path, ...readBy])).toEqual([
    ["work/cut.md", "sew"],
    ["**/.progress.json"],
  ]);
});

test.each([
  ["Spawn agents in parallel.", ["seam-checker"]],
  ["Never spawn agents here.", []],
  ["Spawn agents in parallel.\n\n## Glossary", []],
])("a list of sub-agents is launched if its section says so: %s", (opening, expected) => {
  const [{ steps }] = workflowsOf({
    cut: `${opening}\n\nFor the seams:\n\n- **seam-checker** - To find gaps\n\nNext step: \`/sew\`.`,
    sew: "",
    "agents/seam-checker.md": "Check.",
  });
  expect(steps[0].agents.map(({ name }) => name)).toEqual(expected);
});

test("an instruction goes on past a line that a long path cut short", () => {
  const path = "notes/of-the-work-that-is-done-before-anything-is-sewn/detail.md";
  const cut = `Load and follow the steps in\n\`.claude/${path}\` to the letter, with no change.`;
  expect(ways({ cut, [path]: "Next step: `/sew`.", sew: "" })).toEqual(["cut → sew"]);
});
