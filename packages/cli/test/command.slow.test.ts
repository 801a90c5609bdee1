// The built command, run as a user runs it.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put, scratch } from "../../../test/support/scratch.ts";
import { START } from "../../adapters-claude/test/transcript.ts";
import { BIN, DAY, HOUR, Home, staysOf, way } from "../../engine/test/support/home.ts";
import { COMMANDS } from "../src/commands.ts";
import { commandHelp } from "../src/shell/arguments/help.ts";
import { verbsOf } from "../src/shell/arguments/verbs.ts";
import { progressLine } from "../src/shell/terminal/progress.ts";
import { widthOf } from "../src/shell/terminal/text.ts";

const widest = (text) => Math.max(...text.split("\n").map(widthOf));

describe("the demo", () => {
  test("gives the recording's true figures, and leaves the user's data alone", () => {
    const home = new Home();
    home.configure("not: [valid");
    const { sessions, totals, warnings } = home.json(["replay", "--demo", "8660cc62"]);
    expect(way(sessions[0])).toBe("scope design build check build^ - check");
    expect(sessions[0].stays.map(({ tokens }) => tokens.output)).toEqual([3445, 2312, 1714, 3349, 1177, 1081, 3486]);
    expect(totals.tokens).toEqual({ input: 4992, output: 16564, cacheRead: 564771, cacheWrite: 48007 });
    expect(totals.costUsd).toBeCloseTo(0.65653, 5);
    expect([warnings, existsSync(join(home.data, "journal.db"))]).toEqual([[], false]);
  });

  test("shows what the README does, in any time zone, and leaves nothing behind", () => {
    const home = new Home();
    const TMPDIR = scratch();
    const { stdout } = home.escouade(["replay", "--demo"], { env: { TMPDIR, TZ: "Pacific/Auckland" } });
    const shown = /```text\n([^]*?)```/.exec(readFileSync(join(BIN, "../../README.md"), "utf8"))[1];
    for (const section of shown.split("\n\n")) expect(stdout).toContain(section);
    expect(stdout).toContain("This history is scripted");
    expect(readdirSync(TMPDIR)).toEqual([]);
    const [, command] = /^guest checkout .*escouade (.*)$/m.exec(stdout);
    expect(home.escouade(command.split(" ")).stdout).toMatch(/^3\. failed check .*\n4\. review /m);
    expect(home.escouade(["replay", "--demo", "retry failed payments"]).stdout).toContain("return 3 of 2");
  });

  test("has each trouble once, and a squad and a plan that ended", () => {
    const { findings, causes, runs, sessions, squads, plans, time, coverage, warnings } = new Home().json([
      "replay",
      "--demo",
    ]);
    expect(findings.map(({ kind }) => kind).sort()).toEqual([
      "cache-lost",
      "command-failing",
      "file-rewritten",
      "large-context",
      "many-rounds",
      "return-over-max",
      "step-skipped",
      "unchecked-edit",
      "wrote-outside",
      "wrote-outside",
    ]);
    expect([runs.length, coverage.examined, warnings]).toEqual([13, sessions.length, []]);
    expect([...squads, ...plans].map(({ outcome }) => outcome)).toEqual(["complete", "complete"]);
    expect(causes.map(({ cause, rounds }) => `${cause} ${rounds}`)).toEqual([
      "return 9",
      "review 5",
      "check 3",
      "correction 2",
    ]);
    expect(time.limit).toBeGreaterThan(0);
  });
});

function busyHome() {
  const home = new Home();
  // The ids share a prefix. Generated ones depend on how many tests ran before.
  const first = home
    .session({ id: "0000aaaa-0000-4000-8000-00000000aaaa" })
    .play("/scope add a discount code", "/design", "/build", "/check", "/build", "/check")
    .save();
  const second = home
    .session({ id: "0000bbbb-0000-4000-8000-00000000bbbb", at: START + DAY, branch: "csv" })
    .play("/scope export orders as CSV", "/design");
  second.raw({ type: "ai-title", aiTitle: "Spreadsheet export", sessionId: second.id }).save();
  return { home, first, second };
}

describe("a project with many runs", () => {
  test("gets an overview, whose commands open each piece of work, and its run", () => {
    const { home } = busyHome();
    const { stdout } = home.escouade(["replay"]);
    expect(stdout).toMatch(
      /^shop · 2 pieces of work in 2 sessions · Claude Code · 2 to 3 Mar.*\n\$0\.01 and 8 s of agent time\. <\$0\.01 \(25%\) was rework\./,
    );
    expect(stdout).toMatch(/^build +2 +2s .* 1 /m);
    const [, piece] = /^add a discount code .*escouade (replay \w+)$/m.exec(stdout);
    const [, command] = /^Its run of .*escouade (replay \w+)$/m.exec(home.escouade(piece.split(" ")).stdout);
    expect(home.escouade(command.split(" ")).stdout).toMatch(/^5 {2}↩ build .* return 1 of 2: the verdict is FAIL$/m);
  });

  test("finds a target by id, name, title, `last` or path, from any folder", () => {
    const { home, first, second } = busyHome();
    const found = (target, options) => home.json(["replay", target], options).sessions.map(({ id }) => id);
    expect(["discount", first.id.slice(0, 8), first.path].map((target) => found(target, { cwd: scratch() }))).toEqual([
      [first.id],
      [first.id],
      [first.id],
    ]);
    expect(["last", "spreadsheet export"].map((target) => found(target))).toEqual([[second.id], [second.id]]);
    expect(home.escouade(["replay", "0000"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`session ${second.id}`),
    });
    expect(home.escouade(["replay", "zebra"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('matches "zebra"'),
    });
  });
});

test("a transcript from elsewhere is replayed with its sub-agents, and not kept", () => {
  const home = new Home();
  const session = new Home().session().type("go").agent("scout").save();
  expect(home.json(["replay", session.path]).totals.requests).toBe(2);
  expect(existsSync(home.data)).toBe(false);
  expect(home.escouade(["replay", put(join(home.path, "notes.txt"), "words")])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("is not a transcript"),
  });
});

describe("someone with no workflow", () => {
  function newcomer() {
    const home = new Home({});
    home
      .session({ at: Date.UTC(2026, 2, 2, 22) })
      .play("hi")
      .wait(3 * HOUR)
      .type("/review")
      .agent("Explore")
      .reply("a", { model: "claude-opus-4-6", tokens: { output: 2e5 } })
      .save();
    home.session().play("hello").save();
    return home;
  }

  test("sees work, models, sub-agents and commands", () => {
    const { stdout } = newcomer().escouade(["replay"]);
    for (const line of [
      /^shop · 1 piece of work in 2 sessions/,
      /^\$5\.01 and /m,
      /^claude-opus-4-6 +1 +201k .*\$5\.00/m,
      /^Explore +1 /m,
      /^\/review +3 .*\$5\.00/m,
      /^\/review +\$5\.01 +no commit seen/m,
    ]) {
      expect(stdout).toMatch(line);
    }
  });

  test("can ask about one day, in local time", () => {
    const home = newcomer();
    const day = ["replay", "--since", "2026-03-03", "--until", "2026-03-03"];
    expect(home.json(day).totals).toMatchObject({ requests: 3, turns: 1 });
    expect(home.json(day, { env: { TZ: "Asia/Kathmandu" } }).totals).toMatchObject({ requests: 4, turns: 2 });
    expect(home.escouade([...day, "--by", "session"]).stdout).toMatch(/^\/review +1 [^]*the same --since and --until/m);
    const days = (TZ) =>
      home.json(["replay", "--by", "day"], { env: { TZ } }).by.day.map(({ key, requests }) => `${key} ${requests}`);
    expect([days("UTC"), days("America/Denver")]).toEqual([["2026-03-02 2", "2026-03-03 3"], ["2026-03-02 5"]]);
    expect(home.escouade(["replay", "--since", "2026-04-01"]).stdout).toContain("Nothing happened in that window");
  });
});

test("with no history, it says where it looked and offers the demo", () => {
  const home = new Home();
  expect(home.escouade(["replay"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/~\/\.claude\/projects\n[^]*escouade replay --demo/),
  });
  expect(home.json(["replay"])).toMatchObject({
    sessions: [],
    totals: { costUsd: 0, returns: 0 },
    findings: [],
    warnings: [],
  });
});

test("ESCOUADE_HOME moves the data folder", () => {
  const home = new Home();
  const folder = scratch();
  home.escouade(["replay"], { env: { ESCOUADE_HOME: folder } });
  expect([existsSync(join(folder, "journal.db")), existsSync(home.data)]).toEqual([true, false]);
});

test("--check fails only on a broken rule", () => {
  const { home, first } = busyHome();
  expect(home.escouade(["replay", "--check"]).status).toBe(0);
  first.play("/build", "/check", "/build").save();
  expect(home.escouade(["replay"]).status).toBe(0);
  expect(home.escouade(["replay", "--check"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("the workflow allows 2"),
  });
});

describe("the terminal", () => {
  function hostile() {
    const nasty = `\u001b[2J\u001b]0;owned\u0007\u009b31m\r\u202e${"とても長い名前 ".repeat(20)}`;
    const home = new Home(undefined, `shop\u001b[2J${"é".repeat(90)}`);
    const sessions = [0, 1].map((day) =>
      home.session({ id: `${day}\u001b[2J; rm`, at: START + day * DAY, branch: nasty, model: nasty }),
    );
    for (const session of sessions) {
      session.type(`/scope ${nasty}`).agent(nasty).write(nasty).play("/design", `/x${nasty}`, "/check", "/build");
      session.raw({ type: "ai-title", aiTitle: nasty }).raw({ type: nasty }).save();
    }
    return home;
  }

  test.each([
    [[]],
    [["last"]],
    [["とても"]],
    [["--all", "--by", "branch"]],
    [["--by", "model"]],
    [["--by", "session"]],
    [["--by", "project"]],
  ])("gets no control character and no line over 80 columns from replay %j", (args) => {
    const { stdout, stderr } = hostile().escouade(["replay", ...args]);
    expect(stdout + stderr).toContain("とても");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(widest(stdout)).toBeLessThanOrEqual(80);
  });

  test("gets none from JSON either, which still holds the text", () => {
    const { stdout } = hostile().escouade(["replay", "--json"]);
    expect(stdout.trim()).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(JSON.parse(stdout).sessions[0].branch).toContain("\u009b");
  });

  test("has colour only when it is wanted", () => {
    const coloured = (env) => new Home().escouade(["replay", "--demo"], { env }).stdout.includes("\u001b[");
    expect([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(coloured)).toEqual([false, true, false]);
  });

  test("may be a pipe whose reader leaves", async () => {
    const running = new Home().start(["replay", "--demo"]);
    running.child.stdout.destroy();
    expect(await running).toMatchObject({ status: 0, stderr: "" });
  });

  test("shows the progress of a long read, and then clears it", () => {
    let written = "";
    let now = 0;
    const line = progressLine({ isTTY: true, write: (text) => (written += text) }, () => now);
    line.show({ doneBytes: 1e6, totalBytes: 4e8 });
    now = 300;
    line.show({ doneBytes: 1e8, totalBytes: 4e8 });
    line.clear();
    expect(written).toMatch(/^\rReading history: 25% of 400 MB\r {30}\r$/);
  });
});

describe("usage", () => {
  test.each([
    [["repaly"], "Did you mean replay?"],
    [["replay", "--sinse", "7d"], "Did you mean --since?"],
    [["replay", "--since", "--all"], "--since needs a value"],
    [["replay", "--since", "today", "--until", "yesterday"], "not before"],
    [["replay", "--by", "colour"], "--by takes one of"],
    [["replay", "two", "words"], "in quotes"],
    [["run"], "`run` needs a verb. Use one of split, join.\nSee `escouade run --help`."],
    [["agent", "spwan", "Work."], '`agent` has no verb "spwan". Did you mean spawn?'],
    [["prices", "download"], '`prices` has no verb "download". Use update.'],
    [["run", "join", "--", "--help"], "OTHER is missing"],
    [["run", "join", "--", "--json"], "OTHER is missing"],
    [["run", "join", "a"], "OTHER is missing"],
  ])("%j exits 2", (args, hint) => {
    expect(new Home().escouade(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(hint) });
  });

  test.each([[[]], [["replay", "--help"]], [["help", "run", "split"]], [["prices", "update", "-h"]]])(
    "the help for %j fits 80 columns",
    (args) => {
      const { status, stdout } = new Home().escouade(args);
      expect([status, stdout.includes("Usage: escouade"), widest(stdout) <= 80]).toEqual([0, true, true]);
    },
  );

  test.each(COMMANDS)("the help of $name fits 80 columns", (command) => {
    expect(commandHelp(command, verbsOf(command.name, COMMANDS)).filter((line) => widthOf(line) > 80)).toEqual([]);
  });

  test("a noun with many verbs has one line on the first page, and lists them in its own help", () => {
    const help = (...args) => new Home().escouade([...args, "--help"]).stdout;
    expect(help().match(/^ {2}(?:agent|team|squad|run)\b(?: \w+)?/gm)).toEqual([
      "  run split",
      "  run join",
      "  agent",
      "  team",
      "  squad",
    ]);
    expect(help("team")).toMatch(/^Usage: escouade team VERB \[OPTIONS\]\n\nVerbs:\n {2}spawn +Start several/);
  });

  test.each([
    [["agents"], 0, ""],
    [["agent", "list"], 0, ""],
    [["squad", "init"], 1, expect.stringMatching(/^error: There is no folder .*typo to write a mission in/)],
  ])("%j says that --project names no folder", (args, status, next) => {
    const outcome = new Home().escouade([...args, "--project", "typo"]);
    expect([outcome.status, ...outcome.stderr.split("\n", 2)]).toEqual([
      status,
      "warning: There is no folder typo. Unless that project was moved or deleted, check the path.",
      next,
    ]);
  });

  test.each([
    [["import", "nope"]],
    [["export", "nope/journal.jsonl"]],
    [["prices", "update", "--from", "nope"]],
    [["adapter", "test", "nope"]],
    [["wave", "plan", "--from", "nope"]],
  ])("%j says in plain words that a file is missing", (args) => {
    expect(new Home().escouade(args)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/nope\S*: there is no such file or folder\./),
    });
  });

  test("a failure has no stack trace, and is JSON when that was asked for", () => {
    const home = new Home();
    put(home.data, "a file in the folder's place");
    const { status, stdout, stderr } = home.escouade(["--json", "replay"]);
    expect([status, stderr]).toEqual([1, `error: ${JSON.parse(stdout).error}\n`]);
    expect(stderr).toContain("set ESCOUADE_HOME");
  });
});

test("several processes reading a large history at once, one of them killed, lose nothing and double nothing", async () => {
  const home = new Home();
  home.path = home.project = scratch();
  const truth = JSON.parse(
    execFileSync(process.execPath, [join(BIN, "../../bench/make-history.mjs"), home.path, "--mb", "40"]),
  );
  const [killed, ...others] = Array.from({ length: 4 }, () => home.start(["replay", "--all", "--json"]));
  const log = join(home.path, ".escouade/journal.db-wal");
  await expect.poll(() => existsSync(log), { timeout: 30_000, interval: 5 }).toBe(true);
  killed.child.kill("SIGKILL");
  for (const { status, stdout } of [...(await Promise.all(others)), home.escouade(["replay", "--all", "--json"])]) {
    const postmortem = JSON.parse(stdout);
    expect([
      status,
      postmortem.totals?.tokens,
      postmortem.totals?.returns,
      staysOf(postmortem).length,
      postmortem.warnings,
    ]).toEqual([0, truth.tokens, truth.returns, truth.stays, []]);
  }
  await killed;
});

test("a sub-agent with no recorded usage is unknown, not free", async () => {
  const home = new Home();
  const working = (child) => child.row({ type: "assistant", message: { content: "Done.", stop_reason: "end_turn" } });
  home.session().type("go").agent("scout", working).save();
  expect((await home.replay()).by.subagent[1]).toMatchObject({
    key: "scout",
    activeMs: 1000,
    tokens: null,
    costUsd: null,
  });
});
