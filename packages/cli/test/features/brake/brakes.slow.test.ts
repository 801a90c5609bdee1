import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put, putAll } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { Database } from "../../../../engine/src/store/journal/database.ts";
import { DAY, HOUR, Home, MINUTE, way } from "../../../../engine/test/support/home.ts";
import { AT_THE_LIMIT, Braked, blocked, denied } from "../../support/braked-home.ts";

const LIMIT_WAY = "build check build^ check build^ check";
const THIRD_RETURN = "from check to build 2 times, and the workflow allows 2";
const LS = ["Bash", { command: "ls" }];

const waysOf = async (home) => (await home.replay()).sessions.map(way);

function atTheLimit() {
  const home = new Braked(["--returns"]);
  return {
    home,
    session: home
      .session()
      .play(...AT_THE_LIMIT)
      .save(),
  };
}

describe("the brake on returns", () => {
  test("lets through those up to the maximum, refuses the next, and replay shows no trace of it", async () => {
    const home = new Braked(["--returns"]);
    const session = home.session();
    expect(AT_THE_LIMIT.map((door) => home.type(session, door))).toEqual(AT_THE_LIMIT.map(() => null));
    expect(home.type(session, "/build")).toEqual(blocked(THIRD_RETURN));
    expect(home.type(session, "/build")).toEqual(blocked("`escouade brake lift`"));

    const { sessions, totals, findings } = await home.replay();
    expect([sessions.map(way), totals.turns, findings]).toEqual([[LIMIT_WAY], 6, []]);
    expect(home.json(["brake"]).trips).toMatchObject([
      { project: home.project, harness: "claude", session: session.id, brake: "returns", enforced: true },
    ]);
  });

  test("a lift allows one more, and then the run goes on past its maximum", async () => {
    const { home, session } = atTheLimit();
    home.type(session, "/build");
    expect(home.escouade(["brake", "lift"]).stdout).toContain("It may do so once more.");
    expect(home.json(["brake"]).trips).toEqual([]);
    expect([home.type(session, "/build"), home.call(session, "Agent", { subagent_type: "scout" })]).toEqual([
      null,
      null,
    ]);
    expect(home.type(session, "/check")).toBeNull();
    expect(home.type(session, "/build")).toEqual(blocked("to build 3 times"));
    expect(await waysOf(home)).toEqual([`${LIMIT_WAY} build^! check`]);
  });

  test("counts over the run, so a new session in a worktree is refused too", () => {
    const home = new Braked(["--returns"]);
    home.git("init");
    home.git("commit", "--allow-empty", "-m", "First");
    const cwd = join(home.path, "tree");
    home.git("worktree", "add", cwd);
    home
      .session()
      .play(...AT_THE_LIMIT.map((door) => `${door} phase 1`))
      .save();
    expect(home.type({ id: "new", cwd }, "/build phase 1")).toEqual(blocked(THIRD_RETURN));
  });

  test("counts returns that were made days ago, among runs that have long ended", () => {
    const home = new Braked(["--returns"]);
    for (const days of [30, 20])
      home
        .session({ at: Date.now() - days * DAY })
        .play("/scope", ...AT_THE_LIMIT)
        .save();
    home
      .session({ at: Date.now() - 3 * DAY })
      .play("/scope", "/build", "/check", "/build")
      .save();
    home
      .session({ at: Date.now() - 2 * DAY })
      .play("/check", "/build")
      .save();
    const session = home.session();
    expect([home.type(session, "/check"), home.type(session, "/build")]).toEqual([null, blocked(THIRD_RETURN)]);
  });

  test("takes back a prompt that an earlier hook recorded before the command had its name", async () => {
    const { home, session } = atTheLimit();
    const typed = { prompt_id: "p", prompt: "/b" };
    expect(home.send(session, "UserPromptSubmit", typed)).toBeNull();
    expect(home.send(session, "UserPromptExpansion", { ...typed, command_name: "build" })).toEqual(
      blocked(THIRD_RETURN),
    );
    expect(await home.replay()).toMatchObject({ totals: { turns: 6, returns: 2 } });
  });

  test("refuses a skill that the agent invokes, counting those that the transcript does not show yet", () => {
    const home = new Braked(["--returns"]);
    const session = home
      .session({ at: Date.now() - 3000 })
      .type("/build")
      .skill("check")
      .save();
    home.type(session, "/build");
    for (const skill of ["check", "build", "check", "build", "check"])
      home.send(session, "PostToolUse", { tool_name: "Skill", tool_input: { skill }, tool_use_id: String(Date.now()) });
    expect(home.call(session, "Skill", { skill: "build" })).toEqual(denied(THIRD_RETURN));
    expect(home.call(session, "Skill", { skill: "build" }, { agent_id: "a1" })).toBeNull();
  });

  test("refuses a skill that is the first call after a plain prompt", () => {
    const { home, session } = atTheLimit();
    session.type("Go on").save();
    expect(home.call(session, "Skill", { skill: "build" })).toEqual(denied(THIRD_RETURN));
  });

  test("lets through a lap, other work and another project", () => {
    const home = new Braked(["--returns"]);
    const session = home
      .session()
      .play(...AT_THE_LIMIT.map((door) => `${door} phase 1`))
      .save();
    expect(home.type(session, "/build phase 1")).toEqual(blocked(THIRD_RETURN));
    expect(home.type(session, "/build phase 2")).toBeNull();
    expect(home.type(session, "/scope a wish list")).toBeNull();
    const elsewhere = home
      .session({ cwd: putAll(join(home.path, "other"), SHOP) })
      .play(...AT_THE_LIMIT)
      .save();
    expect(home.type(elsewhere, "/build")).toBeNull();
  });

  test("refuses one relaunch of a checker too many, which the transcript shows and replay does not count", async () => {
    const design = "Launch the `reviewer` sub-agent. If it objects, launch it again, at most 1 time. Next: /build.";
    const home = new Braked(["--returns"], { ...SHOP, ".claude/commands/design.md": design });
    const session = home.session().type("/design").agent("reviewer").agent("reviewer").save();
    const launch = { subagent_type: "reviewer" };
    expect(home.call(session, "Agent", launch)).toEqual(denied("the checker of design again 1 time"));
    session.ask("Agent", launch).save();
    expect(home.call(session, "Agent", launch, { tool_use_id: session.call })).toEqual(denied("allows 1"));
    session.error("Stopped").reply().save();
    expect(await home.replay()).toMatchObject({ totals: { returns: 1 }, findings: [] });
    expect(home.call(session, "Agent", { subagent_type: "scout" })).toBeNull();
  });

  test("stops a prompt loop at its own maximum", () => {
    const prompt = "Do the next task in plan.md.\nStop after at most 3 iterations.";
    const home = new Braked(["--returns"], { "PROMPT.md": prompt });
    for (const minutes of [15, 10])
      home
        .session({ at: Date.now() - minutes * MINUTE })
        .play(prompt)
        .save();
    expect(home.type(home.session(), prompt)).toBeNull();
    expect(home.type(home.session(), prompt)).toEqual(blocked("turn 4 of PROMPT.md"));
  });
});

describe("a cap", () => {
  const DOLLAR = { tokens: { input: 0, cacheRead: 0, output: 1e6 }, model: "dollar" };
  function capped(...flags) {
    const home = new Braked(flags);
    home.configure("prices: { dollar: { input: 0, output: 1 } }");
    return home;
  }
  const spend = (session, prompt) => session.type(prompt).reply("Done.", DOLLAR).save();

  test("per session counts sub-agents, refuses tools and prompts, and a lift grants it once more", () => {
    const home = capped("--session-usd", "2");
    const session = spend(home.session(), "Hello");
    expect(home.call(session, ...LS)).toBeNull();
    session.agent("scout", (child) => child.reply("Found.", DOLLAR)).save();
    const words = "This session has cost $2.00, and the cap per session is $2.00.";
    expect(home.call(session, ...LS)).toEqual({
      ...denied(words),
      continue: false,
      stopReason: expect.stringContaining(words),
    });
    expect(home.type(session, "Go on")).toEqual(blocked(words));
    expect(home.call(spend(home.session(), "Hello"), ...LS)).toBeNull();

    expect(home.json(["brake", "lift"]).lifted).toMatchObject([{ brake: "session", session: session.id }]);
    expect(home.call(spend(session, "Go on"), ...LS)).toBeNull();
    expect(home.type(spend(session, "Go on"), "More")).toEqual(blocked("has cost $4.00"));
  });

  test("keeps its lifts and its trips when the project moves", () => {
    const home = capped("--session-usd", "1");
    const lifted = spend(home.session(), "Hello");
    const stopped = spend(home.session(), "Hello");
    home.type(lifted, "More");
    home.escouade(["brake", "lift"]);
    home.type(stopped, "More");
    const cwd = `${home.project}-moved`;
    renameSync(home.project, cwd);
    home.project = lifted.cwd = stopped.cwd = cwd;
    expect(home.type(lifted, "More")).toBeNull();
    expect(home.json(["brake", "lift"]).lifted).toMatchObject([{ project: cwd, session: stopped.id }]);
    expect(home.type(stopped, "More")).toBeNull();
  });

  test("per run adds up its sessions and what interrupts them, as replay does, and spares other work", async () => {
    const home = capped("--run-usd", "4");
    ["/scope a cart", "By the way", "/design"].reduce(spend, home.session({ at: Date.now() - 2 * HOUR }));
    const session = home.session();
    expect(home.call(session.type("/build").save(), ...LS)).toBeNull();
    session.reply("Done.", DOLLAR).save();
    const [run] = (await home.replay()).runs;
    expect(run.costUsd).toBe(4);
    expect(home.type(session, "/check")).toEqual(blocked(`Run ${run.id} has cost $4.00`));
    expect(home.type(session, "/scope a wish list")).toBeNull();
  });

  test("per run is not escaped by a plain prompt, whose cost counts too", () => {
    const home = capped("--run-usd", "1");
    const session = spend(home.session(), "/build");
    expect(home.type(session, "Go on")).toEqual(blocked("has cost $1.00"));
    home.escouade(["brake", "lift"]);
    expect(home.type(session, "Go on")).toBeNull();
    expect(home.call(spend(session, "Go on"), ...LS)).toMatchObject(denied("has cost $2.00"));
  });

  test("per day counts from local midnight, and one lift frees every agent that it stopped", () => {
    const home = capped("--day-usd", "2");
    // A time zone in which it is about noon.
    const offset = new Date().getUTCHours() - 12;
    const options = { env: { TZ: `Etc/GMT${offset < 0 ? offset : `+${offset}`}` } };
    spend(home.session({ at: Date.now() - DAY / 2 - 2 * HOUR }), "Yesterday");
    const early = spend(home.session({ at: Date.now() - 11 * HOUR }), "Early");
    expect(home.type(early, "More", options)).toBeNull();
    const late = spend(home.session(), "Late");
    for (const session of [early, late]) expect(home.type(session, "More", options)).toEqual(blocked("has cost $2.00"));

    const [first] = home.json(["brake"], options).trips;
    expect(home.json(["brake", "lift", first.id], options).lifted).toHaveLength(2);
    expect(home.type(late, "More", options)).toBeNull();
  });

  test("that is raised leaves no trip standing", () => {
    const home = capped("--session-usd", "1");
    const session = spend(home.session(), "Hello");
    expect(home.type(session, "More")).toEqual(blocked("cap per session"));
    expect(home.json(["brake", "set", "--session-usd", "5"])).toMatchObject({ settings: { session: 5 }, trips: [] });
    expect(home.type(session, "More")).toBeNull();
  });

  test("says once that it cannot count a model with no price, and is not shown as enforced", () => {
    const home = capped("--session-usd", "1");
    home.escouade(["install", "claude", "--yes"]);
    const session = home.session({ model: "mystery-9" }).play("Hello").save();
    const note = expect.stringContaining("No cap counts mystery-9");
    expect([home.call(session, ...LS), home.call(session, ...LS)]).toEqual([{ systemMessage: note }, null]);
    expect(home.json(["brake"]).harnesses[0].brakes.session).toEqual({ state: "inactive", note });
  });
});

describe("a brake that cannot decide allows, and warns", () => {
  const unchecked = (words) => ({ systemMessage: expect.stringContaining(words) });

  test("while the journal is locked, and leaves one process behind to say what it missed", async () => {
    const { home, session } = atTheLimit();
    const options = { env: { ESCOUADE_BRAKE_MS: "" } };
    const straggler = join(home.data, "brake.pid");
    const journal = new Database(join(home.data, "journal.db"));
    journal.transaction(() => {
      expect(home.type(session, "/build", options)).toEqual(unchecked("No decision came within 1000 ms"));
      const pid = readFileSync(straggler, "utf8");
      expect(home.send(home.session(), "PreToolUse", { tool_name: "Agent", tool_use_id: "a" }, options)).toEqual(
        unchecked("No decision"),
      );
      expect(readFileSync(straggler, "utf8")).toBe(pid);
    });
    journal.close();
    await expect.poll(() => existsSync(straggler), { timeout: 60_000 }).toBe(false);

    expect(await waysOf(home)).toEqual([`${LIMIT_WAY} build^!`]);
    expect(home.json(["brake"])).toMatchObject({
      trips: [{ brake: "returns", enforced: false }],
      lapse: { reason: expect.stringContaining("No decision") },
    });
    home.escouade(["brake", "lift"]);
    expect([home.type(session, "/check"), home.type(session, "/build")]).toEqual([null, null]);
  }, 90_000);

  test("with a damaged journal, which keeps no brake from being turned off", () => {
    const { home, session } = atTheLimit();
    put(join(home.data, "journal.db"), "not a database, and long enough to be taken for one".repeat(9));
    expect(home.type(session, "/build")).toEqual(unchecked("Cannot use the journal"));
    expect(home.escouade(["brake", "off"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("No brake is set"),
    });
    expect(home.type(session, "/build")).toBeNull();
  });

  test.each([
    ["{", "it is not JSON"],
    ['{"/shop": {"day": "5"}}', '"day" of /shop must be a number of dollars above 0'],
    ['{"/shop": {"week": 5}}', '"week" of /shop is none of returns, run, session, day'],
  ])("with the settings %s, which no command overwrites", async (text, words) => {
    const { home, session } = atTheLimit();
    const path = put(join(home.data, "brakes.json"), text);
    expect(home.type(session, "/build")).toEqual(unchecked(words));
    expect(home.escouade(["brake", "set", "--returns"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(words),
    });
    expect([readFileSync(path, "utf8"), await waysOf(home)]).toEqual([text, [`${LIMIT_WAY} build^!`]]);
  });
});

test("a refusal stands when it cannot be recorded", () => {
  const { home, session } = atTheLimit();
  put(join(home.data, "spool/claude"), "a file");
  expect(home.type(session, "/build")).toEqual(blocked(THIRD_RETURN));
});

test.each([
  ["escouade brake lift", true],
  ["cd .. && npx escouade --project shop brake off", true],
  ["escouade brake set --day-usd 1000", true],
  ["escouade brake --json", false],
  ["escouade replay; echo brake off", false],
])("an agent's `%s` is refused: %s", (command, isRefused) => {
  const home = new Braked(["--returns"]);
  expect(home.call(home.session(), "Bash", { command })).toEqual(isRefused ? denied("only a person") : null);
});

describe("escouade brake", () => {
  test("is off by default, adds up what is set, and leaves nothing when turned off", () => {
    const home = new Home();
    expect(home.escouade(["brake"]).stdout).toContain("No brake is set");
    home.escouade(["brake", "set", "--returns", "--day-usd", "20"]);
    expect(home.json(["brake", "set", "--run-usd", ".5"]).settings).toEqual({ returns: true, day: 20, run: 0.5 });
    expect(home.json(["brake", "off", "day", "returns"]).settings).toEqual({ run: 0.5 });
    home.escouade(["brake", "off"]);
    expect(existsSync(join(home.data, "brakes.json"))).toBe(false);
  });

  test("tells enforced from only observed and inactive, with the fix", () => {
    const home = new Braked(["--returns", "--day-usd", "20"]);
    home.escouade(["install", "claude", "codex", "--yes"]);
    mkdirSync(join(home.path, ".cursor"));
    const { stdout } = home.escouade(["brake"]);
    expect(stdout).toContain(
      [
        "             returns past max  $20.00 a day",
        "Claude Code  enforced          enforced",
        "Codex        only observed     only observed",
      ].join("\n"),
    );
    expect(stdout).toContain("Cursor       only observed     inactive");
    expect(stdout).toMatch(/Codex: The hooks are not trusted yet[^]*Cursor: No hooks. Run `escouade install cursor`/);
  });

  test.each([
    ["Escouade", ".escouade/bin/escouade-launcher", /escouade\.cjs/, "gone.cjs"],
    ["Node", ".escouade/bin/escouade-launcher", /^node=.*/m, "node=/gone/node"],
    ["the data folder", ".claude/settings.json", /\.escouade\/bin/g, "gone/bin"],
  ])("is only observed after %s has moved, until the next install", (_, name, before, after) => {
    const home = new Braked(["--session-usd", "1"]);
    const file = join(home.path, name);
    const options = { env: { PATH: join(home.path, "bin") } };
    const state = () => home.json(["brake"], options).harnesses[0].brakes.session.state;
    const hooks = () => home.json(["doctor"], options).findings.find(({ check }) => check === "hooks").status;
    home.escouade(["install", "claude", "--yes"]);
    put(file, readFileSync(file, "utf8").replace(before, after));
    expect([state(), hooks()]).toEqual(["observed", "warning"]);
    home.escouade(["install", "claude", "--yes"]);
    expect(state()).toBe("enforced");
  });

  test("on a plain folder holds for the projects inside, and is turned off only there", () => {
    const { home, session } = atTheLimit();
    rmSync(join(home.data, "brakes.json"));
    home.escouade(["brake", "set", "--returns", "--project", home.path]);
    expect(home.type(session, "/build")).toEqual(blocked(THIRD_RETURN));
    expect(home.escouade(["brake", "off"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`set on ${home.path},`),
    });
    expect(home.json(["brake", "lift"]).lifted).toHaveLength(1);
  });

  test.each([
    [["set"], 2, "Name a brake"],
    [["set", "--day-usd", "0"], 2, 'takes dollars above 0, such as 5 or 0.50, not "0"'],
    [["set", "--day-usd", "1,5"], 2, 'not "1,5"'],
    [["set", "--returns", "--project", "nowhere"], 1, "There is no folder"],
    [["off", "sesion"], 2, "session"],
    [["lift", "abc"], 1, 'No trip "abc" stands'],
  ])("%j fails with %i", (args, status, words) => {
    const home = new Home();
    expect(home.escouade(["brake", ...args])).toMatchObject({ status, stderr: expect.stringContaining(words) });
    expect(existsSync(join(home.data, "brakes.json"))).toBe(false);
  });
});
