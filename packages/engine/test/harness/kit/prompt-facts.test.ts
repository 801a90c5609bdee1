import fc from "fast-check";
import { expect, test } from "vitest";
import { callTimed } from "../../../src/harness/kit/long-call.ts";
import { planTitle } from "../../../src/harness/kit/plan-title.ts";
import { promptFacts } from "../../../src/harness/kit/prompt.ts";
import { asksQuestion } from "../../../src/harness/kit/question.ts";
import { CUES } from "../../../src/harness/vocabulary.ts";

test.each([
  ["build @docs/plans/cards.md, as (README.md) says", { documents: ["docs/plans/cards.md", "README.md"] }],
  ["see docs\\cards.md and src/cart.ts", { documents: ["docs/cards.md"] }],
  ["do SHOP-12 and issue 34", { tickets: ["SHOP-12", "#34"] }],
  ["start story 3.5", { tickets: ["story 3.5"] }],
  ["look at PR #204 and https://example.com/a/b/-/merge_requests/8", { pullRequests: [204, 8] }],
  ["use UTF-8 and SHA-256 for #3", {}],
])("%j names %j", (prompt, references) => {
  const { cues: _, ...named } = promptFacts(prompt);
  expect(named).toEqual(references);
});

test("an image is a cue, and its few words are no short answer", () => {
  expect(promptFacts("look", { hasImage: true }).cues).toEqual(["image"]);
  expect(promptFacts("look").cues).toEqual(["short"]);
});

test("no word of a prompt is in its facts", () => {
  const own = fc.stringMatching(/^zq[a-zé]{1,10}$/);
  const bait = fc.constantFrom(
    "still broken",
    "PR 12",
    "issue",
    "story 3",
    "SHOP-1",
    "docs/a.md",
    "Error:",
    "?",
    "`",
    "#",
  );
  const prompts = fc.array(fc.tuple(fc.oneof(own, bait), fc.constantFrom(" ", "\n", ", ")), { maxLength: 60 });
  fc.assert(
    fc.property(prompts, (words) => {
      const facts = promptFacts(words.flat().join(""));
      expect(JSON.stringify(facts)).not.toMatch(/zq/i);
      expect(CUES).toEqual(expect.arrayContaining(facts.cues));
    }),
  );
});

test.each(["a", "a/", "`", "still ", "1", "\n ", "まだ", "测试", "AB-1 "])(
  "a prompt of %j over and over gives little",
  (unit) => {
    expect(JSON.stringify(promptFacts(unit.repeat(2 ** 20))).length).toBeLessThan(300);
  },
);

test.each([
  ["Which store should hold the cards?\n\n1. SQLite\n2. A file\n   which is simpler", true],
  ["**Which one?**\n\n- **A.** SQLite\n- **B.** A file\n\nI would take A.", true],
  ["Shall I push?\n\nThe tests pass.", true],
  [`Why did it fail?\n\n${"The total was rounded twice. ".repeat(12)}`, false],
  ["## What changed?\n\n- The total\n- The tax", false],
  ["It now reads `a?.b`.\n\n```js\nx ? 1 : 2\n```", false],
])("whether %j asks is %s", (reply, asks) => {
  expect(asksQuestion(reply)).toBe(asks);
});

test.each([
  ["\n# Plan: Gift cards\n\n## Context", "Gift cards"],
  ["**Gift cards**\n\n**Summary**\nAdd them.", "Gift cards"],
  ["## Context\n\nThere are no cards.", undefined],
  ["# Plan ギフトカード", "Plan ギフトカード"],
  ["**First** add a table.", undefined],
  [undefined, undefined],
])("the title of the plan %j is %j", (plan, title) => {
  expect(planTitle(plan)).toBe(title);
});

test("only a call that ran for over a minute is timed", () => {
  const timed = (ms) => callTimed(ms, { key: "c", at: 1, line: 1 }).map(({ ranMs }) => ranMs);
  expect([undefined, 60_000, 60_000.6, Number.POSITIVE_INFINITY].map(timed)).toEqual([[], [], [60_001], []]);
});
