import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { putAll, scratch } from "../../../../../test/support/scratch.ts";
import { DRAFT, each, lay, NOTES, read, readIn, SILENT, ways } from "../../support/discovered.ts";

const IN_ORDER = ["draft → shop", "shop → bake"];

describe("a stated sequence", () => {
  test.each([
    ["a guide's list", "guide", "## The main flow\n\n1. `/draft` writes.\n2. `/shop` buys.\n3. `/bake` cooks."],
    ["a conductor's list", "dinner", "1. Run `/draft`.\n2. Run `/shop`.\n3. Wash up.\n4. Run `/bake`."],
    [
      "a conductor's headings",
      "dinner",
      "## Phase 1\n\nRun /draft.\n\n## Phase 2\n\nRun /shop.\n\n## Phase 3\n\nRun /bake.",
    ],
    ["a README's arrows", "README.md", "```\n/draft → /shop → /bake\n```"],
    ["a README's arrows between plain words", "README.md", "The order: draft -> shop -> bake."],
    ["a README's table", "README.md", "## Workflow\n\n| 1 | `/draft` |\n| 2 | `/shop` |\n| 3 | `/bake` |"],
    ["the agents' instructions", "AGENTS.md", "Work in this order: /draft → /shop → /bake"],
    ["a column of arrows", "README.md", "```\n/draft\n  writes for /bake\n  ↓\n/shop\n  |\n  v\n/bake\n```"],
    [
      "a flowchart",
      "README.md",
      '```mermaid\nflowchart TD\nA["/draft"] --> B["/shop"]\nB --> C{All there?}\nC -->|no| B\nC -- yes --> D["/bake"]\n```',
    ],
    ["the README of the harness's folder", ".claude/README.md", "/draft → /shop → /bake"],
  ])("in %s gives the order", (_, name, text) => {
    expect(ways({ ...SILENT, [name]: text })).toEqual(IN_ORDER);
  });

  test.each([
    ["a catalogue", "README.md", "## Commands\n\n1. `/draft` writes.\n2. `/shop` buys.\n3. `/bake` cooks."],
    ["a list of choices", "README.md", "Ideas → /draft; errands → /shop; hunger → /bake"],
    ["a column that forks", "README.md", "```\n/draft\n↓      ↓\n/shop\n↓\n/bake\n```"],
    [
      "a flowchart that fans out",
      "README.md",
      "```mermaid\ngraph LR\ndraft --> shop\ndraft --> bake\nshop --> bake\n```",
    ],
    ["a command's example", "guide", "## Examples\n\n/draft → /shop → /bake"],
  ])("is not read into %s", (_, name, text) => {
    expect(ways({ ...SILENT, [name]: text })).toEqual([]);
  });

  test("is cited by its line, and its conductor is no step", () => {
    const { workflows, alone } = read({ ...SILENT, dinner: "1. Run `/draft`.\n2. Run `/shop`.\n3. Run `/bake`." });
    expect(workflows[0].transitions[0].source).toEqual({ path: ".claude/commands/dinner.md", line: 2 });
    expect(alone).toMatchObject([{ name: "dinner", runs: ["draft", "shop", "bake"] }]);
  });

  test("outweighs a sentence, which becomes a return", () => {
    expect(ways({ ...SILENT, bake: "Then run /draft.", "README.md": "/draft → /shop → /bake" })).toEqual([
      ...IN_ORDER,
      "bake ↩ draft",
    ]);
  });

  test("is in the numbers of the files", () => {
    expect(ways(each(["1-draft", "2-shop", "10-bake"], "Do it."))).toEqual(["1-draft → 2-shop", "2-shop → 10-bake"]);
  });

  test("is in the numbers that the commands give themselves", () => {
    const shop = "---\ndescription: Buy it (step 2 of 3)\n---\nGo.";
    expect(ways({ draft: "# Step 1: Write", shop, bake: "# Step 3 - Bake" })).toEqual(IN_ORDER);
    expect(ways({ draft: "# Python 1", shop: "# Python 2", bake: "# Python 3" })).toEqual([]);
  });

  test("of skills is that of the commands that start them", () => {
    const skills = ["pen-work", "cart-work", "oven-work"];
    expect(
      ways({
        ...each(
          skills.map((name) => `.claude/skills/${name}/SKILL.md`),
          "Do it.",
        ),
        ...Object.fromEntries(
          Object.keys(SILENT).map((name, index) => [name, `Invoke the ${skills[index]} skill.${NOTES}`]),
        ),
        "README.md": skills.join(" → "),
      }),
    ).toEqual(["draft → shop", "draft → pen-work", "shop → bake", "shop → cart-work", "bake → oven-work"]);
  });

  test("is not read through a link that leaves the project", () => {
    const project = lay(SILENT);
    symlinkSync(
      join(putAll(scratch(), { "README.md": "/draft → /shop → /bake" }), "README.md"),
      join(project, "README.md"),
    );
    expect(readIn(project).workflows).toEqual([]);
  });
});

describe("the next step", () => {
  const tools = [..."abcdefghijklmnopqrs"].map((letter) => `tool-${letter}`);

  test("is found below a menu that every file repeats", () => {
    const menu = tools.map((name) => `- \`/${name}\` handles a chore`).join("\n");
    expect(ways({ ...each([...tools, "bake"], menu), draft: `${menu}\n\n${DRAFT}` })).toEqual(["draft → bake"]);
  });

  test("is found among many ways out", () => {
    const some = tools.slice(0, 7);
    const exits = some.map((name) => `If the user wants another chore, use \`/${name}\`.`).join("\n");
    expect(ways({ ...each([...some, "bake"], ""), draft: `${exits}\n\n${DRAFT}` })).toEqual(["draft → bake"]);
  });

  test.each([
    ["a file", "Save the recipe as `kitchen/RECIPE.md`.", "Read `kitchen/RECIPE.md`, and bake."],
    ["advice not to be acted on", "Do not invoke `bake` yourself. State `/bake` only when the recipe is complete.", ""],
    ["a labelled item", "### Next Steps\n\n1. Read it over\n2. Cook it: `oven on` or `/bake`", ""],
  ])("is given by %s", (_, draft, bake) => {
    expect(ways({ draft, bake })).toEqual(["draft → bake"]);
  });

  test("is not given by a file that many read", () => {
    expect(ways({ draft: "Write `NOTES.md`.", ...each(["a", "b", "c"], "Read `NOTES.md`.") })).toEqual([]);
  });

  test.each([
    ["a helper", "- If the user types C: invoke the `side-job` skill, and show the menu when it is over."],
    ["a hint on setting up", "You should have been told where the pantry is — run `/side-job` if not."],
    ["what is out of scope", "**This command will NOT**:\n- Lay the table (use `/side-job`)"],
  ])("is not %s", (_, line) => {
    expect(ways({ draft: `${line}\n\n${DRAFT}`, bake: line, "side-job": "" })).toEqual(["draft → bake"]);
  });

  test("is not what should be run before this step", () => {
    expect(ways({ cook: "Consider running /weigh before cooking.", weigh: "" })).toEqual([]);
  });

  test("is not a tool that is used midway, or a command's undoing", () => {
    expect(ways({ draft: `Run /weigh.${NOTES}`, weigh: "", lock: "To end it, run /unlock.", unlock: "" })).toEqual([]);
  });
});

describe("a way to the next piece of work", () => {
  test("does not reverse the path", () => {
    const bake = "### Next Steps\n\n1. Taste it\n2. Continue with next phase: `/draft {menu}`";
    expect(ways({ draft: "**Next Step**: To cook it, run: `/bake recipe.md`", bake })).toEqual([
      "draft → bake",
      "bake ↩ draft?",
    ]);
  });

  test("is no return from a step that nothing leads to", () => {
    const explore =
      "- One dish: default to `/draft <dish>`\n- Coming back later: `/draft <next-dish>` if dishes remain";
    expect(ways({ explore, draft: DRAFT, bake: "" })).toEqual(["explore → draft", "draft → bake"]);
  });
});

test.each([
  ["says to go back", `Go back to /draft.${NOTES}`, "bake ↩ draft"],
  ["has a maximum", `If it burns, run /draft, at most 2 times.${NOTES}`, "bake ↩ draft"],
  ["is an outcome at the end", `${NOTES}\n\nIf it burns, run /draft.`, "bake ↩ draft"],
  ["is a way out at the start", `If the user wants a recipe, use /draft.${NOTES}`, "bake ↩ draft?"],
])("a return that %s", (_, bake, way) => {
  expect(ways({ draft: DRAFT, bake })).toEqual(["draft → bake", way]);
});

test("a side step that only names an earlier step as next makes a doubtful return", () => {
  const withTaste = (taste) =>
    ways({
      draft: "Write the recipe.\n\nNext step: `/shop`.",
      shop: "Buy what it needs.\n\nNext step: `/bake`.",
      bake: "Bake it.\n\nThen run `/taste`.\n\n## Next steps\n\n`/serve`",
      serve: "Serve it.\n\nNext step: `/wash`.",
      wash: "Wash up.",
      taste,
    }).filter((way) => way.startsWith("taste"));
  expect(withTaste("Taste it.\n\nNext step: `/shop`.")).toEqual(["taste ↩ shop?"]);
  expect(withTaste("Taste it.\n\nIf it is bland, go back to `/shop`.")).toEqual(["taste ↩ shop"]);
});
