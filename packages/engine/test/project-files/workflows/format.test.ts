import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { WorkflowGraph } from "../../../src/domain/workflow/graph.ts";
import { workflowJsonSchema } from "../../../src/project-files/workflows/format.ts";
import { parseWorkflowFile } from "../../../src/project-files/workflows/parse.ts";
import { rewriteFile } from "../../../src/project-files/workflows/rewrite.ts";
import { toSaved } from "../../../src/project-files/workflows/saved-form.ts";
import { slugOf } from "../../../src/store/project/own-folder.ts";

test("the shipped JSON Schema is the Effect Schema's (`npm test -- workflows/format -u` writes it)", async () => {
  await expect(`${JSON.stringify(workflowJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../../../../schemas/escouade-workflow.schema.json",
  );
});

test.each([
  ["|claude|GSD", "claude-gsd"],
  ["apps/web|codex|a_b.c", "apps-web-codex-a_b.c"],
  ["../../etc|..", "etc"],
  ["||計画", "workflow"],
  ["||NUL", "nul-workflow"],
  ["x".repeat(90), "x".repeat(80)],
])("the file of %s is named %s", (id, name) => {
  expect(slugOf(id)).toBe(name);
});

test("a loop's list is read as a path or as a state file, and written as a state file", () => {
  const list = { path: "TODO.md", writtenBy: ["PROMPT.md"], readBy: ["PROMPT.md"] };
  const loop = { id: "||PROMPT.md", name: "loop", kind: "prompt", repo: "", doors: [], steps: [], transitions: [] };
  for (const saved of [list, list.path]) {
    const promptLoop = { via: "file", prompt: "PROMPT.md", list: saved };
    const text = stringify({ version: 1, workflow: { ...loop, stateFiles: [{ ...list }], promptLoop } });
    const { workflow } = parseWorkflowFile(text);
    expect(workflow.promptLoop.list).toBe("TODO.md");
    expect(parse(rewriteFile(text, { workflow: toSaved(workflow) })).workflow.promptLoop.list).toEqual(list);
  }
});

const graphOf = (parts) => new WorkflowGraph({ kind: "cycle", doors: [], steps: [], stateFiles: [], ...parts });

test("a pattern that starts with **/ matches in any folder", () => {
  const graph = graphOf({ stateFiles: [{ path: "**/tasks.md" }, { path: "specs/**/*-plan.md" }] });
  const paths = ["tasks.md", "/p/a/b/tasks.md", "/p/specs/a/b/1-plan.md", "/p/my-tasks.md", "/p/a/1-plan.md"];
  expect(paths.map((path) => graph.isStateFile(path))).toEqual([true, true, true, false, false]);
});

test("a step is final unless its door is a helper's", () => {
  const doors = [
    { name: "ship", role: "step", enters: [] },
    { name: "lint", role: "other", enters: [] },
  ];
  const steps = [{ name: "ship" }, { name: "lint" }, { name: "Tidy", from: ["lint"] }, { name: "new", from: [] }];
  expect(steps.map((step) => graphOf({ doors }).isFinal(step))).toEqual([true, false, false, true]);
});
