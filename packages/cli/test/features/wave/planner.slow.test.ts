// `escouade wave plan`, with the scripted agent as the planner.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { awaitPlanner, startPlanner } from "@escouade/engine/runtime";
import { describe, expect, test } from "vitest";
import { ENCODINGS, put } from "../../../../../test/support/scratch.ts";
import { MINUTE } from "../../../../engine/test/support/home.ts";
import { AgentHome, soon } from "../../support/agent-home.ts";

const ANSWERS = `suitability_assessment: |
  1. Files: yes. Two modules.
  2. Diagnosis: yes. No bug.
  3. Interfaces: yes. None.
  4. Progress: yes. All TO-DO.
  5. Gain: yes. Both are large.
`;

const planOf = ({ slug = "cards", answers = ANSWERS, a = "src/a.js", b = "src/b.js", last = "Wire them." } = {}) =>
  `title: Cards
feature_slug: ${slug}
verdict: SUITABLE
${answers}test_command: npm test
waves:
  - number: 1
    agents:
      - { id: A, task: Write the ledger., files: [${a}] }
      - { id: B, task: Write the form., files: [${b}] }
  - number: 2
    agents:
      - { id: C, task: ${last}, files: [src/c.js], dependencies: [A, B] }
`;
const PLAN = planOf();
const CLASH = planOf({ b: "src/a.js" });

const fenced = (text, form = "yaml") => ({ say: `Here it is.\n\n\`\`\`\`${form}\n${text}\`\`\`\`\n` });
const read = (path) => readFileSync(path, "utf8");

class Office extends AgentHome {
  plans = join(this.project, "docs/IMPL");

  /** What the planner does at first, and each time that it is sent back. */
  cue(first, again = []) {
    const cues = [
      { on: "was not accepted", steps: again },
      { on: "You are the planner", steps: first },
    ];
    put(join(this.path, "cues.json"), JSON.stringify(cues));
    return this;
  }

  async begin(request, parent = null) {
    const whole = { feature: "Gift cards", harness: "loading", ...request };
    return (await this.as(parent, (caller) => startPlanner(caller, whole))).id;
  }

  end(id) {
    return this.as(null, (caller) => awaitPlanner(caller, id, MINUTE));
  }

  async plan(request) {
    return this.end(await this.begin(request));
  }

  command(args, options) {
    return this.escouade(["wave", "plan", ...args, "--harness", "loading"], options);
  }

  task(id) {
    return read(join(this.data, "agents", id, "task.md"));
  }

  get sendBacks() {
    return this.heard("prompt").flatMap(([text]) => (text.includes("was not accepted") ? text : []));
  }
}

test("sends the planner back in its session, and writes the plan that validates", () => {
  const office = new Office().cue([fenced(CLASH)], [fenced(PLAN)]);
  const { status, stdout } = office.command(["-", "--json"], { input: "Gift cards\nwith a ledger" });
  const planning = JSON.parse(stdout);
  const path = join(office.plans, "IMPL-cards.yaml");
  expect(planning).toMatchObject({ verdict: "SUITABLE", valid: true, path, violations: [], status: "done" });
  expect(planning.waves[1]).toEqual({ number: 2, agents: [{ id: "C", files: ["src/c.js"] }] });
  expect(office.json(["wave", "check", path]).valid).toBe(true);
  expect(status).toBe(0);
  expect(read(path)).toBe(PLAN);
  expect(office.sendBacks).toEqual([expect.stringMatching(/- I1: .*src\/a\.js/)]);
  expect(office.heard("cwd")).toEqual([office.project]);
  expect(office.heard("name")[0]).toBe("planner");
  expect(office.task(planning.id)).toContain("## The request\n\nGift cards\nwith a ledger");
});

test("the example in the planner's prompt is a plan that is accepted at once", async () => {
  const office = new Office().cue([{ hold: "go" }]);
  office.git("init", "-q");
  const first = await office.begin();
  const [, example] = /````yaml\n([^]*?)````/.exec(office.task(first));
  await office.errand("cancel", first);
  expect(await office.end(first)).toMatchObject({ status: "canceled", valid: false, path: null });
  expect(await office.cue([fenced(example)]).plan()).toMatchObject({ valid: true, warnings: [] });
  expect(office.sendBacks).toEqual([]);
});

test("gives up after three send-backs, keeps the last draft, and leaves none in the project", () => {
  const office = new Office().cue([{ write: ["docs/IMPL/IMPL-cards.yaml", "waves: ["] }], [fenced(CLASH)]);
  const { status, stdout } = office.command(["Gift cards"]);
  expect(status).toBe(1);
  const [, draft] = /sent back 3 times\. Its last draft is in (\S+)\.\n {2}I1: /.exec(stdout);
  expect(read(draft)).toBe(CLASH);
  expect(office.sendBacks).toHaveLength(3);
  expect(readdirSync(office.plans)).toEqual([]);
});

test.each([
  ["a file under its slug", [{ write: ["docs/IMPL/IMPL-cards.yaml", PLAN] }, fenced("verdict: SUITABLE\n")]],
  ["a file under another name", [{ fs: ["docs/IMPL/IMPL-draft.yaml", PLAN] }]],
  ["a message with no fence", [{ say: PLAN }]],
  ["a message that quotes other code too", [fenced(PLAN), fenced("on: push\n")]],
])("takes the plan from %s", async (_, steps) => {
  const office = new Office().cue(steps);
  expect(read((await office.plan()).path)).toBe(PLAN);
  expect(readdirSync(office.plans)).toEqual(["IMPL-cards.yaml"]);
  expect(office.sendBacks).toEqual([]);
});

test("takes the plan from the planner's own folder, into the file that was named", async () => {
  const office = new Office().cue([{ hold: "go" }]);
  const id = await office.begin({ out: "plans/next.yml" });
  put(join(office.data, "agents", id, "plan.yaml"), PLAN);
  office.release();
  expect(await office.end(id)).toMatchObject({ valid: true, path: join(office.project, "plans/next.yml") });
  expect(read(join(office.project, "plans/next.yml"))).toBe(PLAN);
});

test("neither the planner nor the engine writes over another plan, and the planner writes no code", async () => {
  const writes = ["docs/IMPL/IMPL-cards.yaml", "src/a.js"].map((path) => ({ write: [path, PLAN] }));
  const office = new Office().cue([...writes, fenced(PLAN)]);
  const other = put(join(office.plans, "IMPL-cards.yaml"), "mine");
  put(join(office.plans, "complete/IMPL-cards-2.md"), "archived");
  const { path } = await office.plan();
  expect(path).toBe(join(office.plans, "IMPL-cards-3.yaml"));
  expect(read(path)).toContain("feature_slug: cards-3\n");
  expect(read(other)).toBe("mine");
  expect(existsSync(join(office.project, "src/a.js"))).toBe(false);
});

test.each([
  ["gives them", PLAN, PLAN],
  ["does not", planOf({ answers: "" }), planOf({ answers: "" })],
  ["breaks its plan", CLASH, planOf({ answers: "" })],
])("asks once for the five answers, and keeps a valid plan if the planner %s", async (_, second, kept) => {
  const office = new Office().cue([fenced(planOf({ answers: "" }))], [fenced(second)]);
  expect(read((await office.plan()).path)).toBe(kept);
  expect(office.sendBacks.filter((text) => text.includes("does not answer question 1"))).toHaveLength(1);
});

test("NOT_SUITABLE is a proper end, with the failed questions and the alternative", () => {
  const answers = ANSWERS.replace("yes. Two modules.", "no. It is all\n  in one file.");
  const office = new Office().cue([fenced(`verdict: NOT_SUITABLE\n${answers}  Alternative: One agent.\n`)]);
  const { status, stdout } = office.command(["Gift cards"]);
  expect(status).toBe(1);
  expect(stdout).toContain(".\n  Question 1 failed. Files: no. It is all in one file.\nAlternative: One agent.\n");
  expect(office.json(["agent", "list"]).agents).toMatchObject([{ role: "planner", status: "done" }]);
  expect(office.sendBacks).toEqual([]);
  expect(existsSync(office.plans)).toBe(false);
});

test("goes on after its supervisor dies in a send-back, and wakes its parent with the plan's place", async () => {
  const office = new Office().cue([fenced(CLASH)], [{ hold: "go" }, fenced(PLAN)]);
  const id = await office.begin({}, office.hookedParent());
  await soon(() => office.sendBacks.length).toBe(1);
  await office.crash();
  office.release();
  const { path } = await office.end(id);
  expect(read(path)).toBe(PLAN);
  expect(office.sendBacks[1]).toMatch(/cut short by a crash[^]*I1[^]*3 tries left/);
  expect([office.heard("prompt").length, office.heard("loaded").length]).toEqual([3, 1]);
  expect((await office.outcome(id)).result).toContain(`The plan is in ${path}`);
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "parent", prompt: "And?" });
  await soon(() => office.escouade(["hook", "claude"], { input }).stdout).toContain(`planner ${id}: done`);
});

test("a cap ends the send-backs", async () => {
  const planning = await new Office().cue([{ cost: 2 }, fenced(CLASH)], [fenced(PLAN)]).plan({ maxUsd: 1 });
  expect(planning).toMatchObject({ status: "failed", valid: false, reason: expect.stringContaining("cap of $1") });
});

test("--from quotes another framework's plan as data, whatever its encoding", async () => {
  const office = new Office().cue([fenced(PLAN)]);
  put(join(office.project, "tasks.md"), ENCODINGS["UTF-16 LE"]("# Tâches\n## Handing it in\n- [ ] T001 [P] Ledger\n"));
  const { id, valid } = await office.plan({ feature: undefined, from: "tasks.md" });
  expect(valid).toBe(true);
  expect(office.task(id)).toContain("\n> # Tâches\n> ## Handing it in\n> - [ ] T001 [P] Ledger\n");
});

describe("--revise", () => {
  const REPORTS = `completion_reports:
  A:
    status: complete
    mood: calm
  B:
    status: complete
  C:
    status: blocked
    failure_type: needs_replan
`;

  test("holds the planner to the slug and the complete waves, and keeps the reports and the old file", async () => {
    const revised = planOf({ last: "Wire them lazily." });
    const office = new Office().cue([fenced(planOf({ slug: "other", a: "src/z.js" }))], [fenced(revised)]);
    const path = put(join(office.plans, "IMPL-cards.yaml"), PLAN + REPORTS);
    const planning = await office.plan({ revise: path, feature: "C found a cycle." });
    expect(planning).toMatchObject({ valid: true, path });
    expect(office.sendBacks).toEqual([expect.stringMatching(/slug must stay cards[^]*Wave 1 is complete/)]);
    expect(office.task(planning.id)).toMatch(/> {5}failure_type: needs_replan[^]*Why it must change\n\nC found/);
    expect(read(path)).toContain("Wire them lazily.");
    expect(read(path)).toContain(REPORTS);
    expect(read(planning.oldPlanPath)).toBe(PLAN + REPORTS);
  });

  test("leaves a plan that was edited meanwhile", async () => {
    const office = new Office().cue([{ hold: "go" }, fenced(planOf({ last: "Theirs." }))]);
    const path = put(join(office.plans, "IMPL-cards.yaml"), PLAN);
    const id = await office.begin({ revise: path });
    await soon(() => office.heard("prompt").length).toBe(1);
    put(path, planOf({ last: "Mine." }));
    office.release();
    const { status, reason, draftPath } = await office.end(id);
    expect([status, reason]).toEqual(["failed", expect.stringContaining("was edited while the planner worked")]);
    expect([read(path), read(draftPath)]).toEqual([planOf({ last: "Mine." }), planOf({ last: "Theirs." })]);
  });

  test("keeps a Markdown plan in Markdown", async () => {
    const markdown = (task) => `# Cards

## Suitability Assessment

Verdict: SUITABLE
test_command: npm test

${ANSWERS.replace(/^.*\n/, "").replace(/^ +/gm, "")}
## File Ownership

| File | Agent | Wave | Depends On |
|---|---|---|---|
| src/a.js | A | 1 | |

## Wave 1

### Agent A - Ledger

${task}
`;
    const report =
      "### Agent A - Completion Report\n\n```yaml type=impl-completion-report\nstatus: blocked\nfailure_type: needs_replan\n```\n";
    const office = new Office().cue([fenced(PLAN)], [fenced(markdown("Write it in cents."), "markdown")]);
    const path = put(join(office.plans, "IMPL-cards.md"), `${markdown("Write it.")}\n${report}`);
    expect(await office.plan({ revise: path })).toMatchObject({ valid: true, path });
    expect(read(path)).toBe(`${markdown("Write it in cents.")}\n${report}`);
    expect(office.sendBacks).toEqual([expect.stringContaining("`markdown` block")]);
  });
});

test.each([
  [{ feature: " " }, "There is nothing to plan"],
  [{ from: "nowhere.md" }, /Cannot read .*nowhere\.md/],
  [{ from: "." }, "it is not a file"],
  [{ from: "large.md" }, "limit of 1 MiB"],
  [{ out: "notes.yaml" }, "exists already"],
  [{ out: "plan.txt" }, "must end in .yaml"],
  [{ revise: "notes.yaml" }, "is no plan that can be revised"],
])("refuses %o before anything is spent", async (request, message) => {
  const office = new Office();
  put(join(office.project, "notes.yaml"), "a: [");
  put(join(office.project, "large.md"), "x".repeat(2 ** 20 + 1));
  await expect(office.begin(request)).rejects.toThrow(message);
  expect(existsSync(join(office.data, "agents"))).toBe(false);
});
