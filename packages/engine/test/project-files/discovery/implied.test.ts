import { describe, expect, test } from "vitest";
import { DRAFT, each, NOTES, read, SILENT, ways } from "../../support/discovered.ts";

const skill = (name) => `.claude/skills/${name}/SKILL.md`;
const next = (name) => `Do the work.\n\nNext step: \`/${name}\`.`;
const ordersOf = (texts) => Object.fromEntries(read(texts).workflows[0].steps.map(({ name, order }) => [name, order]));
const entryOf = (texts) => read(texts).workflows[0].doors.find(({ role }) => role === "entry").name;

describe("the next step is found", () => {
  test.each([
    [
      "after a label in mid-line",
      `Show the cook how it went, in these words: "Next suggested step: \`/bake\`"${NOTES}`,
    ],
    [
      "after a Japanese label",
      `結果を表示します。\n\n「次の推奨ステップ: \`/bake\` で焼きます。」${"\n\n台所を片付けてください。".repeat(8)}`,
    ],
    [
      "in the last phase, above the notes",
      `## 1. Think\n\n## 2. Write\n\n## 3. Tell\n\nUse /bake.\n\n## Notes${NOTES}`,
    ],
    ["beside words that are about something else", "Next, use `/bake` for the first tray, and come back here anytime."],
  ])("%s", (_, draft) => {
    expect(ways({ draft, bake: "" })).toEqual(["draft → bake"]);
  });

  test("by the name that a skill gives itself", () => {
    expect(ways({ draft: next("chef.oven"), [skill("bake")]: "---\nname: chef.oven\n---\nBake." })).toEqual([
      "draft → bake",
    ]);
  });

  test("in a skill's own file, named from another place of installation", () => {
    expect(
      ways({
        [skill("draft")]: "Read `~/.claude/skills/chef/draft/parts/end.md` and follow it.",
        ".claude/skills/draft/parts/end.md": DRAFT,
        bake: "",
      }),
    ).toEqual(["draft → bake"]);
  });

  test("in a file whose path is wrapped onto the next line", () => {
    const draft = "Follow the steps in\n`.claude/steps/end.md` to the very last one.";
    expect(ways({ draft, ".claude/steps/end.md": DRAFT, bake: "" })).toEqual(["draft → bake"]);
  });

  test("by a folder that one step fills and another reads, unless many use it", () => {
    const pair = { draft: "Write it to `kitchen/recipes/{dish}.md`.", bake: "Take a recipe from `kitchen/recipes/`." };
    expect(ways(pair)).toEqual(["draft → bake"]);
    expect(ways({ ...pair, ...each(["a", "b", "c"], "Mind `kitchen/recipes/index.md`.") })).toEqual([]);
  });

  test("in a chain of prerequisites, but not in one alone", () => {
    const needs = (...names) => `## Prerequisites\n\n${names.map((name) => `- \`/${name}\``).join("\n")}`;
    expect(ways({ draft: "", shop: needs("draft"), bake: needs("draft", "shop") })).toEqual([
      "draft → shop",
      "shop → bake",
    ]);
    expect(ways({ draft: "", shop: needs("draft") })).toEqual([]);
  });

  test("in a command that only starts a skill", () => {
    expect(ways({ cook: "Engage `oven-work` now.", [skill("oven-work")]: "Bake." })).toEqual(["cook → oven-work"]);
  });
});

describe("no way is made of", () => {
  test.each([
    ["a list of callers", "Called by:\n\n- `/bake`"],
    ["a table to look things up in", "Set the tool:\n\n- A → `whisk`\n- B → `bake`"],
    ["a plain word, where commands have a slash", "Unlike /bake, this is cold.\n\nThen run bake."],
    ["an item in a list of phases", "Recommended workflow:\n\n1. `/gone`\n2. `/bake`\n3. `/also-gone`"],
    [
      "a file that is only cited",
      "Known callers:\n\n- Load order is set in .claude/steps/execute.md:12\n- .claude/steps/execute.md (its last part)",
    ],
  ])("%s", (_, draft) => {
    expect(ways({ draft, bake: "", ".claude/steps/execute.md": DRAFT })).toEqual([]);
  });

  test("a table of commands, whatever advice follows it", () => {
    const names = [..."abcdefg"].map((letter) => `tool-${letter}`);
    const help = `${names.map((name) => `| \`/${name}\` | A chore |`).join("\n")}\n\nMend it, then run /bake.`;
    expect(ways({ ...each([...names, "bake"], ""), help })).toEqual([]);
  });

  test("a tip at the end of an included file", () => {
    const draft = `@.claude/steps/tips.md\n\n${DRAFT}`;
    expect(ways({ draft, bake: "", mend: "", ".claude/steps/tips.md": "Try /mend." })).toEqual(["draft → bake"]);
  });

  test("what a helper offers in passing", () => {
    const weigh = `If you are done, use /draft.${NOTES}`;
    expect(ways({ draft: DRAFT, bake: `Run /weigh.${NOTES}`, weigh })).toEqual(["draft → bake", "bake → weigh"]);
  });

  test("one skill that another invokes in a phase", () => {
    expect(ways({ [skill("cook")]: `## Phase 1\n\nInvoke \`oven-work\`.${NOTES}`, [skill("oven-work")]: "" })).toEqual(
      [],
    );
  });
});

describe("two paths are one workflow", () => {
  test("if the dead end of one offers the start of the other", () => {
    const shop = `If all is bought, run /bake.${NOTES}`;
    expect(ways({ draft: next("shop"), shop, bake: next("serve"), serve: "" })).toEqual([
      "draft → shop",
      "shop → bake",
      "bake → serve",
    ]);
  });

  test("if both are short, share a namespace, and one names the other", () => {
    const stubs = (folder, prefix) => ({
      [`${folder}draft`]: next(`${prefix}shop`),
      [`${folder}shop`]: `If all is bought, run /${prefix}serve.${NOTES}`,
      [`${folder}bake`]: next(`${prefix}serve`),
      [`${folder}serve`]: "",
    });
    expect(read(stubs("chef-", "chef-")).workflows).toHaveLength(2);
    expect(read(stubs("chef/", "chef:")).workflows).toHaveLength(1);
  });
});

describe("the order", () => {
  test("of two next steps is that in which several commands offer them", () => {
    const offer = "Next step: `/shop` or `/bake`.";
    expect(ordersOf({ draft: offer, copy: offer, shop: "", bake: "" })).toMatchObject({ shop: 1, bake: 2 });
  });

  test("puts a step that surely leads to another after one that merely may", () => {
    const texts = { draft: next("shop"), shop: "If you are ready, run /bake.", weigh: next("bake"), bake: "" };
    expect(ordersOf({ ...texts, copy: next("draft") })).toEqual({ copy: 0, draft: 1, shop: 2, weigh: 3, bake: 4 });
  });

  test("follows a step that is offered on the side, if that one leads on to the next piece of work", () => {
    const bake = "## Next\n\n`/serve`\n\nAlso available:\n\n- `/taste`";
    const taste = "If it is raw, it is ready for /bake.\n\n## Next\n\n`/serve`\n\n`/bake {N+1}`";
    expect(ordersOf({ draft: DRAFT, bake, taste, serve: "" })).toEqual({ draft: 0, bake: 1, taste: 2, serve: 3 });
  });

  test("starts with the best known of equal entries", () => {
    expect(entryOf({ copy: DRAFT, draft: DRAFT, bake: "", notes: "See also /draft." })).toBe("draft");
  });

  test("starts with a command that only routes onto the path", () => {
    const explore = "## Next\n\n- A new dish goes to /draft\n- A known dish goes to /shop";
    expect(entryOf({ explore, draft: next("shop"), shop: next("bake"), bake: "" })).toBe("explore");
  });
});

test("a return in a conductor's phase is that phase's return", () => {
  const dinner =
    "## Phase 1\n\nRun /draft.\n\n## Phase 2\n\nRun /shop.\n\n## Phase 3\n\nRun /bake.\n\nIf flour is short, go back to /shop.";
  expect(ways({ ...SILENT, dinner })).toEqual(["draft → shop", "shop → bake", "bake ↩ shop"]);
});

test("a maximum that every step repeats is no step's", () => {
  const names = [..."abcde"].map((letter) => `course-${letter}`);
  const found = ways({ ...each(names, "Retry at most 3 times."), "README.md": names.join(" → ") });
  expect(found.filter((way) => way.includes("↩"))).toEqual([]);
});
