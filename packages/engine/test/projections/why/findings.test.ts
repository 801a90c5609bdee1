// Each kind of finding, on a history where it is true and on those that only look like it.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { HOUR, Home, MINUTE, replayed } from "../../support/home.ts";

const run = (t, command, content) => t.ask("Bash", { command }).result({}, { content });
const fail = (t, command) => t.ask("Bash", { command }).error("Exit code 1");
const times = (count, t, step) => Array.from({ length: count }).reduce((one, _, index) => step(one, index), t);
const kindsIn = ({ findings }) => findings.map(({ kind }) => kind);
const lineAt = ({ file, line }) => readFileSync(file, "utf8").split("\n")[line - 1];
const read = (cacheRead) => ({ tokens: { input: 0, cacheRead } });
const written = (cacheWrite, long = 0) => ({ tokens: { input: 0, cacheRead: 0, cacheWrite, long } });

/** A usual request, and the same without its new input. */
const REQUEST = 0.00183;
const WASTE = 0.0018;

/** Each script is a session, a day after the last. */
function homeOf(scripts, branchOf = () => "main") {
  const home = new Home();
  for (const [day, script] of scripts.entries())
    script(home.session({ at: START + day * 24 * HOUR, branch: branchOf(day) })).save();
  return home;
}

/** The figure, and how many lines it has. They must cover it. */
async function explained(home, figure, target) {
  const { costUsd, lines, differenceUsd } = (await home.replay({ figure, target })).explain;
  expect(differenceUsd).toBeLessThanOrEqual(0);
  expect(lines.reduce((sum, line) => sum + line.costUsd, differenceUsd)).toBeCloseTo(costUsd, 5);
  return [costUsd, lines.length];
}

describe("a command that keeps failing", () => {
  test("is named by all its programs, and would have saved the tries after the first", async () => {
    const home = homeOf([
      (t) => times(3, t.type("Save it"), (one) => fail(one, "git add a && git commit -m a")).reply(),
    ]);
    const { findings } = await home.replay();
    expect(findings).toMatchObject([
      { kind: "command-failing", message: expect.stringContaining("`git add; git commit` 3 times"), costMs: 4000 },
    ]);
    expect(findings[0].evidence.map(lineAt)).toEqual(Array(3).fill(expect.stringContaining("Exit code 1")));
    expect(await explained(home, "command-failing")).toEqual([2 * WASTE, 2]);
  });

  test.each([
    ["in separate turns", (t) => fail(t.reply().wait(HOUR).type("Next chore"), "git fetch up")],
    ["with an edit in between", (t) => fail(t.write("notes.md"), "make docs")],
    ["with another command in between", (t) => run(fail(t, "git fetch up"), "git remote set-url up ../up")],
    ["with other arguments", (t, index) => fail(t, `ls ${index}`)],
    ["while it waits for CI", (t) => fail(t, "gh pr checks 7")],
  ])("is none %s", async (_, step) => {
    expect((await replayed((t) => times(4, t.type("Go"), step).reply())).findings).toEqual([]);
  });
});

describe("a file that is rewritten", () => {
  test("after one failed check after another would have saved the tries after the second", async () => {
    const tries = (t) => times(5, t.type("Go"), (one) => fail(one.write("a.js").write("b.js"), "npm test"));
    const home = homeOf([(t) => run(tries(t), "npm test").reply()]);
    expect((await home.replay()).findings).toMatchObject([{ kind: "file-rewritten", cause: "a.js" }]);
    expect(await explained(home, "file-rewritten")).toEqual([expect.closeTo(9 * REQUEST, 6), 9]);
  });

  test.each([
    ["by twelve edits in a row", (t) => t.write("a.js")],
    ["between checks that pass", (t) => run(t.write("a.js"), "npm test")],
    ["as a person asks", (t) => fail(t.reply().type("Bluer").write("a.css"), "npm test")],
    ["as a list is ticked off", (t) => fail(t.write("TODO.md"), "npm test")],
  ])("is none %s", async (_, step) => {
    expect((await replayed((t) => run(times(12, t.type("Go"), step), "npm test").reply())).findings).toEqual([]);
  });
});

describe("a lost cache", () => {
  const call = (t, name) => t.ask(name, {}).result();
  const calls = (t) => {
    const blocks = Array.from({ length: 10 }, (_, index) => ({
      type: "tool_use",
      id: `c${index}`,
      name: "Read",
      input: {},
    }));
    return blocks.reduce((one, { id }) => one.result({}, { call: id }), t.request(blocks, read(100_000)));
  };
  const using = (t, name, input = {}) => {
    t.call = `call ${t.id}`;
    return t.request([{ type: "tool_use", id: t.call, name, input }], read(100_000));
  };

  // Writing costs $3.45 a million tokens more than reading, and $5.70 for an hour. A fresh start has 60,000 to write.
  test.each([
    ["short-pause", 0, 0.138, (t) => t.wait(6 * MINUTE).type("On")],
    ["hour-pause", 1, 0.228, (t) => t.wait(61 * MINUTE).type("On")],
    ["new-prompt", 1, 0.228, (t) => t.wait(6 * MINUTE).type("On")],
    ["tool-search", 1, 0.57, (t) => using(t, "ToolSearch").result()],
    ["many-calls", 1, 0.54, calls],
    ["skill", 1, 0.228, (t) => using(t, "Skill", { skill: "tidy" }).result({ success: true, commandName: "tidy" })],
    ["plan-mode", 1, 0.228, (t) => using(t, "EnterPlanMode").result()],
    [
      "long-call",
      0,
      0.138,
      (t) =>
        using(t, "WebFetch")
          .wait(10 * MINUTE)
          .result({ durationMs: 10 * MINUTE }),
    ],
  ])("has the cause %s", async (cause, isLong, costUsd, between) => {
    const cold = written(100_000, isLong * 100_000);
    const { findings } = await replayed((t) => between(t.type("Go").reply("", cold)).reply("", cold));
    expect(findings).toMatchObject([{ kind: "cache-lost", cause, costUsd }]);
    expect(/expired/.test(findings[0].message)).toBe(/pause|long-call/.test(cause));
  });

  test("is one finding for all sessions", async () => {
    const script = (t) => using(t.type("Go"), "ToolSearch").result().reply("", written(100_000));
    const home = homeOf([script, script, script]);
    const { findings, sessions } = await home.replay();
    expect(findings).toMatchObject([
      {
        message: expect.stringMatching(/ToolSearch.*3 times in 3 sessions/),
        session: null,
        sessions: sessions.map(({ id }) => id),
      },
    ]);
    expect(await explained(home, "cache-lost")).toEqual([1.035, 3]);
  });

  test.each([
    [
      "for another model",
      (t) =>
        t
          .wait(HOUR)
          .type("On")
          .reply("", { ...written(100_000), model: "claude-haiku-4-5" }),
    ],
    [
      "after a compaction",
      (t) => t.row({ type: "system", subtype: "compact_boundary" }).wait(HOUR).type("On").reply("", written(100_000)),
    ],
    ["if it was kept", (t) => call(t.wait(HOUR).type("On").reply("", read(100_000)), "Read").reply()],
  ])("is none %s", async (_, then) => {
    expect((await replayed((t) => then(t.type("Go").reply("", written(100_000))))).findings).toEqual([]);
  });
});

describe("context", () => {
  test("a large one has its share of the cost, and saves what compacting would have, less the compaction", async () => {
    const home = homeOf([(t) => times(40, t.type("Go"), (one) => one.reply("", read(160_000)))]);
    expect((await home.replay()).findings).toMatchObject([
      { kind: "large-context", message: expect.stringMatching(/^100% of the cost \(\$1\.98\)/) },
    ]);
    // 40 reads of 100,000 tokens fewer, less a summary and 60,000 tokens of new input.
    expect(await explained(home, "large-context")).toEqual([expect.closeTo(1.2 - 0.123 - 0.18, 6), 40]);
  });

  test("one that soon ends is not worth compacting", async () => {
    expect((await replayed((t) => times(5, t.type("Go"), (one) => one.reply("", read(160_000))))).findings).toEqual([]);
  });

  const piece = (t, name, context) => {
    t.type(`Next, add ${name} to the shop.`).reply("", read(context));
    t.branch = `feat/${name}`;
    run(t, `git switch -c feat/${name} main`).write(`${name}.js`);
    return times(20, run(t, "npm test && git commit -am work"), (one) => one.reply("", read(context)));
  };

  test("a piece of work that began on top of another is named", async () => {
    const home = homeOf([(t) => piece(piece(t, "coupons", 120_000), "invoices", 140_000)]);
    const { findings, work } = await home.replay();
    const carried = ({ kind }) => kind === "carried-context";
    expect(findings.filter(carried)).toMatchObject([
      { work: work[1].id, message: `"${work[1].name}" began on top of 140,000 tokens of earlier work.` },
    ]);
    expect(await explained(home, "carried-context")).toEqual([expect.closeTo(21 * 0.024 - 0.18, 6), 24]);
    const ofPiece = async ({ id }) => (await home.replay({ target: id })).findings.filter(carried).length;
    expect([await ofPiece(work[0]), await ofPiece(work[1])]).toEqual([0, 1]);
  });

  test.each([
    ["a write-up", "Next, describe all of this in the manual.", "manual.md"],
    ["a question", "Do we need to change the installer too?", "installer.js"],
  ])("%s needs the context of the work before", async (_, prompt, file) => {
    const { findings } = await replayed((t) => {
      piece(t, "coupons", 120_000).type(prompt).reply("", read(140_000)).write(file);
      return times(20, run(t, "npm test && git commit -am more"), (one) => one.reply("", read(140_000)));
    });
    expect(findings).toEqual([]);
  });
});

describe("an error in session after session", () => {
  const erring = (tool, error) => (t) => t.type("Go").ask(tool, { command: "make" }).error(error).reply();
  const refused = (tool, input) => (t) =>
    t.type("Go").ask(tool, input).error("The user doesn't want to proceed with this tool use.").reply();

  test("is one finding, whatever its paths, in any number of sessions", async () => {
    const home = homeOf(Array.from({ length: 30 }, (_, day) => erring("Grep", `Path does not exist: /src/${day}`)));
    const { findings, coverage } = await home.replay();
    expect([coverage.examined, coverage.unanswered]).toEqual([30, []]);
    expect(findings).toMatchObject([{ message: 'Grep failed with "Path does not exist: …" 30 times in 30 sessions.' }]);
    expect(await explained(home, "repeated-error")).toEqual([0.054, 30]);
  });

  test("may be a refusal, but no exit code, no edit that was turned down, and nothing in only two sessions", async () => {
    const thrice = [refused("Bash", { command: "git push" }), refused("Edit", {}), erring("Bash", "Exit code 1")];
    const twice = erring("Skill", "Unknown skill: commit");
    const all = (t) => thrice.reduce((one, script) => script(one), t);
    const { findings } = await homeOf([all, (t) => twice(all(t)), (t) => twice(all(t))]).replay();
    expect(findings.map(({ message }) => message)).toEqual(["`git push` was refused 3 times in 3 sessions."]);
  });
});

describe("a piece of work", () => {
  const deliver = (t) => run(t.write("coupons.js"), "npm test && git commit -am work && git push").reply();
  const built = (t) => run(deliver(t.type("Add coupons.")), "gh pr create", "https://github.com/a/b/pull/7").reply();
  const reviewed = (t) => deliver(run(t.type("See what the reviewer said."), "gh api repos/a/b/pulls/7/comments"));
  const onBranch = () => "feat/coupons";

  test("that took many rounds would have saved what the later ones spent around their repairs", async () => {
    const home = homeOf([built, reviewed, reviewed, reviewed, reviewed], onBranch);
    const { findings, work } = await home.replay();
    expect(findings).toMatchObject([
      {
        kind: "many-rounds",
        work: work[0].id,
        message: `"${work[0].name}" took at least 4 rounds of repairs after a review.`,
      },
    ]);
    expect(await explained(home, "many-rounds")).toEqual([expect.closeTo(6 * REQUEST, 6), 8]);
    for (const figure of ["rework", "review"])
      expect(await explained(home, figure)).toEqual([expect.closeTo(16 * REQUEST, 6), 16]);
    expect(await explained(home, "check")).toEqual([0, 0]);
    expect((await homeOf([built, reviewed, reviewed], onBranch).replay()).findings).toEqual([]);
  });

  const begin = (t, name) => {
    t.type(`Next, add ${name} to the shop.`);
    run(t, `git switch -c feat/${name} main`).branch = `feat/${name}`;
    return t;
  };

  test("as a target has the time, the findings, the last edit and the lines of its own turns", async () => {
    const home = homeOf([
      (t) => {
        run(begin(t, "coupons").write("coupons.js"), "npm test && git commit -am work").reply().wait(HOUR);
        return times(3, begin(t, "invoices"), (one) => fail(one, "git fetch"))
          .write("invoices.js")
          .reply();
      },
    ]);
    const { work } = await home.replay();
    const first = await home.replay({ target: work[0].id });
    const second = await home.replay({ target: work[1].id });
    expect([kindsIn(first), kindsIn(second)]).toEqual([[], ["command-failing", "unchecked-edit"]]);
    expect(second.findings[1]).toMatchObject({ work: work[1].id, message: expect.stringContaining(work[1].name) });
    expect(work.map(({ lastEdit }) => [lastEdit.path, lastEdit.check])).toEqual([
      ["coupons.js", "passed"],
      ["invoices.js", "none"],
    ]);
    expect([first.time.elapsedMs, second.time.elapsedMs]).toEqual([work[0].activeMs, work[1].activeMs]);
    expect(await explained(home, "cost", work[0].id)).toEqual([work[0].costUsd, 4]);
  });

  test("is checked by a later session of its own", async () => {
    const home = homeOf(
      [(t) => t.type("Add coupons.").write("coupons.js").reply(), (t) => deliver(t.type("Finish the coupons."))],
      onBranch,
    );
    const { findings, sessions } = await home.replay();
    expect([findings, (await home.replay({ target: sessions[0].id })).findings]).toEqual([[], []]);
  });

  describe("that was costly and that no session committed", () => {
    const costly = (t) =>
      run(t.type("Add search.").write("search.js"), "npm test").reply("", { tokens: { output: 200_000 } });
    const other = (ending) => (t) => run(t.type("Add a thing.").write(`${t.branch}/${t.at}.js`), ending).reply();
    const found = async (others, branchOf = (day) => `feat/${day}`) =>
      (await homeOf([costly, ...others], branchOf).replay()).findings.filter(({ kind }) => kind === "not-committed");
    const committed = Array(5).fill(other("npm test && git commit -am work"));

    test("is named where agents commit the rest", async () => {
      expect(await found(committed)).toMatchObject([{ costUsd: null, message: expect.stringContaining("cost $3.00") }]);
    });

    test("is not where people commit by hand, or a later commit on its branch may hold it", async () => {
      expect(await found([...committed, other("npm test"), other("npm test")])).toEqual([]);
      expect(await found(committed, () => "main")).toEqual([]);
    });
  });
});

test("the finding that would have saved most comes first, and advice does not fail --check", () => {
  const home = new Home();
  const session = times(3, home.session().type("Go"), (one) => fail(one, "make docs"));
  session.reply("", written(100_000)).wait(HOUR).type("On").reply("", written(100_000)).write("a.js").reply().save();
  const { status, stdout } = home.escouade(["replay", "--check"]);
  expect([status, kindsIn(home.json(["replay"]))]).toEqual([0, ["cache-lost", "command-failing", "unchecked-edit"]]);
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /\? The cache lasts 5 minutes.*About \$0\.14 could have been saved\. → Compact.*\.jsonl:\d+ /,
  );
});

test("a session of over 20,000 requests is examined with the rest", async () => {
  const home = homeOf([
    (t) =>
      times(20_001, t.type("Go"), (one) => one.reply())
        .write("a.js")
        .reply(),
  ]);
  const found = await home.replay();
  expect([found.coverage.examined, kindsIn(found), found.time.model]).toEqual([1, ["unchecked-edit"], 20_003_000]);
});
