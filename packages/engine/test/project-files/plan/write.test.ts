import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { ENCODINGS, put, scratch } from "../../../../../test/support/scratch.ts";
import { FAILURE_TYPES } from "../../../src/domain/plan/report.ts";
import { parsePlan, readPlan } from "../../../src/project-files/plan/read.ts";
import { recordProgress, withProgress } from "../../../src/project-files/plan/write.ts";
import { MARKDOWN_PLAN, YAML_PLAN } from "../../support/sample-plans.ts";

const REPORT = {
  status: "complete",
  failureType: null,
  deviations: [],
  outOfScope: [],
  testsAdded: [],
  verification: "PASS",
  notes: null,
  repo: null,
  branch: "wave1-agent-A",
  commit: "1234e56",
  filesChanged: ["src/codes.js"],
  filesCreated: [],
};
const BARE = { state: "WAVE_EXECUTING", reports: new Map(), bases: new Map(), scaffolded: null, completedOn: null };
const reporting = (more) => ({ ...BARE, reports: new Map([["A", { ...REPORT, ...more }]]) });
const DONE = {
  ...reporting(),
  state: "COMPLETE",
  bases: new Map([[2, "abc1234"]]),
  scaffolded: "def5678",
  completedOn: "2026-12-24",
};

const TRAPS = [
  "\n```\n",
  "~~~",
  "\n### Agent B - Completion Report\n",
  "\nstatus: blocked",
  "<!--",
  "\r",
  "\u2028",
  "\u0085",
  "\ud800",
  "null",
  "none",
  " #",
  ": ",
  "\\",
  '"',
  "0x1f",
  "1e3",
  "| a | b |",
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...TRAPS), fc.string({ unit: "binary", maxLength: 4 }), fc.string()), {
    maxLength: 3,
  })
  .map((parts) => parts.join(""));
const maybe = fc.option(text, { freq: 2 });
const texts = fc.array(text, { maxLength: 2 });
const plain = { noNullPrototype: true };
const report = fc
  .record({
    status: fc.constantFrom("complete", "partial", "blocked"),
    failureType: fc.constantFrom(...FAILURE_TYPES),
    deviations: fc.array(fc.record({ description: text, needsAction: fc.boolean(), affects: texts }, plain), {
      maxLength: 2,
    }),
    ...Object.fromEntries(["outOfScope", "testsAdded", "filesChanged", "filesCreated"].map((key) => [key, texts])),
    ...Object.fromEntries(["verification", "notes", "repo", "branch", "commit"].map((key) => [key, maybe])),
  })
  .map((one) => ({ ...one, failureType: one.status === "complete" ? null : one.failureType }));
const commit = fc.stringMatching(/^[0-9a-f]{7}$/);
const mapOf = (keys, value) =>
  fc.array(fc.tuple(fc.constantFrom(...keys), value), { maxLength: 3 }).map((all) => new Map(all));
const progress = fc.record({
  state: fc.constantFrom("BLOCKED", "WAVE_MERGING", "COMPLETE"),
  reports: mapOf(["A", "B", "C"], report),
  bases: mapOf([1, 2], commit),
  scaffolded: fc.option(commit),
  completedOn: fc.constantFrom(null, "2026-12-24"),
});

const ENDS_ON_TASK = YAML_PLAN.split("pre_mortem")[0];

test.each([
  ["YAML", "p.yaml", YAML_PLAN],
  ["YAML that ends on a task", "p.yaml", `${ENDS_ON_TASK.replace("task: |", "task: |+")}\n# The end.\n...`],
  ["YAML with empty keys", "p.yaml", `state: # to come\ncompletion_reports:\n${ENDS_ON_TASK}`.replaceAll("\n", "\r\n")],
  ["JSON", "p.json", JSON.stringify({ ...parse(YAML_PLAN), completion_reports: {} }, null, 2)],
  ["Markdown", "p.md", MARKDOWN_PLAN],
  [
    "Markdown left open",
    "p.md",
    `${MARKDOWN_PLAN.replace(/^# .*\n/, "")}<!--\n\`\`\`js\nask()`.replaceAll("\n", "\r\n"),
  ],
])("%s keeps its plan and gives back any reports", (_, name, original) => {
  const { plan } = parsePlan(original, name);
  expect(plan.waves).toHaveLength(2);
  fc.assert(
    fc.property(progress, progress, (first, second) => {
      const written = withProgress(withProgress(original, name, first), name, second);
      const document = parsePlan(written, name);
      expect(document).toMatchObject({ violations: [], isComplete: second.state === "COMPLETE" });
      expect(document.plan).toEqual(plan);
      expect(document.reports).toEqual(new Map([...first.reports, ...second.reports]));
      expect(withProgress(written, name, second)).toBe(written);
      expect(written.includes("\r") && /(?<!\r)\n/.test(written)).toBe(false);
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) },
  );
});

const linesLost = (before, after) => before.split("\n").filter((line) => !after.split("\n").includes(line));

test("YAML gets the format's own keys, and loses no other line", () => {
  const written = withProgress(YAML_PLAN, "p.yaml", DONE);
  expect(linesLost(YAML_PLAN, written)).toEqual(["    status: pending"]);
  expect(parse(written)).toMatchObject({
    state: "COMPLETE",
    completion_date: "2026-12-24",
    scaffolds: [{ status: "committed", commit: "def5678" }],
    waves: [{ number: 1 }, { base_commit: "abc1234" }],
    completion_reports: { A: { status: "complete", commit: "1234e56", files_changed: ["src/codes.js"] } },
  });
});

test("so does Markdown", () => {
  const written = withProgress(MARKDOWN_PLAN, "p.md", DONE);
  expect(linesLost(MARKDOWN_PLAN, written)).toEqual(["| `src/types.js` | The Discount type | - | pending |"]);
  for (const part of [
    "codes\n<!-- SAW:COMPLETE 2026-12-24 -->\n",
    "**Base commit of wave 2:** abc1234\n",
    "| committed (def5678) |\n",
    "### Agent A - Completion Report\n\n```yaml type=impl-completion-report\nstatus: complete\n",
  ])
    expect(written).toContain(part);
});

const OLD = `status: 'partial' # so far
failure_type: timeout
worktree: somewhere
branch: wave1-agent-A
commit: 1234e56
files_changed: [src/codes.js]
# Checked twice.
verification: >-
  PASS
`;

test.each([
  [
    "p.yaml",
    (body) => `state: WAVE_EXECUTING\n${YAML_PLAN}completion_reports:\n    A:\n${body.replace(/^(?=.)/gm, "        ")}`,
  ],
  [
    "p.md",
    (body) =>
      `${withProgress(MARKDOWN_PLAN, "p.md", BARE)}\n#### Agent A — Completion Report\n\`\`\`yaml\n${body}\`\`\`\nMore.\n`,
  ],
])("in %s, only what differs in a report is written", (name, planWith) => {
  const now = OLD.replace("'partial'", "complete").replace("failure_type: timeout\n", "");
  expect(withProgress(planWith(OLD), name, reporting())).toBe(planWith(now));
});

test("a value that an anchor ties to the plan is not overwritten", () => {
  const tied = `state: &word REVIEWED\n${YAML_PLAN.replace("Look a code up.", "*word")}`;
  expect(() => withProgress(tied, "p.yaml", BARE)).toThrow("would change what p.yaml says");
});

describe("recording", () => {
  test.each(Object.entries(ENCODINGS).filter(([name]) => !name.includes("last")))("keeps %s", (_, encode) => {
    const path = put(join(scratch(), "p.yaml"), encode(YAML_PLAN));
    recordProgress(path, DONE);
    expect(readFileSync(path)).toEqual(encode(withProgress(YAML_PLAN, "p.yaml", DONE)));
  });

  test("a code page is kept, and still holds any note", () => {
    const path = put(join(scratch(), "p.yaml"), Buffer.from(`# Café\n${YAML_PLAN}`, "latin1"));
    recordProgress(path, reporting({ notes: "✓ 割引" }));
    expect(readFileSync(path, "latin1")).toContain("# Café\n");
    expect(readPlan(path).reports.get("A").notes).toBe("✓ 割引");
  });

  test("follows a link, keeps the mode, and writes nothing twice", () => {
    const folder = scratch();
    const path = put(join(folder, "real.md"), MARKDOWN_PLAN);
    const link = join(folder, "link.md");
    chmodSync(path, 0o640);
    chmodSync(folder, 0o755);
    symlinkSync(path, link);
    recordProgress(link, DONE);
    const { ino, mode } = statSync(path);
    recordProgress(link, DONE);
    expect([lstatSync(link).isSymbolicLink(), mode & 0o777, statSync(path).ino]).toEqual([true, 0o640, ino]);
    expect([readPlan(path).isComplete, readdirSync(folder).length, statSync(folder).mode & 0o777]).toEqual([
      true,
      2,
      0o755,
    ]);
  });

  test("the draft of a process that died is removed, and that of a living one is not", () => {
    const folder = scratch();
    const [dead, living] = [spawnSync(process.execPath, ["-v"]).pid, process.ppid].map((pid) => `.escouade-${pid}.tmp`);
    for (const name of [dead, living]) put(join(folder, name), "half");
    recordProgress(put(join(folder, "p.md"), MARKDOWN_PLAN), DONE);
    expect(readdirSync(folder).sort()).toEqual([living, "p.md"]);
  });

  test("a plan that no longer parses is left as it was", () => {
    const path = put(join(scratch(), "p.yaml"), "title: a: b\n");
    expect(() => recordProgress(path, DONE)).toThrow(/left as it was\. p\.yaml, line 1: /);
    expect(readFileSync(path, "utf8")).toBe("title: a: b\n");
  });
});

test.each([
  ["IMPL-a.yaml", YAML_PLAN],
  ["IMPL-a.md", MARKDOWN_PLAN],
])("%s is read and updated through no-break spaces and invisible characters, which stay", (name, plan) => {
  const pasted = plan.replaceAll(" ", "\u00a0").replace(/(?<=[a-z])(?=[a-z])/g, "\u200b");
  expect(parsePlan(pasted, name)).toEqual(parsePlan(plan, name));
  const updated = withProgress(pasted, name, DONE);
  expect(updated.replaceAll("\u00a0", " ").replaceAll("\u200b", "")).toBe(withProgress(plan, name, DONE));
  expect(updated).toContain("\u200b");
});
