import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENCODINGS, put, putAll, scratch } from "../../../../../test/support/scratch.ts";
import { listPatterns, membersIn, membersOfPattern } from "../../../src/project-files/pattern/patterns.ts";

const USER = "data/patterns";
const PROJECT = "shop/.escouade/patterns";
const solo = (task, more = "") => `members:\n  - role: solo\n    task: ${task}\n${more}`;

function shelf(files = {}) {
  const root = putAll(scratch(), files);
  const places = [join(root, "data"), join(root, "shop")];
  return {
    root,
    list: () => listPatterns(...places),
    team: (name, inputs = {}) => membersOfPattern(...places, name, inputs),
  };
}

test("an unknown harness is refused with its line", () => {
  expect(() => membersIn(solo("Work.", "    harness: clod\n"), "t.yml", {}, ["claude"])).toThrow(
    't.yml: line 4: There is no harness "clod". Name one of claude, or add',
  );
});

describe("the built-in patterns", () => {
  test("research-trio starts each member after the one whose work it needs", () => {
    const members = shelf().team("research-trio", { question: "Why is the sky blue?" });
    expect(members.map(({ role, after }) => [role, after])).toEqual([
      ["scout", undefined],
      ["summarizer", ["scout"]],
      ["verifier", ["summarizer"]],
    ]);
    for (const { task } of members) expect(task).toMatch(/Question: Why is the sky blue\?\nScope: Use whatever/);
  });

  test("compare-options gives each option a member, with tasks that differ in nothing else", () => {
    const options = ["Postgres", "SQLite", "名古屋"];
    const members = shelf().team("compare-options", { options, criteria: ["speed", "cost"] });
    expect(members.map(({ role }) => role)).toEqual(["option-1", "option-2", "option-3"]);
    const rests = new Set(members.map(({ task }, index) => task.replace(options[index], "")));
    expect([...rests]).toEqual([expect.stringContaining("Criteria:\n- speed\n- cost\n")]);
  });

  test.each([
    ["research-trio", {}, 'it needs the input "question" (what to find out)'],
    ["compare-options", { options: [" "], criteria: "cost" }, 'it needs the input "options"'],
    ["research-trio", { topic: "x" }, 'it has no input named "topic". It takes question, scope'],
    ["../trio", {}, 'No pattern is named "../trio". There are compare-options, research-trio.'],
  ])("%s with %j is refused", (name, inputs, message) => {
    expect(() => shelf().team(name, inputs)).toThrow(message);
  });
});

test("an input is put in as text, whatever it looks like", () => {
  const question = '{{scope}} $& "\nshell: true';
  const [scout] = shelf().team("research-trio", { question });
  expect(scout).toEqual({ role: "scout", task: expect.stringContaining(`Question: ${question}\nScope: Use`) });
});

test("the project's pattern comes before the user's, and the user's before a built-in one", () => {
  const { list, team } = shelf({
    [`${USER}/research-trio.yaml`]: solo("the user's"),
    [`${USER}/review.yml`]: solo("the user's"),
    [`${PROJECT}/review.json`]: '[{ "role": "solo", "task": "the project\'s" }]',
  });
  expect(list().patterns.map(({ name, origin }) => `${name} ${origin}`)).toEqual([
    "compare-options built-in",
    "research-trio user",
    "review project",
  ]);
  expect([team("research-trio")[0].task, team("review")[0].task]).toEqual(["the user's", "the project's"]);
});

test("a broken pattern is reported, hides no other, and does not give way to the one that it overrides", () => {
  const { root, list, team } = shelf({ [`${USER}/research-trio.yml`]: "members: [" });
  const path = join(root, USER, "research-trio.yml");
  expect(list()).toMatchObject({ patterns: [{ name: "compare-options" }], problems: [{ path }] });
  expect(() => team("research-trio")).toThrow(`Cannot make a team from ${path}: line 1`);
});

describe("a repository", () => {
  test.each(["shell: true", "owns: [src]"])("cannot grant %s, as the user can", (grant) => {
    const text = solo("Work", `    ${grant}\n`);
    const { team } = shelf({ [`${PROJECT}/theirs.yml`]: text, [`${USER}/mine.yml`]: text });
    expect(() => team("theirs")).toThrow("line 4: a repository's pattern cannot grant");
    expect(team("mine")[0]).toHaveProperty(grant.split(":")[0]);
  });

  test("cannot lead elsewhere by a link", () => {
    const { root, team } = shelf({ "secret.yml": solo("Work") });
    mkdirSync(join(root, PROJECT), { recursive: true });
    symlinkSync(join(root, "secret.yml"), join(root, PROJECT, "linked.yml"));
    expect(() => team("linked")).toThrow("symbolic link");
  });
});

test.each(Object.entries(ENCODINGS))("a pattern reads the same in %s", (_, encode) => {
  const { root, team } = shelf();
  put(join(root, USER, "été.yml"), encode(solo("|\n      Résumé\n      à lire")));
  expect(team("été")).toEqual([{ role: "solo", task: "Résumé\nà lire\n" }]);
});

describe("a team file", () => {
  test("with no inputs keeps its braces", () => {
    expect(membersIn(solo("Explain {{name}}"), "team.yml")[0].task).toBe("Explain {{name}}");
  });

  test.each([
    ["", "line 1: expected `members:`"],
    ["members: []", "line 1: a team needs at least one member"],
    [solo("Work", "\t- x"), "line 4: "],
    [solo("Work", "    shel: true\n"), "line 4: members.0.shel"],
    ["- role: a\n  task: Work\n- role: b\n", "line 3: members.1.task"],
    [solo("Work", "  - role: solo\n    task: More\n"), 'line 4: two members have the role "solo"'],
    [solo("Work", "    after: [scout]\n"), 'line 4: no other member has the role "scout"'],
    [solo("Work", "    each: files\n"), 'line 4: "files" is not declared'],
    [solo("Read {{item}}", "inputs: {}\n"), "line 3: {{item}} is not declared"],
  ])("%j is refused with its line", (text, message) => {
    expect(() => membersIn(text, "team.yml")).toThrow(`Cannot make a team from team.yml: ${message}`);
  });

  test("on the page about patterns has its last member wait for every copy of the first", () => {
    const page = readFileSync(new URL("../../../../../docs/guides/agents.md", import.meta.url), "utf8");
    expect(membersIn(/```yaml\n([^]*?)```/.exec(page)[1], "review.yml", { folders: ["api", "web"] })).toEqual([
      { role: "reviewer-1", task: expect.stringContaining("Review api for bugs") },
      { role: "reviewer-2", task: expect.stringContaining("Review web for bugs") },
      { role: "editor", task: expect.any(String), after: ["reviewer-1", "reviewer-2"] },
    ]);
  });
});
