// The questions about squads and plans, on journals that are written by hand. Each line begins with its minute.
import { join } from "node:path";
import { ALWAYS } from "@escouade/engine/core";
import { onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { answer } from "../../../src/history/replay/answer.ts";
import { marksOf, squadRecordsOf } from "../../../src/history/replay/page/squad-records.ts";
import { EVERYWHERE, openSessionIndex } from "../../../src/history/sessions/session-index.ts";
import { PlanTimeline } from "../../../src/projections/wave/timeline.ts";
import { Journal } from "../../../src/store/journal/journal.ts";
import { Home, MINUTE } from "../../support/home.ts";
import { World as SquadWorld, task } from "../../support/squad-world.ts";
import { CONDUCT, claimOf, World as PlanWorld, planOf } from "../../support/wave-world.ts";

const REQUEST_USD = 0.00183;
const at = (minute) => START + minute * MINUTE;
const on = (minute, type, fields) => ({ type, at: at(minute), ...fields });
const minutes = (ms) => ms / MINUTE;
const pathIn = ({ criticalPath }) =>
  criticalPath.map(({ from, to, who, what }) => `${minutes(from - START)}-${minutes(to - START)} ${who}: ${what}`);

/** Where they end, or -1 if one is empty or does not begin where the last ended. */
const endOf = (links, start) => links.reduce((now, { from, to }) => (from === now && to > from ? to : -1), start);

async function written(stream, opening, lines, home = new Home({})) {
  const first = JSON.parse(JSON.stringify({ ...opening, at: START }).replaceAll('"/shop', `"${home.project}`));
  const events = [first, ...lines.flat(2).toSorted((one, other) => one.at - other.at)];
  const append = Effect.flatMap(Journal, (journal) => journal.append({ stream, expectedVersion: 0, events }));
  await home.run(Effect.provide(append, onDisk));
  return Object.assign(home, { events });
}

/** A request in each of these minutes. */
function worked(home, id, requests, { cwd = home.project, ...options } = {}) {
  const session = home.session({ id, cwd, ...options });
  for (const minute of requests) Object.assign(session, { at: at(minute) }).play("Go on");
  session.save();
}

const onCase = (home, target, question) =>
  home.run(
    openSessionIndex(home.project).pipe(
      Effect.flatMap((archive) => answer(archive, EVERYWHERE, { folder: home.project, window: ALWAYS, target })),
      Effect.flatMap(({ open }) => Effect.flatMap(open, question)),
      Effect.provide(onDisk),
    ),
  );

test("a run's critical path is its stays and the waits between them, and a session has none", async () => {
  const home = new Home();
  const session = home.session();
  for (const [minute, door, length] of [
    [0, "/scope a cart", 2],
    [2, "/design", 1],
    [10, "/build", 5],
    [15, "/check", 1],
    [16, "/build", 3],
  ])
    Object.assign(session, { at: at(minute) - 1000 })
      .type(door)
      .wait(length * MINUTE - 1000)
      .reply();
  session.save();
  const { runs, criticalPath } = await home.replay();
  expect([criticalPath, (await home.replay({ target: session.id })).criticalPath]).toEqual([null, null]);
  expect(pathIn(await home.replay({ target: runs[0].id }))).toEqual([
    "0-2 scope: work",
    "2-3 design: work",
    "3-10 person: before build",
    "10-15 build: work",
    "15-16 check: work",
    "16-19 build: rework, sent back from check",
  ]);
});

describe("a squad", () => {
  const TASKS = [
    task("T1", "mason"),
    task("T2", "tiler", { review: "It reads" }),
    task("T3", "mason", { after: ["T2"] }),
  ];
  const opening = new SquadWorld({ mission: { tasks: TASKS, exit: [{ kind: "check", text: "true" }] } }).events[0];
  const squad = (...lines) => written("squad squad_1", opening, lines);
  const joins = (minute, agent, kind = "teammate", subject = null) => [
    on(minute, "agent-enlisted", { agent, name: agent.replace(/\d$/, ""), kind, subject }),
    on(minute, "agent-joined", { agent, session: agent }),
  ];
  const turn = (from, to, agent, purpose, subject = null) => [
    on(from, "turn-asked", { agent, purpose, subject, text: "", messages: [] }),
    on(to, "turn-ended", { agent }),
  ];
  const check = (from, to, subject, passed = true) => [
    on(from, "check-begun", { subject, mark: "" }),
    on(to, "check-ended", { subject, passed, output: "" }),
  ];
  /** Its check takes a minute more. */
  const attempt = (from, to, agent, id, verdict = "task-completed") => [
    ...turn(from, to, agent, "work", id),
    on(to, "task-reported", { task: id, agent }),
    ...check(to, to + 1, id, verdict !== "strike-recorded"),
    ...(verdict ? [on(to + 1, verdict, { task: id, reason: "its check failed" })] : []),
  ];
  const measured = (minute, agent, costUsd, violations = []) =>
    on(minute, "agent-measured", { agent, costUsd, violations, contextTokens: null, compactions: 0, isPaused: false });
  const STAND_UP = [
    joins(0, "forge", "forge"),
    turn(0, 2, "forge", "charter", "mason"),
    on(2, "charter-written", { name: "mason", version: 1, text: "Encode.", by: "forge" }),
    joins(2, "mason1"),
    joins(2, "tiler"),
    on(2, "run-begun"),
  ];
  const dissolves = (minute) => [
    on(minute, "dissolve-asked"),
    ...check(minute, minute + 1, "E1"),
    on(minute + 1, "dissolve-begun", { aborted: false, reason: null }),
    on(minute + 2, "squad-archived"),
  ];
  const ROTATED = [
    STAND_UP,
    attempt(2, 4, "mason1", "T1", "strike-recorded"),
    attempt(5, 7, "mason1", "T1", "strike-recorded"),
    on(8, "rotation-begun", { name: "mason", reason: "two strikes", tier: "strong", asksHandoff: true }),
    turn(8, 9, "mason1", "handoff"),
    on(9, "agent-dismissed", { agent: "mason1", as: "retired", note: null }),
    turn(9, 11, "forge", "charter", "mason"),
    on(11, "charter-written", { name: "mason", version: 2, text: "Mind the commas.", by: "forge" }),
    joins(11, "mason2"),
    on(11, "rotation-completed", { name: "mason" }),
    attempt(11, 14, "mason2", "T1"),
    dissolves(15),
  ];

  test("finishes when the task that another waited for does, with its gate, its check and its review", async () => {
    const home = await squad(
      STAND_UP,
      attempt(2, 5, "mason1", "T1"),
      attempt(2, 20, "tiler", "T2", null),
      on(6, "gate-raised", { gate: "G1", agent: "tiler", request: "r", action: "git push", forPerson: true }),
      on(16, "gate-decided", { gate: "G1", granted: true, by: "person", under: null }),
      joins(21, "warden", "reviewer", "T2"),
      turn(21, 24, "warden", "review", "T2"),
      on(24, "task-completed", { task: "T2" }),
      attempt(24, 30, "mason1", "T3"),
      dissolves(31),
    );
    const found = await home.replay({ target: "export" });
    expect(pathIn(found)).toEqual([
      "0-2 forge: writing mason's charter",
      "2-6 tiler: working on T2",
      "6-16 person: answering tiler's gate: git push",
      "16-20 tiler: working on T2",
      "20-21 engine: checking T2",
      "21-24 warden: reviewing T2",
      "24-30 mason: working on T3",
      "30-31 engine: checking T3",
      "31-32 engine: checking E1",
      "32-33 engine: dissolving",
    ]);
    expect([found.findings, found.squads[0].rotations]).toEqual([[], []]);
  });

  test("waits for its lead's answer, and for the peer whose message woke a teammate", async () => {
    const note = (minute, from, to) =>
      on(minute, "message-sent", { message: `m${minute}`, from, fromAgent: from, to, text: "Use tabs.", kind: "note" });
    const home = await squad(
      STAND_UP,
      turn(2, 3, "tiler", "work", "T2"),
      on(3, "task-blocked", { task: "T2" }),
      note(9, "lead", "tiler"),
      turn(9, 13, "tiler", "work", "T2"),
      note(12, "tiler", "mason"),
      turn(12, 18, "mason1", "messages"),
    );
    expect(pathIn(await home.replay({ target: "export" })).slice(1)).toEqual([
      "2-3 tiler: working on T2",
      "3-9 person: answering tiler",
      "9-12 tiler: working on T2",
      "12-18 mason: reading its messages",
    ]);
    expect((await onCase(home, "export", squadRecordsOf))[0].messages.at(-1)).toEqual({
      at: at(12),
      from: "tiler",
      to: "mason",
      text: "Use tabs.",
    });
  });

  test("has a rotation on its path, each side of it apart, and its bill by turn", async () => {
    const home = await squad(...ROTATED);
    worked(home, "forge", [1, 10]);
    worked(home, "mason1", [2, 3, 5, 6, 8]);
    worked(home, "mason2", [11, 12, 13]);
    const found = await home.replay({ target: "export" });
    const [{ rotations, coordination }] = found.squads;
    const requests = (usd) => Math.round(usd / REQUEST_USD);
    const figures = (one) => [
      one.agent,
      one.model,
      minutes(one.elapsedMs),
      one.tasksDone,
      one.strikes,
      requests(one.costUsd),
    ];
    expect([rotations[0].before, rotations[0].after].map(figures)).toEqual([
      ["mason1", "small", 7, 0, 2, 5],
      ["mason2", "large", 6, 1, 0, 3],
    ]);
    expect(pathIn(found).slice(5, 8)).toEqual([
      "8-9 mason: writing its handoff",
      "9-11 forge: writing mason's charter",
      "11-14 mason: working on T1",
    ]);
    expect(Object.entries(coordination.byPurpose).map(([purpose, usd]) => [purpose, requests(usd)])).toEqual([
      ["charter", 2],
      ["work", 7],
      ["handoff", 1],
    ]);
    expect([coordination.share, found.findings, found.coverage.unanswered]).toEqual([0.3, [], []]);
    expect(await onCase(home, "export", squadRecordsOf)).toMatchObject([
      { id: "squad_1", charters: [{ name: "mason", versions: ["Encode.", "Mind the commas."] }] },
    ]);
    expect(await onCase(home, "export", marksOf)).toContainEqual({
      at: at(11),
      who: "lead",
      text: "state resolved: mason rotated",
    });
    expect(home.escouade(["replay", "export"]).stdout).toMatchInlineSnapshot(`
      "shop · export · squad · 2 Mar 2026 09:00
      Complete after 17 min, with 1 of 3 tasks done. $0.02 and 10 s of agent time.

      stand-up 2m → run 6m → rotate 3m → run 5m → dissolve 1m → dissolved

      teammate  agent   archetype    model  status     cost
      forge     forge   forge        large  live     <$0.01
      mason     mason1  implementer  small  retired   $0.01
      mason v2  mason2  implementer  large  live      $0.01
      tiler     tiler   implementer  small  live          ?

      Coordination cost $0.01, 30% of the bill. By turn: work $0.01, charter <$0.01,
      handoff <$0.01.

      task         owner  status
      T1    Do T1  mason  completed
      T2    Do T2  tiler  carried
      T3    Do T3  mason  carried

      strike    mason  T1: its check failed
      strike    mason  T1: its check failed
      rotation  mason  two strikes

      rotated       model  served  tasks done  strikes   cost
      mason before  small      7m           0        2  $0.01
      mason after   large      6m           1        0  $0.01

      exit criteria
      ✓ true

      critical path                                     took
      09:00:00       forge     writing mason's charter  2m00  █████
      09:02:00       mason     working on T1            2m00  █████
      09:04:00       Escouade  checking T1              1m00  ██
      09:05:00       mason     working on T1            2m00  █████
      09:07:00       Escouade  checking T1              1m00  ██
      09:08:00       mason     writing its handoff      1m00  ██
      09:09:00       forge     writing mason's charter  2m00  █████
      09:11:00       mason     working on T1            3m00  ███████
      09:14:00       Escouade  checking T1              1m00  ██
      09:15:00       Escouade  checking E1              1m00  ██
      09:16:00       Escouade  dissolving               1m00  ██
      Its 17 min were set by mason (47%), Escouade (29%), forge (24%).

      time went to  model  a peer  elapsed
      forge            2s    8m59     9m01
      mason            8s    7m54     8m02
      all             10s   16m53    17m03

      Its files are in .escouade/export.
      The cost of 1 agent is not known.
      10 requests: 100 tokens in, 1.0k out, 10k cache reads, 0 writes.
      Dollars are list prices, not a subscriber's bill.
      "
    `);
  });

  test("says so when a cost cannot be shared out among turns", async () => {
    const home = await squad(
      ...ROTATED,
      ["forge", "mason1", "mason2"].map((agent) => measured(15, agent, 5)),
    );
    const { squads, coverage, findings } = await home.replay({ target: "export" });
    expect([squads[0].costUsd, squads[0].coordination, findings, coverage.unanswered]).toEqual([
      15,
      null,
      [],
      ["What coordination cost is not known, since the cost of some turns is not."],
    ]);
  });

  test.each([
    ["most of a real bill", 3, 1, dissolves(6), [["coordination-heavy", 3, "turn-asked"]]],
    ["most of a few cents", 0.3, 0.1, dissolves(6), []],
    ["a lesser part", 3, 4, dissolves(6), []],
    ["most of a bill that is still growing", 3, 1, [], []],
  ])("whose coordination is %s", async (_, forge, mason, end, expected) => {
    const costs = [measured(6, "forge", forge), measured(6, "mason1", mason)];
    const home = await squad(STAND_UP, attempt(2, 5, "mason1", "T1"), costs, end);
    const { findings } = await home.replay();
    expect(
      findings.map(({ kind, costUsd, evidence }) => [kind, costUsd, home.events[evidence[0].line - 1].type]),
    ).toEqual(expected);
  });

  test("names who wrote outside their files, once, with the event that shows each file", async () => {
    const [first, second] = ["a.ts", "b.ts"].map((file) => `Changed ${file}, which it does not own.`);
    const measures = [[first], [first], [first, second]].map((all, rank) => measured(3 + rank, "tiler", null, all));
    const home = await squad(STAND_UP, measures);
    const line = home.events.indexOf(measures[0]) + 1;
    expect((await home.replay()).findings).toMatchObject([
      {
        kind: "wrote-outside",
        isBrokenRule: true,
        message: `tiler went outside its files. ${first} And 1 more.`,
        squad: "squad_1",
        session: "tiler",
        evidence: [
          { file: "squad squad_1", line, at: at(3), what: first },
          { line: line + 2, what: second },
        ],
      },
    ]);
  });

  test("has a path that adds up to its time, whatever fails", async () => {
    const choices = fc.array(fc.constantFrom("good", "good", "bad", "die"), { minLength: 10, maxLength: 40 });
    for (const script of fc.sample(choices, 8)) {
      const { events } = new SquadWorld().run(() => script.pop());
      const shift = START - events[0].at;
      const home = await squad(events.slice(1).map((event) => ({ ...event, at: event.at + shift })));
      const { criticalPath, squads } = await home.replay({ target: "export" });
      expect(endOf(criticalPath, START)).toBe(START + squads[0].elapsedMs);
    }
  });
});

describe("a plan", () => {
  const tips = { "": "c0" };
  const { opening } = new PlanWorld({
    ...planOf({ waves: [["src/**", "docs/**"], ["lib/**"]] }),
    title: "Order files",
  });
  const plan = (...lines) => written("plan 01PLAN", { ...opening, id: "01PLAN" }, lines);
  const OWN = { A1: "src/a.ts", B1: "docs/c.md", A2: "lib/e.ts" };
  const prompted = (minute, seat, purpose) =>
    on(minute, "seat-prompted", { agent: seat, purpose, text: "", notes: [] });
  const starts = (minute, seat) => [
    on(minute, "seat-filled", { seat, agent: seat, harness: "claude", model: null }),
    on(minute, "seat-joined", { agent: seat, session: `of-${seat}` }),
    prompted(minute, seat, "work"),
  ];
  const answers = (minute, seat, { strays = [], trespasses = [] } = {}) => [
    on(minute, "seat-answered", { agent: seat, flaw: null, trespasses }),
    on(minute, "seat-inspected", {
      seat,
      inspection: { hasWorktree: true, filesChanged: strays, filesCreated: [OWN[seat]] },
    }),
  ];
  const reports = (minute, seat) => [
    ...answers(minute, seat),
    on(minute, "report-filed", {
      seat,
      report: claimOf({ commit: "c1", filesChanged: [], filesCreated: [OWN[seat]] }),
    }),
  ];
  /** A minute to merge, and two for the tests. */
  const merges = (minute, wave) => [
    on(minute, "merge-begun", { wave, from: tips }),
    on(minute + 3, "command-ran", { kind: "test", command: "npm test", passed: true, ms: 2 * MINUTE, seat: null }),
    on(minute + 3, "wave-verified", { wave, tips }),
    on(minute + 3, "wave-cleared", { wave, kept: [] }),
  ];
  const BEGUN = [
    on(1, "plan-reviewed", { by: "person" }),
    on(1, "wave-begun", { wave: 1, bases: tips }),
    starts(1, "A1"),
    starts(1, "B1"),
  ];
  const whole = (a, b) => [
    BEGUN,
    reports(a, "A1"),
    reports(b, "B1"),
    merges(b, 1),
    on(b + 3, "wave-begun", { wave: 2, bases: tips }),
    starts(b + 3, "A2"),
    reports(b + 20, "A2"),
    on(b + 20, "seat-vacated", { agent: "A2", cause: "transient", reason: null, costUsd: 0.5 }),
    merges(b + 20, 2),
    on(b + 23, "landing-begun", { from: tips }),
    on(b + 23, "plan-stopped", { kind: "dirty", reason: "Your checkout has changes.", fix: "" }),
    on(b + 30, "plan-resumed"),
    ["landing-begun", "landing-verified", "plan-landed", "plan-closed"].map((type, rank) =>
      on(b + 30 + Math.min(rank, 1), type, { from: tips, tips, kept: [] }),
    ),
  ];

  test("is found by id, prefix, slug or title, with its sessions in any repository, by agent", async () => {
    const home = await plan(...whole(5, 21));
    worked(home, "of-A1", [1, 2]);
    worked(home, "of-B1", [1], { cwd: putAll(join(home.path, "other"), { "a.txt": "" }) });
    worked(home, "stranger", [1]);
    for (const target of ["01PLAN", "01P", "export", "order files"]) {
      const { plans, sessions, time } = await home.replay({ target });
      expect(plans).toMatchObject([{ outcome: "complete", elapsedMs: 52 * MINUTE, costUsd: 0.50549 }]);
      expect([sessions.map(({ id }) => id), time.parts.map(({ name }) => name)]).toEqual([
        ["of-A1", "of-B1"],
        ["A1", "B1"],
      ]);
    }
    expect(home.escouade(["replay", "export"]).stdout).toMatchInlineSnapshot(`
      "shop · Order files · plan · 2 Mar 2026 09:00
      Complete after 52 min, with 2 of 2 waves merged. $0.01 and 3 s of agent time.

      ? B1 kept 1 other agent waiting for 80% of the work on wave 1. It cost 16 min.
        → Split B1's task, or move a part of it to an agent that finished early.
        plan 01PLAN:15

      wave  agent  on      status   took  last by    cost
      1     A1     claude  merged   4m00           <$0.01
            B1     claude  merged  20m00    16m00  <$0.01
      2     A2     claude  merged  17m00            $0.50

      wave  command                 took
      1     test: npm test  passed  2m00
      2     test: npm test  passed  2m00

      critical path                                 took
      09:00:00       a person  reviewing the plan   1m00  █
      09:01:00       B1        working on wave 1   20m00  ███████
      09:21:00       Escouade  merging wave 1       1m00  █
      09:22:00       Escouade  test: npm test       2m00  █
      09:24:00       A2        working on wave 2   17m00  ██████
      09:41:00       Escouade  merging wave 2       1m00  █
      09:42:00       Escouade  test: npm test       2m00  █
      09:44:00       a person  blocked: dirty       7m00  ██
      09:51:00       Escouade  landing              1m00  █
      Its 52 min were set by B1 (38%), A2 (33%), a person (15%), Escouade (13%).

      time went to  model  a peer  elapsed
      A1               2s     59s     1m01
      B1               1s               1s
      all              3s     59s     1m02

      Its agents cost $0.51, with those whose sessions were not read.
      3 requests: 30 tokens in, 300 out, 3.0k cache reads, 0 writes.
      Dollars are list prices, not a subscriber's bill.
      "
    `);
    expect(home.escouade(["replay"]).stdout).toMatch(/Order files +complete +2\/2 +\$0\.50 +escouade replay 01PLAN/);
    expect(await onCase(home, "export", marksOf)).toContainEqual({ at: at(1), who: "B1", text: "started on claude" });
  });

  test("is left out of another project, of a later window, and with its private project", async () => {
    const home = await plan(...whole(5, 6));
    const other = putAll(join(home.path, "other"), { "a.txt": "" });
    const count = async (request) => (await home.replay(request)).plans.length;
    expect([await count(), await count({ folder: other }), await count({ folder: other, all: true })]).toEqual([
      1, 0, 1,
    ]);
    expect(await count({ window: { since: at(60), until: at(90) } })).toBe(0);
    home.configure(`private: [${home.project}]`);
    expect(await count({ folder: other, all: true })).toBe(0);
    await expect(home.replay({ folder: other, target: "01PLAN" })).rejects.toThrow(
      "No piece of work, session, run, squad",
    );
  });

  test("waits at each barrier for its last agent, and blames one that kept the rest waiting", async () => {
    const home = await plan(...whole(5, 21));
    const found = await home.replay({ target: "export" });
    expect(pathIn(found)).toEqual([
      "0-1 person: reviewing the plan",
      "1-21 B1: working on wave 1",
      "21-22 engine: merging wave 1",
      "22-24 engine: test: npm test",
      "24-41 A2: working on wave 2",
      "41-42 engine: merging wave 2",
      "42-44 engine: test: npm test",
      "44-51 person: blocked: dirty",
      "51-52 engine: landing",
    ]);
    expect(found.plans[0].waves.map(({ barrier }) => barrier)).toEqual([{ agent: "B1", heldMs: 16 * MINUTE }, null]);
    expect(found.findings).toMatchObject([
      { kind: "barrier-held", costMs: 16 * MINUTE, plan: "01PLAN", session: "of-B1" },
    ]);
    expect(home.events[found.findings[0].evidence[0].line - 1]).toMatchObject({ type: "report-filed", seat: "B1" });
  });

  test.each([
    ["by a few minutes", 2, 5],
    ["by a small part of a long wave", 50, 60],
  ])("blames nobody for being last %s", async (_, a, b) => {
    expect((await (await plan(...whole(a, b))).replay()).findings).toEqual([]);
  });

  test("names a write in the checkout, and counts the time that its agent was held as a person's", async () => {
    const home = await plan(
      BEGUN,
      answers(3, "B1", { trespasses: ["/shop/a.ts"] }),
      on(3, "seat-held", { seat: "B1", kind: "main-checkout", reason: "It wrote there.", fix: "" }),
      reports(5, "A1"),
      on(5, "plan-blocked"),
      on(40, "plan-resumed"),
      on(40, "seat-redirected", { seat: "B1", by: "person", text: null }),
      prompted(40, "B1", "retry"),
      reports(41, "B1"),
    );
    const found = await home.replay({ target: "export" });
    expect(pathIn(found).slice(1)).toEqual([
      "1-3 B1: working on wave 1",
      "3-40 person: B1 is held: main-checkout",
      "40-41 B1: trying again on wave 1",
    ]);
    expect(found.findings.map(({ message, costMs }) => [message, minutes(costMs)])).toEqual([
      ["B1 wrote in your checkout, outside its worktree: /shop/a.ts.", 38],
    ]);
  });

  test("names stray files, even once they are mended, and fails --check", async () => {
    const home = await plan(
      BEGUN,
      answers(3, "B1", { strays: ["src/a.ts", "plan.yaml"] }),
      on(3, "seat-sent-back", { seat: "B1", flaws: [] }),
      prompted(3, "B1", "send-back"),
      reports(5, "B1"),
    );
    const { findings, plans } = await home.replay();
    expect(findings).toMatchObject([
      { kind: "wrote-outside", message: "B1 changed 1 file that it does not own: src/a.ts.", costMs: 2 * MINUTE },
    ]);
    expect(plans[0].waves[0]).toMatchObject({ barrier: null, agents: [{ reportedAt: null }, { sendBacks: 1 }] });
    const { status, stdout } = home.escouade(["replay", "--check"]);
    expect([status, stdout]).toEqual([1, expect.stringContaining(`  plan 01PLAN:${findings[0].evidence[0].line}\n`)]);
  });

  test("has a path that adds up to its time, whatever its agents do and the clock says", () => {
    const step = fc.tuple(
      fc.constantFrom("good", "good", "red", "breaks", ...Object.keys(CONDUCT)),
      fc.integer({ min: -5, max: 90 }),
    );
    const holds = (steps) => {
      const world = new PlanWorld(planOf({ waves: [["src/**", "docs/**"], ["src/**"]], hasScaffold: true }));
      world.goOn();
      for (const [how, seconds] of steps) {
        world.at += seconds * 1000;
        if (world.advance(how, 1)) world.mend();
      }
      const chronicle = new PlanTimeline("plan", world.opening);
      for (const { event } of world.history) chronicle.enter(event);
      const { path, view } = chronicle.close();
      expect(view.waves[0].startedAt).not.toBeNull();
      expect(endOf(path, view.startedAt)).toBe(view.startedAt + view.elapsedMs);
    };
    fc.assert(fc.property(fc.array(step, { minLength: 30, maxLength: 80 }), holds), { numRuns: 25 });
  });
});
