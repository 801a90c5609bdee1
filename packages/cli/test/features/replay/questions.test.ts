// The questions that are asked by a flag, each on a history whose answer is known, and on one that cannot answer it.
// Every line of a transcript comes a second after the last.
import { readFileSync, utimesSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { describe, expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { Journal } from "../../../../engine/src/store/journal/journal.ts";
import { DAY, HOUR, Home, MINUTE, staysOf } from "../../../../engine/test/support/home.ts";
import { World as SquadWorld } from "../../../../engine/test/support/squad-world.ts";
import { World as PlanWorld, planOf } from "../../../../engine/test/support/wave-world.ts";
import { COMMANDS } from "../../../src/commands.ts";
import { questionsOf } from "../../../src/features/replay/questions.ts";
import { answersView } from "../../../src/features/replay/views/answers/answers.ts";
import { staysCsv } from "../../../src/features/replay/views/csv.ts";
import { markdownOf } from "../../../src/features/replay/views/markdown.ts";
import { escaped, escapedProse } from "../../../src/features/replay/views/markdown-text.ts";
import { parseInput } from "../../../src/shell/arguments/command.ts";

const MarkdownIt = createRequire(new URL("../../../../engine/package.json", import.meta.url))("markdown-it");
const REQUEST_USD = 0.00183;
const FULL = ["/scope a cart", "/design", "/build", "/check"];
const AGAIN = ["/build", "/check"];
const RELAUNCHING = {
  ...SHOP,
  ".claude/commands/design.md":
    "Launch the `reviewer` sub-agent. If it objects, launch it again, at most 3 times. Next: /build.",
};

const requests = (usd) => Math.round((usd / REQUEST_USD) * 1e4) / 1e4;
const lineAt = ({ file, line }) => readFileSync(file, "utf8").split("\n")[line - 1];
const dollars = (count) => ({ kind: "usd", amount: Number((count * REQUEST_USD).toFixed(8)) });
const returns = (amount) => ({ kind: "returns", amount });
const SETTING = { screen: { width: 80, paint: (_, text) => text }, home: "/nowhere", isDemo: false, labels: new Map() };
const shown = (view, postmortem) => view({ postmortem, subject: { kind: "everything" } }, SETTING).join("\n");
const said = (postmortem) => shown(answersView, postmortem).replaceAll(/\s+/g, " ");

function played(script, files) {
  const home = new Home(files);
  const session = home.session();
  script(session).save();
  return { home, session, ask: (request) => home.replay({ fresh: true, ...request }) };
}

/** The same history, from a harness that shows no times. */
function withoutTimes(home) {
  const [own] = home.adapters;
  const untimed = (facts) => [...facts].map((fact) => ({ ...fact, at: null }));
  home.adapters = [
    {
      ...own,
      *read(source, position, host) {
        for (const piece of own.read(source, position, host))
          yield { ...piece, observations: new Map([...piece.observations].map(([id, facts]) => [id, untimed(facts)])) };
      },
    },
  ];
}

function record(home, stream, events) {
  const moved = JSON.parse(JSON.stringify(events).replaceAll('"/shop', `"${home.project}`));
  const append = Effect.flatMap(Journal, (journal) => journal.append({ stream, expectedVersion: 0, events: moved }));
  return home.run(Effect.provide(append, onDisk));
}

/** It waits at a gate, and later goes on to its end. Its mason makes three requests, a minute apart. */
async function squad() {
  const home = new Home({});
  const world = new SquadWorld();
  world.run(({ what }) => (what === "start" || what === "charter" ? "good" : "hold"));
  const [{ id: agent, session }] = world.squad.seats.get("mason").members;
  world.play([{ type: "gate-raised", gate: "g1", agent, request: "r1", action: "git push", forPerson: true }]);
  const { at } = world;
  const mason = home.session({ id: session, at: at - 10_000 });
  mason.play("One").wait(MINUTE).play("Two").wait(MINUTE).play("Three").save();
  world.at += HOUR;
  world.play([{ type: "gate-decided", gate: "g1", granted: true, by: "person", under: null }]);
  await record(home, "squad squad_1", world.run().events);
  return { home, at };
}

describe("--at", () => {
  test("gives the step, its nth stay, what the agent did, the returns, and only what had been spent", async () => {
    let at;
    const { ask } = played((t) => {
      t.play(...FULL)
        .type("/build")
        .ask("Bash", { command: "npm test" });
      at = t.at + 20_000;
      return t
        .wait(MINUTE)
        .result()
        .reply()
        .play("/check", ...AGAIN, ...AGAIN);
    });
    const then = await ask({ at });
    expect(then.at).toMatchObject({
      when: "during",
      agents: [{ step: "build", nth: 2, doing: "tools", tools: ["npm test"] }],
      runs: [{ step: "build", returns: [{ from: "check", to: "build", count: 1, max: 2 }] }],
    });
    expect([then.at.agents[0], then.at.runs[0], then.totals].map(({ costUsd }) => requests(costUsd))).toEqual([
      5, 5, 5,
    ]);
    expect([then.totals.returns, then.findings]).toEqual([1, []]);
    expect(said(then)).toMatch(/check → build 1 of 2\..* build 2 running npm test/);
  });

  test("counts a checker's relaunches up to then, and names the sub-agent at work", async () => {
    let at;
    const second = (child) => ((at = child.at + 5000), child.wait(MINUTE).reply());
    const { ask } = played(
      (t) => t.type("/design").agent("reviewer").agent("reviewer", second).agent("reviewer").reply(),
      RELAUNCHING,
    );
    const { agents, runs } = (await ask({ at })).at;
    expect(agents).toMatchObject([{ doing: "subagents", subagents: ["reviewer"] }]);
    expect(runs[0].returns).toContainEqual({ from: "design", to: "design", count: 1, max: 3 });
  });

  test("takes a time of day on the work's own day, which may be its second", async () => {
    const home = new Home();
    const night = home.session({ at: new Date(2026, 2, 2, 23, 30).getTime() });
    night.play("/scope a cart").wait(HOUR).play("/design").save();
    const on = async (...time) => (await home.replay({ at: [...time, 0, 0] })).at;
    expect([await on(23, 45), await on(0, 15)]).toMatchObject([
      { instant: new Date(2026, 2, 2, 23, 45).getTime(), agents: [{ step: "scope", doing: "person" }] },
      { instant: new Date(2026, 2, 3, 0, 15).getTime(), when: "during" },
    ]);
  });

  test("says that nothing had begun, that all had ended, or that there are no times", async () => {
    const { home, session, ask } = played((t) => t.play(...FULL));
    const before = await ask({ at: START });
    const after = await ask({ at: START + DAY, target: session.id });
    expect([before.at, before.totals.requests]).toMatchObject([{ when: "before", agents: [], runs: [] }, 0]);
    expect(after.at).toMatchObject({ when: "after", agents: [{ step: "check", doing: "ended" }] });
    withoutTimes(home);
    const untimed = await ask({ at: [9, 0, 0, 0] });
    expect(untimed.at).toMatchObject({ instant: null, when: "unknown", agents: [] });
    expect([said(before), said(untimed)]).toEqual([
      expect.stringContaining("Nothing had begun."),
      expect.stringContaining("not known of 1 session with no times"),
    ]);
  });

  test("folds a squad up to then: its phase, owners, tasks, budgets and open gates", async () => {
    const { home, at } = await squad();
    const then = await home.replay({ target: "export", at });
    const [{ seats, tasks, costUsd, ...rest }] = then.at.squads;
    expect(rest).toMatchObject({
      phase: "run",
      budget: { usd: 10, messages: 2 },
      gates: [{ name: "mason", action: "git push" }],
    });
    expect(seats.find(({ name }) => name === "mason")).toMatchObject({ status: "working", owns: ["src/csv/**"] });
    expect([tasks.map(({ status }) => status), requests(costUsd)]).toEqual([["in progress", "in progress", "open"], 1]);
    expect([then.at.agents[0].name, said(then)]).toEqual(["mason", expect.stringContaining("Open gate, for mason")]);
    expect((await home.replay({ target: "export", at: at + DAY })).at.squads).toMatchObject([
      { phase: "dissolved", gates: [] },
    ]);
  });

  test("folds a plan up to then: who held which files in the wave under way", async () => {
    const home = new Home({});
    const world = new PlanWorld(planOf({ waves: [["src/a.ts", "src/b.ts"], ["docs/*"]] }));
    world.play({ type: "plan-reviewed", by: "person" });
    world.advance("good");
    const events = [world.opening, ...world.history.map(({ event }) => event)];
    await record(home, "plan plan", events);
    const { at } = events.findLast(({ type }) => type === "seat-filled");
    const [{ phase, seats }] = (await home.replay({ target: "export", at })).at.plans;
    expect([phase, seats.map(({ name, status, owns }) => [name, status, owns])]).toEqual([
      "executing",
      [
        ["A1", "merged", []],
        ["B1", "merged", []],
        ["A2", "starting", ["docs/*"]],
      ],
    ]);
  });
});

describe("--compare", () => {
  /** A run a day, whose build makes so many requests of 15 cents. */
  function runsOf(builds, home = new Home(), firstDay = 0) {
    for (const [day, count] of builds.entries()) {
      const run = home.session({ at: START + (firstDay + day) * DAY }).play(`/scope part${firstDay + day}`, "/design");
      for (let made = 0; made < count; made++)
        (made === 0 ? run.type("/build").wait((count - 1) * 1000) : run).reply("", {
          tokens: { input: 0, output: 10_000, cacheRead: 0 },
        });
      (count > 0 ? run.play("/check") : run).save();
    }
    return home;
  }
  const compared = (home, more) => home.replay({ compare: true, ...more });

  test("sets the latest run against the median of the ten before it, and finds the step that is worse", async () => {
    const found = await compared(runsOf([9, 9, 1, 1, 1, 1, 1, 2, 2, 2, 2, 9, 6]));
    const { earlier, overall, steps, worstStep } = found.compare;
    expect([earlier, worstStep, steps[2], overall.median.returns]).toMatchObject([
      found.runs.slice(2, 12).map(({ id }) => id),
      "build",
      { step: "build", own: { costUsd: 0.9, activeMs: 6000 }, median: { costUsd: 0.225, activeMs: 1500 } },
      0,
    ]);
    expect(found.findings).toMatchObject([{ kind: "worse-than-usual", isBrokenRule: false, costUsd: 0.675 }]);
    expect(shown(markdownOf, found)).toMatch(/The worst step was build\. The excess was \$0\.6[78] and /);
    expect([lineAt(found.findings[0].evidence[0]), said(found)]).toEqual([
      expect.stringContaining("/build"),
      expect.stringContaining("build $0.90 ($0.23)"),
    ]);
  });

  test.each([
    ["one a little above the median", [2, 3, 3, 4], 0],
    ["one within the usual spread", [1, 1, 1, 5, 5, 4], 0],
    ["one that went further than those before it", [0, 0, 0, 4], 0],
    ["one with too few before it", [1, 1, 9], 1],
    ["one that has not gone as far", [2, 2, 2, 0], 1],
    ["the first", [9], 1],
  ])("has no finding for %s", async (_, builds, doubts) => {
    const { findings, compare } = await compared(runsOf(builds), { fresh: true });
    expect([findings, compare.unanswered.length]).toEqual([[], doubts]);
  });

  test("takes only the runs before its target, and says when there is no run", async () => {
    const home = runsOf([1, 2, 3]);
    const { runs } = await home.replay();
    expect((await compared(home, { target: runs[1].id })).compare.earlier).toEqual([runs[0].id]);
    expect(said(await played((t) => t.play("Hello")).ask({ compare: true }))).toContain("no run of a workflow");
  });

  test.each([
    ["better", [1, 2, 1]],
    ["unclear", [3, 5, 4]],
    ["too-few", [1, 1]],
  ])("calls a new version %s", async (verdict, builds) => {
    const home = runsOf([4, 5, 4]);
    for (const file of Object.keys(SHOP)) utimesSync(join(home.project, file), new Date(START), new Date(START));
    await home.replay();
    const check = put(
      join(home.project, ".claude/skills/check/SKILL.md"),
      "If it is wrong, go back to `/build`, at most once.",
    );
    utimesSync(check, new Date(START + 5 * DAY), new Date(START + 5 * DAY));
    const { change } = (await compared(runsOf(builds, home, 10))).compare;
    expect(change).toMatchObject({ verdict, before: { runs: 3 }, after: { runs: builds.length } });
  });
});

describe("--what-if", () => {
  const halts = ({ whatIf }) => whatIf.map(({ subjects: [first] }) => first);
  const figures = ({ stop }) => [stop.step, requests(stop.spentUsd), requests(stop.afterUsd)];

  test("a cap stops at the request that reaches it, be it a sub-agent's or that of a plain `go on`", async () => {
    const scouting = (child) => child.write("a.md").reply("Found.");
    const { ask } = played((t) =>
      t.type("/scope a cart").agent("scout", scouting).reply().play("/design").wait(HOUR).play("/commit", "Go on"),
    );
    const [early, late, never] = halts(await ask({ caps: [dollars(3), dollars(5.5), dollars(7.1)] }));
    expect([figures(early), lineAt(early.stop.evidence)]).toEqual([["scope", 3, 4], expect.stringContaining("Found.")]);
    expect([figures(late), late.stop.afterActiveMs, late.stop.afterElapsedMs]).toEqual([[null, 6, 1], 1000, 2000]);
    expect(never).toMatchObject({ kind: "run", verdict: "never", doubt: null, stop: null });
  });

  test("a cap on returns refuses the one past it, and a checker's relaunch too", async () => {
    const found = await played((t) => t.play(...FULL, ...AGAIN, ...AGAIN)).ask({ caps: [0, 1, 2].map(returns) });
    const [none, one, two] = halts(found);
    expect([figures(none), figures(one), two.verdict]).toEqual([["build", 4, 4], ["build", 6, 2], "never"]);
    expect(said(found)).toMatch(/cap of 1 return It would have stopped run .* at build.*2 returns It would never/);
    const { ask } = played(
      (t) => t.type("/design").agent("reviewer").agent("reviewer").agent("reviewer").reply(),
      RELAUNCHING,
    );
    const relaunched = halts(await ask({ caps: [returns(1)] }));
    expect(relaunched.map(figures)).toEqual([["design", 5, 2]]);
    const { evidence } = relaunched[0].stop;
    expect([evidence.what, lineAt(evidence)]).toEqual([
      "It launched reviewer again.",
      expect.stringContaining('"subagent_type":"reviewer"'),
    ]);
  });

  test("a cap on returns does not say that unpriced work was free, or that it is not counted", async () => {
    const { ask } = played((t) => {
      for (const prompt of [...FULL, ...AGAIN]) t.type(prompt).reply("", { model: "model-x" });
      return t;
    });
    expect(said(await ask({ caps: [returns(0)] }))).toMatch(
      /with an unknown sum spent\. After that came an unknown sum and .*The cost leaves out its 6 unpriced requests/,
    );
  });

  test("gives no agent time for a harness that times only its prompts", async () => {
    const { home, ask } = played((t) => t.play(...FULL, ...AGAIN));
    const [own] = home.adapters;
    const abilities = Object.entries(own.abilities).map(([channel, all]) => [channel, { ...all, time: false }]);
    home.adapters = [{ ...own, abilities: Object.fromEntries(abilities) }];
    const found = await ask({ caps: [returns(0)] });
    expect(halts(found)).toMatchObject([{ stop: { step: "build", afterActiveMs: null } }]);
    expect(said(found)).not.toContain("agent time");
  });

  test("holds a squad as a whole, and a session that is in nothing by itself", async () => {
    const { home } = await squad();
    home.session().play("One", "Two", "Three", "Four").save();
    const [{ subjects }] = (await home.replay({ caps: [dollars(2)] })).whatIf;
    expect(subjects.map((halt) => [halt.kind, ...figures(halt)])).toEqual([
      ["session", null, 2, 2],
      ["squad", null, 2, 1],
    ]);
  });

  test("cannot tell with no price, or with no times", async () => {
    const unpriced = played((t) => t.type("Go").reply("", { model: "model-x" }));
    const untimed = played((t) => t.play(...FULL));
    withoutTimes(untimed.home);
    expect([
      ...halts(await unpriced.ask({ caps: [dollars(1)] })),
      ...halts(await untimed.ask({ caps: [dollars(1)] })),
    ]).toMatchObject([
      { verdict: "unknown", doubt: expect.stringContaining("1 unpriced request") },
      { verdict: "unknown", doubt: expect.stringContaining("does not show when") },
    ]);
  });
});

describe("--explain", () => {
  const failing = (t) => t.ask("Bash", { command: "make docs" }).error("Exit code 1");
  const warm = { tokens: { input: 0, cacheRead: 100_000, cacheWrite: 0 } };
  const cold = { tokens: { input: 0, cacheRead: 0, cacheWrite: 100_000 } };
  const sumOf = ({ lines }) => lines.reduce((sum, { costUsd }) => sum + costUsd, 0);

  test("gives the lines that add up to each figure", async () => {
    const { home } = played((t) => {
      t.play("Hello").type("/scope a cart").agent("scout").reply().play("/design").type("/build");
      for (let count = 0; count < 12; count++) failing(t);
      return t.reply().play("/check", ...AGAIN, ...AGAIN, ...AGAIN);
    });
    const stay = staysOf(await home.replay())[2].id;
    const counts = {
      cost: 25,
      rework: 6,
      outside: 1,
      scope: 3,
      4: 13,
      [stay]: 1,
      "return-over-max": 2,
    };
    for (const [figure, count] of Object.entries(counts)) {
      const { explain } = await home.replay({ figure });
      const { lines, costUsd, differenceUsd } = explain;
      expect([figure, lines.length, requests(costUsd), requests(sumOf(explain)), differenceUsd]).toEqual([
        figure,
        count,
        count,
        count,
        0,
      ]);
      expect(lines.map((line) => Date.parse(JSON.parse(lineAt(line)).timestamp))).toEqual(lines.map(({ at }) => at));
    }
    expect(said(await home.replay({ figure: "cost" }))).toMatch(
      /\$0\.04575, from 25 lines.*And \$0\.00915 in 5 cheaper lines.* 4% of the cost is outside/,
    );
    expect((await home.replay({ figure: "cost", at: START + 2000 })).explain.lines.length).toBe(1);
  });

  test("takes from a lost cache's line what it would have cost in any case", async () => {
    const { ask } = played((t) => t.type("Go").reply("", warm).wait(HOUR).type("On").reply("", cold));
    const { explain } = await ask({ figure: "cache-lost" });
    expect(explain).toMatchObject({ costUsd: 0.138, differenceUsd: -0.2385, lines: [{ tokens: cold.tokens }] });
  });

  test("gives no price to a line that has none, and names the figures that there are", async () => {
    const { ask } = played((t) => t.type("/scope a cart").reply("", { model: "model-x" }));
    const found = await ask({ figure: "cost" });
    expect(found.explain).toMatchObject({ costUsd: null, lines: [{ model: "model-x", costUsd: null }] });
    expect(said(found)).toMatch(/The cost is not known.*100% of the requests are unpriced/);
    await expect(ask({ figure: "2" })).rejects.toThrow(
      "Give cost, rework, outside, scope, or a stay's id or its number, from 1 to 1.",
    );
  });

  test("does not sum the unpriced lines that it leaves out as $0", async () => {
    const { ask } = played((t) => {
      for (let turn = 0; turn < 22; turn++) t.type("Go").reply("", { model: "model-x" });
      return t;
    });
    const text = said(await ask({ figure: "cost" }));
    expect([text.includes("And 2 lines with no price"), text.includes("$0.00000")]).toEqual([true, false]);
  });
});

test("Markdown lists the costliest findings first, and keeps a broken rule that ten of them outweigh", async () => {
  const found = await played((t) => t.play(...FULL)).ask({});
  const findings = Array.from({ length: 11 }, (_, index) => ({
    message: `Number ${index}.`,
    action: "",
    isBrokenRule: index === 10,
  }));
  const numbers = [...shown(markdownOf, { ...found, findings }).matchAll(/Number (\d+)/g)].map(([, one]) =>
    Number(one),
  );
  expect(numbers).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 10]);
});

describe("names stay text", () => {
  const html = (markdown) => new MarkdownIt({ html: true, linkify: true }).render(markdown).replaceAll("\u2060", "");
  const asText = new MarkdownIt().utils.escapeHtml;

  test.each([
    "<img src=x onerror=alert(1)> </script> &amp;",
    "**a** _b_ ~~c~~ [d](e) ![f](g) \\",
    "a | b \\| `c",
    "# a",
    "- a",
    "1. a",
    "> a",
    "@all #12 https://example.test",
  ])("in Markdown: %s", (text) => {
    expect(html(escapedProse(text))).toBe(`<p>${asText(text)}</p>\n`);
    expect(html(`| a | b |\n|-|-|\n| ${escaped(text)} | end |`)).toContain(`<td>${asText(text)}</td>\n<td>end</td>`);
    expect(escaped(text)).not.toMatch(/@\w|(?<!&)#\d/);
  });

  test.each(["=1+1", "+1", "-1", "@a", "\t=1", "\r=1"])("in CSV: %j", async (title) => {
    const postmortem = {
      runs: [],
      work: [],
      sessions: [{ id: "s", title, stays: [{ id: 'a,"b"', subagents: [], startedAt: 0, endedAt: null }] }],
    };
    expect(staysCsv({ postmortem })[1]).toMatch(/^"a,""b""",s,' ?[=+\-@]/);
  });

  test("in a whole summary, which has every answer and no absolute path", async () => {
    const { home, ask } = played((t) =>
      t.play("/scope <b>@all</b> | a cart in /srv/keys/a.pem", ...FULL.slice(1), ...AGAIN),
    );
    const markdown = shown(markdownOf, await ask({ compare: true, caps: [returns(0)], figure: "rework" }));
    expect([...html(markdown).matchAll(/<h3>(\w+ ?\w*)/g)].map(([, title]) => title)).toEqual([
      "Rework",
      "Work",
      "Steps",
      "Time",
      "Against earlier",
      "With a",
      "The rework",
    ]);
    expect([
      html(markdown).includes("&lt;b&gt;@all&lt;/b&gt; | a cart in a.pem"),
      markdown.includes(home.path),
    ]).toEqual([true, false]);
  });
});

describe("the flags", () => {
  const asked = (line) => questionsOf(parseInput(COMMANDS[0], line.split(" ")), new Date(START));

  test("are read", () => {
    expect(asked("--what-if usd=20 --what-if $20 --what-if 20usd --what-if returns=2 --explain last")).toMatchObject({
      caps: [...[20, 20, 20].map((amount) => ({ kind: "usd", amount })), returns(2)],
      figure: "cost",
    });
    expect([asked("--at 14:32").at, asked("--at 2026-03-02T10:00:00+01:00").at]).toEqual([[14, 32, 0, 0], START]);
  });

  test.each([
    ["--what-if 0", "Write usd=20, rounds=3 or returns=2"],
    ["--what-if returns=1.5", "Write usd=20, rounds=3 or returns=2"],
    ["--at 25:00", "is not a time"],
    ["--markdown --json", "--markdown cannot go with --json"],
    ["--csv --compare", "--csv cannot go with --compare"],
    ["--at 14:32 --until today", "--at cannot go with --until"],
  ])("%s is wrong usage", (line, message) => {
    expect(() => asked(line)).toThrow(message);
  });

  test("--markdown fails --check on a broken rule, and --csv has a row for each stay", () => {
    const { home } = played((t) => t.play(...FULL, ...AGAIN, ...AGAIN, ...AGAIN));
    expect(home.escouade(["replay", "--markdown", "--check"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^## shop[^]*- \*\*Broken rule:\*\*[^]*\| build \| 4 \| 3 \|/),
    });
    const rows = home
      .escouade(["replay", "--csv"])
      .stdout.split("\r\n")
      .map((row) => row.split(","));
    expect([rows.length, rows.slice(0, 3).map((row) => row[10])]).toEqual([12, ["step", "scope", "design"]]);
  });
});
