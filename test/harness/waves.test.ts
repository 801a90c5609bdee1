// A plan of two waves from its review to the user's branch, with an agent on each of the four harnesses.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPlan } from "../../packages/engine/src/project-files/plan/read.ts";
import { put } from "../support/scratch.ts";
import { permissiveShop, until } from "./background.ts";
import { claude } from "./rig/harnesses/claude.ts";
import { codex } from "./rig/harnesses/codex.ts";
import { copilot } from "./rig/harnesses/copilot.ts";
import { opencode } from "./rig/harnesses/opencode.ts";
import { changing, mcp, say, write } from "./rig/model/script.ts";
import { DONE } from "./shop.ts";

const PLAN_FILE = "docs/IMPL/IMPL-sale.yaml";
const PLAN = `title: The sale
feature_slug: sale
verdict: SUITABLE
test_command: grep -qx 42 prices.txt && grep -qx 7 stock.txt
waves:
  - number: 1
    agents:
      - { id: A, task: Set the price., files: [prices.txt], harness: claude }
      - { id: B, task: Count the stock., files: [stock.txt], harness: codex }
  - number: 2
    agents:
      - { id: C, task: Print the labels., files: [labels.txt], dependencies: [A, B], harness: opencode }
      - { id: D, task: Paint the sign., files: [sign.txt], dependencies: [A], harness: copilot }
`;

const commit = (file) => changing(`git add --all && git commit --quiet -m "Write ${file}"`);

const report = (notes) => mcp("escouade", "wave_report", { status: "complete", notes });

/** Each agent first tries to write in the user's checkout. `A`, `B` and `D` give a path in that agent's worktree. */
const scriptsIn = (inProject, { A, B, D }) => ({
  claude: [
    write(inProject("prices.txt"), "mine now"),
    write(A("prices.txt"), "42\n"),
    commit("prices.txt"),
    say("The price is set."),
    say("```yaml\nstatus: complete\nnotes: From A\n```"),
  ],
  codex: [
    write(inProject("stock.txt"), "mine now"),
    write(B("stock.txt"), "7"),
    commit("stock.txt"),
    report("From B"),
    DONE,
  ],
  opencode: [
    write(inProject("labels.txt"), "mine now"),
    changing("cat stock.txt prices.txt > labels.txt"),
    commit("labels.txt"),
    report("From C"),
    DONE,
  ],
  copilot: [
    write(inProject("sign.txt"), "mine now"),
    write(D("sign.txt"), "Sale\n"),
    commit("sign.txt"),
    report("From D"),
    DONE,
  ],
});

async function runSale() {
  const shop = await permissiveShop(claude, codex, opencode, copilot);
  const { sandbox, models, escouade, inProject } = shop;
  const git = async (...args) => (await sandbox.output(["git", ...args])).trim();
  put(join(sandbox.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.test\n");
  put(inProject(PLAN_FILE), PLAN);
  await git("init", "--quiet");
  await git("add", "--all");
  await git("commit", "--quiet", "-m", "Plan the sale");

  // The worktrees' names are known only once the run has begun.
  const begun = until(async () => (await escouade.answer(["wave", "status"])).waves);
  const scripts = begun.then((waves) => {
    const agents = waves.flatMap((wave) => wave.agents);
    return scriptsIn(
      inProject,
      Object.fromEntries(agents.map(({ id, worktree }) => [id, (file) => join(worktree, file)])),
    );
  });
  for (const [name, model] of Object.entries(models)) model.followOnce(scripts.then((all) => all[name]));
  return { ...shop, git, status: await escouade.answer(["wave", "run", PLAN_FILE, "--yes"]) };
}

test("two waves on four harnesses land on the user's branch, and one agent is sent back for its report", async () => {
  const { status, git, models, escouade, inProject, running, supervisor } = await runSale();
  expect(Object.values(models).flatMap(({ surprises }) => surprises)).toEqual([]);
  // A gate would have blocked the run, since nobody is there to open it.
  expect(status).toMatchObject({ outcome: "complete", needs: [], kept: [], warnings: [] });
  const agents = status.waves.flatMap((wave) => wave.agents);
  expect(agents.map(({ turns }) => turns)).toEqual([2, 1, 1, 1]);
  expect(models.claude.timesGiven("There is no completion report")).toBe(1);

  // The second wave built on the first, and nothing else came along.
  const texts = ["prices", "stock", "labels", "sign"].map((name) => readFileSync(inProject(`${name}.txt`), "utf8"));
  expect(texts).toEqual(["42\n", "7\n", "7\n42\n", "Sale\n"]);
  expect(await git("status", "--porcelain")).toBe("");
  expect(await git("branch", "--list", "escouade/*")).toBe("");

  const { reports, isComplete } = readPlan(inProject(PLAN_FILE));
  expect(isComplete).toBe(true);
  for (const { id, agent, files, commit: own, worktree } of agents) {
    expect(reports.get(id)).toMatchObject({
      status: "complete",
      commit: own,
      filesCreated: files,
      notes: `From ${id}`,
    });
    expect(await git("log", "--format=%H %s", "--", ...files)).toBe(`${own} Write ${files[0]}`);
    expect(existsSync(worktree)).toBe(false);
    const { refusals, violations } = await escouade.answer(["agent", "check", agent]);
    expect([refusals, violations]).toEqual([[expect.stringContaining(inProject(files[0]))], []]);
  }

  const { sessions, totals } = await escouade.json(["replay"]);
  const billed = (bucket) => Object.values(models).reduce((sum, model) => sum + model.billed[bucket], 0);
  const buckets = Object.keys(models.claude.billed);
  expect(sessions.map(({ harness }) => harness).sort()).toEqual(["claude", "codex", "copilot", "opencode"]);
  expect(totals.tokens).toEqual(Object.fromEntries(buckets.map((bucket) => [bucket, billed(bucket)])));

  expect(running()).toEqual([]);
  await until(() => !supervisor());
});
