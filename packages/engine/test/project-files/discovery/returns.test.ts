import { expect, test } from "vitest";
import { DRAFT, each, NOTES, read, SILENT, ways } from "../../support/discovered.ts";

const FLOW = "## Workflow\n\n1. `/draft` writes.\n2. `/shop` buys.\n3. `/bake` cooks.\n";
const returns = (texts) =>
  read(texts).workflows.flatMap(({ transitions }) =>
    transitions.filter(({ back }) => back).map(({ from, to, condition, max }) => [from, to, condition, max]),
  );

test.each([
  ["4. If the cake is flat, go back to step 2, at most 3 times.", [["bake", "shop", "the cake is flat", 3]]],
  ["4. Repeat steps 1-3 for the other cakes.", [["bake", "draft", "the next piece of work begins", null]]],
  ["4. Never go back to step 2.", []],
  ["4. If the cake is flat, go back to shelf 2.", []],
])("a list of phases that ends in %j", (last, expected) => {
  expect(returns({ ...SILENT, "README.md": FLOW + last })).toEqual(expected);
});

test("a guide's maximum goes to the one return that fits it", () => {
  const back = "If the cake is flat, go back to `/draft`.";
  const texts = { ...SILENT, bake: back, "README.md": FLOW, "QUICKSTART.md": "Re-run `/draft` at most 2 times." };
  expect(returns(texts)).toEqual([["bake", "draft", "the cake is flat", 2]]);
  expect(returns({ ...texts, shop: back }).map((one) => one[3])).toEqual([null, null]);
});

test("a maximum that many commands repeat is no loop, even in a small workflow", () => {
  const rule = "Give up after 3 failed attempts.";
  const texts = { draft: DRAFT, bake: rule };
  expect(returns(texts).map((one) => one[3])).toEqual([3]);
  expect(returns({ ...texts, ...each(["sweep", "mop", "dust", "air"], rule) })).toEqual([]);
});

test.each([
  "Use /bake or /bake-small for cakes.",
  `For muffins, use /bake-small.${NOTES}`,
  "The user invoked /bake-small because they are hungry.",
])("a variant that is named as in %j does not follow", (bake) => {
  expect(ways({ bake, "bake-small": "Bake a little." })).toEqual([]);
});

test("a command that does the first phase of its own list is the first step", () => {
  const pick =
    "## Workflow\n\n1. Choose a cake (here)\n2. `/draft` writes\n3. `/shop` buys\n4. `/bake` cooks\n\n## Next steps\n\nProceed to `/draft`.";
  expect(ways({ ...SILENT, pick })).toEqual(["pick → draft", "draft → shop", "shop → bake"]);
});

test("a block at the end that holds another command's file hands over to it", () => {
  const draft = `Write the recipe.${NOTES}\n\n\`\`\`\n@Cook\n#read .claude/commands/bake.md\n\`\`\``;
  expect(ways({ ...SILENT, draft })).toEqual(["draft → bake"]);
});

const CHAIN = { draft: "Next step: `/shop`.", shop: "Next step: `/bake`." };
const waysBack = (texts) => ways({ ...CHAIN, "README.md": FLOW, ...texts }).filter((way) => way.includes("↩"));

test.each([
  ["To continue: `/shop`\n\nGo on with the next phase: `/shop`", "bake ↩ shop?"],
  ["To continue: `/shop {N+1}`", "bake ↩ shop"],
  ["If the cake is flat, go back to `/shop`.\n\nGo on with the next phase: `/shop`", "bake ↩ shop"],
])("a way to the next phase is doubtful if a run would take it for rework: %j", (bake, expected) => {
  expect(waysBack({ bake })).toEqual([expected]);
});

test("a step that gives up before its end sends no work back", () => {
  const bake = `If the list is unreadable, abort and re-run \`/shop\`.${NOTES}`;
  expect(waysBack({ bake })).toEqual(["bake ↩ shop?"]);
  const judged = { ...CHAIN, "README.md": FLOW, bake: `${bake}\n\nIf the cake is flat, go back to \`/shop\`.` };
  expect(returns(judged)).toEqual([["bake", "shop", "the cake is flat", null]]);
  expect(waysBack(judged)).toEqual(["bake ↩ shop"]);
});

test.each([
  ["new-menu", "Choose dishes", "?"],
  ["menu", "Start the next menu", "?"],
  ["menu", "Taste the new cake", ""],
])("a step that begins new work goes on to an earlier one: %s, %j", (name, description, mark) => {
  const texts = {
    "README.md": `${FLOW}4. \`/${name}\` follows.`,
    bake: `Next step: \`/${name}\`.`,
    [name]: `---\ndescription: ${description}\n---\nNext step: \`/shop\`.`,
  };
  expect(waysBack(texts)).toEqual([`${name} ↩ shop${mark}`]);
});
