// The team's figures are those that each machine gives alone.
import { loadEveryone, loadSync, onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import fc from "fast-check";
import { expect, test } from "vitest";
import { START } from "../../../adapters-claude/test/transcript.ts";
import { grow, script, scripted } from "../../../engine/test/support/histories.ts";
import { DAY, HOUR, Home } from "../../../engine/test/support/home.ts";
import { demoHome } from "../../../engine/test/support/journals.ts";
import { Recording } from "../../../engine/test/support/recordings.ts";
import { adapters } from "../../src/shell/adapters.ts";
import { machine, nearly, placeless, slowLink, useCluster } from "./team.ts";

const cluster = useCluster();
const EXCERPTS = "sharing: { excerpts: true }";

test("each person and each machine has the totals of its own replay, on every harness", async () => {
  const database = cluster.database();
  const recorded = new Recording({});
  for (const adapter of adapters.filter(({ harness }) => harness !== "claude")) await recorded.add(adapter);
  const machines = [
    machine(database, "one", "desk", await demoHome()),
    machine(database, "one", "laptop", recorded),
    machine(database, "two", "ci"),
  ];
  machines[2].session().play("/design", "/build", "/check", "/build").save();
  await Promise.all(machines.map((one) => one.sync()));

  const alone = await Promise.all(machines.map((one) => one.alone()));
  const team = await machines[2].everyone();
  const { person, machine: byMachine } = team.everyone.by;
  ["desk", "laptop", "ci"].forEach((name, index) => {
    const { totals, work, sessions, runs, findings } = alone[index];
    const brokenRules = findings.filter(({ isBrokenRule }) => isBrokenRule).length;
    const own = { ...totals, pieces: work.length, sessions: sessions.length, runs: runs.length, brokenRules };
    expect(byMachine.find(({ key }) => key === name)).toMatchObject(nearly(own));
  });
  const sum = (pick) => alone.reduce((total, one) => total + pick(one), 0);
  expect(team.totals.costUsd).toBeCloseTo(
    sum(({ totals }) => totals.costUsd),
    6,
  );
  expect(team.totals.tokens.output).toBe(sum(({ totals }) => totals.tokens.output));
  expect(team.sessions).toHaveLength(sum(({ sessions }) => sessions.length));
  expect(person.map(({ key, machines: names }) => [key, names])).toEqual([
    ["one", ["desk", "laptop"]],
    ["two", ["ci"]],
  ]);
  expect(team.everyone.harnesses.toSorted()).toEqual(adapters.map(({ harness }) => harness).sort());

  const costsOf = ({ sessions }) => sessions.map(({ costUsd }) => costUsd).sort((a, b) => b - a);
  expect(costsOf(await machines[2].everyone("--by", "session", "--limit", "3"))).toEqual(costsOf(team).slice(0, 3));

  const { status, stdout } = await machines[2].start(["replay", "--everyone", "--check"]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^person +sessions[^]*^two +1 [^]*^ci +1 /m)]);
  expect(stdout).toContain("Partial tracking: Cursor shows no");
});

test("a piece, a run, a session, a squad and a plan replay as on their own machine", async () => {
  const database = cluster.database();
  const owner = machine(database, "one", "desk", await demoHome());
  const other = machine(database, "two");
  owner.configure(EXCERPTS);
  expect(await owner.sync()).toMatchObject({ squads: 1, plans: 1 });
  const { work, runs, squads, plans, sessions } = await owner.alone();
  const costliest = runs.toSorted((a, b) => b.costUsd - a.costUsd)[0];
  const piece = work.find(({ rounds, tickets }) => rounds.length > 0 && tickets.length === 0);
  for (const { id } of [piece, costliest, runs[0], squads[0], plans[0], sessions.at(-1)]) {
    const [own, shared] = await Promise.all([owner.alone(id), other.everyone(id)]);
    expect(placeless(shared)).toEqual(nearly(placeless(own)));
  }
  const [run] = runs.filter(({ name }) => !work.some((one) => one.name === name));
  for (const { name } of [run, piece])
    expect((await other.everyone(name)).totals).toEqual((await owner.alone(name)).totals);
  expect(await other.start(["replay", "--everyone", "no such work"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Nothing in the team's history matches "no such work"`),
  });
});

test("any history, sent in any pieces, has its own figures in any window and by any grouping", {
  timeout: 240_000,
}, async () => {
  const { sync } = await loadSync();
  const { replayEveryone } = await loadEveryone();
  const database = cluster.database();
  // Sessions begin on the hour and have a line each second, so these fall inside them and between them.
  const edge = fc.tuple(
    fc.nat(3),
    fc.oneof(fc.integer({ min: -2000, max: 30_000 }), fc.integer({ min: -9 * DAY, max: 9 * DAY })),
  );
  const windows = fc.array(
    fc.tuple(fc.option(edge), fc.option(edge), fc.constantFrom("day", "branch", "harness", "work")),
    {
      minLength: 3,
      maxLength: 3,
    },
  );
  // Each of these prompts is followed by an edit, and so may be rework.
  const repair = fc.tuple(fc.nat(), fc.constantFrom("it is still broken", "address the review", "the tests fail"));
  const repaired = fc.tuple(script, fc.array(repair, { maxLength: 4 })).map(([one, repairs]) => ({
    ...one,
    acts: repairs.reduce(
      (acts, [at, type]) => acts.toSpliced(at % (acts.length + 1), 0, { type }, { write: "a.js" }),
      one.acts,
    ),
  }));
  const history = fc.array(repaired, { minLength: 1, maxLength: 4 });
  // Agents that work at once count once, and which of them gets a shared second can depend on the window.
  // So can the command that most of a turn was under. Tickets stay at home, and an overview examines no edit.
  const comparable = (value, { since, until }) =>
    JSON.parse(JSON.stringify(value), (key, part) =>
      /^(?:tickets|lastEdit)$/.test(key) || ((since ?? until) !== null && /^(?:activeMs|reworkMs|command)$/.test(key))
        ? undefined
        : part,
    );
  const figuresOf = ({ window, totals, steps, by, runs, returns, sessions, work, causes, turns, coverage }) => ({
    ...placeless({ steps, returns, activeMs: totals.activeMs, ...comparable({ totals, work, causes, turns }, window) }),
    shares: [coverage.unpriced, coverage.unseen, coverage.outside],
    notes: coverage.unanswered.filter((note) => /rework|cues|branch/i.test(note)),
    by: Object.entries(by).map(([name, groups]) => [
      name,
      groups
        .map((group) => (name === "model" || name === "subagent" ? group : { ...group, activeMs: 0 }))
        .toSorted((a, b) => (String(a.key) < String(b.key) ? -1 : 1)),
    ]),
    listed: placeless([...sessions, ...runs]).map((one) => ({ ...one, lastEdit: null })),
  });

  await fc.assert(
    fc.asyncProperty(history, fc.nat(20_000), windows, async (scripts, firstBytes, asked) => {
      const home = new Home();
      home.configure(`sync: ${database.url}\n${EXCERPTS}`);
      const { files } = scripted(home, scripts);
      for (const length of [firstBytes, undefined]) {
        for (const file of files) grow(file, file.path.endsWith(".json") ? undefined : length);
        await home.run(Effect.provide(sync(undefined), onDisk));
      }
      const timeOf = (given) => given && START + scripts[given[0] % scripts.length].start * HOUR + given[1];
      for (const [from, to, by] of [[null, null, "day"], [null, null, "work"], ...asked]) {
        const [since, until] = [timeOf(from) ?? -Infinity, timeOf(to) ?? Infinity].sort((a, b) => a - b);
        const request = { folder: home.project, window: { since, until: until + 1 }, by, withTurns: true };
        const own = await home.replay({ ...request, all: true });
        const { postmortem: shared } = await home.run(replayEveryone({ ...request, limit: 100 }));
        expect(figuresOf(shared)).toEqual(nearly(figuresOf(own)));
        expect(shared.everyone).toMatchObject({
          pieces: own.work.length,
          sessions: own.sessions.length,
          runs: own.runs.length,
        });
      }
      database.run(
        "SET search_path = escouade_data; TRUNCATE records, bodies, amounts, sums, stays, runs, parts, pieces, rounds",
      );
    }),
    { numRuns: Number(process.env.RUNS ?? 30), endOnFailure: true },
  );
});

test("an overview downloads sums, however many facts lie behind them", async () => {
  const database = cluster.database();
  const link = await slowLink(database, { isHolding: false });
  const sender = machine(database, "one");
  const viewer = machine(link, "two");
  const downloaded = async (sessions) => {
    for (let count = 0; count < sessions; count++)
      sender
        .session({ at: START + count * 60_000 })
        .play("/scope", "/design", "/build")
        .save();
    await sender.sync();
    link.received = 0;
    const { everyone, sessions: listed } = await viewer.everyone("--limit", "5");
    return { bytes: link.received, sessions: everyone.sessions, listed: listed.length };
  };
  const few = await downloaded(40);
  const many = await downloaded(360);
  expect([few.sessions, many.sessions]).toEqual([40, 400]);
  expect(many.listed).toBeLessThan(40);
  expect(many.bytes).toBeLessThan(2 * few.bytes);
});

test("the SQL views add up to the post-mortem, for a role that may only read them", async () => {
  const database = cluster.database();
  const home = machine(database, "one", "desk", await demoHome());
  await home.sync();
  database.run(`CREATE ROLE dashboard; GRANT USAGE ON SCHEMA escouade TO dashboard;
    GRANT SELECT ON ALL TABLES IN SCHEMA escouade TO dashboard`);
  const asked = (query) => JSON.parse(database.run(`SET ROLE dashboard; SELECT json_agg(q) FROM (${query}) q`));
  const { totals, work, causes, runs, sessions, steps } = await home.alone();
  const sums = `sum(requests) AS requests, sum(cost_usd) AS "costUsd", sum(cost_usd) FILTER (WHERE is_rework) AS "reworkUsd",
    json_build_object('input', sum(input_tokens), 'output', sum(output_tokens),
      'cacheRead', sum(cache_read_tokens), 'cacheWrite', sum(cache_write_tokens)) AS tokens`;
  expect(totals).toMatchObject(nearly(asked(`SELECT ${sums} FROM escouade.requests`)[0]));
  const ofReturns = steps.reduce((sum, { reworkUsd }) => sum + reworkUsd, 0);
  expect({ ...totals, reworkUsd: ofReturns }).toMatchObject(nearly(asked(`SELECT ${sums} FROM escouade.stays`)[0]));
  const byPiece = asked(`SELECT work_id AS id, delivered, branches, pull_requests AS "pullRequests", turns,
    cost_usd AS "costUsd", first_try_usd AS "firstTryUsd", rework_usd AS "reworkUsd", active_ms AS "activeMs"
    FROM escouade.pieces ORDER BY started_at, work_id`);
  expect(work).toMatchObject(nearly(byPiece));
  const byCause = asked(`SELECT cause, count(*) AS rounds, sum(cost_usd) AS "costUsd", sum(active_ms) AS "activeMs"
    FROM escouade.rounds GROUP BY cause ORDER BY 3 DESC`);
  expect(byCause).toEqual(nearly(causes));
  const byRun =
    asked(`SELECT run_id AS id, workflow, cost_usd AS "costUsd", rework_usd AS "reworkUsd", returns, requests,
    active_ms AS "activeMs", extract(epoch FROM started_at) * 1000 AS "startedAt" FROM escouade.runs ORDER BY started_at`);
  expect(runs).toMatchObject(nearly(byRun));
  const byStep = asked("SELECT step, count(*) AS stays FROM escouade.stays WHERE step IS NOT NULL GROUP BY step");
  expect(Object.fromEntries(byStep.map(Object.values))).toEqual(
    Object.fromEntries(steps.map(({ step, stays }) => [step, stays])),
  );
  expect(asked("SELECT person, machine, count(*) FROM escouade.sessions GROUP BY 1, 2")).toEqual([
    { person: "one", machine: "desk", count: sessions.length },
  ]);
  expect(() => asked("TABLE escouade_data.bodies")).toThrow("permission denied");
});
