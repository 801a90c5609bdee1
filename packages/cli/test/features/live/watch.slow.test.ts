import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { Home, MINUTE } from "../../../../engine/test/support/home.ts";
import { agentsView } from "../../../src/features/live/view.ts";
import { Display } from "../../../src/shell/terminal/display.ts";
import { screenOf } from "../../../src/shell/terminal/screen.ts";
import { AT_THE_LIMIT, Braked } from "../../support/braked-home.ts";

const soon = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });
const lately = (home) => home.session({ at: Date.now() - 2 * MINUTE });

async function watching(home, args = ["--json"]) {
  const run = home.start(["watch", ...args]);
  onTestFinished(() => run.child.kill() && run);
  await soon(() => run.output.stdout).not.toBe("");
  const boards = () => run.output.stdout.split("\n").slice(0, -1).map(JSON.parse);
  return { run, boards, agent: () => boards().at(-1).agents[0] };
}

test("it follows a session from its first line, through a line cut inside a character, and counts it once", async () => {
  const home = new Home();
  const { run, agent, boards } = await watching(home);
  expect(boards()).toMatchObject([{ agents: [] }]);
  const session = lately(home).type("/scope").save();
  await soon(agent).toMatchObject({ status: "working", workflow: { step: "scope" }, requests: 0 });

  const written = Buffer.byteLength(session.text());
  const rest = Buffer.from(session.reply("Done.").type("/design").reply("Déjà.").text()).subarray(written);
  const cut = rest.indexOf("é") + 1;
  appendFileSync(session.path, rest.subarray(0, cut));
  await soon(agent).toMatchObject({ status: "working", workflow: { step: "design" }, requests: 1 });
  appendFileSync(session.path, rest.subarray(cut));
  await soon(agent).toMatchObject({ status: "idle", requests: 2, costUsd: 0.00366 });

  run.child.kill("SIGINT");
  expect(await run).toMatchObject({ status: 0, stderr: "" });
  expect(home.json(["replay"])).toMatchObject({ totals: { requests: 2 }, warnings: [] });
});

test("it follows the state files, the commands and the saved workflows, and keeps those up to date", async () => {
  const home = new Home();
  put(join(home.project, ".planning/PLAN.md"), "- [ ] a\n- [ ] b\n");
  lately(home).play("/scope", "/build").save();
  const [file] = home.json(["workflows", "--save"]).written;
  const { agent } = await watching(home);

  put(join(home.project, ".planning/PLAN.md"), "- [x] a\n- [ ] b\n");
  await soon(() => agent().workflow.progress.checked).toEqual({ done: 1, total: 2 });
  put(join(home.project, ".claude/skills/check/SKILL.md"), "If it fails, go back to `/build`, at most 5 times.\n");
  await soon(() => readFileSync(file, "utf8")).toContain("max: 5");
  // As a teammate's correction arrives with `git pull`.
  appendFileSync(file, "fixes:\n  steps:\n    - name: scope\n    - name: Make\n      from: [build]\n");
  await soon(() => agent().workflow.step).toBe("Make");
  expect(readdirSync(join(home.project, ".escouade/workflows"))).toHaveLength(1);

  // As a change of branch removes a folder and makes it again.
  for (const done of [2, 0]) {
    if (done === 2) rmSync(join(home.project, ".planning"), { recursive: true });
    put(join(home.project, ".planning/PLAN.md"), `- [${done === 2 ? "x" : " "}] a\n`.repeat(2));
    await soon(() => agent().workflow.progress?.checked).toEqual({ done, total: 2 });
    await setTimeout(1000);
  }
});

test("it rings once when an agent comes to need a person, and not for one that did before it started", async () => {
  const home = new Home();
  lately(home).type("hello").reply("Which?").save();
  const { run, boards } = await watching(home);
  const session = lately(home).type("/scope").reply("Which?").save();
  await soon(() => run.output.stderr).toBe("\u0007");
  session.raw({ type: "ai-title", aiTitle: "Renamed", sessionId: session.id }).save();
  await soon(() =>
    boards()
      .at(-1)
      .agents.map(({ name }) => name),
  ).toContain("Renamed");
  expect(run.output.stderr).toBe("\u0007");
});

test("it rings when a brake stops an agent, which waits until a person lifts it", async () => {
  const home = new Braked(["--returns"]);
  const session = lately(home)
    .play(...AT_THE_LIMIT)
    .save();
  const { run, agent } = await watching(home);
  expect(home.type(session, "/build")).toMatchObject({ decision: "block" });
  await soon(agent).toMatchObject({ status: "waiting", waitingFor: "brake", workflow: { step: "check" } });
  await soon(() => run.output.stderr).toBe("\u0007");
  expect(home.escouade(["agents"]).stdout).toContain("stopped by a brake: Run ");

  home.escouade(["brake", "lift"]);
  await soon(agent).toMatchObject({ status: "idle", needsPerson: false, trips: [] });
});

test.each(["run", "session", "day"])("with no hooks, it rings when an agent passes the cap per %s", async (cap) => {
  const home = new Braked([`--${cap}-usd`, "0.003"]);
  const session = home.session({ at: Date.now() }).play("/scope").type("/design").save();
  const { run, agent } = await watching(home);
  expect(agent()).toMatchObject({ status: "working", needsPerson: false });
  session.ask("Read", {}).save();
  await soon(agent).toMatchObject({ status: "working", needsPerson: true, trips: [{ brake: cap, enforced: false }] });
  await soon(() => run.output.stderr).toBe("\u0007");
});

test("it runs the configured command in place of the bell, and an agent's name stays text", async () => {
  const home = new Home();
  const log = join(home.path, "told");
  const script = "fs.appendFileSync(process.argv[1], JSON.stringify([process.argv[2], process.env.ESCOUADE_SESSION]))";
  home.configure(`notify: ${JSON.stringify([process.execPath, "-e", script, log, "{message}"])}\n`);
  const { run } = await watching(home);
  const session = lately(home);
  session.raw({ type: "ai-title", aiTitle: "$(touch owned); x", sessionId: session.id }).type("hello").fail().save();

  await soon(() => existsSync(log) && readFileSync(log, "utf8")).toBe(
    JSON.stringify(["$(touch owned); x: its last turn failed", session.id]),
  );
  expect([run.output.stderr, existsSync(join(home.project, "owned"))]).toEqual(["", false]);

  home.configure("notify: [no-such-program]\n");
  session.type("again").fail().save();
  await soon(() => run.output.stderr).toMatch(/`notify` command of config.yml failed/);
});

test("a mistake in the settings, or a transcript that goes, does not end it", async () => {
  const home = new Home();
  const session = lately(home).play("/scope").save();
  const { run, agent } = await watching(home);
  home.configure("private: 3\n");
  await soon(() => run.output.stderr).toMatch(/Not up to date\. .*config\.yml, line 1/);
  session.play("/design").save();
  home.configure("");
  await soon(agent).toMatchObject({ workflow: { step: "design" } });

  rmSync(join(home.path, ".claude"), { recursive: true });
  session.play("/build").save();
  await soon(agent).toMatchObject({ workflow: { step: "build" }, requests: 3 });
  expect(run.child.exitCode).toBeNull();
});

test("into a pipe it prints the table at each change, and ends when the reader leaves", async () => {
  const home = new Home();
  const { run } = await watching(home, []);
  const session = lately(home).type("/scope").save();
  await soon(() => run.output.stdout).toMatch(/no agent yet[^]*1 working[^]*scope/);
  run.child.stdout.destroy();
  session.reply().save();
  expect((await run).status).toBe(0);
});

test("a terminal gets its screen and its cursor back", () => {
  let written = "";
  const display = new Display({ write: (text) => (written += text) });
  for (const lines of [["a"], ["a"], ["b"]]) display.draw(lines);
  display.close();
  expect(written.replaceAll("\u001b[", "^")).toBe("^?1049h^?25l^H^2Ka\r\n^J^H^2Kb\r\n^J^?25h^?1049l");
});

test("a terminal that was resized is drawn again, though the text is the same", () => {
  const written = [];
  const display = new Display({ write: (text) => written.push(text.replaceAll("\u001b[", "^")) });
  display.draw(["a"]);
  display.forget();
  display.draw(["a"]);
  expect(written.slice(1)).toEqual(["^H^2Ka\r\n^J"]);
});

test("the board fills a terminal of any height, and never overflows it", () => {
  const home = new Home();
  for (let count = 0; count < 6; count++) lately(home).type("hello").reply("Which?").save();
  const board = home.json(["agents"]);
  const setting = { screen: screenOf({}, {}), home: home.path, labels: new Map() };
  const shownIn = (height) => {
    const lines = agentsView({ board, project: home.project, height }, setting);
    expect(lines.length).toBeLessThanOrEqual(height);
    return lines.filter((line) => line.startsWith("! waiting")).length;
  };
  expect([1, 3, 6, 7, 9, 13, 14, 15].map(shownIn)).toEqual([0, 1, 1, 1, 2, 4, 4, 6]);
});
