import { rmSync } from "node:fs";
import { joinWork, markWork, onDisk, splitRun, splitWork } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { describe, expect, test } from "vitest";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { DAY, HOUR, Home, MINUTE, staysOf, way } from "../../support/home.ts";

const REQUEST_USD = 0.00183;
const sh = (s, command, content = "ok") => s.ask("Bash", { command }).result({}, { content });
const commit = (s, subject = "work") => sh(s, `git commit -am '${subject}'`, `[${s.branch} 1a2b3c4] ${subject}`);
const make = (s, prompt, ...files) => files.reduce((_, file) => s.write(file), s.type(prompt)).reply();
const ship = (s, prompt, file) => commit(s.type(prompt).write(file), `Add ${file}`).reply();
const openRequest = (s, number = 7) =>
  sh(
    s,
    "git push -u origin HEAD && gh pr create --title 'feat(cart): coupons'",
    `https://example.test/shop/pull/${number}`,
  ).reply();

/** Plays each script as a session of its own, an hour after the last. One can be `[options, script]`. */
function played(scripts, files = {}) {
  const home = new Home(files);
  const sessions = scripts.map((entry, index) => {
    const [options, script] = Array.isArray(entry) ? entry : [{}, entry];
    const session = home.session({ at: START + index * HOUR, ...options });
    script(session);
    return session.save();
  });
  return { home, sessions };
}

async function told(home, request) {
  const postmortem = await home.replay({ withTurns: true, ...request });
  const ids = [...new Set(postmortem.turns.flatMap(({ work }) => work ?? []))];
  const pieces = postmortem.turns.map(({ work }) => (work ? "ABCDEFGH"[ids.indexOf(work)] : "-")).join("");
  return { ...postmortem, pieces, why: postmortem.turns.map(({ cause }) => cause ?? "-").join(" ") };
}
const story = (scripts, files) => told(played(scripts, files).home, { fresh: true });
const on = (branch, script) => [{ branch }, script];

describe("a piece of work", () => {
  test("follows its short-lived branch across sessions, whichever files they touch", async () => {
    const { pieces } = await story([
      on("feat/coupons", (s) => ship(s, "Add coupons to the basket.", "coupons.js")),
      on("fix/login", (s) => ship(s, "Let people log in with a link.", "login.js")),
      on("feat/coupons", (s) => ship(s, "Show a coupon's worth on the receipt.", "receipt.js")),
    ]);
    expect(pieces).toBe("ABA");
  });

  test.each(["main", "ada"])("is not told by %s, a branch that carries many", async (branch) => {
    const names = ["coupons", "login", "invoices", "search"];
    const { pieces } = await story(
      names.map((name) => on(branch, (s) => ship(s, `Add ${name} to the shop.`, `${name}.js`))),
    );
    expect(pieces).toBe("ABCD");
  });

  test("ends in a session once it is delivered and a new request touches other files", async () => {
    const { pieces } = await story([
      (s) => {
        make(s, "Add coupons to the basket.", "coupons.js");
        ship(s, "Give the basket a test for coupons.", "coupons.test.js");
        ship(s, "Let a coupon expire after a month.", "coupons.js");
        s.type("Could invoices be sent by mail?").reply("They could. Shall I?");
        ship(s, "yes", "mail.js");
      },
    ]);
    expect(pieces).toBe("AAABB");
  });

  test("is known by its ticket, its pull request or its plan, and not by the plan's folder", async () => {
    const { pieces } = await story([
      (s) => make(s, "Start on SHOP-12 with the cart.", "cart.js"),
      (s) => make(s, "Write down how mail would work.", "docs/plans/2026-03-02-mail-design.md"),
      (s) => make(s, "Write down how search would work.", "docs/plans/2026-03-02-search.md"),
      (s) => openRequest(s.type("Carry on with SHOP-12 in the till.").write("till.js")),
      (s) => make(s, "Build what @docs/plans/2026-03-02-mail.md says.", "mail.js"),
      (s) => make(s, "Add a note on limits to PR #7.", "limits.js"),
    ]);
    expect(pieces).toBe("ABCABA");
  });

  test("keeps its branch through a renaming", async () => {
    const { pieces } = await story([
      on("wip", (s) => {
        ship(s, "Add coupons to the basket.", "coupons.js");
        sh(s.type("Give the branch a better name."), "git branch -m feat/coupons");
        s.branch = "feat/coupons";
        ship(s.reply(), "Show a coupon's worth on the receipt.", "receipt.js");
      }),
      on("feat/coupons", (s) => ship(s, "Mention coupons in the help.", "help.js")),
    ]);
    expect(pieces).toBe("AAAA");
  });

  test("is not another agent's that is at work in the same checkout", async () => {
    const { pieces, why } = await story([
      (s) =>
        s
          .type("Add coupons to the basket.")
          .write("cart.js")
          .wait(4 * MINUTE)
          .reply(),
      [{ at: START + MINUTE }, (s) => make(s, "The total is still wrong for gifts.", "cart.js")],
    ]);
    expect([pieces, why]).toEqual(["AB", "- -"]);
  });

  test("is none for talk that leads to nothing", async () => {
    const { pieces, work } = await story([(s) => s.play("What time zone do the logs use?")]);
    expect([pieces, work]).toEqual(["-", []]);
  });

  test("is named by its pull request, else its commit, else its branch, and never by a prompt", async () => {
    const { work } = await story([
      on("feat/a", (s) => openRequest(ship(s, "Zebra one two.", "a.js").type("Open it up."))),
      on("feat/b", (s) => ship(s, "Zebra three four.", "b.js")),
      on("feat/c", (s) => make(s, "Zebra five six.", "c.js")),
    ]);
    expect(work.map(({ name, namedBy, delivered, pullRequests }) => [name, namedBy, delivered, pullRequests])).toEqual([
      ["coupons", "pull-request", "pull-request", [7]],
      ["Add b.js", "commit", "committed", []],
      ["feat/c", "branch", null, []],
    ]);
  });

  test("is merged once any session of the project sees that", async () => {
    const { work } = await story([
      on("feat/a", (s) => openRequest(s.type("Add coupons.").write("a.js"))),
      (s) => sh(s.type("Where are we now?"), "git log --oneline -3", "9f8e7d6 Coupons (#7)").reply(),
    ]);
    expect(work.map(({ delivered }) => delivered)).toEqual(["merged"]);
  });

  test("is not ended by somebody else's pull request", async () => {
    const { work } = await story([
      (s) => ship(s, "Add coupons.", "a.js"),
      (s) => sh(sh(s.type("Review Bob's PR #88 and merge it."), "gh pr view 88 --comments"), "gh pr merge 88").reply(),
      on("feat/b", (s) => sh(s.type("Add mail.").write("b.js"), "gh pr view 3 --comments").reply()),
      on("feat/c", (s) =>
        sh(openRequest(s.type("Add search.").write("c.js"), 9), "gh pr merge 9 | tail", "X #9 is not mergeable"),
      ),
    ]);
    expect(work.map(({ delivered }) => delivered)).toEqual(["committed", "merged", null, "pull-request"]);
  });

  test("goes into the pull request that is later opened from its branch", async () => {
    const names = ["coupons", "login", "invoices", "search"];
    const { work } = await story([
      ...names.map((name) => on("ada", (s) => ship(s, `Add ${name} to the shop.`, `${name}.js`))),
      on("ada", (s) => openRequest(s.type("Open a pull request."))),
    ]);
    expect(work.map(({ pullRequests }) => pullRequests)).toEqual([[7], [7], [7], [7]]);
  });

  test("is taken up by a complaint on a branch that was renamed by hand", async () => {
    const { pieces, why } = await story([
      on("a", (s) => make(s, "Add coupons.", "a.js")),
      on("b", (s) => make(s, "It's still broken.", "a.js")),
    ]);
    expect([pieces, why]).toEqual(["AA", "- correction"]);
  });

  test("takes no password and no colour for its ticket", async () => {
    const { work } = await story([
      (s) => make(s, "Log in with the password HUNTER-2291, and make the header #333 for SHOP-4.", "a.js"),
    ]);
    expect(work[0].tickets).toEqual(["SHOP-4"]);
  });

  test("begins at each lap of a run", async () => {
    const { pieces, runs } = await story(
      [(s) => s.play("/build 3", "/check 3"), (s) => s.play("/build 4", "/check")],
      SHOP,
    );
    expect([pieces, runs.length]).toEqual(["AABB", 1]);
  });

  test("has a run of its own, though its door is one that another piece passed", async () => {
    const walk = (s) => s.play("/design", "/build").write("a.js").play("/check");
    const { runs, totals } = await story([on("feat/a", walk), on("feat/b", walk)], SHOP);
    expect([runs.length, totals.returns, totals.reworkUsd]).toEqual([2, 0, 0]);
  });
});

describe("rework", () => {
  const built = on("feat/coupons", (s) =>
    openRequest(commit(s.type("Add coupons to the basket.").write("coupons.js"))),
  );
  const after = (...scripts) => story([built, ...scripts.map((script) => on("feat/coupons", script))]);

  test("has its cause, its signal and its cost, and a signal carries over to a go-ahead", async () => {
    const { why, work, causes, totals } = await after(
      (s) => sh(s.type("See to the pipeline."), "gh run view --log-failed").write("ci.yml").reply(),
      (s) => {
        sh(s.type("See what they said."), "gh api repos/example/shop/pulls/7/comments").reply(
          "Two remarks. Apply them?",
        );
        make(s, "yes please", "coupons.js");
        make(s, "The discount still doesn't show.", "view.js");
      },
    );
    expect(why).toBe("- check - review correction");
    expect(work[0].rounds.map(({ signal, turns, evidence }) => [signal, turns, evidence.line])).toEqual([
      ["ci-read", [2], 1],
      ["review-read", [4], 1],
      ["complaint", [5], 9],
    ]);
    expect(causes.map(({ cause, rounds }) => [cause, rounds])).toEqual([
      ["check", 1],
      ["review", 1],
      ["correction", 1],
    ]);
    expect(totals.reworkUsd).toBeCloseTo(7 * REQUEST_USD);
    expect(work[0].firstTryUsd).toBeCloseTo(6 * REQUEST_USD);
  });

  test.each([
    ["added scope", (s) => make(s, "Now let them expire too.", "coupons.js")],
    ["a wish with a word that ends in nt", (s) => make(s, "We still want a component loading the list.", "coupons.js")],
    ...[
      "Tests pass, no errors. Add a footer",
      "Add a test that fails when the cart is empty",
      "Show the review count next to the price",
      "Great work, better than I expected! Add a footer",
      "If the user is not logged in, do not show the cart",
      "Unrelated: the old login tests are failing, fix them",
    ].map((prompt) => [`"${prompt}"`, (s) => make(s, prompt, "coupons.js")]),
    ["a commit and more work", (s) => commit(s.type("commit and continue")).write("next.js").reply()],
    ["a prompt that was given up", (s) => s.type("The tests are failing.").interrupt()],
    ["a review that changes nothing", (s) => sh(s.type("Review the pull request."), "gh pr view 7 --comments").reply()],
    ["a review's report", (s) => make(s, "Review the pull request.", "REPORT.txt")],
    [
      "a conflict",
      (s) =>
        sh(sh(s.type("Bring it up to date."), "gh pr view 7 --comments"), "git rebase main")
          .write("coupons.js")
          .reply(),
    ],
    [
      "a failure within the first try",
      (s) =>
        s
          .type("Let them expire.")
          .write("coupons.js")
          .ask("Bash", { command: "npm test" })
          .error("Exit code 1")
          .write("coupons.js")
          .reply(),
    ],
  ])("is not %s", async (_, script) => {
    expect((await after(script)).why).toBe("- -");
  });

  test("is not a bug in old code", async () => {
    const { pieces, why } = await story([
      (s) =>
        make(
          ship(s, "Add coupons to the basket.", "coupons.js"),
          "Logging in is broken with an empty password.",
          "login.js",
        ),
    ]);
    expect([pieces, why]).toEqual(["AB", "- -"]);
  });

  test("is one round until its repair is delivered", async () => {
    const { work } = await after((s) => {
      make(s, "That's not what I asked for.", "coupons.js");
      ship(s, "It is still wrong.", "coupons.js");
      ship(s, "It is still wrong.", "coupons.js");
    });
    expect(work[0].rounds.map(({ turns }) => turns)).toEqual([[2, 3], [4]]);
  });

  test("counts each dollar once where a return also has a signal", async () => {
    const { causes, totals } = await story(
      [
        (s) =>
          s
            .play("/design")
            .type("/build")
            .write("a.js")
            .reply()
            .play("/check")
            .type("/build the tests still fail")
            .write("a.js")
            .reply(),
      ],
      SHOP,
    );
    expect(causes.map(({ cause }) => cause)).toEqual(["return"]);
    expect(totals.reworkUsd).toBeCloseTo(2 * REQUEST_USD);
  });

  test("is not guessed at in a language with no cues, and the answer says so", async () => {
    const { why, coverage } = await story([
      (s) => {
        make(s, "Dodaj proszę kupony rabatowe do koszyka w naszym sklepie internetowym.", "a.js");
        make(s, "Rabat nadal się nie wyświetla, chociaż kupon został poprawnie dodany.", "a.js");
      },
    ]);
    expect(why).toBe("- -");
    expect(coverage.unanswered.join()).toContain("no cues for the language of 2 prompts");
  });

  test("is still found on a detached head, and the answer says that no branch is known", async () => {
    const { why, coverage } = await story([
      on("HEAD", (s) => make(make(s, "Add coupons.", "a.js"), "It is still broken.", "a.js")),
    ]);
    expect(why).toBe("- correction");
    expect(coverage.unanswered.join()).toContain("No branch is known for the edits of 2 turns");
  });

  test("is unknown, not zero, where no prompt was described", async () => {
    const { home } = played([(s) => make(make(s, "Add coupons.", "a.js"), "It is still broken.", "a.js")]);
    const [claude] = home.adapters;
    const undescribed = ([id, facts]) => [id, facts.map((fact) => ({ ...fact, cues: undefined }))];
    const read = (...args) =>
      Array.from(claude.read(...args), (piece) => ({
        ...piece,
        observations: new Map([...piece.observations].map(undescribed)),
      }));
    home.adapters = [{ ...claude, version: 1, read }];
    const { turns, totals, work } = await told(home);
    expect(turns.map(({ rework, cause }) => [rework, cause])).toEqual([
      [null, null],
      [null, null],
    ]);
    expect([totals.reworkUsd, work[0].reworkUsd, totals.reworkUnknownUsd]).toEqual([null, null, totals.costUsd]);
    home.adapters = [claude];
    expect((await told(home)).why).toBe("- correction");
  });
});

describe("plan mode", () => {
  const plan = "# Plan: Coupons\n\nAdd them.";
  const planning = (s) =>
    s
      .user("Think about coupons.", { permissionMode: "plan" })
      .reply()
      .user("Make them expire.", { permissionMode: "plan" })
      .ask("ExitPlanMode", { plan });

  test("is planning and building, with no file to declare it", async () => {
    const postmortem = await story([(s) => planning(s).result({ plan }).write("a.js").reply()]);
    expect(staysOf(postmortem).map(({ step, requests }) => [step, requests])).toEqual([
      ["planning", 2],
      ["building", 2],
    ]);
    expect(postmortem.work.map(({ name }) => name)).toEqual(["Coupons"]);
  });

  test("is one run and one piece across a hand-over", async () => {
    const { pieces, runs, sessions } = await story([
      (s) => planning(s).wait(2000).interrupt(),
      [
        { at: START + 5000 },
        (s) => s.user(`Implement the following plan:\n\n${plan}`, { planContent: plan }).write("a.js").reply(),
      ],
    ]);
    expect([pieces, runs.length, sessions.map(way)]).toEqual(["AAA", 1, ["planning", "building"]]);
  });

  test("does not take an agent out of another workflow's step", async () => {
    const { sessions } = await story(
      [(s) => s.type("/design").ask("EnterPlanMode", {}).result().ask("ExitPlanMode", { plan }).result().reply()],
      SHOP,
    );
    expect(sessions.map(way)).toEqual(["design"]);
  });
});

describe("a step and a command", () => {
  test.each([
    ["an answer to a menu", "Which kind?\n\nA) An amount\nB) A share", "The second, for sure.", "design", "design"],
    ["a go-ahead", "Done.", "ok, go on", "design", "design"],
    ["a question about the work", "Done.", "Why did you pick a table?", "design", "design"],
    ["an unrelated question", "Done.", "what time zone do the logs use?", "design -", null],
    ["a turn to something else", "Shall I go on?", "By the way, who owns the logs?", "design -", null],
  ])("after %s", async (_, reply, prompt, stays, command) => {
    const { sessions, turns } = await story([(s) => s.type("/design").reply(reply).play(prompt)], SHOP);
    expect([way(sessions[0]), turns[1].command]).toEqual([stays, command]);
  });

  test("a command is over once its work is delivered", async () => {
    const { turns } = await story([
      (s) => {
        s.type("/wizard").reply("What shall I build?").type("Coupons.").write("a.js").reply("Commit it?");
        commit(s.type("yes")).reply("Anything else?");
        make(s, "Make the logo larger.", "logo.css");
      },
    ]);
    expect(turns.map(({ command }) => command)).toEqual(["wizard", "wizard", null, null]);
  });

  test("a prompt that sends the agent to a skill's file runs that skill", async () => {
    const { turns } = await story([
      (s) => make(s, "Follow .claude/skills/tidy/SKILL.md for the cart.", "cart.js"),
      (s) => make(s, "Shorten .claude/skills/tidy/SKILL.md by half.", ".claude/skills/tidy/SKILL.md"),
    ]);
    expect(turns.map(({ command }) => command)).toEqual(["tidy", null]);
  });

  test("one of the harness's own that prints a line and then sets the agent to work starts a turn", async () => {
    const { turns } = await story([(s) => s.play("Look around.").builtIn("goal").write("a.js").reply()]);
    expect(turns.map(({ command }) => command)).toEqual([null, "goal"]);
  });
});

describe("time and cost", () => {
  const minutes = async (script) => Math.round((await story([script])).totals.activeMs / MINUTE);

  test("a night at a permission prompt is five minutes", async () => {
    expect(
      await minutes((s) =>
        s
          .type("Go.")
          .ask("Edit", { file_path: "a.js" })
          .wait(14 * HOUR)
          .result()
          .reply(),
      ),
    ).toBe(5);
  });

  test("a long call counts as far as its harness says that it ran", async () => {
    expect(
      await minutes((s) =>
        s
          .type("Go.")
          .ask("WebFetch", {})
          .wait(HOUR)
          .result({ durationMs: 20 * MINUTE })
          .reply(),
      ),
    ).toBe(20);
  });

  test("a request is on the branch that it was made on", async () => {
    const { home } = played([
      (s) =>
        Object.assign(sh(s.type("Go."), "git switch -c feat/a"), { branch: "feat/a" })
          .write("a.js")
          .reply(),
    ]);
    const { by } = await home.replay({ by: "branch" });
    expect(by.branch.map(({ key, requests }) => [key, requests])).toEqual([
      ["feat/a", 2],
      ["main", 1],
    ]);
  });

  test("a sub-agent that left no record marks the total as incomplete", async () => {
    const { totals, sessions } = await story([
      (s) =>
        s.type("Go.").ask("Agent", { prompt: "Do it" }).result({ status: "completed", agentId: "a1b2c3d" }).reply(),
    ]);
    expect([totals.unmeteredStays, sessions[0].missing]).toEqual([1, ["subagent-cost"]]);
  });
});

describe("a correction", () => {
  const two = () =>
    played([
      (s) => make(make(s, "Add coupons.", "a.js"), "It is still broken.", "a.js"),
      [{ at: START + 9 * DAY }, (s) => make(s, "Add mail to the shop.", "b.js")],
    ]);
  const correct = (home, program) => home.run(Effect.provide(program, onDisk));

  test("splits, joins and marks, and outlasts a new reading and the transcripts", async () => {
    const { home, sessions } = two();
    const { work } = await told(home);
    const {
      work: [, second],
    } = await correct(home, splitWork(home.project, work[0].id, 2));
    expect(await told(home)).toMatchObject({ pieces: "ABC", why: "- - -" });
    await correct(home, joinWork(home.project, work[1].id, second));
    await correct(home, markWork(home.project, second, [2], "review"));
    home.adapters = home.adapters.map((adapter) => ({ ...adapter, version: adapter.version + 1 }));
    expect(await told(home)).toMatchObject({ pieces: "ABB", why: "- - review" });
    for (const { path } of sessions) rmSync(path);
    expect(await told(home)).toMatchObject({ pieces: "ABB", why: "- - review" });
  });

  test("takes back an accusation", async () => {
    const { home } = two();
    await correct(home, markWork(home.project, (await told(home)).work[0].id, [2], null));
    expect((await told(home)).totals.reworkUsd).toBe(0);
  });

  test("of a run splits its piece too", async () => {
    const { home } = played([(s) => s.play("/design", "/build", "/check", "/build")], SHOP);
    await correct(home, splitRun(home.project, (await told(home)).runs[0].id, 4));
    expect(await told(home)).toMatchObject({ pieces: "AAAB", why: "- - - -" });
  });

  test("that names no turn says which there are", async () => {
    const { home } = two();
    const [{ id }] = (await told(home)).work;
    await expect(correct(home, splitWork(home.project, id, 3))).rejects.toThrow("Give one from 2 to 2");
  });
});
