import { appendFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { Home } from "../../../../engine/test/support/home.ts";
import { mermaidView } from "../../../src/features/workflows/views/mermaid.ts";
import { widthOf } from "../../../src/shell/terminal/text.ts";

const widest = (text) => Math.max(...text.split("\n").map(widthOf));
const commands = (texts) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [`.claude/commands/${name}.md`, `${text}\n`]));

describe("the graph", () => {
  test("shows steps, returns, state and lone commands with no history", () => {
    const state = { ".planning/STATE.md": "Phase 3 of 6\n", ".planning/PLAN.md": "- [x] a\n- [x] b\n- [ ] c\n" };
    const { status, stdout, stderr } = new Home({ ...SHOP, ...state }).escouade(["workflows"]);
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout.match(/^● .*/gm)).toEqual(["● scope", "● design", "● build", "● check"]);
    for (const text of [
      "4 steps · no run yet",
      "launches scout",
      "↑ back   to build · at most 2 times\n",
      "when: the verdict is FAIL",
      ".claude/skills/check/SKILL.md:3",
      ".planning/STATE.md: phase 3 of 6",
      ".planning/PLAN.md: 2 boxes checked of 3",
      "In no workflow\n  /commit",
    ])
      expect(stdout).toContain(text);
  });

  test("keeps the longest way as the main path, and names the others", () => {
    const home = new Home(
      commands({
        draft: "Next step: `/edit`.\n\nOr else, next run `/shelve`.\n\nOr else, next run `/proof`.",
        edit: "Next step: `/set`.",
        set: "Next step: `/print`.",
        print: "Print it.",
        shelve: "Put it away.",
        proof: "Next step: `/print`.",
      }),
    );
    const { stdout } = home.escouade(["workflows"]);
    expect(stdout.match(/^[●○] .*/gm)).toEqual(["● draft", "● edit", "● set", "● print", "○ proof", "○ shelve"]);
    expect(stdout).toContain("→ or to  shelve, proof");
    expect(stdout).toContain("Branches\n○ proof\n    ← from   draft\n    → to     print\n\nSide steps\n○ shelve");
  });

  test("stays in order and within 80 columns for 40 steps with long names", () => {
    const names = Array.from({ length: 40 }, (_, index) => `n${index}-${"long".repeat(index === 7 ? 25 : 3)}`);
    const texts = names.map((name, index) => [name, index < 39 ? `Next step: \`/${names[index + 1]}\`.` : "Stop."]);
    const { stdout } = new Home(commands(Object.fromEntries(texts))).escouade(["workflows"]);
    expect(stdout.match(/(?<=^● n)\d+/gm).map(Number)).toEqual([...names.keys()]);
    expect(widest(stdout)).toBeLessThanOrEqual(80);
  });

  test("says where it looked when there is nothing", () => {
    const home = new Home({ "README.md": "Hello" });
    expect(home.escouade(["workflows"]).stdout).toMatch(/^No workflow found in ~\/shop[^]*~\/\.claude\/commands/);
    expect(home.json(["workflows"])).toEqual({ workflows: [], alone: [], proposals: [], written: [], warnings: [] });
  });

  test("shows one workflow by its name, and refuses another name", () => {
    const home = new Home({ ...SHOP, ...commands({ draft: "Next step: `/print`.", print: "Print it." }) });
    expect(home.json(["workflows", "Draft"]).workflows.map(({ name }) => name)).toEqual(["draft"]);
    expect(home.escouade(["workflows", "drfat"])).toMatchObject({
      status: 1,
      stderr: 'error: The project has no workflow "drfat". Did you mean draft?\n',
    });
  });
});

describe("Mermaid", () => {
  test("draws a return dotted, with its condition and maximum", () => {
    const lines = new Home().escouade(["workflows", "--mermaid"]).stdout.split("\n");
    expect(lines.slice(0, 3)).toEqual(["flowchart TD", '  subgraph w1["scope"]', '    w1s1["scope"]']);
    expect(lines).toContain("    w1s1 --> w1s2");
    expect(lines).toContain('    w1s4 -.->|"the verdict is FAIL · at most 2 times"| w1s3');
  });

  test.each([
    ['a"]-->b', "a#34;#93;#45;#45;#62;b"],
    ["`<b>`|%%#1;", "#96;#60;b#62;#96;#124;#37;#37;#35;1#59;"],
    ["x\ndirection LR", "x direction#32;LR"],
    ["1. 計画-é", "1#46; 計画-é"],
    ["\u001b[2J", "#32;"],
  ])("keeps %j a label", (name, label) => {
    const workflow = { name: "end", doors: [], steps: [{ name }], transitions: [] };
    expect(mermaidView([workflow])[2]).toBe(`    w1s1["${label}"]`);
  });
});

describe("explain", () => {
  test("gives the line and the rule of a return and its maximum, in any spelling", () => {
    const home = new Home();
    const [{ transitions, evidence, notes }] = home.json(["workflows", "explain", "$Check", "/build"]).explanations;
    expect([transitions, notes]).toMatchObject([[{ from: "check", to: "build", back: true, max: 2 }], []]);
    expect(evidence.map(({ about, path, line }) => `${about} ${path}:${line}`).sort()).toEqual([
      "max .claude/skills/check/SKILL.md:3",
      "way .claude/skills/check/SKILL.md:3",
    ]);
    const { stdout } = home.escouade(["workflows", "explain", "check", "build"]);
    expect(stdout).toMatch(/The maximum from check to build\n {2}\S+SKILL.md:3\n {4}> If the verdict[^]*rule: \w/);
  });

  test("says that there is no way, and why a command is left out", () => {
    const home = new Home();
    expect(home.escouade(["workflows", "explain", "scope", "check"]).stdout).toContain("scope has no way to check");
    expect(home.json(["workflows", "explain", "/commit"]).explanations).toMatchObject([
      { kind: "alone", path: ".claude/commands/commit.md", notes: [home.json(["workflows"]).alone[0].why] },
    ]);
  });

  test.each([
    [["biuld"], "Did you mean build?"],
    [["check", "des"], "Did you mean design?"],
    [["nothing-like-it"], "`escouade workflows` lists them"],
  ])("refuses %j", (names, hint) => {
    expect(new Home().escouade(["workflows", "explain", ...names])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(hint),
    });
  });
});

describe("saved files", () => {
  function corrected(fixes) {
    const home = new Home();
    appendFileSync(home.json(["workflows", "--save"]).written[0], `fixes: ${JSON.stringify(fixes)}\n`);
    return home;
  }
  const notesOn = (home, ...names) => home.json(["workflows", "explain", ...names]).explanations[0].notes;

  test("are started only by --save, and left alone when nothing changed", () => {
    const home = new Home();
    home.escouade(["workflows"]);
    expect(existsSync(join(home.project, ".escouade"))).toBe(false);
    expect(home.escouade(["workflows", "--save"]).stdout).toMatch(/^Saved \.escouade.workflows.claude-scope\.yml$/m);
    expect(readdirSync(join(home.project, ".escouade/workflows"))).toEqual(["claude-scope.yml"]);
    expect(home.json(["workflows"]).written).toEqual([]);
  });

  test("a renamed step answers to its old name, and keeps its evidence", () => {
    const home = corrected({ steps: [{ name: "Frame", from: ["scope"] }] });
    const [{ name, notes, evidence }] = home.json(["workflows", "explain", "/scope", "design"]).explanations;
    expect([name, notes, evidence.map(({ text }) => text)]).toEqual([
      "Frame",
      ["The text calls it scope. Its name comes from a saved file or a correction."],
      [expect.stringContaining("Next step")],
    ]);
  });

  test("a removed step, and the way that bridges it, are said to be corrections", () => {
    const home = corrected({ removed: ["design"] });
    expect([notesOn(home, "design"), notesOn(home, "scope", "build")]).toEqual([
      ["The text makes it a step of scope, but a saved file or a correction sets the step aside."],
      ["The way from scope to build comes from a saved file or a correction, and not from the text."],
    ]);
  });

  test("a dismissed workflow is said to be set aside", () => {
    const home = corrected({ dismissed: true });
    expect(home.escouade(["workflows"]).stdout).toMatch(/^Every workflow of ~.shop is set aside/);
    expect(notesOn(home, "build")).toEqual([expect.stringContaining("sets that workflow aside")]);
  });

  test("a workflow whose text is not on this machine is said to come from its file", () => {
    const home = corrected({});
    rmSync(join(home.project, ".claude"), { recursive: true });
    expect(notesOn(home, "build")).toEqual([expect.stringContaining("no text on this machine declares it")]);
  });
});

describe("usage", () => {
  test.each([[["explian"]], [["explian", "build"]]])("helps with the mistyped verb in %j", (words) => {
    expect(new Home().escouade(["workflows", ...words])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Did you mean explain?"),
    });
  });

  test("takes a common option between the noun and the verb", () => {
    const home = new Home();
    const { explanations } = home.json(["workflows", "--project", home.project, "explain", "build"]);
    expect(explanations).toMatchObject([{ kind: "step", name: "build" }]);
  });

  test("lists the verbs under their noun, and not in the overall help", () => {
    const [overall, own] = [["--help"], ["workflows", "--help"]].map((args) => new Home().escouade(args).stdout);
    expect(overall.match(/^ {2}workflows.*/gm)).toHaveLength(1);
    expect(own).toMatch(/^Verbs:\n {2}explain /m);
    expect(widest(overall + own)).toBeLessThanOrEqual(80);
  });
});
