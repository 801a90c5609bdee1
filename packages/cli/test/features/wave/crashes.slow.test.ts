// The supervisor is killed at every step of a run, and the run must end as one that nothing disturbed.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { removeScratch } from "../../../../../test/support/scratch.ts";
import { processTable } from "../../../../engine/src/base/process/process-table.ts";
import { Saboteur, step } from "../../support/crashing-wave-home.ts";
import { agent, COMMIT, cue, PLAN_FILE, report, wavesOf, writes } from "../../support/wave-home.ts";

const until = (holds) => vi.waitUntil(holds, { timeout: 120_000, interval: 20 });
/** Done twice, it would leave two lines. */
const adds = (path, line) => ({ shell: `echo ${line} >> ${path}` });
const works = (id, ...more) => [{ hold: "go" }, adds(`src/${id}.txt`, id), ...more, COMMIT, report()];
const test_command = step("test", "! grep -rs broken src");

/** A script that is cut short cannot see what it has done, so they wait until the worktrees' steps are over. */
async function release(yard) {
  await until(() => yard.heard("prompt").length > 0 && ["A", "B"].every((id) => yard.prompts(id).length > 0));
  yard.release();
}

const PLAIN = { plan: { test_command }, cues: ["A", "B"].map((id) => cue(id, works(id))), meanwhile: release };

/** Both change the lockfile, the linter has something to fix, B turns the test red once, and the user commits meanwhile. */
const EVENTFUL = {
  plan: {
    test_command,
    lint_command: step("lint", "! grep -q untidy src/A.txt || echo tidy > src/A.txt"),
    escouade: { lockfiles: { "deps.lock": step("lock", "ls src > deps.lock") } },
  },
  cues: [
    cue("B", [...writes("src/B.txt"), report()], "fails once your branch is merged"),
    cue("A", works("A", adds("src/A.txt", "untidy"), { write: ["deps.lock", "A\n"] })),
    cue("B", works("B", adds("src/B.txt", "broken"), { write: ["deps.lock", "B\n"] })),
  ],
  async meanwhile(yard) {
    await until(() => yard.steps.length > 0);
    yard.out("commit --quiet --allow-empty -m Meanwhile");
    await release(yard);
  },
};

/** Both agents have done half of their work, and A has committed its half. */
const HALF_DONE = {
  plan: { waves: wavesOf([agent("A"), agent("B")]) },
  cues: ["A", "B"].flatMap((id) => {
    const rest = [{ hold: "go" }, adds(`src/${id}.txt`, "second"), COMMIT, report()];
    const half = [adds(`src/${id}.txt`, "first"), ...(id === "A" ? [COMMIT] : []), { run: ["true"] }];
    return [cue(id, rest, "repeat none of it"), cue(id, [...half, ...rest])];
  }),
  async meanwhile(yard, isKilled) {
    await until(() => yard.heard("ran").length === 2);
    if (isKilled) await yard.crash();
    if (isKilled) await until(() => yard.heard("supervisor").length > 0);
    yard.release();
  },
};

const isAboutLock = (warning) => /is left for you to commit.*index\.lock/s.test(warning);

async function play({ plan, cues, meanwhile }, moment, { harness = "loading", isKilled = false } = {}) {
  const yard = new Saboteur(moment, plan, cues);
  yard.commit({ "deps.lock": "old.txt\n", "src/old.txt": "old\n" });
  const go = async () => {
    const status = await yard.wave("run", PLAN_FILE, "--harness", harness, "--yes");
    if (status.needs) return status;
    // The command gives up on supervisors that die one after another, each within a second.
    expect(JSON.stringify(status)).toContain("The supervisor does not start");
    return go();
  };
  let [status] = await Promise.all([go(), meanwhile(yard, isKilled)]);
  // A lock that the user's own git could hold is theirs to remove, and the stop must name it.
  const locks = new Set();
  for (
    let lock;
    (lock = /(\/\S+\.(?:lock|new))'?: File exists/.exec(status.needs[0]?.reason)?.[1]);
    status = await go()
  ) {
    locks.add(relative(yard.project, lock));
    rmSync(lock);
  }
  // Such a lock does not hold up work that has landed: the plan's commit is left to the user.
  const [leftToUser, ...warnings] = [
    status.warnings.some(isAboutLock),
    ...status.warnings.filter((one) => !isAboutLock(one)),
  ];
  if (leftToUser) {
    for (const name of ["index", "HEAD", "refs/heads/main"]) rmSync(join(yard.project, ".git", `${name}.lock`));
    yard.out("commit --quiet --all -m 'docs: complete the plan export'");
  }
  const folder = join(yard.data, "worktrees");
  const marked = (await processTable.list()).filter(({ mark }) => mark?.startsWith(status.id));
  const ending = {
    outcome: status.outcome,
    needs: status.needs,
    history: yard.out("log --topo-order --format=%s").split("\n"),
    // The last commit is the plan's, which holds today's date.
    commit: yard.out("rev-parse HEAD~"),
    // Its reports are in the order that they came in.
    plan: yard
      .read(PLAN_FILE)
      .replace(/\d{4}-\d\d-\d\d/, "today")
      .split("\n")
      .toSorted(),
    uncommitted: yard.out("status --porcelain"),
    warnings,
    left: [...yard.leftovers, ...status.kept, ...readdirSync(folder), ...yard.survivors, ...marked],
    log: readFileSync(join(yard.data, "supervisor.log"), "utf8"),
  };
  const files = ["src/A.txt", "src/B.txt", "deps.lock"].filter((path) => existsSync(join(yard.project, path)));
  const agents = new Set(yard.heard("agent")).size;
  return {
    ending,
    locks: [...locks],
    leftToUser,
    agents,
    steps: yard.steps,
    files: files.map((path) => yard.read(path)),
  };
}

const CASES = {
  plain: () => play(PLAIN, "never"),
  eventful: () => play(EVENTFUL, "never"),
  halves: () => play(HALF_DONE, "never"),
  before: () => play(EVENTFUL, "before"),
  after: () => play(EVENTFUL, "after"),
  files: () => play(EVENTFUL, "files"),
  refs: () => play(PLAIN, "refs"),
  outlived: () => play(PLAIN, "outlived"),
  loading: () => play(HALF_DONE, "never", { isKilled: true }),
  scripted: () => play(HALF_DONE, "never", { isKilled: true, harness: "scripted" }),
};

const USERS_LOCKS = [".git/packed-refs.lock", ".git/packed-refs.new", ".git/HEAD.lock", ".git/refs/heads/main.lock"];

let runs;

/** The first test plays them all at once, since each spends much of its time waiting for the next supervisor. */
async function played(name) {
  runs ??= Object.fromEntries(Object.entries(CASES).map(([key, start]) => [key, start()]));
  await Promise.allSettled(Object.values(runs));
  // So many yards take longer to clear than a hook may.
  await removeScratch();
  return runs[name];
}

describe.skipIf(process.platform === "win32")("a run", { timeout: 400_000 }, () => {
  test("that nothing disturbs merges each branch once, and leaves nothing behind", async () => {
    const { ending, files, steps } = await played("eventful");
    expect(ending).toMatchObject({ outcome: "complete", uncommitted: "", left: [], log: "" });
    expect(files).toEqual(["tidy\n", "fine\n", "A.txt\nB.txt\nold.txt\n"]);
    expect(ending.history.filter((subject) => !/^(?:Work|Mine|Meanwhile)$/.test(subject))).toEqual([
      "docs: complete the plan export",
      "Merge branch 'main'",
      "style: apply the fixes of lint",
      "chore: make deps.lock again",
      "Merge branch 'escouade/export/wave1-agent-B'",
      "Merge branch 'escouade/export/wave1-agent-A'",
    ]);
    for (const kind of ["worktree add", "--no-ff", "--detach", "lint @", "--ff-only", "worktree remove", "-D"])
      expect(steps.join("\n")).toContain(kind);
    expect((await played("plain")).files).toEqual(["A\n", "B\n", "old.txt\n"]);
  });

  test.each([
    ["just before each step", "before", "eventful", []],
    ["just after each step", "after", "eventful", []],
    ["at each step, and its git goes on without it", "outlived", "plain", []],
    ["at each step with its git, which has written half of the files", "files", "eventful", [".git/index.lock"]],
    ["at each step with its git, which holds a branch's lock", "refs", "plain", USERS_LOCKS],
  ])("ends the same when its supervisor is killed %s", async (_, name, calm, locks) => {
    const run = await played(name);
    const undisturbed = await played(calm);
    expect(run.ending).toEqual(undisturbed.ending);
    expect(run.steps).toEqual(expect.arrayContaining(undisturbed.steps));
    expect(run.locks).toEqual(locks);
    expect(run.leftToUser).toBe(name === "refs");
  });

  test.each([
    ["in their sessions, where the harness can load them", "loading", 2],
    ["as new agents, where it cannot", "scripted", 4],
  ])("goes on in the worktrees of agents that a crash cut short: %s", async (_, name, agents) => {
    const run = await played(name);
    expect(run.ending).toEqual((await played("halves")).ending);
    expect(run).toMatchObject({ agents, files: ["first\nsecond\n", "first\nsecond\n", "old.txt\n"] });
  });
});
