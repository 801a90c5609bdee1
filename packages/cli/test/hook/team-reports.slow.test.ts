// Claude Code's `TeammateIdle` and `TaskCompleted` hooks, as child processes on real repositories.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put } from "../../../../test/support/scratch.ts";
import { Home } from "../../../engine/test/support/home.ts";

const YAML = `title: Cards
feature_slug: cards
verdict: SUITABLE
test_command: npm test
waves:
  - number: 1
    agents:
      - { id: A, task: Write the ledger., files: [src/a.js] }
      - { id: B, task: Write the form., files: [src/b.js] }
`;
const MARKDOWN = `# Cards

## Suitability Assessment

Verdict: SUITABLE
test_command: npm test

## File Ownership

| File | Agent | Wave | Depends On |
|---|---|---|---|
| src/a.js | A | 1 | |
| src/b.js | B | 1 | |

## Wave 1

### Agent A - Card ledger

Write the ledger.

### Agent B - Form

Write the form.
`;
const FORMS = {
  yaml: { text: YAML, report: (id, lines) => `completion_reports:\n  ${id}: { ${lines.join(", ")} }\n` },
  md: {
    text: MARKDOWN,
    report: (id, lines) =>
      `\n### Agent ${id} - Completion Report\n\n\`\`\`yaml type=impl-completion-report\n${lines.join("\n")}\n\`\`\`\n`,
  },
};
const LEAVES = { status: 0, stdout: "", stderr: "" };
const sentBack = (words) => ({ status: 2, stdout: "", stderr: expect.stringContaining(words) });

class Team extends Home {
  #teams = 0;

  constructor(form = "yaml") {
    const file = `docs/IMPL/IMPL-cards.${form}`;
    super({ [file]: FORMS[form].text });
    Object.assign(this, { file, form: FORMS[form] });
    this.git("init", "-q");
    this.git("add", ".");
    this.git("commit", "-qm", "Plan");
  }

  worktree(branch) {
    const path = join(this.project, ".claude/worktrees", branch);
    this.git("worktree", "add", "-q", "-b", branch, path);
    return path;
  }

  report(checkout, id, ...lines) {
    put(join(checkout, this.file), this.form.text + this.form.report(id, lines));
  }

  /** Each is of a new team, whose send-backs are not used up. */
  payload(fields) {
    const team = { session_id: "lead", team_name: `team-${this.#teams++}`, cwd: this.project };
    return JSON.stringify({ ...team, hook_event_name: "TeammateIdle", teammate_name: "wave1-agent-A", ...fields });
  }

  hook(fields, env) {
    const { status, stdout, stderr } = this.escouade(["hook", "claude"], { input: this.payload(fields), env });
    return { status, stdout, stderr };
  }
}

describe.each(["yaml", "md"])("with a plan in %s", (form) => {
  test("only its own report, with a status, lets a teammate leave", () => {
    const team = new Team(form);
    team.report(team.project, "B", "status: complete");
    expect(team.hook()).toEqual(sentBack("Agent A has no completion report"));
    expect(team.hook({ teammate_name: "wave1-agent-B" })).toEqual(LEAVES);
    team.report(team.project, "A", "verification: PASS");
    expect(team.hook({ hook_event_name: "TaskCompleted" })).toEqual(sentBack("with a status"));
    team.report(team.project, "A", "status: complete", "verification: FAIL");
    expect(team.hook()).toEqual(sentBack("its verification says FAIL"));
    team.report(team.project, "A", "status: blocked", "failure_type: escalate", "verification: FAIL");
    expect(team.hook()).toEqual(LEAVES);
  });

  test("a report in its worktree counts, once its work is committed", () => {
    const team = new Team(form);
    const worktree = team.worktree("saw/cards/wave1-agent-A");
    expect(team.hook()).toEqual(sentBack(join(worktree, team.file)));
    team.report(worktree, "A", "status: complete");
    put(join(worktree, "src/a.js"), "");
    expect(team.hook()).toEqual(sentBack(`uncommitted work in ${worktree}: src/a.js.`));
    team.git("-C", worktree, "add", "src");
    team.git("-C", worktree, "commit", "-qm", "Ledger");
    expect(team.hook()).toEqual(LEAVES);
  });
});

test("in the main checkout, only its own files are its uncommitted work", () => {
  const team = new Team();
  team.report(team.project, "A", "status: complete");
  put(join(team.project, "src/b.js"), "");
  expect(team.hook()).toEqual(LEAVES);
  put(join(team.project, "src/a.js"), "");
  expect(team.hook()).toEqual(sentBack(": src/a.js."));
});

test("knows the agent by its name, its task, its role or its worktree", () => {
  const team = new Team("md");
  const task = (task_subject) => ({ hook_event_name: "TaskCompleted", teammate_name: undefined, task_subject });
  const agentIn = (fields) => /^Agent (\w+) has no/.exec(team.hook(fields).stderr)?.[1];
  const cases = [
    [{ teammate_name: "agent-b-form" }, "B"],
    [{ teammate_name: "b" }, "B"],
    [{ teammate_name: "card-ledger" }, "A"],
    [{ teammate_name: "ada", cwd: team.worktree("wave1-agent-B") }, "B"],
    [task("Wave 1 Agent B: the form"), "B"],
    [task("[A] Ledger"), "A"],
    [task("Spawn Agent A"), undefined],
    [{ teammate_name: "agent-builder" }, undefined],
    [{ teammate_name: "wave2-agent-Z" }, undefined],
  ];
  expect(cases.map(([fields]) => agentIn(fields))).toEqual(cases.map(([, id]) => id));
});

test("of several plans it takes the one that the branch names, and else the newest", () => {
  const team = new Team();
  put(join(team.project, "docs/IMPL/IMPL-later.yaml"), YAML.replace("cards", "later"));
  expect(team.hook()).toEqual(sentBack("IMPL-later.yaml"));
  team.worktree("polywave/cards/wave1-agent-A");
  expect(team.hook()).toEqual(sentBack("IMPL-cards.yaml"));
});

test("sends an agent back twice at most, over both hooks", () => {
  const team = new Team();
  const statuses = [{}, { hook_event_name: "TaskCompleted" }, {}, { teammate_name: "agent-B" }].map(
    (fields) => team.hook({ team_name: "one", ...fields }).status,
  );
  expect(statuses).toEqual([2, 2, 0, 2]);
});

test.each([
  ["no plan", (team) => rmSync(join(team.project, "docs"), { recursive: true })],
  ["a complete plan", (team) => put(join(team.project, team.file), `${YAML}state: COMPLETE\n`)],
  ["a plan that is no YAML", (team) => put(join(team.project, team.file), "waves: [")],
  ["nowhere to count send-backs", (team) => put(join(team.data, "send-backs"), "")],
  ["a damaged repository", (team) => put(join(team.project, ".git/HEAD"), "")],
])("holds nobody with %s", (_, arrange) => {
  const team = new Team();
  arrange(team);
  expect(team.hook()).toMatchObject({ status: 0, stdout: "" });
});

test("leaves an agent that Escouade runs to its supervisor", () => {
  expect(new Team().hook({}, { ESCOUADE_AGENT_ID: "agent" })).toEqual(LEAVES);
});

test.skipIf(process.platform === "win32")("the installed hooks exit 2, with the reason on standard error", () => {
  const team = new Team();
  team.escouade(["install", "claude", "--yes"]);
  const { hooks } = JSON.parse(readFileSync(join(team.path, ".claude/settings.json"), "utf8"));
  const run = (event, fields) => {
    const input = team.payload({ hook_event_name: event, ...fields });
    return spawnSync("sh", ["-c", hooks[event][0].hooks[0].command], { input, env: team.env(), encoding: "utf8" });
  };
  for (const event of ["TeammateIdle", "TaskCompleted"]) expect(run(event)).toMatchObject(sentBack("Agent A has no"));
  expect(run("TeammateIdle", { teammate_name: "reviewer" })).toMatchObject(LEAVES);
});
