import { expect, test } from "vitest";
import { surveyView } from "../../../src/features/workflows/views/survey.ts";

const setting = { screen: { width: 80, paint: (_, text) => text }, home: "/home", labels: new Map() };
const way = (from, to, more = {}) => ({ from, to, back: false, condition: null, max: null, taken: 0, ...more });
const back = (from, to, more = {}) => way(from, to, { back: true, ...more });

function workflowOf(name, path, others, ways) {
  const steps = [...path, ...others].map((step, order) => ({
    name: step,
    command: "",
    order,
    agents: [],
    reads: [],
    writes: [],
  }));
  const onward = path.slice(1).map((to, index) => way(path[index], to));
  const transitions = [
    ...ways,
    ...onward.filter(({ from, to }) => !ways.some((one) => one.from === from && one.to === to)),
  ];
  return { name, repo: "", harness: null, runs: 0, doors: [], steps, transitions, stateFiles: [], exit: null };
}
const shown = (workflows, inFull = false, alone = []) =>
  surveyView({ workflows, alone, written: [], mined: [] }, [], { inFull, saves: false }, setting).join("\n");

const HELPERS = Array.from({ length: 40 }, (_, index) => `aid${index}`);
const WAYS = [
  way("cut", "sew", { witness: "history" }),
  back("sew", "sew", { max: 3 }),
  back("fit", "sew", { condition: "a seam is loose", witness: "both" }),
  back("fit", "cut", { isDoubtful: true }),
];

test("a large workflow is outlined, and what is left out is counted", () => {
  const large = workflowOf("shop", ["cut", "sew", "fit"], HELPERS, WAYS);
  const alone = HELPERS.map((name) => ({ name, command: `/lone-${name}`, repo: "", description: "" }));
  expect(
    shown([large, workflowOf("post", ["wrap", "send"], [], [])], false, alone),
  ).toBe(`Workflow shop · 43 steps · no run yet

● cut
▼ from history
● sew · repeats at most 3 times
● fit
    ↑ back   to sew · from text and history · when: a seam is loose

Off the main path: aid0, aid1, aid2, aid3 and 36 more

Other workflows
  post (2 steps): wrap → send

In no workflow: /lone-aid0, /lone-aid1, /lone-aid2, /lone-aid3 and 36 more

\`escouade workflows NAME\` shows a whole workflow, and \`--full\` all of them.
\`escouade workflows explain NAME\` shows why a command is or is not a step.`);
  expect(shown([large], true, alone).match(/^○ aid|^ {2}\/lone/gm)).toHaveLength(80);
});

test("a conductor is said to run its workflow, and is not listed as a lone command", () => {
  const conductor = { name: "post-all", command: "/post-all", repo: "", description: "", runs: ["wrap", "send"] };
  const doors = [{ name: "wrap", role: "entry", enters: ["wrap"] }];
  const text = shown([{ ...workflowOf("post", ["wrap", "send"], [], []), doors }], false, [conductor]);
  expect(text).toContain("/post-all runs the workflow post.");
  expect(text).not.toContain("In no workflow");
});

test("an outline keeps the seven returns that matter most, with those that were taken first", () => {
  const path = [..."abcdefghij"];
  const returns = path
    .slice(0, -1)
    .map((to) => back("j", to, { taken: Number(to === "a"), max: to === "b" ? 2 : null }));
  expect(shown([workflowOf("long", path, HELPERS, returns)]).match(/(?<=back {3}to )\w/g)).toEqual([..."abihgfe"]);
});

test("a doubtful way is drawn only in full, and is marked", () => {
  const small = workflowOf("shop", ["cut", "sew", "fit"], [], WAYS);
  expect(shown([small]).match(/↑.*|▼ .*/g)).toEqual([
    "▼ from history",
    "↑ back   to itself · at most 3 times",
    "↑ back   to sew · from text and history",
  ]);
  expect(shown([small])).toContain("shows a whole workflow");
  expect(shown([small], true)).toContain("↑ back   to cut · doubtful");
});

test("a doubtful way is never the main path", () => {
  const workflow = workflowOf("shop", ["cut", "sew"], ["aid"], [way("cut", "aid", { isDoubtful: true })]);
  expect(shown([workflow], true).match(/^● .*/gm)).toEqual(["● cut", "● sew"]);
});

test("of the ways that only history shows, the most taken is the main path", () => {
  const ways = [
    way("cut", "glue", { witness: "history", taken: 8 }),
    way("cut", "sew", { witness: "history", taken: 20 }),
  ];
  expect(shown([workflowOf("shop", ["cut"], ["glue", "sew"], ways)], true).match(/^● .*/gm)).toEqual([
    "● cut",
    "● sew",
  ]);
});
