import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { DAY, HOUR, Home } from "../../../../engine/test/support/home.ts";

// No harness of the developer's is on this PATH.
const run = (home, ...args) => home.escouade(args, { env: { PATH: "/nonexistent" } });
const findings = (home, name) =>
  JSON.parse(run(home, "doctor", "--json").stdout)
    .findings.filter(({ check }) => check === name)
    .map(({ status, message, fix }) => `${status}: ${message} ${fix ?? ""}`);
const age = (path, ms) => utimesSync(path, new Date(Date.now() - ms), new Date(Date.now() - ms));
const saved = (transcript) => (transcript.save(), transcript.path);

test("it shows what was found of each harness", () => {
  const home = new Home();
  home.session().play("/scope").save();
  const { status, stdout } = run(home, "doctor");
  expect(stdout).toContain("Claude Code\n  ok       1 session in the journal, from ~/.claude/projects.\n");
  expect(stdout).toContain("  note     Hooks: not installed.\n           Fix: Run `escouade install claude`.\n");
  expect(stdout).toMatch(/Not on this machine: Codex, OpenCode, Copilot, Cursor\.\nNothing is wrong\.\n$/);
  expect(status).toBe(0);
});

test("it names what is unreadable and what is unpriced", () => {
  const home = new Home();
  const path = saved(home.session({ model: "house-model" }).play("/scope"));
  appendFileSync(path, "not JSON\n");
  const loop = join(dirname(path), "loop.jsonl");
  symlinkSync(loop, loop);
  expect(findings(home, "unreadable")).toEqual([
    expect.stringContaining(`warning: Could not read ${loop}: its symbolic links form a loop.`),
    expect.stringContaining(`warning: Skipped 1 damaged line in ${path} (line 4).`),
  ]);
  expect(findings(home, "unpriced")).toEqual([
    expect.stringMatching(/^warning: No price for 1 request to house-model.*prices update/),
  ]);
  expect(home.json(["doctor"]).healthy).toBe(false);
});

test("it names no private project, whether or not its files can be read", () => {
  const home = new Home();
  const secret = join(home.path, "takeover");
  mkdirSync(secret);
  home.configure(`private: [${secret}]`);
  const [hidden, open] = [secret, home.project].map((cwd) => saved(home.session({ cwd }).play("Hello")));
  for (const path of [hidden, open]) appendFileSync(path, "not JSON\n");
  put(join(dirname(hidden), "damaged.jsonl"), "not JSON\n");
  symlinkSync("loop.jsonl", join(dirname(hidden), "loop.jsonl"));
  for (const cwd of [home.project, secret]) {
    const { stdout, stderr } = home.escouade(["doctor", "--json"], { cwd });
    expect(stdout + stderr).not.toContain("takeover");
    expect([stdout.includes(open), stdout.includes("form a loop")]).toEqual([true, true]);
  }
});

test("it saves transcripts that are about to be deleted, going by the harness's setting", () => {
  const home = new Home();
  age(saved(home.session().play("Old")), 28 * DAY);
  home.session().play("New").save();
  expect(findings(home, "retention")).toEqual([expect.stringMatching(/^warning: .* after 30 days\. Just saved 1 /)]);
  expect(findings(home, "retention")).toEqual([expect.stringMatching(/^note: .*cleanupPeriodDays/)]);

  age(saved(home.session().play("Older")), 40 * DAY);
  put(join(home.path, ".claude/settings.json"), '{ "cleanupPeriodDays": 365 }');
  expect(findings(home, "retention")).toEqual([expect.stringMatching(/^note: .* after 365 days\. They/)]);
});

test("a damaged journal is an error, and leaves old transcripts at risk", () => {
  const home = new Home();
  age(saved(home.session().play("Old")), 28 * DAY);
  put(join(home.data, "journal.db"), "not a database, and long enough to have a header".repeat(9));
  const { status, stdout } = run(home, "doctor");
  expect(stdout).toMatch(/error {4}Cannot use the journal[^]*1 unread one[^]*1 error and 1 warning\./);
  expect(status).toBe(1);
});

test("hooks are judged by what they recorded since the latest session began", () => {
  const home = new Home();
  home.session().play("Before the install").save();
  run(home, "install", "--yes");
  expect(findings(home, "hooks")).toEqual([expect.stringMatching(/^note: .*not seen to fire yet/)]);

  const settings = join(home.path, ".claude/settings.json");
  age(settings, DAY);
  home
    .session({ at: Date.now() - 3.5 * HOUR })
    .play("After it")
    .save();
  expect(findings(home, "hooks")).toEqual([expect.stringMatching(/^warning: .*none fired .* 3 hours ago/)]);

  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: home.project });
  home.escouade(["hook", "claude"], { input });
  expect(findings(home, "hooks")).toEqual([expect.stringMatching(/^ok: .*last fired/)]);

  const { hooks } = JSON.parse(readFileSync(settings));
  put(settings, JSON.stringify({ disableAllHooks: true, hooks: { ...hooks, Stop: [] } }));
  expect(findings(home, "hooks")).toEqual([expect.stringMatching(/^warning: .*incomplete.*escouade install claude/)]);
  expect(findings(home, "settings")).toEqual([expect.stringMatching(/^warning: .*disableAllHooks/)]);

  put(settings, "{");
  expect(findings(home, "hooks")).toEqual([expect.stringMatching(/^error: .*not valid JSON/)]);
});

test("Codex's hooks need trust, each at its own position", () => {
  const home = new Home();
  const file = put(join(home.path, ".codex/hooks.json"), '{"hooks":{"Stop":[{"hooks":[{"command":"bell"}]}]}}');
  run(home, "install", "--yes");
  const trust = (key) =>
    appendFileSync(join(home.path, ".codex/config.toml"), `[hooks.state."${file}:${key}"]\ntrusted_hash = "x"\n`);
  for (const event of Object.keys(JSON.parse(readFileSync(file)).hooks))
    trust(`${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:0:0`);
  expect(findings(home, "settings")).toEqual([expect.stringMatching(/^warning: The hooks are not trusted/)]);
  trust("stop:1:0");
  expect(findings(home, "settings")).toEqual([]);
});

test("it runs the launcher, which install mends", () => {
  const home = new Home();
  const launcher = join(home.data, "bin/escouade-launcher");
  run(home, "install", "claude", "--yes");
  put(launcher, readFileSync(launcher, "utf8").replace("escouade.cjs", "gone.cjs"));
  expect(findings(home, "launcher")).toEqual([expect.stringMatching(/^error: The launcher fails.*escouade install/)]);
  rmSync(launcher);
  expect(findings(home, "launcher")).toEqual([expect.stringMatching(/^error: .* is missing/)]);
  run(home, "install", "--yes");
  expect(findings(home, "launcher")).toEqual([expect.stringMatching(/^ok: The launcher starts Escouade \d/)]);
});

test("what keeps agents from running is a note, until config.yml chooses that harness", () => {
  const home = new Home();
  home.session().play("Hello").save();
  const missing = /Claude Code is run by `claude-agent-acp`, which was not found\. Run `npm install -g @agentc/.source;
  expect(findings(home, "running")).toEqual([expect.stringMatching(`^note: .*${missing}`)]);

  home.configure(`agents: { harness: claude }\nharnesses: { scribe: { command: [${process.execPath}] } }`);
  expect(findings(home, "running")).toEqual([
    expect.stringMatching(`^warning: .*${missing}`),
    "ok: Background agents: ready. ",
  ]);
});
