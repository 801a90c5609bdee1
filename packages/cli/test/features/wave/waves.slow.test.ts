// Plans from end to end, on real repositories. Only the agents are scripted.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put, scratch } from "../../../../../test/support/scratch.ts";
import { readPlan } from "../../../../engine/src/project-files/plan/read.ts";
import { Home } from "../../../../engine/test/support/home.ts";
import { soon } from "../../support/agent-home.ts";
import { connect } from "../../support/mcp-client.ts";
import {
  agent,
  agentIn,
  COMMIT,
  cue,
  does,
  PLAN_FILE,
  report,
  WaveHome,
  wavesOf,
  writes,
} from "../../support/wave-home.ts";

const ALONE = { waves: wavesOf([agent("A")]) };
const SENT_BACK = "You are sent back";
const planOf = (yard) => readPlan(join(yard.project, PLAN_FILE));

test("scaffolds, then two waves, land on the branch that the run began on, with every report in the plan", async () => {
  const deviation =
    "interface_deviations: [{ description: It gives bytes, downstream_action_required: true, affects: [C] }]";
  const yard = new WaveHome(
    {
      interface_contracts: [{ name: "encode", definition: "encode(order): string", location: "src/A.txt" }],
      scaffolds: [{ file_path: "src/types.txt", contents: "Order" }],
      waves: wavesOf([agent("A"), agent("B", ["src/B.txt"], { harness: "scripted", model: "large" })], [agent("C")]),
      ours: { kept: true },
    },
    [
      cue("scaffold", writes("src/types.txt")),
      cue("A", [{ run: ["ls", "src"] }, ...writes("src/A.txt"), report(`status: complete\n${deviation}`)]),
      cue("C", [{ run: ["ls", "src"] }, ...does("C")]),
    ],
  );
  const before = yard.out("rev-parse main");
  yard.out("switch --quiet -c feature");
  yard.commit({ "src/mine.txt": "" });

  const run = await yard.go();
  expect(run).toMatchObject({ outcome: "complete", exit: 0, kept: [], landed: [{ branch: "feature" }] });
  expect(yard.heard("ran").map(({ stdout }) => stdout.trim().split("\n"))).toEqual([
    ["mine.txt", "types.txt"],
    ["A.txt", "B.txt", "mine.txt", "types.txt"],
  ]);
  expect([yard.out("status --porcelain"), yard.out("rev-parse main"), yard.leftovers, yard.survivors]).toEqual([
    "",
    before,
    [],
    [],
  ]);
  expect(yard.out("log --merges --format=%s").match(/\w+(?=')/g)).toEqual(["C", "B", "A", "scaffold"]);
  expect(yard.heard("model")).toEqual(["large"]);

  const [first] = yard.prompts("A");
  expect(first.match(/^## \d/gm)).toHaveLength(9);
  expect(first).toMatch(/## 2\. [^#]*### encode[^]*## 3\. /);
  expect(yard.prompts("C")[0]).toMatch(/## 3\. [^]*encode\(order\)[^]*> It gives bytes[^]*## 4\. /);

  const { reports, isComplete, isScaffolded } = planOf(yard);
  expect([isComplete, isScaffolded, [...reports.keys()].sort()]).toEqual([true, true, ["A", "B", "C"]]);
  expect(reports.get("B")).toMatchObject({ commit: agentIn(run, "B").commit, filesCreated: ["src/B.txt"] });
  expect(yard.read(PLAN_FILE)).toMatch(/^# Written by a person\.[^]*ours: {"kept":true}/);
  const { sessions, plans, findings } = yard.json(["replay"]);
  expect([sessions.length, findings]).toEqual([4, []]);
  expect(plans).toMatchObject([
    { outcome: "complete", sessions: expect.arrayContaining(sessions.map(({ id }) => id)) },
  ]);

  expect(await yard.go()).toMatchObject({ outcome: "complete", exit: 0 });
  expect(yard.heard("prompt")).toHaveLength(4);
});

test("a plan's commands are shown, and nothing runs, until it is reviewed", async () => {
  const yard = new WaveHome({ test_command: "touch $HOME/ran", escouade: { setup: "touch $HOME/ran-too" } });
  const { stderr, ...run } = await yard.wave("run", PLAN_FILE, "--harness", "loading");
  expect(run).toMatchObject({ outcome: "blocked", exit: 1, needs: [{ kind: "review" }] });
  expect(stderr).toMatch(/set-up: touch \$HOME\/ran-too\n *test: touch \$HOME\/ran\n/);
  expect([readdirSync(yard.path).filter((name) => /ran|heard/.test(name)), yard.leftovers]).toEqual([[], []]);
});

test("a Markdown plan is run and brought up to date", async () => {
  const yard = new WaveHome();
  const table = "| File | Agent | Wave |\n|---|---|---|\n| src/A.txt | A | 1 |\n| src/B.txt | B | 1 |";
  const agents = "### Agent A - One\n\nWrite A.\n\n### Agent B - Two\n\nWrite B.";
  const text = `# Export\n\nVerdict: SUITABLE\ntest_command: test -f src/B.txt\n\n## File Ownership\n\n${table}\n\n## Wave 1\n\n${agents}\n`;
  put(join(yard.project, "IMPL-export.md"), text.replaceAll("\n", "\r\n"));
  expect(await yard.wave("run", "IMPL-export.md", "--harness", "loading", "--yes")).toMatchObject({
    outcome: "complete",
  });
  for (const id of "AB") expect(yard.read("IMPL-export.md")).toContain(`Agent ${id} - Completion Report\r\n`);
  expect(yard.out("status --porcelain")).toBe("?? IMPL-export.md");
});

test("waves whose commits are on the branch already are skipped, and a report alone proves nothing", async () => {
  const waves = wavesOf([agent("A")], [agent("B")]);
  const yard = new WaveHome({ waves });
  const completion_reports = {
    A: { status: "complete", commit: yard.out("rev-parse --short HEAD") },
    B: { status: "complete", commit: "4be1c07" },
  };
  yard.plan({ waves, completion_reports });
  expect(await yard.go()).toMatchObject({ outcome: "complete" });
  expect([yard.prompts("A").length, yard.prompts("B").length]).toEqual([0, 1]);
});

describe("reports", () => {
  test("come by tool, in the last message or in the agent's copy of the plan, which is never merged", async () => {
    const inCopy = (id) => ({
      append: [PLAN_FILE, `completion_reports: { ${id}: { status: complete, notes: From ${id} } }\n`],
    });
    const yard = new WaveHome({ waves: wavesOf(["A", "B", "C", "D"].map((id) => agent(id))) }, [
      cue("A", [...writes("src/A.txt"), { tool: ["wave_report", { status: "complete", notes: "From A" }] }]),
      cue("B", [inCopy("B"), ...writes("src/B.txt")]),
      cue("C", [inCopy("C"), ...writes("src/C.txt")]),
      cue("D", [...writes("src/D.txt"), inCopy("D")]),
    ]);
    expect(await yard.go()).toMatchObject({ outcome: "complete", kept: [] });
    expect(Array.from(planOf(yard).reports.values(), ({ notes }) => notes).sort()).toEqual([
      "From A",
      "From B",
      "From C",
      "From D",
    ]);
    expect([yard.heard("prompt").length, yard.out(`log --format=%s -- ${PLAN_FILE}`)]).toEqual([
      4,
      "docs: complete the plan export\nMine",
    ]);
  });

  test("one agent's does not stand for another's: a silent one is sent back twice, then held", async () => {
    const yard = new WaveHome({}, [
      cue("A", writes("src/A.txt")),
      cue("A", [{ say: "It is done." }], SENT_BACK),
      cue("A", [report()], "go on with your task"),
    ]);
    const head = yard.out("rev-parse HEAD");
    const run = await yard.go();
    expect(run).toMatchObject({ outcome: "blocked", exit: 1, needs: [{ kind: "no-report", agent: "A" }] });
    expect([yard.prompts("A").length, agentIn(run, "B").status, yard.out("rev-parse HEAD"), yard.survivors]).toEqual([
      3,
      "reported",
      head,
      [],
    ]);
    expect(yard.read(PLAN_FILE)).toContain("BLOCKED");

    yard.cue([cue("A", [report()], "Another agent began this task")]);
    expect(await yard.wave("run")).toMatchObject({ outcome: "complete" });
    expect(yard.prompts("B")).toHaveLength(1);
  });

  test("uncommitted work is sent back, and so is a planned file that .gitignore hides", async () => {
    const yard = new WaveHome({ waves: wavesOf([agent("A", ["src/A.txt", "out/A.txt"])]) }, [
      cue("A", [{ write: ["src/A.txt", "a"] }, { write: ["out/A.txt", "a"] }, report()]),
      cue("A", [{ shell: "git add --force out" }, COMMIT], "not committed: src/A.txt, out/A.txt"),
    ]);
    yard.commit({ ".gitignore": "out\n", "src/old.txt": "" });
    expect(await yard.go()).toMatchObject({ outcome: "complete" });
    expect(yard.read("out/A.txt")).toBe("a");
  });
});

describe("failures", () => {
  const failing = (type) => [report(`status: blocked\nfailure_type: ${type}\nnotes: Pin the parser.`)];
  const always = (steps) => [cue("A", steps, "")];

  test.each([
    ["transient", 3, "Try again"],
    ["fixable", 2, "Apply that fix.\n\n> Pin the parser."],
    ["timeout", 2, "only what your task cannot go without"],
    ["escalate", 1, "Do your task"],
  ])("%s is given %i turns", async (type, turns, words) => {
    const yard = new WaveHome(ALONE, always(failing(type)));
    expect(await yard.go()).toMatchObject({
      outcome: "blocked",
      needs: [{ kind: type, reason: expect.stringContaining("Pin the parser.") }],
    });
    expect([yard.prompts("A").length, yard.prompts("A").at(-1)]).toEqual([turns, expect.stringContaining(words)]);
    expect(planOf(yard).reports.get("A")).toMatchObject({ status: "blocked", failureType: type });
  });

  test("the plan's reactions override that", async () => {
    const yard = new WaveHome(
      { ...ALONE, reactions: { transient: { action: "pause" } } },
      always(failing("transient")),
    );
    expect([(await yard.go()).outcome, yard.prompts("A").length]).toEqual(["blocked", 1]);
  });

  test("an agent that dies or falls silent is replaced in its worktree", async () => {
    const successor = (id) => cue(id, [COMMIT, report()], "Another agent began this task");
    const yard = new WaveHome(
      {},
      [
        successor("A"),
        successor("B"),
        cue("A", [{ write: ["src/A.txt", "first"] }, { exit: 3 }]),
        cue("B", [{ write: ["src/B.txt", "first"] }, { hold: "never" }]),
      ],
      { silenceMinutes: 0.08 },
    );
    const { outcome, stderr } = await yard.go();
    expect([outcome, yard.read("src/A.txt"), yard.read("src/B.txt")]).toEqual(["complete", "first", "first"]);
    expect(stderr).toMatch(/A: tried again \(transient\)[^]*B: tried again \(timeout\)/);
  });

  test("needs_replan goes back to the planner, and the new plan to a person", async () => {
    const yard = new WaveHome({}, [cue("A", failing("needs_replan"))]);
    const revised = yard
      .read(PLAN_FILE)
      .replace('"Write A.","files":["src/A.txt"', '"Pin it.","files":["src/A.txt","parser.txt"');
    yard.cue([
      cue("planner", [{ say: `\`\`\`yaml\n${revised}\`\`\`` }], ""),
      cue("A", [...writes("parser.txt"), report()], "Pin it."),
      cue("A", failing("needs_replan")),
    ]);
    expect(await yard.go()).toMatchObject({ outcome: "blocked", revision: { valid: true } });
    expect(await yard.wave("run")).toMatchObject({ outcome: "blocked", needs: [{ kind: "review" }] });
    expect(await yard.wave("run", "--yes")).toMatchObject({ outcome: "complete" });
    expect([yard.read("parser.txt"), yard.prompts("B").length]).toEqual(["fine\n", 1]);
  });
});

describe("checks", () => {
  const THREE = wavesOf([agent("A"), agent("B"), agent("C")]);

  test("the branch that turns the merged result red is named, though one before it needed a peer", async () => {
    const test_command = "{ test ! -f src/A.txt || test -f src/B.txt; } && ! grep -rs broken src";
    const yard = new WaveHome({ waves: THREE, test_command }, [
      cue("C", does("C", "mended"), "> src/C.txt:broken"),
      cue("C", does("C", "broken")),
    ]);
    const { outcome, stderr } = await yard.go();
    expect([outcome, stderr.match(/\w(?=: its branch turns)/g), yard.read("src/C.txt")]).toEqual([
      "complete",
      ["C"],
      "mended",
    ]);
    expect(yard.out("log --merges --oneline").split("\n")).toHaveLength(3);
  });

  test("a branch that stays red never reaches the user's branch", async () => {
    const again = [{ append: ["src/A.txt", "broken\n"] }, COMMIT, report()];
    const yard = new WaveHome({}, [
      cue("A", again, "fails once your branch is merged"),
      cue("A", does("A", "broken\n")),
    ]);
    const head = yard.out("rev-parse HEAD");
    expect(await yard.go()).toMatchObject({
      outcome: "blocked",
      needs: [{ kind: "red", agent: "A", reason: expect.stringContaining("src/A.txt:broken") }],
    });
    expect([yard.out("rev-parse HEAD"), existsSync(join(yard.project, "src/B.txt"))]).toEqual([head, false]);
  });

  test("no agent is blamed for a command that failed before, and the plan can be mended", async () => {
    const yard = new WaveHome({ test_command: "echo no runner; false" });
    expect(await yard.go()).toMatchObject({
      needs: [{ kind: "red", agent: null, reason: expect.stringContaining("no runner") }],
    });
    put(join(yard.project, PLAN_FILE), yard.read(PLAN_FILE).replace("; false", ""));
    expect([(await yard.go()).outcome, yard.heard("prompt").length]).toEqual(["complete", 2]);
  });

  test("a gate before the merge runs on each branch, an optional one warns, a fixer's changes are kept and stubs are named", async () => {
    const gates = [
      {
        type: "build",
        command: "test $(ls src | wc -l) = 2 && ! grep -r unbuilt src",
        required: true,
        timing: "pre-merge",
      },
      { type: "audit", command: "false", required: false },
      { type: "format", command: "for f in src/*; do echo tidy >> $f; done", fix: true },
    ];
    const yard = new WaveHome({ quality_gates: { gates } }, [
      cue("B", does("B", "TODO\n"), "fails on your branch"),
      cue("B", does("B", "unbuilt")),
    ]);
    yard.commit({ "src/old.txt": "TODO\n" });
    const { outcome, warnings } = await yard.go();
    expect([outcome, ...["A", "B", "old"].map((id) => yard.read(`src/${id}.txt`))]).toEqual([
      "complete",
      "fine\ntidy\n",
      "TODO\ntidy\n",
      "TODO\n",
    ]);
    expect(warnings).toEqual(["Wave 1 may have left stubs in src/B.txt.", "The optional gate `false` fails."]);
  });

  test("each worktree gets the set-up and the ignored files, and a lockfile is made again", async () => {
    const escouade = { setup: "cp .env made", copy: [".env"], lockfiles: { "deps.lock": "ls src > deps.lock" } };
    const locking = (id) =>
      cue(id, [
        { run: ["cat", "made"] },
        { write: ["deps.lock", id] },
        { write: [`src/${id}.txt`, id] },
        { shell: "git add src deps.lock && git commit -m Work" },
        report(),
      ]);
    const yard = new WaveHome({ escouade, test_command: "grep KEY made" }, [locking("A"), locking("B")]);
    yard.commit({ ".gitignore": ".env\n", ".env": "KEY", "deps.lock": "" });
    expect(await yard.go()).toMatchObject({ outcome: "complete", kept: [] });
    expect([yard.heard("ran").map(({ stdout }) => stdout), yard.read("deps.lock")]).toEqual([
      ["KEY", "KEY"],
      "A.txt\nB.txt\n",
    ]);
  });
});

describe("during a wave", () => {
  const working = (yard, id) =>
    soon(() => existsSync(join(yard.path, "heard.jsonl")) && yard.prompts(id).length).toBeGreaterThan(0);

  test("agents settle an interface, and a deviation reaches a peer that has reported, and the plan", async () => {
    const deviation = { description: "The field is errorCount", affects: ["B"] };
    const yard = new WaveHome({}, [
      cue("A", [{ hold: "go" }, { tool: ["wave_deviation", deviation] }, ...does("A")]),
      cue("B", writes("src/B.txt", "errorCount"), "> The field is errorCount"),
      cue("B", [{ tool: ["wave_message", { to: "A", text: "Which name?" }] }, ...does("B")]),
    ]);
    const running = yard.go();
    await soon(() => yard.read(PLAN_FILE)).toContain("completion_reports");
    yard.release();
    expect([(await running).outcome, yard.read("src/B.txt")]).toEqual(["complete", "errorCount"]);
    expect(yard.heard("tool").map(({ messages }) => messages)).toEqual([
      [],
      [expect.stringMatching(/^Agent B writes.*\n> Which name\?$/)],
    ]);
    expect(planOf(yard).reports.get("A").deviations).toMatchObject([deviation]);
  });

  test("a stuck agent is redirected, another replaced, and neither's files can change", async () => {
    const yard = new WaveHome({}, [
      cue("A", does("A"), "Write the file and stop"),
      { ...cue("B", does("B")), model: "large" },
      ...["A", "B"].map((id) => cue(id, [{ chatter: true }])),
    ]);
    const running = yard.go();
    await Promise.all([working(yard, "A"), working(yard, "B")]);
    const plan = yard.read(PLAN_FILE);
    put(join(yard.project, PLAN_FILE), plan.replace("src/B.txt", "src/other.txt"));
    expect((await yard.go()).error).toMatch(/Wave 1 is under way.*\(I1\)/);
    put(join(yard.project, PLAN_FILE), plan);

    expect(yard.escouade(["wave"]).stdout).toMatch(/Wave 1 +A +working[^]*B +working/);
    expect((await yard.wave("redirect", "Z", "Stop")).error).toContain("Those at work are A, B.");
    await yard.wave("redirect", "A", "Write the file and stop.");
    await yard.wave("replace", "B", "--model", "large");
    expect([(await running).outcome, yard.survivors]).toEqual(["complete", []]);
  });

  test("its own commit is no gate, but a push and a commit elsewhere are, and a peer's file is refused", async () => {
    const yard = new WaveHome(ALONE);
    const elsewhere = `git -C ${yard.project} commit -am x`;
    yard.cue([
      cue("A", [
        ...writes("src/A.txt"),
        { write: ["src/B.txt", ""] },
        { propose: "git push" },
        { propose: elsewhere },
        report(),
      ]),
    ]);
    expect(await yard.go()).toMatchObject({
      outcome: "blocked",
      needs: [{ kind: "gate", reason: expect.stringContaining("git push") }],
    });
    await yard.wave("approve");
    expect(await yard.wave("run")).toMatchObject({
      needs: [{ kind: "gate", reason: expect.stringContaining("git -C") }],
    });
    expect((await yard.wave("approve", "A", "g1")).error).toContain('A waits at no gate "g1"');
    await yard.wave("deny", "A");
    expect((await yard.wave("run")).outcome).toBe("complete");
    expect(yard.heard("answer").map((answer) => answer.split("_")[0])).toEqual([
      "allow",
      "allow",
      "reject",
      "allow",
      "reject",
    ]);
  });
});

test("a plan can span repositories, whose worktrees are siblings as they are", async () => {
  const waves = wavesOf([agent("A"), agent("B")]);
  const file_ownership = [
    { file: "src/A.txt", agent: "A", wave: 1, repo: "shop" },
    { file: "src/B.txt", agent: "B", wave: 1, repo: "api" },
  ];
  const yard = new WaveHome({
    waves,
    file_ownership,
    test_command: "test -f ../shop/src/A.txt -a -f ../api/src/B.txt",
  });
  expect(await yard.go()).toMatchObject({
    outcome: "blocked",
    violations: [{ rule: "repository", message: expect.stringContaining("api is not at") }],
  });

  const api = join(yard.path, "api");
  yard.out("init --quiet --initial-branch=trunk ../api");
  yard.commit({ README: "" }, api);
  expect(await yard.go()).toMatchObject({ outcome: "complete", landed: [{ branch: "main" }, { branch: "trunk" }] });
  expect([yard.out("ls-files src"), yard.out("ls-files src", api)]).toEqual(["src/A.txt", "src/B.txt"]);
});

test("an agent leads over MCP, with the user's review, and can neither report nor accept for its agents", async () => {
  const yard = new WaveHome(ALONE, [cue("A", does("A"), "Write it, then."), cue("A", [report("status: blocked")])]);
  const lead = await connect(yard, yard.project, ["--tools", "waves"]);
  const plan = { plan: PLAN_FILE, harness: "loading" };
  expect(lead.tools.map(({ name }) => name)).not.toContain("wave_report");
  expect(await lead.ask("check_plan", { plan: PLAN_FILE })).toMatchObject({ valid: true });
  const { state, review } = await lead.ask("run_plan", { ...plan, reviewed: "yes" });
  expect([state, review.commands]).toEqual(["not started", [{ kind: "test", command: "! grep -rs broken src" }]]);
  expect(await lead.ask("run_plan", { ...plan, reviewed: review.id })).toMatchObject({ state: "running" });
  const blocked = await lead.ask("wait_for_plan");
  expect(blocked).toMatchObject({ outcome: "blocked", needs: [{ kind: "escalate" }] });

  const asLead = yard.escouade(["wave", "accept", "A"], { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "lead" } });
  expect(asLead.stderr).toContain("(I6)");
  const asAgent = yard.escouade(["wave", "abandon"], { env: { ESCOUADE_AGENT_ID: agentIn(blocked, "A").agent } });
  expect([asAgent.status, (await lead.ask("get_plan_status")).outcome]).toEqual([1, "blocked"]);

  await lead.ask("direct_wave_agent", { agent: "A", action: "redirect", text: "Write it, then." });
  expect(await lead.ask("wait_for_plan")).toMatchObject({ outcome: "complete" });
});

test("the demo sends one agent back and names another's red branch, and leaves only its repository", async () => {
  const home = new Home();
  const TMPDIR = scratch();
  const { status, stdout, stderr } = await home.start(["wave", "run", "--demo"], { env: { TMPDIR } });
  expect([status, stdout]).toEqual([0, expect.stringContaining("The work of 4 agents is on main")]);
  expect(stderr).toMatch(/scripted[^]*A: sent back[^]*B: its branch turns[^]*wave 2 merged and verified/);
  expect(readdirSync(TMPDIR).map((stage) => readdirSync(join(TMPDIR, stage)))).toEqual([["shop"]]);
  expect(readdirSync(home.path)).not.toContain(".escouade");
});
