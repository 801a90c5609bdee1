import { mkdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { ENCODINGS, put, putAll, scratch } from "../../../../../test/support/scratch.ts";
import { overlapOf } from "../../../src/base/globs/overlap.ts";
import { checkPlan } from "../../../src/project-files/plan/check.ts";
import { parsePlan, readPlan } from "../../../src/project-files/plan/read.ts";
import { repositoriesOf } from "../../../src/project-files/plan/repositories.ts";
import { MARKDOWN_PLAN, YAML_PLAN } from "../../support/sample-plans.ts";

const FENCE = "```";
const agent = (id, files, more) => ({ id, task: "Do it.", files, ...more });
const textOf = (waves, more) =>
  stringify({ test_command: "npm test", waves: waves.map((agents, at) => ({ number: at + 1, agents })), ...more });
const read = (waves, more) => parsePlan(textOf(waves, more), "IMPL-x.yaml");
const markdown = (text) => parsePlan(text, "IMPL-discounts.md");
const rulesOf = ({ violations }) => violations.map(({ rule }) => rule);
const agentsOf = ({ plan }) => plan.waves.flatMap(({ agents }) => agents);
const layoutOf = ({ plan }) =>
  plan.waves.map(({ number, agents }) => `${number}: ${agents.map(({ id, files }) => `${id} ${files}`).join("; ")}`);
const LAYOUT = ["1: A src/codes.js; B src/cart.js", "2: C src/checkout"];

describe.each([
  ["IMPL-discounts.yaml", YAML_PLAN],
  ["IMPL-discounts.md", MARKDOWN_PLAN],
])("%s", (name, text) => {
  test("says all that it holds", () => {
    const document = parsePlan(text, name);
    expect(document).toMatchObject({ violations: [], warnings: [], isComplete: false });
    expect(layoutOf(document)).toEqual(LAYOUT);
    expect(document.plan).toMatchObject({
      title: "Discount codes",
      slug: "discounts",
      verdict: "SUITABLE",
      testCommand: "npm test",
      lintCommand: null,
      contracts: [{ name: "rateOf", definition: "rateOf(code: string): number" }],
      scaffolds: [{ file: "src/types.js", contents: "The Discount type", importPath: null, repo: null }],
      qualityGates: [{ type: "build", command: "npm run build", required: true, timing: null }],
      workshop: { setup: "npm ci", copy: [".env"] },
    });
    expect(agentsOf(document).slice(1)).toMatchObject([
      { role: "Cart", task: "Take the rate off the total.", repo: null, harness: null },
      { dependencies: ["A", "B"], harness: "codex", model: "small" },
    ]);
  });

  test.each(Object.entries(ENCODINGS))("reads the same as %s", (_, encode) => {
    expect(readPlan(put(join(scratch(), name), encode(text)))).toEqual(parsePlan(text, name));
  });

  test("a clash in the ownership table has its line", () => {
    const line = text.split("\n").findIndex((one) => one.includes("src/cart.js")) + 1;
    expect(parsePlan(text.replace("src/cart.js", "src/codes.js"), name).violations).toEqual([
      {
        rule: "I1",
        message: expect.stringContaining(`line ${line}: In wave 1, agents A and B both own src/codes.js.`),
      },
    ]);
  });
});

describe("ownership", () => {
  test.each([
    ["src/a.js", "./src//a.js"],
    ["src/a.js", "src\\a.js"],
    ["src/a.js", "`src/a.js` (new)"],
    ["src/a.js", "src/a.js - the cart"],
    ["src/a.js", "src/a.js → (link)"],
    ["src/a.js", "SRC/A.js"],
    ["src/é.js", "src/e\u0301.js"],
    ["src/deep/a.js", "src/"],
    ["next.js/a.js", "next.js/"],
    ["src/*.js", "**/a.*"],
    ["src/{a,b}.js", "src/b.js"],
    ["a.js", "."],
  ])("%s and %s clash in one wave, and not in two", (one, other) => {
    expect(rulesOf(read([[agent("A", [one]), agent("B", [other])]]))).toEqual(["I1"]);
    expect(rulesOf(read([[agent("A", [one])], [agent("B", [other])]]))).toEqual([]);
  });

  test.each([
    ["src/a.js", "src/a.json"],
    ["src/cart", "src/cart-view"],
    ["src/*.js", "src/*.css"],
    ["app/(shop)/[id].js", "app/(shop)/i.js"],
    ["docs/a - one.md", "docs/a - two.md"],
  ])("%s and %s do not", (one, other) => {
    const document = read([[agent("A", [one]), agent("B", [other])]]);
    expect([document.violations, layoutOf(document)]).toEqual([[], [`1: A ${one}; B ${other}`]]);
  });

  test("two paths or globs clash just when they overlap", () => {
    const name = fc.constantFrom(
      "a",
      "ab",
      "*",
      "a*",
      "**",
      "a.js",
      "b.js",
      "*.js",
      "?.js",
      "{a,b}.js",
      "a.{js,ts}",
      "[a].js",
    );
    const glob = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
    fc.assert(
      fc.property(glob, glob, (one, other) => {
        const rules = rulesOf(read([[agent("A", [one]), agent("B", [other])]]));
        expect(rules).toEqual(overlapOf([one], [other]) ? ["I1"] : []);
      }),
    );
  });

  test("an agent's repository holds for its rows too", () => {
    const file_ownership = ["A", "B"].map((id) => ({ file: "a.js", agent: id }));
    const document = read([[agent("A", [], { repo: "api" }), agent("B", [])]], { file_ownership });
    expect([document.violations, agentsOf(document).map(({ repo }) => repo)]).toEqual([[], ["api", null]]);
  });

  test("a lockfile has no owner", () => {
    const locks = ["web/package-lock.json", "deps.lock"];
    const document = read([[agent("A", ["a.js", ...locks]), agent("B", ["b.js", ...locks])]], {
      escouade: { lockfiles: { "deps.lock": "make lock" } },
    });
    expect([document.violations, layoutOf(document)]).toEqual([[], ["1: A a.js; B b.js"]]);
  });

  test("rows of the scaffold agent or of wave 0 are scaffolds, and the lead's are nobody's", () => {
    const { plan, violations, warnings } = read([[agent("A", ["a.js"])]], {
      interface_contracts: [{ name: "T", definition: "type T" }],
      scaffolds: [{ file: "t.js", contents: "T" }],
      file_ownership: [
        { file: "t.js", agent: "Scaffold", wave: 0 },
        { file: "u.js", agent: "-", wave: 0 },
        { file: "index.js", agent: "Orchestrator" },
      ],
    });
    expect([violations, plan.scaffolds.map(({ file }) => file)]).toEqual([[], ["t.js", "u.js"]]);
    expect(warnings).toEqual([expect.stringContaining("No agent owns index.js")]);
  });

  test("a wave 0 with agents of its own runs first", () => {
    const waves = [
      { number: 1, agents: [agent("B", ["b.js"], { dependencies: ["Agent A"] })] },
      { number: 0, agents: [agent("A", [])] },
    ];
    const document = read([], { waves, file_ownership: [{ file: "a.js", agent: "A", wave: 0 }] });
    expect([document.violations, layoutOf(document)]).toEqual([[], ["0: A a.js", "1: B b.js"]]);
  });

  test("a dependency may be a file, a wave or a remark", () => {
    const needs = ["a.js", "Wave 1 (B)", "Scaffold", "old.js", "none"];
    const document = read([
      [agent("A", ["a.js"]), agent("B", ["b.js"])],
      [agent("C", ["c.js"], { dependencies: needs })],
    ]);
    expect([document.violations, agentsOf(document)[2].dependencies]).toEqual([[], ["A", "B"]]);
  });
});

const A = agent("A", ["a.js"]);
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

test.each([
  ["I2", "names no file", [[A]], { scaffolds: [{ contents: "T" }] }],
  ["I2", "Nothing says what", [[A]], { scaffolds: [{ file: "t.js" }] }],
  ["I3", "A of wave 1, whose work", [[A, agent("B", ["b.js"], { dependencies: ["A"] })]]],
  ["I3", "A of wave 2", [[agent("B", ["b.js"], { dependencies: "A" })], [A]]],
  ["I3", "Z, who is in no wave", [[{ ...A, dependencies: ["Z"] }]]],
  ["I3", "Two waves", [], { waves: [A, agent("B", ["b.js"])].map((one) => ({ number: 1, agents: [one] })) }],
  ["wave", "no waves", []],
  ["wave", "Wave 2 has no agents", [[A], []]],
  ["wave", 'not "first"', [], { waves: [{ number: "first", agents: [A] }] }],
  ["agent", "Two agents", [[A], [agent("a", ["b.js"])]]],
  ["agent", "branch's name", [[agent("../A", ["a.js"])]]],
  ["agent", "reserved", [[agent("Scaffold", ["a.js"])]]],
  ["task", "has no task", [[{ ...A, task: " " }]]],
  ["files", "owns no files", [[agent("A", [])]]],
  ["ownership", "agent Z", [[A]], { file_ownership: [{ file: "z.js", agent: "Z", wave: 1 }] }],
  ["ownership", "is in wave 1", [[A]], { file_ownership: [{ file: "z.js", agent: "A", wave: 2 }] }],
  ...["../x.js", "src/../../x", "/etc/hosts", "~/x", "C:\\x", "{..,a}/x"].map((path) => [
    "path",
    "outside the repository",
    [[agent("A", ["a.js", path])]],
  ]),
  ["path", "git's own", [[agent("A", ["a.js", "x/.GIT/config"])]]],
  ["path", "outside the repository", [[A]], { escouade: { copy: ["../.env"] } }],
  ["verdict", "NOT_SUITABLE", [], { verdict: "not suitable" }],
  [
    "repository",
    "api and web",
    [
      [
        agent(
          "A",
          ["api", "web"].map((repo) => ({ file: "a.js", repo })),
        ),
      ],
    ],
  ],
  ["settings", 'no setting "set_up"', [[A]], { escouade: { set_up: "make" } }],
  ["settings", "above 0", [[A]], { escouade: { check_minutes: "soon" } }],
  ["format", "under its agent's id", [[A]], { completion_reports: [{ agent: "A", status: "complete" }] }],
  [
    "limit",
    "200 globs",
    [
      [
        agent(
          "A",
          many(201, (at) => `**/${at}.js`),
        ),
      ],
    ],
  ],
])("%s: %s", (rule, words, waves, more) => {
  expect(read(waves, more).violations).toEqual([{ rule, message: expect.stringContaining(words) }]);
});

test.each([
  ["title: x\nwaves:\n  - task: Fix: this\n", /^p\.yaml, line 3: .* Put quotes around/],
  ["title: x\nfiles:\n  - *.js\n", /^p\.yaml, line 3: A leading `\*`/],
  ["title: x\ntitle: y\n", /^p\.yaml, line 2: .* Take one of the two out\.$/],
  ["waves: &all [*all]\n", /^p\.yaml repeats or nests/],
  ["Just some words.\n", /^p\.yaml is no plan/],
  ["#\n".repeat(40_001), /limit of 40000 lines/],
  ["", /^p\.yaml is no plan/],
])("text %# is no plan", (text, message) => {
  expect(parsePlan(text, "p.yaml")).toMatchObject({
    plan: undefined,
    violations: [{ rule: "format", message: expect.stringMatching(message) }],
  });
});

test("a file that is not there, or too large, is refused", () => {
  const path = join(scratch(), "p.yaml");
  expect(() => readPlan(path)).toThrow(`Cannot read ${path}: there is no such file or folder.`);
  expect(() => readPlan(put(path, "#".repeat(2 ** 21 + 1)))).toThrow("limit of 2 MiB");
});

test("no test command is only a warning", () => {
  const { plan, violations, warnings } = read([[A]], { test_command: "none (only prose)" });
  expect([plan.testCommand, violations, warnings]).toEqual([null, [], [expect.stringContaining("no `test_command`")]]);
});

test("a command that goes to the checkout runs in the worktree instead", () => {
  const { plan, warnings } = read([[agent("A", ["/code/shop/src/a.js"])]], {
    repository: "/code/shop",
    test_command: "cd /code/shop && npm test",
    lint_command: "cd /code/shop/web && npm run lint",
    quality_gates: { gates: [{ command: "cd /code/shop-docs && make" }] },
  });
  expect([plan.testCommand, plan.lintCommand]).toEqual(["npm test", "cd web && npm run lint"]);
  expect(plan.waves[0].agents[0]).toMatchObject({ files: ["src/a.js"], repo: null });
  expect(warnings).toEqual([expect.stringContaining("goes to /code/shop-docs")]);
});

test("the first attempt counts among a reaction's", () => {
  const reactions = {
    transient: { action: "retry", max_attempts: 4 },
    fixable: { action: "send-fix-prompt" },
    timeout: { action: "pause", max_attempts: 3 },
  };
  expect(read([[A]], { reactions }).plan.retries).toEqual([
    { type: "transient", times: 3 },
    { type: "fixable", times: 1 },
    { type: "timeout", times: 0 },
  ]);
});

test("slugs are safe in a branch's name, and stay apart", () => {
  const slugOf = (feature_slug) => read([[A]], { feature_slug }).plan.slug;
  expect(slugOf("../Café ~v2.lock")).toBe("cafe-v2-lock");
  expect(slugOf("割引")).toMatch(/^plan-\w{7}$/);
  expect(slugOf("割引")).not.toBe(slugOf("会計"));
});

describe("Markdown", () => {
  test.each([
    ["long dashes", (text) => text.replace(/(?<=Agent \w) -/g, " —")],
    ["deeper headings", (text) => text.replace(/^##/gm, "###")],
    ["bold labels", (text) => text.replace(/^(Verdict|test_command):/gm, "**$1**:")],
    ["no headings for waves", (text) => text.replace("## Wave 1", "## Agent Prompts").replace("## Wave 2\n", "")],
    [
      "the wave in each heading",
      (text) =>
        text
          .replace(/## Wave \d/g, "")
          .replace(/### Agent (\w) -/g, (_, id) => `# Wave ${id === "C" ? 2 : 1} Agent ${id}:`),
    ],
    ["a bare table", (text) => text.replace(/```yaml type=impl-file-ownership\n([^`]*`[^`]*`[^`]*)```/, "$1")],
    ["agents' names over contracts", (text) => text.replace("### rateOf", "### Agent A - exports")],
    [
      "a summary of the agents",
      (text) => text.replace("## Wave 1", "## Wave Structure\n### Agent A - Codes\nShort.\n## Wave 1"),
    ],
    ["a fence that is never closed", (text) => text.replace("Look a code up.", `${FENCE}js\nlookUp()`)],
    ["a gate in backticks", (text) => text.replace("npm run build", "`npm run build`")],
  ])("with %s", (_, change) => {
    expect(change(MARKDOWN_PLAN)).not.toBe(MARKDOWN_PLAN);
    const document = markdown(change(MARKDOWN_PLAN));
    expect([document.violations, document.warnings, layoutOf(document)]).toEqual([[], [], LAYOUT]);
    expect(document.plan.qualityGates[0].command).toBe("npm run build");
  });

  test.each([
    `${FENCE}markdown\n${FENCE}sh\nmake\n${FENCE}\n## Wave 7\n### Agent Z - Quoted\n${FENCE}`,
    `${FENCE}\nOpen it with\n${FENCE}yaml\n# Agent Z\n${FENCE}`,
    "# Wave 1 Agent A: Codes\n## 1. File Ownership\nYours.\n## Interface Contracts\nTheirs.",
    `## 8. Report\n${FENCE}yaml type=impl-completion-report\n### Agent A - Completion Report\nstatus: complete\n${FENCE}`,
  ])("a prompt keeps %j", (prompt) => {
    const document = markdown(MARKDOWN_PLAN.replace("Look a code up.", prompt));
    expect([layoutOf(document), agentsOf(document)[0].task, document.reports.size]).toEqual([LAYOUT, prompt, 0]);
  });

  test("a form to fill in is no report", () => {
    const form = `### Agent C - Completion Report\n${FENCE}yaml\nstatus: complete\ncommit: <sha>\n${FENCE}\n`;
    expect(markdown(MARKDOWN_PLAN + form).reports.size).toBe(0);
    expect(markdown(MARKDOWN_PLAN + form.replace("<sha>", "0012e45")).reports.get("C").commit).toBe("0012e45");
  });

  test("a mistake in its settings has its line", () => {
    const line = MARKDOWN_PLAN.split("\n").indexOf("setup: npm ci") + 1;
    expect(markdown(MARKDOWN_PLAN.replace("setup:", "stup:")).violations[0].message).toContain(
      `line ${line}: There is no`,
    );
  });

  test("prompts may be in files of their own", () => {
    const index = `${MARKDOWN_PLAN.split("## Wave 1")[0]}## Agent Prompts\n- [C](IMPL-old-name-agents/agent-c.md)\n`;
    const folder = putAll(scratch(), {
      "IMPL-d.md": index,
      "IMPL-d-agents/agent-A.md": "First.\r\n",
      "IMPL-d-agents/agent-b.md": "Second.",
    });
    expect(readPlan(join(folder, "IMPL-d.md")).violations.at(-1).message).toContain(
      "agent-c.md: there is no such file",
    );
    put(join(folder, "IMPL-old-name-agents/agent-c.md"), "Third.");
    const document = readPlan(join(folder, "IMPL-d.md"));
    expect([document.violations, layoutOf(document)]).toEqual([[], LAYOUT]);
    expect(agentsOf(document).map(({ task }) => task)).toEqual(["First.", "Second.", "Third."]);
  });
});

describe("repositories", () => {
  function laidOut(...names) {
    const root = scratch();
    for (const name of names) mkdirSync(join(root, name, ".git"), { recursive: true });
    return (name) => join(root, name);
  }
  const inRepos = (...repos) => [repos.map((repo, at) => agent(`A${at}`, ["a.js"], { repo }))];

  test("are found by name, by setting and by path", () => {
    const at = laidOut("shop", "api", "far/docs", "far/web", "cli");
    const { plan, violations } = read(inRepos("shop", "api", "docs", at("far/web"), "cli"), {
      repositories: ["/elsewhere/cli"],
      escouade: { repos: { docs: { path: "../far/docs" } } },
    });
    const found = repositoriesOf(plan, at("shop"));
    expect([violations, found.violations]).toEqual([[], []]);
    expect([...found.found.values()]).toEqual(["shop", "api", "far/docs", "far/web", "cli"].map(at));
  });

  test("one that is missing, or no repository, is a violation", () => {
    const at = laidOut("shop", "plain/inner");
    expect(repositoriesOf(read(inRepos("gone", "plain")).plan, at("shop")).violations).toEqual([
      { rule: "repository", message: expect.stringContaining(`gone is not at ${at("gone")}`) },
      { rule: "repository", message: expect.stringContaining(`${at("plain")} is not the root of a git repository`) },
    ]);
  });

  test("two names for one repository do not hide a clash", () => {
    const at = laidOut("shop");
    const path = put(at("shop/p.yaml"), textOf(inRepos(undefined, "shop")));
    expect(rulesOf(checkPlan(path, at("shop")))).toEqual(["I1"]);
  });

  test("a plan that was written for another is pointed out", () => {
    const at = laidOut("shop");
    const path = put(at("shop/p.yaml"), textOf([[agent("A", [at("shop/a.js")])]], { repository: "/code/api" }));
    expect(checkPlan(path, at("shop"))).toMatchObject({
      valid: true,
      waves: [{ agents: [{ files: ["a.js"] }] }],
      warnings: [expect.stringContaining("written for /code/api")],
    });
  });
});
