import { join } from "node:path";
import { expect, test } from "vitest";
import { ENCODINGS, putAll, scratch } from "../../../test/support/scratch.ts";
import { SHOP } from "../../../test/support/workflows.ts";
import { definitionFinder } from "../src/discovery/definitions.ts";
import { discover } from "../src/discovery/discover.ts";

const adapter = {
  harness: "test",
  findDefinitions: (_, project) =>
    ["command", "skill", "agent"].map((kind) => ({
      path: join(project, ".claude", `${kind}s`),
      kind,
      scope: "project",
    })),
};
const read = (files) =>
  discover(definitionFinder([adapter], { home: "/nowhere", env: {} })(putAll(scratch(), files)).definitions);
const commands = (texts) =>
  read(Object.fromEntries(Object.entries(texts).map(([name, text]) => [`.claude/commands/${name}.md`, text])))
    .workflows;
const ways = (texts) =>
  commands(texts).flatMap(({ transitions }) =>
    transitions.map(({ from, to, back, max }) => `${from} ${back ? "↩" : "→"} ${to}${max ? ` ${max}` : ""}`),
  );

test("a plainly written workflow gives its steps, sub-agents, files, return and exit", () => {
  const { workflows, problems } = read(SHOP);
  expect([workflows.length, problems]).toEqual([1, []]);
  const [{ steps, transitions, stateFiles, exit }] = workflows;
  expect(steps.map(({ name, order, agents }) => [name, order, agents.map((agent) => agent.name)])).toEqual([
    ["scope", 0, ["scout"]],
    ["design", 1, []],
    ["build", 2, []],
    ["check", 3, ["reviewer"]],
  ]);
  expect(transitions.filter(({ back }) => back)).toMatchObject([
    { from: "check", to: "build", condition: "the verdict is FAIL", max: 2 },
  ]);
  expect(stateFiles[0]).toEqual({ path: ".planning/SCOPE.md", writtenBy: ["scope"], readBy: ["design"] });
  expect(exit).toBe("the verdict is PASS");
});

test.each(Object.entries(ENCODINGS))("%s gives the same workflow", (_, encode) => {
  expect(read(Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [name, encode(text)])))).toEqual(
    read(SHOP),
  );
});

test("a lone command, a usage line, a negation and a prerequisite make no workflow", () => {
  expect(
    commands({
      a: "Run `/a name`. Do not run /b. If it is missing, run /c first.",
      b: "See src/c/ and /clear.",
      c: "",
    }),
  ).toEqual([]);
});

test("a way to an earlier step is a return even without the word", () => {
  expect(ways({ write: "Then run /test.", test: "If a test fails, run /write, up to three times." })).toEqual([
    "write → test",
    "test ↩ write 3",
  ]);
});

test("a command that suggests a step in passing is no entry", () => {
  expect(ways({ plan: "Next: /review.", review: "", commit: "Commit. Use /review if unsure." })).toEqual([
    "plan → review",
  ]);
});

test("a short cut does not put two steps level", () => {
  const [{ steps }] = commands({ a: "Next: /b. For a small change, run /c.", b: "Next: /c.", c: "" });
  expect(steps.map(({ order }) => order)).toEqual([0, 1, 2]);
});

test("an index of commands joins none of them", () => {
  const names = [..."abcdefg"];
  expect(
    commands({
      help: names.map((name) => `- Run /${name}`).join("\n"),
      ...Object.fromEntries(names.map((name) => [name, ""])),
    }),
  ).toEqual([]);
});

test("a file past the size limit is named, and the rest is read", () => {
  const { workflows, problems } = read({ ...SHOP, ".claude/commands/huge.md": "x".repeat(2 ** 20 + 1) });
  expect([workflows.length, problems]).toMatchObject([1, [{ reason: "it is larger than the limit of 1 MiB" }]]);
});
