// Export, import and verify, in this process.
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ALWAYS } from "@escouade/engine/core";
import { onDisk, replayTranscript } from "@escouade/engine/runtime";
import { Effect } from "effect";
import fc from "fast-check";
import { expect, test } from "vitest";
import { put, putAll, scratch } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { DelegationCache } from "../../../src/control/agents/delegations.ts";
import { squads } from "../../../src/control/squad/squads.ts";
import { DRIVEN_KINDS } from "../../../src/domain/kinds.ts";
import { Database } from "../../../src/store/journal/database.ts";
import { listDriven } from "../../../src/store/journal/kinds.ts";
import { unpack } from "../../../src/store/journal/packing.ts";
import { rowsInPages } from "../../../src/store/journal/pages.ts";
import { bill, HOUR, Home } from "../../support/home.ts";
import { delegation, demoHome, elsewhere, exported, imported, record, sql, verified } from "../../support/journals.ts";

const NOTHING = { events: 0, sources: 0, batches: 0, observations: 0 };
const all = (home) => home.replay({ all: true, audience: "everything" });
const dropTranscripts = (home) => {
  for (const name of [".claude", ".codex"]) rmSync(join(home.path, name), { recursive: true, force: true });
};

function smallHome() {
  const home = new Home();
  return { home, session: home.session().play("/design", "/build").save() };
}

test("an export gives the same post-mortem with the transcripts gone, and a second import adds nothing", async () => {
  const home = await demoHome();
  const before = await all(home);
  expect([before.squads.length > 0, before.plans.length]).toEqual([true, 1]);
  expect(await verified(home)).toMatchObject({ ok: true, problems: [] });
  const { file, lost, observations } = await exported(home);
  expect([lost, (await imported(home, file)).added]).toEqual([NOTHING, NOTHING]);
  dropTranscripts(home);
  const other = elsewhere(home);
  expect((await imported(other, file)).added.observations).toBe(observations);
  expect([await all(other), (await imported(other, file)).added]).toEqual([before, NOTHING]);
  expect(await verified(other)).toMatchObject({ ok: true });
  const request = { folder: home.project, all: false, window: ALWAYS };
  const apart = elsewhere(home);
  expect((await apart.run(replayTranscript(request, file))).postmortem).toEqual(before);
  expect(statSync(apart.data, { throwIfNoEntry: false })).toBeUndefined();

  // Cut before their ends, the squad and the plan are live. Another squad of the same id joins the first.
  sql(home, `DELETE FROM events WHERE version > 9 AND stream GLOB '[sp][ql][ua][an]*'`);
  sql(home, `UPDATE events SET event = json_set(event, '$.slug', 'other') WHERE version = 1 AND stream GLOB 'squad *'`);
  await record(home, ...delegation(home.project));
  const atWork = (one) =>
    one.run(
      Effect.provide(
        Effect.all([
          Effect.map(
            Effect.forEach(DRIVEN_KINDS, (kind) => listDriven(kind)),
            (lists) => lists.flat().filter(({ isLive }) => isLive).length,
          ),
          Effect.map(new DelegationCache().sync, ({ length }) => length),
        ]),
        onDisk,
      ),
    );
  const live = await exported(home);
  await imported(apart, live.file);
  await imported(other, live.file);
  expect([await atWork(home), await atWork(apart), await atWork(other)]).toEqual([
    [2, 1],
    [0, 0],
    [0, 0],
  ]);
  expect([(await all(other)).squads.length, (await imported(other, live.file)).added]).toEqual([
    before.squads.length + 1,
    NOTHING,
  ]);
  const nextId = () => apart.run(Effect.provide(squads.nextId(home.project, 0), onDisk));
  const taken = await nextId();
  await record(apart, [`imported squad ${taken}`, { type: "stream-imported" }]);
  expect(await nextId()).toBe(taken.replace(/_1$/, "_2"));
  expect((await verified(home)).problems).toContainEqual(
    expect.objectContaining({ check: "registries", message: expect.stringMatching(/^tasks.md .* is missing/) }),
  );
});

test("a home that has read less gains the rest, and one that has read more gains nothing", async () => {
  const { home, session } = smallHome();
  const early = await exported(home);
  const behind = elsewhere(home);
  await behind.replay();
  session.play("/review").save();
  const late = await exported(home);
  const whole = await all(home);
  expect((await imported(home, early.file)).added).toEqual(NOTHING);
  expect((await imported(behind, late.file)).added.observations).toBe(late.observations - early.observations);
  expect([await all(behind), (await exported(behind)).observations]).toEqual([whole, late.observations]);
});

test("two homes with one path and different contents merge, in either direction", async () => {
  const { home, session } = smallHome();
  const one = await exported(home);
  const requests = (await all(home)).totals.requests;
  const other = elsewhere(home);
  const second = home.session({ cwd: join(home.path, "site") }).play("hello");
  second.path = session.path;
  rmSync(session.path);
  second.save();
  const two = await exported(other);
  const sum = requests + (await all(other)).totals.requests;
  dropTranscripts(home);
  await imported(home, two.file);
  await imported(other, one.file);
  expect([(await all(home)).totals.requests, (await all(other)).totals.requests]).toEqual([sum, sum]);
  expect((await imported(home, (await exported(other)).file)).added).toEqual(NOTHING);
  expect((await verified(home)).problems).toEqual([]);
});

test("a bad file is refused with its line and adds nothing, and any encoding is read", async () => {
  const { home } = smallHome();
  const { file, observations } = await exported(home);
  const text = readFileSync(file, "utf8");
  const lines = text.trim().split("\n");
  const other = elsewhere(home);
  for (const [bad, message] of [
    ["", "line 1: the file is empty"],
    ['{"type":"user"}', "line 1: it is not the header"],
    [text.replace('"version":2', '"version":3'), "line 1: the file has version 3"],
    [lines.slice(0, -1).join("\n"), `line ${lines.length}: the file was cut short`],
    [text.slice(0, -9), `line ${lines.length}: it is not a JSON object`],
    [lines.toSpliced(-2, 1).join("\n"), `line ${lines.length - 1}: it counts 1 batches`],
    [text.replace(/("kind":"batch".*?"output":)\d+/, "$1-1"), new RegExp(`line ${lines.length - 1}: .*output`)],
    [text + text, `line ${lines.length + 1}: a file holds one export`],
  ]) {
    writeFileSync(file, bad);
    await expect(imported(other, file)).rejects.toThrow(message);
  }
  expect(sql(other, "SELECT sequence FROM events UNION ALL SELECT id FROM sources")).toEqual([]);
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const bytes of [
    Buffer.from(windows),
    Buffer.from(windows, "utf16le"),
    Buffer.from(windows, "utf16le").swap16(),
  ]) {
    writeFileSync(file, bytes);
    expect((await imported(elsewhere(home), file)).added.observations).toBe(observations);
  }
});

test("a private project is exported only when asked for", async () => {
  const { home } = smallHome();
  const cwd = join(home.path, "hush-hush");
  home.session({ cwd }).play("hello").save();
  home.configure(`private: [${JSON.stringify(cwd)}]`);
  await record(home, ...delegation(cwd));
  const open = await exported(home);
  const whole = await exported(home, { withPrivate: true });
  expect([open, whole].map(({ file }) => /hush-hush|the task/.test(readFileSync(file, "utf8")))).toEqual([false, true]);
  expect([open.warnings, open.sources]).toEqual([
    ["Private projects were left out (1 session). For a backup, add --private."],
    1,
  ]);
});

test.each([{ withPrivate: true }, { rescues: true }])(
  "a project stays private where %o is imported",
  async (request) => {
    const { home } = smallHome();
    const cwd = join(home.path, "hush-hush");
    home.session({ cwd }).play("hello").save();
    home.configure(`private: [${JSON.stringify(cwd)}]`);
    await home.replay();
    const { file } = await exported(home, request);
    const other = elsewhere(home);
    other.configure("# Mine\nprivate: [/elsewhere]");
    expect((await imported(other, file)).warnings).toEqual([expect.stringContaining("is now private here too")]);
    expect((await imported(other, file)).warnings).toEqual([]);
    expect(readFileSync(join(other.data, "config.yml"), "utf8")).toBe(`# Mine\nprivate: [ /elsewhere, ${cwd} ]\n`);
  },
);

test("an export of one project holds no other", async () => {
  const { home, session } = smallHome();
  const cwd = join(home.path, "other-client");
  home.session({ cwd }).play("hello").save();
  await record(home, ...delegation(cwd));
  const { file, warnings } = await exported(home, { folder: home.project });
  const before = await home.replay();
  expect([readFileSync(file, "utf8").match(/other-client|the task/), warnings]).toEqual([null, []]);
  dropTranscripts(home);
  const other = elsewhere(home);
  await imported(other, file);
  expect(await all(other)).toMatchObject({ totals: before.totals, sessions: [{ id: session.id }], runs: before.runs });
});

test("every export imports, and gives the figures of the projects that it holds", async () => {
  const project = fc.record({ turns: fc.integer({ min: 1, max: 3 }), isPrivate: fc.boolean() });
  const choice = fc.record({ only: fc.option(fc.nat()), withPrivate: fc.boolean() });
  const property = fc.asyncProperty(
    fc.array(project, { minLength: 2, maxLength: 4 }),
    choice,
    async (wanted, { only, withPrivate }) => {
      const home = new Home();
      const projects = [];
      for (const [index, { turns, isPrivate }] of wanted.entries()) {
        const cwd = putAll(join(home.path, `project-${index}`), SHOP);
        home
          .session({ cwd })
          .play(...["/design", "/build", "/check"].slice(0, turns))
          .save();
        projects.push({ cwd, isPrivate, sessions: (await home.replay({ folder: cwd })).sessions });
      }
      home.configure(`private: ${JSON.stringify(projects.flatMap(({ cwd, isPrivate }) => (isPrivate ? cwd : [])))}`);
      const folder = only === null ? undefined : projects[only % projects.length].cwd;
      const { file } = await exported(home, { folder, withPrivate });
      const other = elsewhere(home);
      dropTranscripts(home);
      await imported(other, file);
      const held = projects.filter(({ cwd, isPrivate }) => (folder ?? cwd) === cwd && (withPrivate || !isPrivate));
      const figures = (sessions) => sessions.map((one) => [one.id, bill(one), one.tokens, one.costUsd].join()).sort();
      expect(figures((await all(other)).sessions)).toEqual(figures(held.flatMap(({ sessions }) => sessions)));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test("an export of version 1 imports with the gaps that its filter left", async () => {
  const { home } = smallHome();
  const { file } = await exported(home);
  const before = await all(home);
  const other = elsewhere(home);
  const text = readFileSync(file, "utf8").replace('"version":2', '"version":1');
  writeFileSync(file, text.replace('"stream":"folders","version":1', '"stream":"folders","version":3'));
  dropTranscripts(home);
  await imported(other, file);
  expect([(await all(other)).totals, (await verified(other)).ok]).toEqual([before.totals, true]);
});

test("a backup brings back what a transcript held before it was made again", async () => {
  const { home, session } = smallHome();
  await home.replay();
  const again = home.session({ at: Date.now() - HOUR }).play("/check");
  put(session.path, again.text().replaceAll(`"sessionId":"${again.id}"`, `"sessionId":"${session.id}"`));
  const { file } = await exported(home);
  const other = elsewhere(home);
  expect((await all(other)).totals.requests).toBe(1);
  await imported(other, file);
  expect([(await all(other)).totals.requests, (await imported(other, file)).added]).toEqual([3, NOTHING]);
});

test("keys in the texts of agents, squads and plans are in no export or report, and stay whole in the journal", async () => {
  const home = await demoHome();
  await all(home);
  await record(home, ...delegation(home.project));
  const key = "sk-ant-api03-Aa1Bb2Cc3Dd4Ee5Ff6Gg7Hh8";
  for (const path of [
    "text",
    "reason",
    "output",
    "mission.objective",
    "mission.tasks[0].title",
    "plan.title",
    "plan.waves[0].agents[0].task",
  ])
    sql(
      home,
      `UPDATE events SET event = json_set(event, '$.${path}', (event ->> '$.${path}') || ' ${key}') WHERE event ->> '$.${path}' NOT NULL`,
    );
  rmSync(join(home.data, "snapshots.db"));
  const { file } = await exported(home, { withPrivate: true });
  for (const text of [readFileSync(file, "utf8"), JSON.stringify(await all(home))])
    expect([text.includes(key), text.includes("[secret]")]).toEqual([false, true]);
  expect(await imported(home, file)).toEqual({ added: NOTHING, warnings: [] });
  expect(sql(home, "SELECT event ->> 'text' AS text FROM events WHERE stream GLOB 'task *'")).toEqual([
    { text: `the task ${key}` },
  ]);
});

test("what a rescue loses is read again from the transcripts that remain", async () => {
  const { home } = smallHome();
  const before = await all(home);
  sql(home, "UPDATE batches SET story = '{'");
  const { file, lost } = await exported(home, { rescues: true });
  const other = elsewhere(home);
  await imported(other, file);
  expect([lost.batches, await all(other)]).toEqual([1, before]);
});

test.each([
  ["batches", "UPDATE batches SET story = '{'"],
  ["batches", "UPDATE batches SET place = NULL"],
  ["events", `UPDATE events SET event = '{"type":"folder-located"}' WHERE stream = 'folders'`],
  ["streams", "UPDATE events SET version = 3 WHERE stream = 'folders'"],
  ["sources", "UPDATE sources SET position = '{'"],
])("verify finds what is wrong with %s: %s", async (check, change) => {
  const { home } = smallHome();
  await home.replay();
  sql(home, change);
  expect(await verified(home)).toMatchObject({
    ok: false,
    problems: [{ check, fix: expect.stringContaining("--rescue") }],
  });
});

test("verify drops a wrong snapshot, and changes nothing else", async () => {
  const { home } = smallHome();
  const before = await home.replay();
  sql(
    home,
    `UPDATE snapshots SET value = replace(value, 'design', 'resign') WHERE name GLOB 'tracks *'`,
    "snapshots.db",
  );
  put(join(home.project, ".claude/commands/ship.md"), "Ship it.");
  const bytes = readFileSync(join(home.data, "journal.db"));
  expect((await verified(home)).problems).toMatchObject([
    { check: "projections", message: expect.stringContaining("tracks") },
  ]);
  expect([(await verified(home)).ok, bytes.equals(readFileSync(join(home.data, "journal.db")))]).toEqual([true, true]);
  expect((await home.replay()).totals).toEqual(before.totals);
});

test("a rescue saves what is readable, says what is not, and leaves the file as it is", async () => {
  const home = new Home();
  for (let count = 0; count < 120; count++) home.session().play("/design", "/build").save();
  const whole = await exported(home);
  dropTranscripts(home);
  sql(home, "PRAGMA wal_checkpoint(TRUNCATE)");
  const sound = readFileSync(join(home.data, "journal.db"));
  const page = 16_384;
  const pages = Array.from({ length: sound.length / page }, (_, at) => sound.subarray(at * page, (at + 1) * page));
  const leafWith = (text) => pages.findIndex((bytes) => bytes[0] === 0x0d && bytes.includes(text));
  const wiped = (number) => Buffer.from(sound).fill(0xa5, number * page, (number + 1) * page);
  const rescue = async (bytes) => {
    home.data = scratch();
    const path = join(home.data, "journal.db");
    writeFileSync(path, bytes);
    const { ok } = await verified(home);
    const result = await exported(home, { rescues: true });
    const other = elsewhere(home);
    expect([ok, bytes.equals(readFileSync(path))]).toEqual([false, true]);
    await imported(other, result.file);
    expect((await all(other)).sessions).toHaveLength(result.batches);
    expect(result.isWhole && result.observations < whole.observations).toBe(false);
    return result;
  };
  const holed = await rescue(wiped(leafWith('"gaps"')));
  expect([holed.lost.batches > 0, holed.batches + holed.lost.batches]).toEqual([true, 120]);
  await expect(exported(home)).rejects.toThrow("escouade export --rescue");
  // The first page, and the root of the sources.
  for (const number of [0, 1]) expect((await rescue(wiped(number))).observations).toBe(whole.observations);
  // The root of the batches, which holds none of them.
  const root = pages.findLastIndex((bytes) => bytes[0] === 0x05 && bytes.readUInt32BE(8) > leafWith('"gaps"'));
  expect(await rescue(wiped(root))).toMatchObject({ observations: whole.observations, isWhole: true });
  for (let number = 2; number < pages.length; number++) {
    home.data = scratch();
    writeFileSync(join(home.data, "journal.db"), wiped(number));
    const { batches, events, lost } = await exported(home, { rescues: true });
    expect([batches + lost.batches, events + lost.events]).toEqual([120, whole.events]);
  }
  const cut = await rescue(sound.subarray(0, sound.length - page - 100));
  expect([cut.batches > 60, cut.warnings.join()]).toEqual([true, expect.stringContaining("cut short")]);
});

test("a rescue reads rows that span pages, and those that are only in the log", async () => {
  const home = new Home();
  await home.replay();
  const watcher = new Database(join(home.data, "journal.db"));
  watcher.script("PRAGMA wal_checkpoint(TRUNCATE)");
  home
    .session()
    .play(...Array(600).fill("/build"))
    .save();
  const whole = await exported(home);
  const [bytes, log] = ["", "-wal"].map((suffix) => readFileSync(join(home.data, `journal.db${suffix}`)));
  watcher.close();
  home.data = scratch();
  writeFileSync(join(home.data, "journal.db"), bytes);
  writeFileSync(join(home.data, "journal.db-wal"), log);
  const rows = [...rowsInPages(join(home.data, "journal.db"))].filter(({ fields }) => fields.length === 10);
  expect(rows.flatMap(({ fields }) => unpack(fields[8], fields[9]))).toHaveLength(whole.observations);
});

test("a newer journal is exported as far as it is understood", async () => {
  const { home } = smallHome();
  const { observations } = await exported(home);
  sql(home, `INSERT INTO events VALUES (99, 'id', 'news', 1, 0, '{"type":"from-the-future"}')`);
  sql(home, "PRAGMA user_version = 99");
  await expect(home.replay()).rejects.toThrow("export --rescue");
  const result = await exported(home);
  expect([result.observations, result.lost.events, result.warnings.join()]).toEqual([
    observations,
    1,
    expect.stringContaining("format 99"),
  ]);
});

test.each([
  ["its parent is private", false, true],
  ["its parent is of another project", false, false],
  ["the copy is marked, and its parent is private", true, true],
])("a fork is exported with its own work alone where %s", async (_, marked, isPrivate) => {
  const home = new Home();
  const cwd = putAll(join(home.path, "hush-hush"), SHOP);
  const parent = home.session({ cwd }).play("/scope marmalade", "/design").save();
  const fork = parent.fork({ marked });
  for (const line of fork.records) line.cwd = home.project;
  fork.cwd = home.project;
  fork.play("/build").save().fork({ marked }).play("/check", "/build").save();
  if (isPrivate) home.configure(`private: [${JSON.stringify(cwd)}]`);
  const figures = async (one) => {
    const { totals, sessions } = await one.replay({ audience: "everything" });
    return [totals.requests, totals.costUsd, sessions.map((session) => [bill(session), session.forkedFrom])];
  };
  const before = await figures(home);
  expect(before[0]).toBe(3);
  const { file } = await exported(home, isPrivate ? {} : { folder: home.project });
  const whole = await exported(home, { withPrivate: true });
  expect(readFileSync(file, "utf8")).not.toContain("marmalade");
  expect((await imported(home, file)).added).toEqual(NOTHING);
  dropTranscripts(home);
  const other = elsewhere(home);
  await imported(other, file);
  expect(await figures(other)).toEqual(before);
  await imported(other, whole.file);
  expect([await figures(other), (await all(other)).totals.requests]).toEqual([before, 5]);
});
