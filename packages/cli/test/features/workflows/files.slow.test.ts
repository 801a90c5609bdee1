import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onDisk, readWorkflows, saveWorkflows } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { describe, expect, test } from "vitest";
import { ENCODINGS, put, putAll } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { Home, way } from "../../../../engine/test/support/home.ts";

class Shop extends Home {
  folder = join(this.project, ".escouade", "workflows");

  get file() {
    return join(
      this.folder,
      readdirSync(this.folder).find((name) => name.endsWith(".yml")),
    );
  }

  get text() {
    return readFileSync(this.file, "utf8");
  }

  get onMachine() {
    return readdirSync(this.data, { recursive: true }).filter((path) => /^projects.*workflows.*yml$/.test(path));
  }

  save(start = true) {
    const program = Effect.flatMap(readWorkflows(new Map([[this.project, []]])), ({ byProject, problems }) => {
      const reading = byProject.get(this.project);
      return Effect.map(saveWorkflows(this.project, reading, { start }), (saved) => ({
        ...reading,
        ...saved,
        problems,
      }));
    });
    return this.run(Effect.provide(program, onDisk));
  }

  /** Runs a correction that must succeed. */
  fix(line) {
    const { status, stdout, stderr } = this.escouade(["workflows", ...line.split(" "), "--json"]);
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
    return JSON.parse(stdout);
  }

  play(...prompts) {
    this.session()
      .play(...prompts)
      .save();
    return this;
  }

  async way() {
    return (await this.replay()).sessions.map(way).join(" / ");
  }

  edit(from, to) {
    assert.notEqual(this.text.replace(from, to), this.text);
    put(this.file, this.text.replace(from, to));
  }
}

const saved = async (files) => {
  const shop = new Shop(files);
  await shop.save();
  return shop;
};
const stepsOf = ({ steps }) => steps.map(({ name, order }) => `${name}:${order}`).join(" ");

const waysOf = ({ transitions }) => transitions.map(({ from, to, back }) => `${from}${back ? "^" : ">"}${to}`).sort();
const chain = (...names) =>
  Object.fromEntries(
    names.map((name, at) => [
      `.claude/commands/${name}.md`,
      names[at + 1] ? `Next step: \`/${names[at + 1]}\`.` : "End.",
    ]),
  );

describe("saving", () => {
  test("nothing is written until it is asked for, and never by replay", async () => {
    const shop = new Shop().play("/build");
    expect((await shop.save(false)).written).toEqual([]);
    expect(existsSync(join(shop.project, ".escouade"))).toBe(false);
    mkdirSync(shop.folder, { recursive: true });
    await shop.replay();
    expect(readdirSync(shop.folder)).toEqual([]);
    expect((await shop.save(false)).written).toEqual([shop.file]);
  });

  test("the file has the shared layout, and nothing of this machine", async () => {
    const shop = await saved({
      ...SHOP,
      ".claude/agents/scout.md": "---\nname: scout\ndescription: See /home/al/x.md\n---\n",
    });
    expect(shop.text).toMatch(/^#.*\n#.*\n#.*schema\.json\nversion: 1\nworkflow:\n/);
    expect(shop.text.match(/(?<=^ {2})\w+/gm).join(" ")).toBe(
      "id name kind harness repo doors steps transitions stateFiles exit promptLoop",
    );
    expect(shop.text).toContain("description: See x.md");
    expect(shop.text).not.toMatch(/\/tmp|source:|line:|exists:|says:/);
  });

  test("an unrelated edit leaves it untouched", async () => {
    const shop = await saved();
    const { ino, mtimeMs } = statSync(shop.file);
    put(join(shop.project, ".claude/skills/check/SKILL.md"), `\n\n${SHOP[".claude/skills/check/SKILL.md"]}`);
    expect((await shop.save()).written).toEqual([]);
    expect(statSync(shop.file)).toMatchObject({ ino, mtimeMs });
  });

  test("comments and unknown keys outlast a rewrite", async () => {
    const shop = await saved();
    shop.edit("workflow:\n", "owner: ann # ask her\nworkflow:\n  refined: abc\n");
    shop.edit("      max: 2\n", "      # agreed in May\n      max: 2\n      colour: red\n");
    const check = ".claude/skills/check/SKILL.md";
    put(join(shop.project, check), SHOP[check].replace("2 times", "5 times"));
    expect((await shop.save(false)).written).toEqual([shop.file]);
    expect(shop.text).toContain("owner: ann # ask her\nworkflow:\n  refined: abc\n");
    expect(shop.text).toContain("      # agreed in May\n      max: 5\n      colour: red\n");
  });

  test.each([
    ["steps", SHOP, ["/build", "/check", "/build"], /^build check build\^$/],
    [
      "a prompt loop",
      { "PROMPT.md": "Do one task of `TODO.md`." },
      Array(2).fill("Do one task of `TODO.md`."),
      /^PROMPT\S* PROMPT\S*\+$/,
    ],
  ])("a teammate who has only the file follows %s", async (_, files, prompts, expected) => {
    const { text } = await saved(files);
    const other = new Shop({ ".escouade/workflows/a.yml": text }).play(...prompts);
    expect(await other.way()).toMatch(expected);
    expect((await other.save()).written).toEqual([]);
    expect(other.text).toBe(text);
  });

  test("a step that is a teammate's own skill stays in the file", async () => {
    const { ".claude/skills/check/SKILL.md": check, ...files } = SHOP;
    const shop = new Shop(files);
    put(join(shop.path, ".claude/skills/check/SKILL.md"), check);
    await shop.save();
    const other = new Shop({ ...files, ".escouade/workflows/a.yml": shop.text });
    expect(stepsOf((await other.save()).current[0])).toBe("scope:0 design:1 build:2 check:3");
    expect(other.text).toContain("max: 2");
  });

  test("a user's own workflow stays on the machine", async () => {
    const shop = new Shop({ ".planning/STATE.md": "Phase: 1 of 2", ".planning/PLAN.md": "- [ ] a" });
    putAll(shop.path, SHOP);
    await shop.save();
    expect([shop.onMachine.length, existsSync(shop.folder)]).toEqual([1, false]);
  });

  test("the setting keeps the repository's on the machine, and corrections follow it back", () => {
    const shop = new Shop();
    shop.fix("keep machine");
    shop.fix("rename build Make");
    expect([shop.onMachine.length, existsSync(shop.folder)]).toEqual([1, false]);
    shop.fix("keep repository");
    expect(shop.onMachine).toEqual([]);
    expect(shop.text).toContain("name: Make");
  });

  test.each([
    ["*\n", 1],
    ["workflows/\n", 1],
    ["*\n!workflows/\n", 1],
    ["*\n!workflows/\n!workflows/*\n", 0],
    ["tickets\n", 0],
  ])("a .gitignore of %j gives %i warning", async (text, count) => {
    expect((await new Shop({ ...SHOP, ".escouade/.gitignore": text }).save()).warnings).toHaveLength(count);
  });

  test("another program's file with the same doors is the same workflow", async () => {
    const shop = await saved();
    shop.edit(/ {2}id: .*\n {2}name: .*/, '  id: "|claude|other"\n  name: Theirs');
    shop.edit(/$/, "fixes: {steps: [{name: Draft, from: [scope, design]}]}\n");
    renameSync(shop.file, join(shop.folder, "claude-other.yml"));
    const { current, written } = await shop.save();
    expect(current.map((one) => `${one.name} ${stepsOf(one)}`)).toEqual(["Theirs Draft:0 build:1 check:2"]);
    expect(written).toEqual([]);
  });
});

describe("a folder of several repositories", () => {
  function several() {
    const shop = new Shop({});
    rmSync(join(shop.project, ".git"), { recursive: true, force: true });
    for (const repo of ["api", "web"])
      putAll(join(shop.project, repo), { ...chain("plan", "build"), ".git/HEAD": "ref: refs/heads/main\n" });
    const inApi = (line) => shop.fix(`${line} --project ${join(shop.project, "api")}`);
    return { shop, inApi };
  }
  const outlines = ({ current }) => current.map((one) => `${one.repo} ${stepsOf(one)}`);

  test("a repository's corrections apply from above, and further ones join them", async () => {
    const { shop, inApi } = several();
    const [outer] = (await shop.save()).written;
    const [file] = inApi("rename build Make").written;
    const reading = await shop.save();
    expect([outlines(reading), reading.written]).toEqual([["api plan:0 Make:1", "web plan:0 build:1"], []]);
    expect(shop.fix(`rename plan Draft --workflow ${reading.current[0].id}`).written).toEqual([file]);
    expect(inApi("restore")).toMatchObject({ workflow: { repo: "", steps: [{ name: "Draft" }, { name: "Make" }] } });
    expect(readFileSync(outer, "utf8")).not.toContain("fixes:");
  });

  test("they hold while their file is in conflict", async () => {
    const { shop, inApi } = several();
    await shop.save();
    const [file] = inApi("rename build Make").written;
    await shop.save();
    put(file, `${readFileSync(file, "utf8")}>>>>>>> main\n`);
    const reading = await shop.save(false);
    expect(outlines(reading)).toEqual(["api plan:0 Make:1", "web plan:0 build:1"]);
    expect(reading.problems.map(({ path }) => path)).toEqual([file]);
  });

  test("corrections that they overrule are named", async () => {
    const { shop, inApi } = several();
    const [{ id }] = (await shop.save()).current;
    const [outer] = shop.fix(`rename plan Draft --workflow ${id}`).written;
    const [file] = inApi("rename build Make").written;
    const reading = await shop.save();
    expect(outlines(reading)[0]).toBe("api plan:0 Make:1");
    expect(reading.problems).toEqual([{ path: outer, reason: expect.stringContaining(file) }]);
  });
});

describe("bad files", () => {
  test.each(
    [
      ["merge-conflict markers (line 4)", "version: 1", "<<<<<<< HEAD\nversion: 1"],
      ["version 2, newer", "version: 1", "version: 2"],
      ["no version", "version: 1", ""],
      ["syntax is broken", "version: 1", "version: [1"],
      ["workflow.id (line 6)", / {2}id: .*/, '  id: ""'],
      ["fixes.dismised", /$/, "fixes: {dismised: true}\n"],
      ["limit of 2 MiB", /$/, `#${"x".repeat(2 ** 21)}`],
    ].map(([reason, ...edit]) => ({ reason, edit })),
  )("$reason: named, and left alone", async ({ reason, edit }) => {
    const shop = await saved();
    shop.edit(...edit);
    const { text, file } = shop;
    const { problems, current } = await shop.save();
    expect(problems).toEqual([{ path: file, reason: expect.stringContaining(reason) }]);
    expect(current).toHaveLength(1);
    expect(shop.escouade(["workflows", "dismiss"])).toMatchObject({ status: 1, stderr: expect.stringContaining(file) });
    expect([readdirSync(shop.folder).length, shop.text === text]).toEqual([1, true]);
  });

  test("corrections hold while their file is in conflict", async () => {
    const shop = new Shop().play("/build");
    shop.fix("rename build Make");
    shop.edit(/$/, ">>>>>>> main\n");
    expect(await shop.way()).toBe("Make");
  });

  test("a correction names the conflict, not the renamed step that it hides", () => {
    const shop = new Shop();
    shop.fix("rename build Make");
    shop.edit(/$/, ">>>>>>> main\n");
    expect(shop.escouade(["workflows", "max", "check", "Make", "7"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("merge-conflict markers"),
    });
  });

  test("of two files with one id, the copy is not read", async () => {
    const shop = await saved();
    const copy = put(join(shop.folder, "a-copy.yml"), shop.text);
    expect((await shop.save()).problems).toEqual([{ path: copy, reason: expect.stringContaining("repeats the id") }]);
  });

  test.each(Object.keys(ENCODINGS))("%s reads the same, and is not rewritten", async (name) => {
    const shop = await saved();
    put(shop.file, ENCODINGS[name](`${shop.text}fixes: {removed: [scope]}\n`));
    const { current, written } = await shop.save();
    expect([stepsOf(current[0]), written]).toEqual(["design:0 build:1 check:2", []]);
  });

  test.each([".escouade", ".escouade/workflows"])("nothing is written through a link at %s", async (link) => {
    const shop = new Shop();
    const elsewhere = putAll(join(shop.path, "elsewhere"), {});
    mkdirSync(join(shop.project, link, ".."), { recursive: true });
    symlinkSync(elsewhere, join(shop.project, link));
    expect((await shop.save()).warnings.join()).toContain("symbolic link");
    expect(shop.escouade(["workflows", "dismiss"]).status).toBe(1);
    expect(readdirSync(elsewhere)).toEqual([]);
  });
});

describe("corrections", () => {
  test.each([
    [["rename build Make"], "scope design Make check Make^"],
    [["rename build commit"], "scope design commit check commit^"],
    [["merge scope design --as Draft"], "Draft Draft build check build^"],
    [["order scope,design,check,build"], "scope design build check^ build"],
    [["remove design"], "scope - build check build^"],
    [["remove design", "add design --after scope"], "scope design build check build^"],
    [["max check build 0", "rename check Review"], "scope design build Review build^!"],
    [["dismiss"], "-"],
    [["dismiss", "restore"], "scope design build check build^"],
  ])("%j applies to the past", async (lines, expected) => {
    const shop = new Shop().play("/scope", "/design", "/build", "/check", "/build");
    await shop.replay();
    for (const line of lines) shop.fix(line);
    await shop.save();
    expect(await shop.way()).toBe(expected);
  });

  test("they apply to older versions, and after the project is gone", async () => {
    const shop = new Shop().play("/design", "/build");
    await shop.replay();
    put(join(shop.project, ".claude/commands/idea.md"), "Next step: `/scope`.");
    await shop.replay();
    shop.fix("rename build Make");
    rmSync(shop.project, { recursive: true });
    expect(await shop.way()).toBe("design Make");
  });

  test("signals move an agent, backwards and from outside too", async () => {
    const shop = new Shop();
    shop
      .session()
      .type("hello")
      .reply()
      .type("test it")
      .agent("tester")
      .write("docs/a/ADR.md")
      .skill("commit")
      .reply()
      .save();
    for (const line of ["signal check --agent tester", "signal design --file **/ADR.md", "add Ship --command commit"])
      shop.fix(line);
    expect(await shop.way()).toBe("- check design Ship");
  });

  test("a link back is a return, kept beside the shared file", async () => {
    const shop = new Shop().play("/scope", "/check", "/scope");
    shop.fix("link check scope");
    expect(await shop.way()).toBe("scope check scope^");
    expect(shop.text).not.toContain("fixes:");
    expect(JSON.parse(readFileSync(shop.file.replace(".yml", ".extras.json"), "utf8"))).toEqual({
      version: 1,
      links: [{ from: "check", to: "scope" }],
    });
  });

  test.each([
    ["plan build test ship", "Draft:0 build:1 test:2 ship:3"],
    ["build test ship", "build:0 test:1 ship:2"],
    ["idea plan build lint test ship", "idea:0 Draft:1 build:2 lint:3 test:4 ship:5"],
  ])("after a rename, the new steps of %s go where the text puts them", async (names, expected) => {
    const shop = new Shop(chain("plan", "build", "ship"));
    shop.fix("rename plan Draft");
    rmSync(join(shop.project, ".claude"), { recursive: true });
    putAll(shop.project, chain(...names.split(" ")));
    const [workflow] = (await shop.save()).current;
    expect([stepsOf(workflow), workflow.transitions.filter(({ back }) => back)]).toEqual([expected, []]);
    expect(stepsOf(shop.fix("rename ship Send").workflow)).toBe(expected.replace("ship", "Send"));
  });

  test.each([
    [["add Ship --command ship --after build"], "build>Ship plan>build"],
    [["add Lint --after plan"], "Lint>build plan>Lint plan>build"],
    [["add Tag", "add Push", "rename Tag Mark"], "Mark>Push build>Mark plan>build"],
    [["add Lint --after plan", "remove Lint"], "plan>build"],
  ])("%j leaves no step without a way in", (lines, expected) => {
    const shop = new Shop(chain("plan", "build"));
    expect(waysOf(lines.map((line) => shop.fix(line)).at(-1).workflow).join(" ")).toBe(expected);
  });

  test("a step added after one of two tied steps follows that one", async () => {
    const shop = await saved();
    rmSync(join(shop.project, ".claude"), { recursive: true });
    shop.edit("order: 3", "order: 2");
    const ways = waysOf(shop.fix("add Ship --after build").workflow);
    expect(ways.filter((one) => one.includes("Ship"))).toEqual(["build>Ship"]);
  });

  test("a rename leaves tied steps tied", async () => {
    const shop = await saved();
    rmSync(join(shop.project, ".claude"), { recursive: true });
    shop.edit("order: 3", "order: 2");
    expect(stepsOf(shop.fix("rename check Review").workflow)).toBe("scope:0 design:1 build:2 Review:2");
  });

  test("lone commands are made a workflow, which can be deleted", async () => {
    const shop = new Shop({ ".claude/commands/tag.md": "Tag it.", ".claude/commands/push.md": "Push it." });
    shop.play("/tag", "/push").fix("create tag,push --as Release");
    expect(await shop.way()).toBe("tag push");
    expect((await shop.save()).alone).toEqual([]);
    const { file } = shop;
    expect(shop.fix("delete").deleted).toEqual([file]);
    expect((await shop.save(false)).current).toEqual([]);
  });

  test.each([
    ["rename biuld x", 1, "Its steps are scope, design, build, check."],
    ["rename build check", 1, 'already a step "check"'],
    ["max build check 2", 1, "does not go back"],
    ["max check build many", 2, "a whole number or none"],
    ["signal build --file ../x", 2, "inside the project"],
    ["signal build", 2, "Give one of"],
    ["dismiss --workflow nope", 1, 'no workflow "nope"'],
    ["delete", 1, "no file to delete"],
  ])("%s is refused", (line, status, message) => {
    const shop = new Shop();
    expect(shop.escouade(["workflows", ...line.split(" ")])).toMatchObject({
      status,
      stderr: expect.stringContaining(message),
    });
    expect(existsSync(shop.folder)).toBe(false);
  });
});
