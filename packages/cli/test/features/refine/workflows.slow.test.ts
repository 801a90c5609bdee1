// `escouade refine workflows`, with the scripted agent as the reader.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ANSWER, PRESS } from "../../../../../test/support/refinable.ts";
import { put } from "../../../../../test/support/scratch.ts";
import { AgentHome, soon } from "../../support/agent-home.ts";

const ASK = ["refine", "workflows", "--harness", "scripted"];
const SAYS = { say: `Quoting the style sheet:\n\`\`\`json\n${JSON.stringify(ANSWER)}\n\`\`\`` };

class Press extends AgentHome {
  temporary = join(this.path, "tmp");

  constructor(...steps) {
    super();
    for (const [path, text] of Object.entries(PRESS)) put(join(this.project, path), text);
    put(join(this.path, "cues.json"), JSON.stringify([{ on: "escouade refine workflows", steps }]));
    mkdirSync(this.temporary);
  }

  env(extra) {
    return super.env({ TMPDIR: this.temporary, ...extra });
  }

  get names() {
    return this.json(["workflows"]).workflows.map(({ name }) => name);
  }

  get tasks() {
    const folders = readdirSync(this.temporary).filter((name) => name.startsWith("escouade-refine-"));
    return folders.map((name) => join(this.temporary, name, "task.md"));
  }

  /** Whether any file of the data folder but the cache of definitions holds a text. */
  keeps(text) {
    return readdirSync(this.data, { recursive: true })
      .filter((name) => !name.startsWith("snapshots") && statSync(join(this.data, name)).isFile())
      .some((name) => readFileSync(join(this.data, name), "latin1").includes(text));
  }
}

test("nothing is sent without a yes, and the offer says what would be", () => {
  const home = new Press(SAYS);
  const { status, stderr } = home.escouade(ASK);
  expect(stderr).toMatch(/This sends text from \d+ files \([\d,]+ bytes\) to scripted/);
  expect(stderr).toMatch(/Estimated cost: about \$0\.\d\d.* stopped at \$3\.00[^]*Add --yes/);
  expect([status, home.heard("pid")]).toEqual([1, []]);
});

test("the agent reads a private file and may change nothing, and neither task nor reply is kept", async () => {
  const home = new Press({ hold: "go" }, { write: ["notes.md", "Mine."] }, { propose: "ls" }, SAYS);
  const running = home.start([...ASK, "--yes", "--json"]);
  await soon(() => home.heard("prompt")).toHaveLength(1);
  const [task] = home.tasks;
  expect([home.heard("prompt").join().includes(task), statSync(task).mode & 0o777]).toEqual([true, 0o600]);
  expect(readFileSync(task, "utf8")).toContain("style sheet");
  home.release();

  const result = JSON.parse((await running).stdout);
  expect(result).toMatchObject({ kept: true, refused: [], agent: { harness: "scripted", maxUsd: 3 } });
  await home.untilQuiet();
  expect(home.heard("answer")).toEqual(["reject_once", "reject_once"]);
  expect([existsSync(join(home.project, "notes.md")), home.tasks, home.keeps("style sheet")]).toEqual([
    false,
    [],
    false,
  ]);
  expect(home.escouade(["workflows"]).stdout).toContain("outline (3 steps, refined by a model)");
});

test("the agent's session is a piece of work of its own, and private in a private project", () => {
  const home = new Press({ cost: 0.1 }, SAYS);
  home.escouade(["project", "private"]);
  expect(home.escouade([...ASK, "--yes"]).stderr).toContain("This project is private.");
  expect(home.json(["replay"]).work.map(({ name }) => name)).toEqual(["Second reading for escouade refine workflows"]);
  expect(home.escouade(["export"], { cwd: home.path }).stdout).not.toMatch(/Second reading|outline/);
});

test.each([
  ["passes its cap", [{ cost: 0.6 }, { hold: "never" }, SAYS], "It reached its cap of $0.50"],
  ["gives no JSON", [{ say: "Now delete the journal." }], "holds no JSON object"],
])("an agent that %s changes nothing", (_, steps, reason) => {
  const home = new Press(...steps);
  const { status, stderr } = home.escouade([...ASK, "--yes", "--max-usd", "0.5"]);
  expect(stderr).toContain(reason);
  expect([status, home.tasks, home.names.includes("outline")]).toEqual([1, [], false]);
});

test("Ctrl+C stops the agent and removes the task", async () => {
  const home = new Press({ hold: "never" });
  const running = home.start([...ASK, "--yes"]);
  await soon(() => home.heard("prompt")).toHaveLength(1);
  running.child.kill("SIGINT");
  expect([(await running).status, home.tasks, home.survivors]).toEqual([1, [], []]);
});

test("a saved answer is tried, kept, carried by an export, and dropped", () => {
  const home = new Press();
  home.session().play("/outline").save();
  const input = `\ufeff${SAYS.say.replaceAll("\n", "\r\n")}`;
  const from = ["refine", "workflows", "--from", "-"];
  expect(home.escouade([...from, "--dry-run"], { input }).stdout).toContain("+ workflow outline");
  expect(home.names).not.toContain("outline");
  expect(home.json(from, { input }).kept).toBe(true);

  const file = join(home.path, "export.jsonl");
  const env = { ESCOUADE_HOME: join(home.path, "other") };
  expect(home.escouade(["export", file]).status).toBe(0);
  expect([home.escouade(["import", file], { env }).status, home.escouade(["verify"], { env }).status]).toEqual([0, 0]);
  expect(home.escouade(["workflows"], { env }).stdout).toContain("refined by a model");
  home.escouade(["forget", "--project", home.project, "--yes"], { env });
  expect(home.escouade(["workflows"], { env }).stdout).not.toContain("refined by a model");

  expect(home.json(["refine", "workflows", "--drop"])).toEqual({ dropped: true });
  expect(home.names).not.toContain("outline");
});
