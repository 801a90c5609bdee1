import { expect, test } from "vitest";
import { Run } from "../../../src/domain/run/run.ts";
import { correct } from "../../../src/domain/workflow/correct.ts";
import { edited } from "../../../src/domain/workflow/edits.ts";
import { WorkflowGraph } from "../../../src/domain/workflow/graph.ts";
import { PLAN_MODE, PLANNING } from "../../../src/domain/workflow/plan-mode.ts";
import { fromSaved, toSaved } from "../../../src/project-files/workflows/saved-form.ts";

const NAMES = ["scope", "build", "check"];
const way = (from, to, more = {}) => ({
  from,
  to,
  back: NAMES.indexOf(to) <= NAMES.indexOf(from),
  condition: null,
  max: null,
  ...more,
});
const workflowOf = (...ways) => ({
  ...PLAN_MODE.workflow,
  steps: NAMES.map((name, order) => ({ ...PLANNING, name, order })),
  transitions: [way("scope", "build"), ...ways],
});

function secondBuild(workflow) {
  const graph = new WorkflowGraph(workflow);
  const [first, ...rest] = [...NAMES, "build"].map((name) => ({
    session: {},
    stay: { id: name, args: "", phases: [] },
    graph,
    step: graph.step(name),
  }));
  const run = new Run(first, new Map());
  for (const arrival of rest) run.enter(arrival, "same piece");
  const { kind, rework, max } = run.stays[3].passage;
  return [kind, rework, max];
}

const ONWARD = way("build", "check");
const DOUBTFUL = way("check", "build", { max: 0, isDoubtful: true });

test.each([
  ["a well-founded return", [ONWARD, way("check", "build", { max: 0 })], ["return", true, 0]],
  ["a doubtful return", [ONWARD, DOUBTFUL], ["onward", false, null]],
  ["no return, against a well-founded order", [ONWARD], ["return", true, null]],
  ["no return, against a doubtful order", [{ ...ONWARD, isDoubtful: true }], ["onward", false, null]],
  ["no return, between two branches", [way("scope", "check")], ["onward", false, null]],
])("going back by %s", (_, ways, expected) => {
  expect(secondBuild(workflowOf(...ways))).toEqual(expected);
});

test("a doubtful repeated review has no maximum", () => {
  const graph = new WorkflowGraph(workflowOf(way("check", "check", { max: 1, isDoubtful: true })));
  expect(graph.declaredReturn("check", "check")).toBeUndefined();
});

test.each([
  [{ kind: "link", from: "check", to: "build" }, null],
  [{ kind: "max", from: "check", to: "build", max: 3 }, 3],
])("a person's correction settles a doubtful return: %j", (edit, max) => {
  const workflow = workflowOf(ONWARD, DOUBTFUL);
  expect(secondBuild(correct(workflow, edited(workflow, { fixes: {}, extras: {} }, edit)))).toEqual([
    "return",
    true,
    max,
  ]);
});

test("a doubtful return stays so in a saved file", () => {
  const doors = NAMES.map((name) => ({ name, path: "", description: "", role: "step", enters: [name] }));
  expect(secondBuild(fromSaved(toSaved({ ...workflowOf(ONWARD, DOUBTFUL), doors })))).toEqual(["onward", false, null]);
});
