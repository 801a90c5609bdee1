import { mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENCODINGS, put, putAll, scratch } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { DefinitionFinder } from "../../../src/project-files/discovery/definitions.ts";
import { discover } from "../../../src/project-files/discovery/discover.ts";
import { saysOf, withLiveState } from "../../../src/project-files/discovery/live-state.ts";

const harness = (name) => ({
  harness: name,
  findDefinitions: (_, project) =>
    ["command", "skill", "agent"].map((kind) => ({
      path: join(project, `.${name}`, `${kind}s`),
      kind,
      scope: "project",
    })),
});
function readIn(project) {
  const listed = new DefinitionFinder([harness("claude"), harness("other")], { home: "/nowhere", env: {} }).inProject(
    project,
  );
  const { workflows, alone, problems } = discover(listed.definitions);
  return { workflows, alone, problems: [...listed.problems, ...problems] };
}
const read = (files) => readIn(putAll(scratch(), files));
const inCommands = (texts) =>
  Object.fromEntries(
    Object.entries(texts).map(([name, text]) => [name.includes(".") ? name : `.claude/commands/${name}.md`, text]),
  );
const commands = (texts) => read(inCommands(texts)).workflows;
const stepsOf = (texts) => commands(texts).map(({ steps }) => steps.map(({ name }) => name).join(" "));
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

test("giving up is not the exit", () => {
  const bake = "Stop when you are stuck.\n\nDone when the loaf is brown.";
  expect(commands({ knead: "Next step: `/bake`.", bake })).toMatchObject([{ exit: "the loaf is brown" }]);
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

describe("a way", () => {
  test.each([
    ["a handoff in the front matter", "---\nhandoffs:\n  - label: Go\n    agent: build\n---\nPlan it."],
    ["a list of next steps in the front matter", "---\nnext: [build]\ntools:\n  - Read\n---\nPlan it."],
    ["a call", 'Skill(skill="build", args="now")'],
    ["a bare command under a heading", "## What now\n\n```\n/build\n```"],
    ["a sentence that is wrapped", "When the plan has been written down in full, proceed\nto `/build`."],
    ["a skill named in words", "Then invoke the build skill."],
    ["two negations", "Don't forget to run `/build`."],
    ["a ban on leaving it out", "Never finish without running `/build`."],
    ["a heading that ends in a colon", "After: run /build."],
  ])("is declared by %s", (_, plan) => {
    expect(ways({ plan, build: "" })).toEqual(["plan → build"]);
  });

  test.each([
    ["an example", "## Examples\n\nThen run /build."],
    ["a related command", "See also /build."],
    ["an alternative", "For a small change, use /build instead."],
    ["the source of a file", "Read the log from /build."],
    ["a program", "```js\n// then run /build\n```"],
    ["a path", "Then open src/build/index.js."],
    ["an ordinary word", "Then build the index."],
  ])("is not declared by %s", (_, plan) => {
    expect(ways({ plan, build: "" })).toEqual([]);
  });

  test("may be declared by the step that it leads to", () => {
    expect(ways({ plan: "", build: "Use this after /plan." })).toEqual(["plan → build"]);
  });

  test("comes from a prerequisite whose file the step reads", () => {
    expect(ways({ plan: "Write `PLAN.md`.", build: "Run /plan first.\n\nRead `PLAN.md`." })).toEqual(["plan → build"]);
  });

  test("is cited with the file and line of the include that holds it", () => {
    const [{ transitions }] = commands({
      plan: "@.claude/parts/end.md",
      build: "",
      ".claude/parts/end.md": "Tidy up.\n\nNext: /build.",
    });
    expect(transitions).toMatchObject([
      { from: "plan", to: "build", source: { path: ".claude/parts/end.md", line: 3 } },
    ]);
  });

  test("in a footer that many commands include belongs to none", () => {
    const includers = Object.fromEntries([..."abcde"].map((name) => [name, "@.claude/parts/foot.md"]));
    expect(ways({ ...includers, ship: "", ".claude/parts/foot.md": "Next: /ship." })).toEqual([]);
  });
});

describe("the order", () => {
  test("is not reversed by a special case of an earlier step", () => {
    expect(ways({ a: "Proceed to /b.", b: "## Next\n\n/a --again" })).toEqual(["a → b", "b ↩ a"]);
  });

  test.each(["Run `/design`.", "Once approved, suggest running `/design`."])(
    "starts with a step that only says %j",
    (scope) => {
      const [{ name, doors }] = commands({
        scope,
        design: "Next: /build.",
        build: "Next: /check.",
        check: "If it fails, go back to /design.",
      });
      expect([name, doors.map(({ role }) => role)]).toEqual(["scope", ["entry", "step", "step", "step"]]);
    },
  );

  test("starts where the next piece of work does", () => {
    expect(stepsOf({ ship: "## Next\n\n/write {next}", write: "Then run /test.", test: "Then run /ship." })).toEqual([
      "write test ship",
    ]);
  });

  test("says that the way to the next piece of work is one, whatever condition stands over it", () => {
    const [{ transitions }] = commands({
      write: "Then run /test.",
      test: "Then run /ship.",
      ship: "## Next\n\nIf no issue was found, run /write {next}.",
    });
    expect(transitions.filter(({ back }) => back).map(({ condition }) => condition)).toEqual([
      "the next piece of work begins",
    ]);
  });

  test("keeps a step optional when the condition before it is a fragment", () => {
    const [{ transitions }] = commands({
      mend: "Ask whether to tidy up. If yes, run `/tidy`.",
      tidy: "Next step: `/ship`.",
      ship: "Send it.",
    });
    expect(transitions.map(({ condition }) => condition)).toEqual(["the step calls for it", null]);
  });

  test("has the step that others need as its entry, after what prepares for it", () => {
    const needs = "Run /init first.\n\n";
    const [{ steps, doors }] = commands({
      survey: "Next: /init.",
      init: "Next: /a.",
      a: `${needs}Next: /b.`,
      b: `${needs}Next: /c.`,
      c: needs,
    });
    expect(steps.map(({ name }) => name)).toEqual(["survey", "init", "a", "b", "c"]);
    expect(doors.filter(({ role }) => role === "entry").map(({ name }) => name)).toEqual(["init"]);
  });
});

describe("a maximum", () => {
  test.each([
    ["Go back to /a. At most twice.", ["b ↩ a 2"]],
    ["Go back to /a with at most 5 questions.", ["b ↩ a"]],
    ["Go back to /a and fix at most 5 comments at a time.", ["b ↩ a"]],
    ["If it fails, go back to /a, only once.", ["b ↩ a 1"]],
    ["Si le plan est en cause, reprends à `/a`, une seule fois.", ["b ↩ a 1"]],
    ["Ask the question only once.", []],
    ["Repeat the review, at most 4 rounds.", ["b ↩ b 4"]],
    ["```sh\nMAX_RETRIES=6\n```", ["b ↩ b 6"]],
    ["Keep the title to at most 8 words.", []],
  ])("in %j gives %j", (b, returns) => {
    expect(ways({ a: "Next: /b.", b })).toEqual(["a → b", ...returns]);
  });
});

describe("doors", () => {
  test("that a table lists are not joined by it", () => {
    const rows = [..."abcd"].map((name) => `| Continue with it | /${name} |`).join("\n");
    expect(commands({ menu: rows, a: "", b: "", c: "", d: "" })).toEqual([]);
  });

  test("copied for another harness, even under another name, are one step", () => {
    const body = [1, 2, 3, 4].map((n) => `This is the line number ${n} of the instructions.`).join("\n");
    const [workflow, ...others] = commands({
      plan: `${body}\n\nNext: /build.`,
      build: "",
      ".other/commands/build.md": "",
      ".agents/skills/make-plan/SKILL.md": `${body}\n\nNext: /build.`,
    });
    expect([others, workflow.steps.map(({ name, also }) => [name, also])]).toEqual([
      [],
      [
        ["plan", ["make-plan"]],
        ["build", undefined],
      ],
    ]);
  });

  test("of two repositories make a workflow in each", () => {
    const repo = (name) => ({
      [`${name}/.git/HEAD`]: "",
      [`${name}/.claude/commands/a.md`]: "Next: /b.",
      [`${name}/.claude/commands/b.md`]: "",
    });
    expect(read({ ...repo("api"), ...repo("web") }).workflows.map((one) => [one.repo, one.steps[0].path])).toEqual([
      ["api", "api/.claude/commands/a.md"],
      ["web", "web/.claude/commands/a.md"],
    ]);
  });
});

test("a sub-agent is launched by its type, its file or its template, and not by a reference or a ban", () => {
  const [{ steps }] = commands({
    a: 'Task(subagent_type="miner")\n\nLaunch `scout`.\n\nNever launch `judge`.\n\nUse [this](../parts/critic-prompt.md) and [that](../parts/samples.md).\n\nNext: /b.',
    b: "",
    ".claude/agents/scout.md": "",
    ".claude/agents/judge.md": "",
    ".claude/parts/critic-prompt.md": "A template for dispatching a subagent.",
    ".claude/parts/samples.md": "Sample prompts that the scout agent loads.",
  });
  expect(steps[0].agents.map(({ name }) => name)).toEqual(["miner", "scout", "critic"]);
});

describe("a state file", () => {
  const filesOf = (a) => commands({ a: `${a}\n\nNext: /b.`, b: "" })[0].stateFiles.map(({ path }) => path);

  test.each([
    ["Write `work/{name}/tasks.md`.", ["work/*/tasks.md"]],
    ["Save `plans/<name>.md`, such as `plans/login.md`.", ["plans/*.md"]],
    ["Write `<folder>/log.md`. Delete `old/log.md`.", ["**/log.md"]],
    ["Update README.md, and read `notes/IDEAS.md`.", []],
  ])("in %j is %j", (text, paths) => {
    expect(filesOf(text)).toEqual(paths);
  });

  test("that is a pattern is read from its latest match", () => {
    const project = putAll(scratch(), inCommands({ a: "Write `work/{name}/tasks.md`.\n\nNext: /b.", b: "" }));
    utimesSync(put(join(project, "work/old/tasks.md"), "- [x] one"), 1, 1);
    put(join(project, "work/new/tasks.md"), "- [x] one\n- [ ] two\n\n```\n- [ ] an example\n```");
    expect(withLiveState(readIn(project).workflows, project)[0].stateFiles).toMatchObject([
      { file: "work/new/tasks.md", says: { checked: { done: 1, total: 2 } } },
    ]);
  });

  test.each(["**Phase:** 3 of 6", "Phase\u00a0: 3 sur 6", "第3阶段，共6阶段", "第 3/6 阶段", "全6フェーズ中3"])(
    "says its phase as %j",
    (line) => {
      expect(saysOf(line).phase).toEqual({ done: 3, total: 6 });
    },
  );
});

test("a script that replays a prompt is a loop, with its maximum, its list and its exit", () => {
  const { workflows } = read({
    "loop.sh": "for i in $(seq 12); do\n  agent -p < ask/next.md\ndone\n",
    "ask/next.md": "Tick one box in `TODO.md`.\n\n```\nEXIT_SIGNAL: yes | no\n```\n\nStop when every box is ticked.",
  });
  expect(workflows).toMatchObject([
    {
      kind: "prompt",
      exit: "every box is ticked",
      promptLoop: { via: "loop", prompt: "ask/next.md", list: "**/TODO.md", maxTurns: 12 },
    },
  ]);
});

describe("bad input", () => {
  const warned = ({ problems }) => problems.map(({ path, reason }) => `${path.split(/[\\/]/).at(-1)}: ${reason}`);

  test.each([
    ["---\nhandoffs: [\n---\nNext: /b.", /^a\.md: its front matter is not valid YAML/],
    ["---\nname: a\n\nNext: /b.", /^a\.md: its front matter has no closing/],
  ])("broken front matter is named, and the text is read: %j", (a, warning) => {
    const found = read(inCommands({ a, b: "" }));
    expect([found.workflows.length, warned(found)]).toEqual([1, [expect.stringMatching(warning)]]);
  });

  test.each([
    ["to the command", "@.claude/commands/a.md"],
    ["among the included files", "@.claude/parts/one.md"],
  ])("a circle of includes %s is named, and each file is read", (_, back) => {
    const found = read(
      inCommands({
        a: "@.claude/parts/one.md",
        b: "",
        ".claude/parts/one.md": "@.claude/parts/two.md",
        ".claude/parts/two.md": `${back}\n\nNext: /b.`,
      }),
    );
    expect([found.workflows.length, warned(found)]).toEqual([
      1,
      [expect.stringMatching(/^two\.md: line 1 includes .* the circle was not followed/)],
    ]);
  });

  test("a loop of links is named, and the rest is read", () => {
    const project = putAll(scratch(), inCommands({ a: "Next: /b.", b: "" }));
    symlinkSync("self.md", join(project, ".claude/commands/self.md"));
    symlinkSync(".", join(project, ".claude/commands/again"));
    const found = readIn(project);
    expect(found.workflows.map(({ steps }) => steps.length)).toEqual([2]);
    expect(warned(found)).toContainEqual(expect.stringMatching(/^self\.md: /));
  });

  test("an include does not reach out of the project, by a path or by a link", () => {
    const outside = put(join(scratch(), "steps/secret.md"), "Next: /b.");
    const project = putAll(
      join(outside, "../../project"),
      inCommands({ a: `@../steps/secret.md\n\n@${outside}\n\n@.claude/parts/link.md`, b: "" }),
    );
    mkdirSync(join(project, ".claude/parts"));
    symlinkSync(outside, join(project, ".claude/parts/link.md"));
    expect(readIn(project).workflows).toEqual([]);
  });
});
