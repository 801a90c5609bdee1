import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Effect } from "effect";
import { describe, expect, test } from "vitest";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { ALWAYS } from "../../../src/domain/stay/window.ts";
import { correct } from "../../../src/domain/workflow/correct.ts";
import { PLAN_MODE, PLANNING } from "../../../src/domain/workflow/plan-mode.ts";
import { foldHistory, foldInputsOf } from "../../../src/history/sessions/fold.ts";
import { openSessionIndex, scopeAround } from "../../../src/history/sessions/session-index.ts";
import { correctWorkflow, deleteWorkflow } from "../../../src/history/workflow-usage/corrections.ts";
import { explain } from "../../../src/history/workflow-usage/explain.ts";
import { amendmentOf } from "../../../src/history/workflow-usage/mined-order.ts";
import { votesOf } from "../../../src/history/workflow-usage/successions.ts";
import { survey } from "../../../src/history/workflow-usage/survey.ts";
import { onDisk } from "../../../src/store/installation/stores.ts";
import { DAY, Home } from "../../support/home.ts";

const times = (count, text) => Array(count).fill(text);

describe("history is clear about", () => {
  const clearIn = (texts) =>
    votesOf(texts.map((text) => ({ session: "s", commands: [...text] }))).clear.map(({ from, to }) => from + to);

  test.each([
    ["seven votes to none", times(7, "ab"), ["ab"]],
    ["nothing at six", times(6, "ab"), []],
    ["nothing against a common reverse", [...times(14, "ab"), ...times(6, "ba")], []],
    ["nothing that one piece repeats", ["ab".repeat(20)], []],
    ["the order of a loop", times(7, "abcabc"), ["ab", "bc"]],
    ["a choice", [...times(8, "ab"), ...times(7, "ac")], ["ab", "ac"]],
    ["a rarer way next to a sure one", [...times(5, "abc"), ...times(3, "ab")], ["ab", "bc"]],
    ["no command that follows anything", [...times(8, "ac"), ...times(9, "c")], []],
    ["thousands of votes", times(3000, "ab"), ["ab"]],
    ["no tie of thousands", [...times(3000, "ab"), ...times(2990, "ba")], []],
  ])("%s", (_, texts, expected) => {
    expect(clearIn(texts)).toEqual(expected);
  });
});

test.each([
  [true, "a c b"],
  [false, undefined],
])("history reverses a way only if it is doubtful: %s", (isDoubtful, expected) => {
  const way = (from, to) => ({ from, to, back: false, condition: null, max: null });
  const steps = ["a", "b", "c"].map((name, order) => ({ ...PLANNING, name, order }));
  const workflow = { ...PLAN_MODE.workflow, steps, transitions: [way("a", "b"), { ...way("b", "c"), isDoubtful }] };
  const changes = amendmentOf(workflow, [way("c", "b")]);
  expect(
    changes &&
      correct(workflow, changes)
        .steps.map(({ name }) => name)
        .join(" "),
  ).toBe(expected);
});

function homeAfter(prompts) {
  const home = new Home(SHOP);
  for (let index = 1; index <= 7; index++)
    home
      .session({ at: START - index * 10 * DAY })
      .play(...prompts.split(" "))
      .save();
  return home;
}
const run = (home, program) => home.run(Effect.provide(program, onDisk));
const look = (home, saving = "refresh") => run(home, survey(home.project, saving));
const waysOf = ({ transitions }) =>
  transitions.map(({ from, to, witness, taken }) => `${from} ${to} ${witness} ${taken}`);

/** The runs that brakes and `sync` go by. */
const declaredRuns = (home) =>
  run(
    home,
    Effect.gen(function* () {
      const inputs = yield* foldInputsOf(yield* openSessionIndex(home.project), scopeAround(home.project));
      return (yield* foldHistory(inputs, ALWAYS)).runs;
    }),
  );

test("commands with no files become a workflow, which only replays follow until it is saved", async () => {
  const home = homeAfter("/draft /polish /draft /polish");
  const folder = join(home.project, ".escouade/workflows");
  mkdirSync(folder, { recursive: true });
  const { runs } = await home.replay();
  expect([runs.length, await declaredRuns(home)]).toEqual([14, []]);
  const { workflows, proposals } = await look(home);
  expect([workflows[1].runs, waysOf(workflows[1]), proposals]).toEqual([14, ["draft polish history 14"], []]);
  expect([readdirSync(folder).length, (await home.replay()).runs]).toEqual([1, runs]);

  const saved = await look(home, "start");
  expect([saved.workflows.length, saved.mined, readdirSync(folder).length]).toEqual([2, [], 2]);
  expect(saved.workflows.flatMap(waysOf)).toContain("draft polish history 14");
  expect(await declaredRuns(home)).toHaveLength(14);
});

test("going back in a mined order is rework only once a person declares the return", async () => {
  const home = homeAfter("/draft /polish /proof /polish /proof");
  const returns = async () => (await home.replay()).returns.length;
  expect([await returns(), (await home.replay()).runs.length]).toEqual([0, 7]);
  await look(home, "start");
  expect(await returns()).toBe(0);
  await run(home, correctWorkflow(home.project, "draft", { kind: "link", from: "proof", to: "polish" }));
  expect(await returns()).toBeGreaterThan(0);
});

test("a session that a script opens by naming a step's file is in that step", async () => {
  const home = new Home(SHOP);
  const prompt = "Follow .claude/skills/build/SKILL.md for story 2.";
  home.session().play(prompt).save();
  home
    .session({ at: START + DAY })
    .play("hello", prompt)
    .save();
  const { sessions } = await home.replay();
  expect(sessions.flatMap(({ stays }) => stays.map(({ step }) => step)).sort()).toEqual(["build", null]);
});

test("explain gives a mined way's votes, and finds a command without its prefix", async () => {
  const found = await look(homeAfter("/kit:draft /kit:polish"));
  expect(explain(found, "draft", "polish")[0].notes).toContain(
    "History shows the way from kit:draft to kit:polish, and the text does not: 7 pieces of work vote for it, and 0 against.",
  );
  const alone = [{ name: "kit:tidy", command: "/kit:tidy", repo: "", path: "", why: "" }];
  expect(explain({ ...found, alone }, "tidy")).toMatchObject([{ kind: "alone", name: "kit:tidy" }]);
});

test("a workflow from history can be dismissed at once, and is then never saved for the team", async () => {
  const home = homeAfter("/draft /polish");
  const { written } = await run(home, correctWorkflow(home.project, "draft", { kind: "dismiss" }));
  expect(written.map((path) => path.startsWith(home.data))).toEqual([true]);
  await run(home, survey(home.project, "start"));
  expect(readdirSync(join(home.project, ".escouade/workflows"))).toEqual(["claude-scope.yml"]);
  expect((await look(home)).workflows.map(({ name }) => name)).toEqual(["scope"]);
});

test("a workflow from history is followed as before, once its file is deleted", async () => {
  const home = homeAfter("/draft /polish /publish");
  const ways = async () => (await look(home)).workflows.at(-1).transitions.map(({ to, taken }) => `${to} ${taken}`);
  expect(await ways()).toEqual(["polish 7", "publish 7"]);
  await run(home, correctWorkflow(home.project, "draft", { kind: "rename", step: "polish", name: "Shine" }));
  await run(home, deleteWorkflow(home.project, "draft"));
  expect(await ways()).toEqual(["polish 7", "publish 7"]);
});

describe("a command that always follows a step", () => {
  const PROMPTS = "/scope /design /build /check /ship";

  test("joins its workflow, and each way names its witness", async () => {
    const home = homeAfter(PROMPTS);
    const expected = [
      "scope design both 7",
      "design build both 7",
      "build check both 7",
      "check build undefined 0",
      "check ship history 7",
    ];
    expect((await look(home)).workflows.map(waysOf)).toEqual([expected]);
    expect(existsSync(join(home.project, ".escouade"))).toBe(false);
    const saved = await look(home, "start");
    expect([saved.workflows.map(waysOf), saved.mined]).toEqual([[expected], []]);
  });

  test("does not join steps that a person has corrected", async () => {
    const home = homeAfter(PROMPTS);
    await run(home, correctWorkflow(home.project, undefined, { kind: "remove", step: "design" }));
    const { workflows } = await look(home);
    expect(workflows.map(({ steps }) => steps.map(({ name }) => name))).toEqual([["scope", "build", "check"]]);
  });
});
