import { utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { DAY, HOUR, Home, MINUTE, replayed, staysOf, way } from "../../support/home.ts";

const FULL = ["/scope add a discount code", "/design", "/build", "/check"];

/** Each run as its way, in the order that they began. */
function runsOf(postmortem) {
  const stays = new Map(staysOf(postmortem).map((stay) => [stay.id, stay]));
  return postmortem.runs.map((run) => way({ stays: run.stays.map((id) => stays.get(id)) }));
}
const played = async (...prompts) => runsOf(await replayed((s) => s.play(...prompts)));

describe("returns", () => {
  test("a declared one carries its condition, and rework lasts until the run gets further", async () => {
    const files = {
      ...SHOP,
      ".claude/commands/ship.md": "Ship.",
      ".claude/skills/check/SKILL.md": `${SHOP[".claude/skills/check/SKILL.md"]}\nNext: /ship.`,
    };
    const { stays, totals, returns } = await replayed((s) => s.play(...FULL, "/build", "hi", "/check", "/ship"), files);
    expect(stays.map(({ rework }) => Number(rework)).join("")).toBe("00001010");
    expect(stays[4]).toMatchObject({
      return: true,
      reason: "the verdict is FAIL",
      returned: { from: "check", declared: true, count: 1, max: 2 },
    });
    expect([totals.returns, totals.reworkUsd, returns[0].reworkUsd]).toEqual([1, 0.00366, 0.00366]);
  });

  test("an undeclared one is marked so", async () => {
    const { stays } = await replayed((s) => s.play(...FULL, "/design", "/build"));
    expect(stays.slice(4)).toMatchObject([
      { reason: null, returned: { declared: false, max: null } },
      { return: false, rework: true },
    ]);
  });

  test("one too many is a finding", async () => {
    const postmortem = await replayed((s) => s.play(...FULL, "/build", "/check", "/build", "/check", "/build"));
    expect(way(postmortem)).toBe("scope design build check build^ check build^ check build^!");
    expect(postmortem.findings).toMatchObject([
      {
        kind: "return-over-max",
        message: expect.stringContaining("from check to build 3 times; the workflow allows 2"),
      },
    ]);
  });

  test("a retyped door is none, nor is a step that was skipped", async () => {
    expect(await played("/scope", "/build", "/build", "/design")).toEqual(["scope build build design"]);
  });

  test("a checker that never reported is not returned to", async () => {
    const files = {
      ...SHOP,
      ".claude/commands/check.md": "Launch the `reviewer` sub-agent. Launch `reviewer` again, at most 2 times.",
    };
    const lost = (s) =>
      s.ask("Agent", { subagent_type: "reviewer" }).result({ status: "async_launched", agentId: "a1b2c3d" });
    const relaunches = async (first) =>
      (await replayed((s) => first(s.type("/check")).agent("reviewer").reply(), files)).stays[0].relaunches;
    expect([await relaunches(lost), await relaunches((s) => s.agent("reviewer"))]).toEqual([0, 1]);
  });

  test("a step's return to itself counts the relaunches of its checker", async () => {
    const files = {
      ...SHOP,
      ".claude/commands/design.md":
        "Launch the `reviewer` sub-agent. If it objects, launch it again, at most 1 time. Next: /build.",
    };
    const reviews = (count) =>
      replayed(
        (s) => Array.from({ length: count }).reduce((t) => t.agent("reviewer").agent("scout"), s.type("/design")),
        files,
      );
    expect(await reviews(2)).toMatchObject({ stays: [{ relaunches: 1, overMax: false }], findings: [] });
    expect(await reviews(3)).toMatchObject({
      stays: [{ relaunches: 2, overMax: true }],
      findings: [{ kind: "return-over-max" }],
    });
  });
});

describe("other work", () => {
  test("starts at the entry door", async () => {
    expect(await played(...FULL, "/scope", "/design")).toEqual(["scope design build check", "scope design"]);
    expect(await played("/scope add a discount code", "/scope export orders as CSV")).toEqual(["scope", "scope"]);
  });

  test("starts at an early step that is given its description", async () => {
    expect(await played(...FULL, "/design add gift wrapping")).toEqual(["scope design build check", "design"]);
    const unfinished = await replayed((s) =>
      s
        .play(...FULL)
        .write("cart.js")
        .play("/design codes must expire"),
    );
    expect(runsOf(unfinished)).toEqual(["scope design build check design^"]);
    expect(await played(...FULL, "/build fix the negative totals")).toEqual(["scope design build check build^"]);
  });
});

test.each([
  ["PROJ-101", "PROJ-202"],
  ["#12", "#45"],
  ["https://example.test/shop/issues/12", "https://example.test/shop/issues/45"],
])("the tickets %s and %s are two runs, each joined by its own ticket", async (...tickets) => {
  const home = new Home();
  const prompts = ["scope", "design"].flatMap((door) => tickets.map((ticket) => `/${door} ${ticket}`));
  for (const [index, prompt] of [...prompts, "/build", "/design use a table"].entries())
    home
      .session({ at: START + index * HOUR })
      .play(prompt)
      .save();
  expect(runsOf(await home.replay())).toEqual(["scope design", "scope design build design^"]);
});

describe("laps", () => {
  test("a later phase in the arguments is no rework, and the counts start again", async () => {
    const phase = (n) => [`/build ${n}`, `/check ${n}`];
    const postmortem = await replayed((s) =>
      s.play(...phase(3), ...phase(3), ...phase(3), "/build phase 4", "/check", "/build 4 --gaps"),
    );
    expect(way(postmortem)).toBe("build check build^ check build^ check build+ check build^");
    expect(postmortem.stays.slice(6).map(({ rework }) => rework)).toEqual([false, false, true]);
  });

  test("so is a later phase in a state file, once", async () => {
    const state = (n) => [".planning/STATE.md", `# State\n\nPhase: ${n} of 6\n`];
    const postmortem = await replayed((s) =>
      s
        .type("/build")
        .write(...state(3))
        .type("/check")
        .write(...state(4))
        .play("/build", "/check", "/build"),
    );
    expect(way(postmortem)).toBe("build check build+ check build^");
  });

  test("each turn of a prompt loop is one, up to the loop's maximum, and an hour's pause ends the run", async () => {
    const prompt = "Do the next task in plan.md.\nStop after at most 3 iterations.\n";
    const home = new Home({ "PROMPT.md": prompt });
    for (const minutes of [0, 5, 10, 15, 20, 200])
      home
        .session({ at: START + minutes * MINUTE })
        .play(prompt.trim())
        .save();
    home
      .session({ at: START + DAY })
      .play("Do the next task.")
      .save();
    const postmortem = await home.replay();
    expect(runsOf(postmortem)).toEqual(["PROMPT.md PROMPT.md+ PROMPT.md+ PROMPT.md+! PROMPT.md+!", "PROMPT.md"]);
    expect([postmortem.findings.map(({ kind }) => kind), postmortem.totals.reworkUsd]).toEqual([["loop-over-max"], 0]);
  });
});

describe("a session at its first door", () => {
  async function joined(...sessions) {
    const home = new Home();
    for (const [after, prompts, options] of sessions)
      home
        .session({ at: START + after, ...options })
        .play(...prompts)
        .save();
    return runsOf(await home.replay({ fresh: true }));
  }

  test("joins the run, so that a return after a cleared context counts", async () => {
    expect(await joined([0, FULL], [HOUR, ["/build"]], [2 * HOUR, ["/check"]])).toEqual([
      "scope design build check build^ check",
    ]);
  });

  test("does not join one that has been idle for over 7 days", async () => {
    expect(await joined([0, ["/scope"]], [7 * DAY - MINUTE, ["/design"]], [14 * DAY + MINUTE, ["/build"]])).toEqual([
      "scope design",
      "build",
    ]);
  });

  test("does not join one that has a turn open", async () => {
    const home = new Home();
    home.session().type("/design").wait(HOUR).reply().save();
    home
      .session({ at: START + MINUTE })
      .play("/build")
      .save();
    expect(runsOf(await home.replay())).toEqual(["design", "build"]);
  });

  test("prefers matching arguments, then the branch, then the latest in the checkout", async () => {
    const open = [
      [0, ["/scope gift wrapping"], { branch: "gifts" }],
      [HOUR, ["/scope export orders"], { branch: "csv" }],
    ];
    expect(await joined(...open, [DAY, ["/design gift wrapping"], { branch: "csv" }])).toEqual([
      "scope design",
      "scope",
    ]);
    expect(await joined(...open, [DAY, ["/design"], { branch: "gifts" }])).toEqual(["scope design", "scope"]);
    expect(await joined(...open, [DAY, ["/design"], { branch: "main" }])).toEqual(["scope", "scope design"]);
  });

  test("joins its parent's run if it is a fork", async () => {
    const home = new Home();
    const parent = home
      .session()
      .play(...FULL)
      .save();
    home
      .session({ at: START + MINUTE })
      .play("/scope export orders")
      .save();
    parent.fork().wait(HOUR).play("/build").save();
    expect(runsOf(await home.replay())).toEqual(["scope design build check build^", "scope"]);
  });

  test("starts its own if it has no times", async () => {
    const home = new Home();
    home.session().play("/scope").save();
    const timeless = home.session().play("/design");
    for (const record of timeless.records) delete record.timestamp;
    timeless.save();
    expect(runsOf(await home.replay())).toEqual(["design", "scope"]);
  });

  test("is placed again when an earlier session is read late", async () => {
    const home = new Home();
    home
      .session({ at: START + HOUR })
      .play("/build")
      .save();
    expect(runsOf(await home.replay())).toEqual(["build"]);
    home
      .session()
      .play(...FULL)
      .save();
    expect(runsOf(await home.replay())).toEqual(["scope design build check build^"]);
  });
});

test("a stay keeps the version that it began under, and a run goes on across versions", async () => {
  const home = new Home();
  for (const file of Object.keys(SHOP))
    utimesSync(join(home.project, file), new Date(START + HOUR), new Date(START + HOUR));
  const session = home
    .session()
    .play(...FULL, "/build", "/check")
    .save();
  await home.replay();
  const check = put(
    join(home.project, ".claude/skills/check/SKILL.md"),
    "If it is wrong, go back to `/build`, at most once.",
  );
  utimesSync(check, new Date(START + DAY), new Date(START + DAY));
  session
    .wait(2 * DAY)
    .play("/build")
    .save();
  const returns = staysOf(await home.replay()).filter((stay) => stay.return);
  expect(returns).toMatchObject([
    { reason: "the verdict is FAIL", overMax: false },
    { reason: "it is wrong", overMax: true, run: returns[0].run },
  ]);
});

test("a person can split a run and join two, for good", async () => {
  const home = new Home();
  home
    .session()
    .play(...FULL, "hi", "/build", "/check")
    .save();
  const [{ id }] = home.json(["replay"]).runs;
  for (const stay of ["1", "5", "9"])
    expect(home.escouade(["run", "split", id, stay])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("cannot be split"),
    });

  const { runs } = home.json(["run", "split", id, "6"]);
  expect(runsOf(home.json(["replay"]))).toEqual(["scope design build check", "build check"]);
  home
    .session({ at: START + HOUR })
    .play("/scope")
    .save();
  expect(home.json(["run", "join", runs[1], runs[0]])).toEqual({ runs: [id] });
  home.json(["run", "join", id, "last"]);
  expect(runsOf(home.json(["replay"]))).toEqual(["scope design build check - build^ check scope^"]);
});
