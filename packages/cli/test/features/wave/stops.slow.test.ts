// What can go wrong around a plan. Each gets a stop with its reason, loses no work, and has a way on that works.
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Effect } from "effect";
import { describe, expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { startPlan } from "../../../../engine/src/control/wave/start.ts";
import { soon } from "../../support/agent-home.ts";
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
const stoppedBy = (kind, words) => ({
  outcome: "blocked",
  exit: 1,
  needs: [{ kind, reason: expect.stringContaining(words) }],
});
const stubborn = (id) => cue(id, [report()], "You are sent back");
const hook = (yard, name, script) =>
  chmodSync(put(join(yard.project, ".git/hooks", name), `#!/bin/sh\n${script}\n`), 0o755);

/** Runs a plan whose agent A waits, once it has committed, for `meanwhile`. */
async function during(yard, meanwhile) {
  yard.cue([cue("A", [...writes("src/A.txt"), { run: ["pwd"] }, { hold: "go" }, report()])]);
  const running = yard.go();
  await soon(() => yard.heard("ran")).toHaveLength(1);
  await meanwhile(yard.heard("ran")[0].stdout.trim());
  yard.release();
  return running;
}

async function finishes(yard) {
  expect(await yard.wave("run")).toMatchObject({ needs: [], outcome: "complete", exit: 0 });
  expect(yard.leftovers).toEqual([]);
}

describe("before anything is spent", () => {
  test.each([
    ["no-identity", "no identity", (yard) => put(join(yard.path, ".gitconfig"), "[user]\nuseConfigOnly = true\n")],
    ["no-branch", "on no branch", (yard) => yard.out("switch --quiet --detach")],
    ["uncommitted", "src/A.txt", (yard) => put(join(yard.project, "src/A.txt"), "Mine")],
    ["format", "line 2", (yard) => put(join(yard.project, PLAN_FILE), "title: x\nwaves: a: b\n")],
    ["I1", "src/A.txt", (yard) => yard.plan({ waves: wavesOf([agent("A"), agent("B", ["src/**"])]) })],
    ["repository", "git repository", (yard) => rmSync(join(yard.project, ".git"), { recursive: true })],
  ])("%s", async (kind, words, spoil) => {
    const yard = new WaveHome();
    spoil(yard);
    expect(await yard.go()).toMatchObject(stoppedBy(kind, words));
    expect(yard.heard("pid")).toEqual([]);
  });

  test("an agent's unknown harness is refused, with that agent's id", async () => {
    const yard = new WaveHome({ waves: wavesOf([agent("A"), agent("B", undefined, { harness: "clod" })]) });
    expect((await yard.go()).error).toMatch(/^Agent B of the plan: There is no harness "clod"\./);
  });

  test("other uncommitted changes stop the run, unless they are to be kept", async () => {
    const yard = new WaveHome(ALONE);
    yard.commit({ "notes.txt": "", "staged.txt": "" });
    for (const name of ["notes.txt", "staged.txt"]) put(join(yard.project, name), "Mine");
    yard.out("add staged.txt");
    expect(await yard.go()).toMatchObject(stoppedBy("uncommitted", "notes.txt"));
    expect([(await yard.go("--keep-changes")).outcome, yard.out("status --porcelain")]).toEqual([
      "complete",
      "M notes.txt\nM  staged.txt",
    ]);
  });
});

test("a command that another overtakes during its review joins that one's run", async () => {
  const yard = new WaveHome(ALONE, [cue("A", [{ hold: "go" }, ...does("A")])]);
  const rivals = [];
  const isReviewed = () =>
    Effect.promise(async () => {
      rivals.push(yard.go());
      await soon(() => yard.heard("pid")).toHaveLength(1);
      return true;
    });
  const { stream } = await yard.as(null, (caller) => startPlan(caller, PLAN_FILE, { harness: "loading", isReviewed }));
  yard.release();
  expect(await Promise.all(rivals)).toMatchObject([{ id: stream.state.opening.id, outcome: "complete" }]);
});

test("a plan that another run has written in is no change of the user's", async () => {
  const yard = new WaveHome(ALONE);
  const other = "docs/IMPL/IMPL-other.yaml";
  yard.routine.push(cue("B", does("B")));
  yard.commit({ [other]: JSON.stringify({ title: "Other", test_command: "true", waves: wavesOf([agent("B")]) }) });
  const first = await during(yard, async () =>
    expect(await yard.wave("run", other, "--harness", "loading", "--yes")).toMatchObject({ needs: [], exit: 0 }),
  );
  expect([first.outcome, yard.out("ls-files src"), yard.out("status --porcelain")]).toEqual([
    "complete",
    "src/A.txt\nsrc/B.txt",
    "",
  ]);
});

test("two plans that pass at the same moment both land", async () => {
  const together = (own, other) => `touch ~/${own}; until test -f ~/${other}; do sleep 0.05; done`;
  const yard = new WaveHome({ ...ALONE, test_command: together("A", "B") }, [cue("B", does("B"))]);
  const other = "docs/IMPL/IMPL-other.yaml";
  const plan = { title: "Other", test_command: together("B", "A"), waves: wavesOf([agent("B")]) };
  yard.commit({ [other]: JSON.stringify(plan) });
  // It keeps one landing open for long enough that the other would begin.
  hook(yard, "reference-transaction", "if grep -q ' refs/heads/main$' && test $1 = prepared; then sleep 0.5; fi");
  const runs = await Promise.all([yard.go(), yard.wave("run", other, "--harness", "loading", "--yes")]);
  expect([runs.map(({ needs }) => needs), yard.out("ls-files src"), yard.out("status --porcelain")]).toEqual([
    [[], []],
    "src/A.txt\nsrc/B.txt",
    "",
  ]);
});

describe("the user's branch", () => {
  test.each(["merge", "rebase"])("is in the middle of a %s, at the start and at the landing", async (name) => {
    const yard = new WaveHome(ALONE);
    // A tracked plan changes during the run, and git would begin no rebase.
    put(join(yard.project, ".git/info/exclude"), "docs\n");
    yard.out(`rm --quiet --cached ${PLAN_FILE} && git commit --quiet -m Untrack && git switch --quiet -c other`);
    yard.commit({ "notes.txt": "Theirs" });
    yard.out("switch --quiet main");
    yard.commit({ "notes.txt": "Ours" });
    const begin = () => expect(() => yard.out(`${name} other`)).toThrow("Command failed");
    const stopped = stoppedBy("unfinished", `in the middle of \`git ${name}\``);
    begin();
    expect(await yard.go("--keep-changes")).toMatchObject(stopped);
    yard.out(`${name} --abort`);
    expect(await during(yard, begin)).toMatchObject(stopped);
    yard.out(`${name} --abort`);
    await finishes(yard);
  });

  test("moves during a wave, and the checks meet both before it moves again", async () => {
    const yard = new WaveHome(ALONE);
    expect(await during(yard, () => yard.commit({ "src/mine.txt": "broken" }))).toMatchObject(
      stoppedBy("red", "src/mine.txt:broken"),
    );
    expect(existsSync(join(yard.project, "src/A.txt"))).toBe(false);
    yard.commit({ "src/mine.txt": "mended" });
    await finishes(yard);
    expect([yard.read("src/mine.txt"), yard.read("src/A.txt"), yard.out("status --porcelain")]).toEqual([
      "mended",
      "fine\n",
      "",
    ]);
  });

  test("conflicts, and is left as it was until a person has resolved that", async () => {
    const yard = new WaveHome(ALONE);
    const run = await during(yard, () => yard.commit({ "src/A.txt": "Mine\n" }));
    expect(run).toMatchObject(stoppedBy("conflict", "src/A.txt"));
    expect([yard.read("src/A.txt"), existsSync(join(yard.project, ".git/MERGE_HEAD"))]).toEqual(["Mine\n", false]);

    const [, command, worktree] = /`git (-C (\S+) merge \S+)`/.exec(run.needs[0].fix);
    expect(() => yard.out(command)).toThrow("Command failed");
    put(join(worktree, "src/A.txt"), "Both\n");
    expect(await yard.wave("run")).toMatchObject(stoppedBy("integration", "src/A.txt"));
    yard.commit({}, worktree);
    await finishes(yard);
    expect(yard.read("src/A.txt")).toBe("Both\n");
  });

  test("is left for another, and gets the work all the same", async () => {
    const yard = new WaveHome(ALONE);
    expect((await during(yard, () => yard.out("switch --quiet -c other"))).outcome).toBe("complete");
    expect([yard.out("branch --show-current"), yard.out("ls-files src"), yard.out("show main:src/A.txt")]).toEqual([
      "other",
      "",
      "fine",
    ]);
  });

  test("is rewritten, and its old commits do not come back unasked", async () => {
    const yard = new WaveHome(ALONE);
    yard.commit({ "secret.txt": "" });
    expect(await during(yard, () => yard.out("reset --quiet --keep HEAD~"))).toMatchObject(
      stoppedBy("branch-rewritten", "main"),
    );
    expect(yard.out("ls-files secret.txt")).toBe("");
  });

  test("has uncommitted changes in the way of the landing", async () => {
    const yard = new WaveHome({
      ...ALONE,
      test_command: "test -f $HOME/once || { touch $HOME/once; mkdir -p ~/shop/src; echo Mine > ~/shop/src/A.txt; }",
    });
    expect(await yard.go()).toMatchObject(stoppedBy("uncommitted", "src/A.txt"));
    expect(yard.read("src/A.txt")).toBe("Mine\n");
    rmSync(join(yard.project, "src/A.txt"));
    await finishes(yard);
  });
});

describe("an agent", () => {
  test("leaves an empty branch, which a person may accept", async () => {
    const yard = new WaveHome({}, [stubborn("A"), cue("A", [report()])]);
    expect(await yard.go()).toMatchObject(stoppedBy("empty-branch", "holds no work"));
    await yard.wave("accept", "A");
    await finishes(yard);
    expect(yard.out("ls-files src")).toBe("src/B.txt");
  });

  test("commits a stray file, and takes it back as its prompt says", async () => {
    const yard = new WaveHome(ALONE);
    const back = { shell: `git restore --source=${yard.out("rev-parse HEAD")} --staged --worktree -- stray.txt` };
    yard.cue([
      cue("A", [back, COMMIT], "does not own: stray.txt"),
      cue("A", [{ append: ["stray.txt", "x"] }, ...does("A")]),
    ]);
    expect([(await yard.go()).outcome, yard.out("ls-files stray.txt")]).toEqual(["complete", ""]);
  });

  test.each([
    ["stray-file", "src/B.txt", { run: ["sh", "-c", "mkdir src; echo x > src/B.txt"] }],
    [
      "stray-link",
      "src/a/keys",
      { run: ["sh", "-c", "mkdir -p src/a; ln -s ../../../.ssh src/a/keys; ln -s ../A.txt src/a/fine"] },
    ],
    ["stray-file", "src/a/types.txt", { append: ["src/a/types.txt", "changed"] }],
  ])("commits a %s, %s, and nothing is merged", async (kind, path, step) => {
    const scaffolds = path.includes("types") ? [{ file_path: path, contents: "Order", status: "committed" }] : [];
    const yard = new WaveHome({ scaffolds, waves: wavesOf([agent("A", ["src/A.txt", "src/a/**"])]) }, [
      stubborn("A"),
      cue("A", [step, ...does("A")]),
    ]);
    if (scaffolds.length > 0) yard.commit({ [path]: "" });
    expect(await yard.go()).toMatchObject(stoppedBy(kind, `: ${path}.`));
    expect(yard.out("log --all --merges")).toBe("");
  });

  test("is accepted with a peer's file, and the conflict is seen before any merge", async () => {
    const yard = new WaveHome({}, [
      stubborn("A"),
      cue("A", [{ write: ["src/A.txt", ""] }, { append: ["src/B.txt", "x"] }, COMMIT, report()]),
    ]);
    const { worktree } = agentIn(await yard.go(), "A");
    await yard.wave("accept", "A");
    await soon(async () => (await yard.wave("status")).needs).toMatchObject([
      { kind: "conflict", reason: expect.stringContaining("A and B have both changed src/B.txt") },
    ]);
    yard.out("rm --quiet src/B.txt && git commit --quiet -m Back", worktree);
    await finishes(yard);
    expect(yard.read("src/B.txt")).toBe("fine\n");
  });

  test("changes branch", async () => {
    const yard = new WaveHome(ALONE, [cue("A", [{ run: ["git", "switch", "-c", "mine"] }, ...does("A")])]);
    const run = await yard.go();
    expect(run).toMatchObject(stoppedBy("changed-branch", "is on mine"));
    yard.out(/`git ([^`]+)`/.exec(run.needs[0].fix)[1]);
    await finishes(yard);
    expect([yard.read("src/A.txt"), yard.prompts("A").length]).toEqual(["fine\n", 1]);
  });

  test("edits the main checkout: refused if it asks, and found if it does not", async () => {
    const yard = new WaveHome();
    const at = (name) => join(yard.project, name);
    yard.cue([
      cue("A", [{ write: [at("asked.txt"), ""] }, { write: [at("unasked.txt"), ""], unasked: true }, ...does("A")]),
      cue("B", [{ run: ["sh", "-c", `mkdir ${at("src")}; echo x > ${at("src/B.txt")}`] }, ...does("B")]),
    ]);
    expect(await yard.go()).toMatchObject(stoppedBy("main-checkout", "unasked.txt"));
    expect(existsSync(at("asked.txt"))).toBe(false);
    expect(await yard.wave("run")).toMatchObject(stoppedBy("checkout-changed", "src/B.txt"));
    rmSync(at("src/B.txt"));
    await finishes(yard);
  });
});

describe("a worktree", () => {
  test("that is deleted by hand is made again from its branch", async () => {
    const yard = new WaveHome(ALONE);
    const run = await during(yard, (worktree) => rmSync(join(worktree, "../.."), { recursive: true }));
    expect(run).toMatchObject(stoppedBy("worktree-gone", "safe on escouade/export/wave1-agent-A"));
    await finishes(yard);
    expect(yard.read("src/A.txt")).toBe("fine\n");
  });

  test("is not kept for what a gate has left in it", async () => {
    const command = "mkdir coverage; echo 1 > coverage/all; echo 2 >> notes.txt";
    const yard = new WaveHome({ ...ALONE, quality_gates: { gates: [{ type: "test", command, timing: "pre-merge" }] } });
    yard.commit({ "notes.txt": "" });
    expect([await yard.go(), yard.leftovers]).toMatchObject([{ outcome: "complete", kept: [] }, []]);
  });

  test("is kept if its submodule holds a commit that is nowhere else", async () => {
    const submodule = "-c protocol.file.allow=always submodule --quiet";
    const inside = { run: ["git", "-C", "lib", "commit", "--quiet", "--allow-empty", "-m", "Only here"] };
    const yard = new WaveHome(
      {
        waves: wavesOf([agent("A", ["lib"]), agent("B")]),
        escouade: { setup: `git ${submodule} update --init || true` },
      },
      [cue("A", [inside, COMMIT, report()])],
    );
    yard.out(`clone --quiet . ../lib && git ${submodule} add ../lib lib`);
    yard.commit();
    const run = await yard.go();
    const { worktree, branch } = agentIn(run, "A");
    expect(run).toMatchObject({ needs: [], outcome: "complete", kept: [worktree, branch] });
    expect(yard.out(`log -1 --format=%s ${yard.out("rev-parse main:lib")}`, join(worktree, "lib"))).toBe("Only here");
  });

  test("with unsaved work is kept after its merge", async () => {
    const yard = new WaveHome({ ...ALONE, test_command: "echo Late > ../../wave1-agent-A/shop/src/A.txt" });
    const run = await yard.go();
    const { worktree, branch } = agentIn(run, "A");
    expect(run).toMatchObject({ needs: [], outcome: "complete", kept: [worktree, branch] });
    expect(readFileSync(join(worktree, "src/A.txt"), "utf8")).toBe("Late\n");
  });

  test.each([
    [[], 3],
    [["--discard"], 0],
  ])("with work outlives `abandon` %j unless told, and the plan can be run afresh", async (flags, kept) => {
    const yard = new WaveHome({}, [cue("A", [{ write: ["src/A.txt", "Unsaved"] }, { chatter: true }])]);
    const running = yard.go();
    await soon(() => [yard.read(PLAN_FILE).includes("completion_reports"), yard.heard("answer").length]).toEqual([
      true,
      3,
    ]);
    const ending = await yard.wave("abandon", ...flags);
    expect([ending.outcome, ending.kept.length, yard.leftovers.length, (await running).exit, yard.survivors]).toEqual([
      "abandoned",
      kept,
      kept,
      1,
      [],
    ]);
    yard.cue([]);
    expect([(await yard.go()).outcome, yard.leftovers.length]).toEqual(["complete", kept]);
  });
});

test.each(["pre-merge-commit", "post-checkout"])(
  "a failing %s hook stops the run with what it said, and is never bypassed",
  async (name) => {
    const yard = new WaveHome();
    const head = yard.out("rev-parse HEAD");
    hook(yard, name, "echo 'The hook says no' >&2; exit 1");
    expect(await yard.go()).toMatchObject(stoppedBy("git", "The hook says no"));
    expect([yard.out("rev-parse HEAD"), yard.leftovers.length]).toEqual([head, name === "post-checkout" ? 0 : 6]);
    hook(yard, name, "");
    await finishes(yard);
  },
);

test("a failing set-up stops the run before its agent starts", async () => {
  const yard = new WaveHome({ ...ALONE, escouade: { setup: "test -f $HOME/online" } });
  expect([await yard.go(), yard.heard("pid")]).toMatchObject([stoppedBy("set-up", "ended with status 1"), []]);
  yard.release("online");
  await finishes(yard);
});

test("a plan that is spoilt during the run is not written over, and nothing is merged without it", async () => {
  const yard = new WaveHome(ALONE);
  const path = join(yard.project, PLAN_FILE);
  const plan = yard.read(PLAN_FILE);
  expect(await during(yard, () => put(path, "waves: [\n"))).toMatchObject(stoppedBy("plan-file", "IMPL-export.yaml"));
  expect([yard.read(PLAN_FILE), yard.out("log --all --merges")]).toEqual(["waves: [\n", ""]);
  put(path, plan);
  await finishes(yard);
});

test("a run whose plan has been deleted can be abandoned, and its work is kept", async () => {
  const yard = new WaveHome(ALONE);
  expect(await during(yard, () => rmSync(join(yard.project, PLAN_FILE)))).toMatchObject(
    stoppedBy("plan-file", "no such file"),
  );
  expect(await yard.wave("abandon")).toMatchObject({
    outcome: "abandoned",
    kept: ["escouade/export/wave1-agent-A"],
    warnings: [expect.stringContaining("no such file")],
  });
});

test("a likely stub is named as its file is spelt", async () => {
  const yard = new WaveHome({ waves: wavesOf([agent("A", ["src/é.txt"])]) }, [
    cue("A", [...writes("src/é.txt", "TODO\n"), report()]),
  ]);
  expect((await yard.go()).warnings).toContain("Wave 1 may have left stubs in src/é.txt.");
});
