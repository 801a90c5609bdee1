// The questions of a post-mortem, each on a history whose answer is known, and on one where it must stay silent.
// Every line of a transcript comes a second after the last.
import { readFileSync } from "node:fs";
import { TIME_KINDS } from "@escouade/engine/core";
import { describe, expect, test } from "vitest";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { history, holds, laidOut } from "../../support/histories.ts";
import { HOUR, Home, MINUTE, replayed } from "../../support/home.ts";

const run = (t, command) => t.ask("Bash", { command }).result();
const fail = (t, command) => t.ask("Bash", { command }).error("Exit code 1");
const kindsIn = ({ findings }) => findings.map(({ kind }) => kind);
const seconds = (split) =>
  Object.fromEntries(TIME_KINDS.flatMap((kind) => (split[kind] > 0 ? [[kind, split[kind] / 1000]] : [])));
const lineAt = ({ file, line }) => readFileSync(file, "utf8").split("\n")[line - 1];
/** Its `replayed` has the first session's fields too. */
const perRequest = ({ totals }) => totals.costUsd / totals.requests;

test("a clean run has no finding", async () => {
  const clean = await replayed((t) => {
    t.play("/scope a cart", "/design").type("/build").write("src/cart.js");
    return run(fail(t, "npm test").write("src/cart.js"), "npm test").reply().type("/check").agent("reviewer").reply();
  });
  expect([clean.findings, clean.runs[0].skipped, clean.totals.reworkMs, clean.coverage.unanswered]).toEqual([
    [],
    [],
    0,
    [],
  ]);
});

test("rework has its share of the money and the time, and the costliest return comes first", async () => {
  const found = await replayed((t) => {
    t.play("/scope a cart", "/design", "/build", "/check", "/build", "/check");
    return t.type("/build").wait(9000).write("a.js").write("b.js").reply().play("/check");
  });
  expect([found.totals.reworkMs, found.totals.activeMs]).toEqual([17_000, 21_000]);
  expect(found.returns.map(({ reworkUsd, reworkMs }) => [Math.round(reworkUsd / perRequest(found)), reworkMs])).toEqual(
    [
      [4, 15_000],
      [2, 2000],
    ],
  );
});

describe("where the time went", () => {
  test("by step: model, tools, sub-agents, a person and a usage limit", async () => {
    const { time } = await replayed((t) => {
      t.type("/scope a cart")
        .wait(4000)
        .agent("scout", (child) => child.wait(20_000).reply())
        .reply();
      t.wait(59_000)
        .type("/design")
        .ask("AskUserQuestion", { questions: [] })
        .wait(29_000)
        .result({ answers: {} })
        .reply();
      t.type("/build").ask("Bash", { command: "npm test" }).wait(39_000).result();
      const message = { id: "limit", model: "<synthetic>", content: [{ type: "text", text: "You've hit your limit" }] };
      return t
        .row({ type: "assistant", message }, { isApiErrorMessage: true })
        .wait(HOUR - 1000)
        .type("go on")
        .reply();
    });
    expect(time.parts.map((part) => [part.name, seconds(part)])).toEqual([
      ["scope", { model: 6, subagents: 23, person: 60 }],
      ["design", { model: 2, person: 31 }],
      ["build", { model: 3, tools: 40, limit: 3600 }],
    ]);
  });

  test("a sub-agent in the background, and a teammate's message, are not a wait for a person", async () => {
    const { time } = await replayed((t) => {
      t.type("Look")
        .agent("scout", (child) => child.wait(30_000).reply(), { background: true })
        .reply();
      t.wait(30_000).notice().reply().wait(9000);
      return t.user('<teammate-message teammate_id="mason">\nDone.\n</teammate-message>').reply();
    });
    expect(seconds(time)).toMatchObject({ model: 4, subagents: 31, peer: 10 });
    expect(time.person).toBe(0);
  });

  test("a call ends, and its edit counts, though its result was written a line before it", async () => {
    const { time, sessions } = await replayed((t) => {
      t.type("Test it").result({}, { call: "early" });
      t.request([{ type: "tool_use", id: "early", name: "Write", input: { file_path: "a.js" } }], {
        stop: "tool_use",
      });
      return t.wait(59_000).reply();
    });
    expect([seconds(time), sessions[0].stays[0].filesWritten]).toEqual([{ model: 62 }, 1]);
  });

  test("the wait before a compaction that no prompt records is a person's, unless the harness chose it", async () => {
    const compacted = (trigger) =>
      replayed((t) => {
        t.play("Look").wait(59_000).user("<task-notification></task-notification>");
        return t.row({ type: "system", subtype: "compact_boundary" }, { compactMetadata: { trigger } }).reply();
      });
    const asked = seconds((await compacted("manual")).time);
    const chosen = seconds((await compacted("auto")).time);
    expect([asked.person, asked.tools, chosen.person, chosen.tools]).toEqual([60, undefined, undefined, 60]);
  });

  test("a run's sessions share one clock, with the night between them a wait for a person", async () => {
    const home = new Home();
    const first = home.session().play("/scope a cart");
    first.save();
    home
      .session({ at: first.at + 8 * HOUR - 1000 })
      .play("/design")
      .save();
    expect(seconds((await home.replay({ fresh: true })).time)).toEqual({ model: 2, person: 8 * 3600 });
  });

  test("a window counts only its own part", async () => {
    const home = new Home();
    const session = home.session().type("Test it").ask("Bash", { command: "npm test" }).wait(99_000).result().reply();
    session.save();
    const { time } = await home.replay({
      fresh: true,
      window: { since: session.at - 11_000, until: Number.POSITIVE_INFINITY },
    });
    expect(seconds(time)).toEqual({ model: 1, tools: 10 });
  });

  const night = (t) => t.wait(14 * HOUR - 1000);
  const ran = { stdout: "", durationMs: 20 * MINUTE };

  test.each([
    [
      "an edit is a person's",
      (t) => night(t.ask("Write", { file_path: "a.js" })).result(),
      { tools: 300, person: 50_100 },
    ],
    [
      "a command is unknown",
      (t) => night(t.ask("Bash", { command: "make" })).result(),
      { tools: 300, unknown: 50_100 },
    ],
    ["a reply is unknown", (t) => night(t).wait(1000), { model: 300, unknown: 50_101 }],
    [
      "a sub-agent's call is unknown",
      (t) =>
        t.agent("scout", (child) =>
          night(child.ask("Bash", { command: "make" }))
            .result()
            .reply(),
        ),
      { model: 2, subagents: 303, unknown: 50_101 },
    ],
  ])("past a few minutes, a night before the end of %s, and the rest is the active time", async (_, step, expected) => {
    const { time, totals } = await replayed((t) => step(t.type("Go")).reply());
    expect(seconds(time)).toMatchObject(expected);
    // A launch and its result take a second each, in which neither agent shows that it ran.
    expect(time.model + time.tools + time.subagents).toBeCloseTo(totals.activeMs, -4);
  });

  test("a call is the agent's for as long as it is known to have run, and a person's before that", async () => {
    const { time, totals } = await replayed((t) => night(t.type("Go").ask("WebFetch", {})).result(ran).reply());
    expect([seconds(time), totals.activeMs]).toEqual([{ model: 2, tools: 1200, person: 49_200 }, 1_202_000]);
  });

  test("the split adds up to the elapsed time, in all and in each step", async () => {
    await holds(history, async (sessions) => {
      const { home } = laidOut(sessions);
      for (const { id, startedAt, endedAt } of (await home.replay()).runs) {
        const { time } = await home.replay({ target: id });
        const sum = (split) => TIME_KINDS.reduce((all, kind) => all + split[kind], 0);
        expect([time ? sum(time) : 0, (time?.parts ?? []).reduce((all, part) => all + sum(part), 0)]).toEqual([
          endedAt - startedAt,
          endedAt - startedAt,
        ]);
      }
    });
  });
});

describe("skipped steps", () => {
  test("one that every way leads through is named, with the line that went past it", async () => {
    const { runs, findings } = await replayed((t) => t.play("/scope a cart", "/build", "/check"));
    expect([runs[0].skipped, findings]).toMatchObject([["design"], [{ kind: "step-skipped", isBrokenRule: false }]]);
    expect(lineAt(findings[0].evidence[0])).toContain("/build");
  });

  test("runs that skip the same step make one finding", async () => {
    const home = new Home();
    for (const [day, name] of ["a cart", "gift cards"].entries())
      home
        .session({ at: START + day * 24 * HOUR, branch: `feat/${day}` })
        .play(`/scope ${name}`, "/build")
        .save();
    const { findings } = await home.replay();
    expect(findings).toMatchObject([
      {
        message: '"feat/0" went from scope to build without design. So did 1 other run.',
        run: null,
        evidence: [{}, {}],
      },
    ]);
  });

  test("one that is entered only on a condition is optional", async () => {
    const files = {
      ".claude/commands/patch.md": "Make the change.\n\nIf it changed a screen, run `/redraw`.\n",
      ".claude/commands/redraw.md": "Update the drawings. Next step: `/probe`.\n",
      ".claude/commands/probe.md": "Look into a bug.\n",
    };
    const { runs, findings } = await replayed((t) => t.play("/patch the button", "/probe"), files);
    expect([runs.map(({ stays, skipped }) => [stays.length, skipped]), findings]).toEqual([[[2, []]], []]);
  });

  test("a declared short cut, a late start and a run that is not finished skip nothing", async () => {
    const files = {
      ...SHOP,
      ".claude/commands/scope.md": "Next step: `/design`. For a small change, the next step is `/build`.\n",
    };
    expect((await replayed((t) => t.play("/scope a cart", "/build", "/check"), files)).findings).toEqual([]);
    expect((await replayed((t) => t.play("/design", "/build"))).findings).toEqual([]);
  });

  test("nor does a step that is handed a document", async () => {
    const { runs, findings } = await replayed((t) => t.play("/scope docs/cart.md", "/build docs/cart.md"));
    expect([runs.map(({ stays }) => stays.length), findings]).toEqual([[2], []]);
  });
});

describe("the last edit", () => {
  const building = (t) => t.play("/scope a cart", "/design").type("/build").write("src/cart.js");

  test.each([
    [
      "none",
      ["unchecked-edit"],
      (t) => run(run(building(t), "npm test").write("src/cart.js"), "git commit -m x").reply(),
    ],
    [
      "none",
      ["unchecked-edit"],
      (t) => building(t).reply().type("/check").reply().type("Rename it").write("src/total.js").reply(),
    ],
    ["failed", ["left-failing"], (t) => run(fail(building(t), "npm test"), "npm run lint").reply()],
    ["passed", [], (t) => run(building(t), "npm test").write("README.md").write(".planning/PLAN.md").reply()],
    ["passed", [], (t) => run(fail(building(t), "npm test"), "npm test").reply()],
    ["step", [], (t) => building(t).reply().play("/check")],
    ["unknown", [], (t) => run(building(t), "node try.js").reply()],
    ["none", [], (t) => building(t)],
    ["passed", [], (t) => run(building(t), "cd src\npytest tests").reply()],
    [
      "passed",
      [],
      (t) => run(building(t), "git status && npm test").write("status.yaml").write("pnpm.lock").write(".npmrc").reply(),
    ],
    ["unknown", [], (t) => run(building(t), "npm test | tail -5").reply()],
    ["unknown", [], (t) => fail(building(t), "npm test && git commit -m x").reply()],
    ["unknown", [], (t) => building(t).ask("Bash", { command: "git commit -m x" }).wait(9000).result().reply()],
    ["unknown", [], (t) => run(building(t), "git push").reply()],
    ["unknown", [], (t) => building(t).ask("mcp__playwright__click", {}).result().reply()],
  ])("is followed by %s: %j", async (check, kinds, script) => {
    const found = await replayed(script);
    expect([found.runs[0].lastEdit.check, kindsIn(found)]).toEqual([check, kinds]);
  });

  test("is looked for with no workflow too, a sub-agent's included", async () => {
    const found = await replayed(
      (t) =>
        run(t.type("Mend it"), "npm test")
          .agent("helper", (child) => child.write("a.js").reply())
          .reply(),
      {},
    );
    expect([found.lastEdit.path, kindsIn(found)]).toEqual(["a.js", ["unchecked-edit"]]);
    expect(lineAt(found.findings[0].evidence[0])).toContain("a.js");
  });
});

test("the shares that are unpriced and outside are given", async () => {
  const home = new Home();
  home
    .session()
    .play("Hello", "/scope a cart", "/design", "/build")
    .type("/check")
    .reply("", { model: "model-x" })
    .save();
  expect((await home.replay()).coverage).toEqual({
    unpriced: 0.2,
    unseen: 0,
    outside: 0.25,
    examined: 1,
    unanswered: [],
  });
});
