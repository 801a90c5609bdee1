// A git repository with a plan in it, whose agents are scripted.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { put } from "../../../../test/support/scratch.ts";
import { AgentHome } from "./agent-home.ts";

export const PLAN_FILE = "docs/IMPL/IMPL-export.yaml";

export const agent = (id, files = [`src/${id}.txt`], more = {}) => ({ id, task: `Write ${id}.`, files, ...more });

/** Each argument is the agents of one wave. */
export const wavesOf = (...waves) => waves.map((agents, index) => ({ number: index + 1, agents }));

export const report = (fields = "status: complete") => ({ say: `Done.\n\n\`\`\`yaml\n${fields}\n\`\`\`` });
export const COMMIT = { shell: "git add --all && git commit --quiet -m Work" };
export const writes = (path, text = "fine\n") => [{ write: [path, text] }, COMMIT];
export const does = (id, text) => [...writes(`src/${id}.txt`, text), report()];

/** What an agent does at its first turn, or at one whose prompt holds `on`. */
export const cue = (name, steps, on = "## 0. Isolation check") => ({ name, on, steps });

export class WaveHome extends AgentHome {
  constructor(plan = {}, cues = [], settings = {}) {
    super(settings);
    const waves = plan.waves ?? wavesOf([agent("A"), agent("B")]);
    this.routine = waves.flatMap(({ agents }) => agents.map(({ id }) => cue(id, does(id))));
    this.cue(cues);
    this.plan({ ...plan, waves });
    put(join(this.path, ".gitconfig"), "[user]\nname = Test\nemail = test@example.test\n");
    this.git("init", "--quiet", "--initial-branch=main");
    this.commit();
  }

  /** JSON is YAML too. */
  plan(fields) {
    const plan = {
      title: "Export",
      feature_slug: "export",
      verdict: "SUITABLE",
      test_command: "! grep -rs broken src",
      ...fields,
    };
    const lines = Object.entries(plan).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    put(join(this.project, PLAN_FILE), `# Written by a person.\n${lines.join("\n")}\n`);
  }

  cue(cues) {
    put(join(this.path, "cues.json"), JSON.stringify([...cues, ...this.routine]));
  }

  /** What git prints, in the project or in another folder. */
  out(line, cwd = this.project) {
    return execFileSync("sh", ["-c", `git ${line}`], { cwd, env: this.env(), encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit(files = {}, cwd = this.project) {
    for (const [path, text] of Object.entries(files)) put(join(cwd, path), text);
    this.out("add --all && git commit --quiet -m Mine", cwd);
  }

  read(path) {
    return readFileSync(join(this.project, path), "utf8");
  }

  /** Its exit status, its document and what it wrote to standard error. */
  async wave(...args) {
    const { status: exit, stdout, stderr } = await this.start(["wave", ...args, "--json"]);
    return { ...JSON.parse(stdout), exit, stderr };
  }

  go(...flags) {
    return this.wave("run", PLAN_FILE, "--harness", "loading", "--yes", ...flags);
  }

  prompts(name) {
    const lines = readFileSync(join(this.path, "heard.jsonl"), "utf8").split("\n").slice(0, -1).map(JSON.parse);
    return lines.flatMap((entry) => (entry.name === name && entry.prompt) || []);
  }

  /** The run's branches and worktrees that are still there. */
  get leftovers() {
    const worktrees = this.out("worktree list --porcelain")
      .match(/^worktree .*/gm)
      .slice(1);
    return [
      ...this.out("for-each-ref --format='%(refname:short)' refs/heads/escouade").split("\n").filter(Boolean),
      ...worktrees,
    ];
  }
}

export const agentIn = ({ waves }, id) => waves.flatMap(({ agents }) => agents).find((one) => one.id === id);
