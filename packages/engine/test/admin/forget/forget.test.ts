import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { filesUnder, loadForgetter, onDisk, splitRun } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { postWakeUp } from "../../../src/control/wake-ups/mailbox.ts";
import { Catalog } from "../../../src/domain/session/catalog.ts";
import { extendCatalog } from "../../../src/history/sessions/session-index.ts";
import { wakeUpIdOf } from "../../../src/projections/status/spawned-agent.ts";
import { appendToSpool } from "../../../src/store/ingest/spool.ts";
import { Database } from "../../../src/store/journal/database.ts";
import { Home } from "../../support/home.ts";
import {
  AGENT,
  DELEGATION,
  delegation,
  elsewhere,
  exported,
  imported,
  record,
  sql,
  verified,
} from "../../support/journals.ts";

const forget = async (home, session) => home.run((await loadForgetter()).forget(home.project, session));
const idsIn = async (home) => (await home.replay({ all: true })).sessions.map(({ id }) => id);
const holding = (home, ...words) =>
  filesUnder(home.data).filter((path) => words.some((word) => `${path}${readFileSync(path, "latin1")}`.includes(word)));

function hook(home, ...sessions) {
  const facts = sessions.map(({ id, cwd }) => ({
    session: id,
    observation: { type: "session-seen", key: id, at: 1, line: 0, cwd },
  }));
  appendToSpool(home.data, home.adapters[0].harness, Date.now(), facts, "acp");
}

test("a forgotten project leaves no byte, and comes back neither by growing nor by an import", async () => {
  const home = new Home(undefined, "hush-hush");
  const gone = home.session().play("/design", "/build").save();
  const other = home
    .session({ cwd: join(home.path, "site") })
    .play("hello")
    .save();
  hook(home, gone, other);
  const { runs } = await home.replay();
  await home.run(Effect.provide(splitRun(home.project, runs[0].id, 2), onDisk));
  await record(home, ...delegation(home.project));
  put(join(home.data, "agents", AGENT, "task.md"), "the task");
  put(join(home.data, "journal.db.format-0"), gone.id);
  await expect(forget(home)).rejects.toThrow(`${AGENT} is at work`);
  const ended = [
    { type: "stop-asked", ending: "canceled", reason: null },
    { type: "agent-settled", exitCode: null, costUsd: null },
  ];
  await record(home, [DELEGATION, ...ended.map((event) => ({ ...event, at: 2, agent: AGENT }))]);
  const backup = await exported(home);
  const catalog = new Catalog();
  const followed = async () =>
    (await home.run(Effect.provide(extendCatalog(catalog), onDisk))).flat().map(({ id }) => id);
  expect(await followed()).toHaveLength(2);

  // As a watcher would, these keep the logs from being deleted.
  const watchers = ["journal.db", "snapshots.db"].map((name) => new Database(join(home.data, name)));
  for (const watcher of watchers) watcher.all("SELECT * FROM sqlite_schema");
  const words = [gone.id, "hush-hush", "the task", AGENT, "run-corrected"];
  expect(await forget(home)).toMatchObject({ sessions: [{ id: gone.id }], agents: [AGENT], warnings: [] });
  for (const watcher of watchers) expect(watcher.all("SELECT * FROM sqlite_schema")).not.toEqual([]);
  expect([holding(home, ...words), existsSync(gone.path), await followed()]).toEqual([[], true, [other.id]]);
  for (const watcher of watchers) watcher.close();

  gone.play("/review").save();
  hook(home, gone);
  expect((await imported(home, backup.file)).warnings).toEqual(["Left out 1 session that this home has forgotten."]);
  const restored = elsewhere(home);
  await imported(restored, (await exported(home)).file);
  expect([holding(home, ...words), await idsIn(home), await idsIn(restored)]).toEqual([[], [other.id], [other.id]]);
  expect((await verified(home)).problems).toEqual([]);
  const next = home.session().play("hello").save();
  expect((await idsIn(home)).sort()).toEqual([other.id, next.id].sort());
});

test("one session of a shared store goes, and the others are still read", async () => {
  const home = new Home();
  const path = put(join(home.path, "store.db"), "");
  const harness = home.adapters[0].harness;
  const ids = ["parent-one", "child-one", "other-one"];
  const seen = (id) => ({ type: "session-seen", key: id, at: 1, line: 1, cwd: home.project });
  const turn = (id) => ({ type: "turn-started", key: `${id}/1`, at: 2, line: 2, origin: "person" });
  const launch = { type: "work-started", key: "call", at: 3, line: 3, child: "child-one" };
  home.adapters = [
    {
      ...home.adapters[0],
      findHistory: () => ({ places: [], problems: [], sources: [{ path, stamp: String(ids.length), bytes: 1 }] }),
      *read(_, position) {
        const fresh = ids.filter((id) => !position?.some(([known]) => known === id));
        const observations = new Map(fresh.map((id) => [id, [seen(id), turn(id), ...(id === ids[0] ? [launch] : [])]]));
        yield { restarted: false, observations, losses: [], position: ids.map((id) => [id, 1]) };
      },
    },
  ];
  expect((await forget(home, "parent")).sessions).toEqual(ids.slice(0, 2).map((id) => ({ harness, id })));
  ids.push("later-one");
  expect([(await idsIn(home)).sort(), holding(home, "parent-one", "child-one")]).toEqual([
    ["later-one", "other-one"],
    [],
  ]);
  expect(sql(home, "SELECT session FROM batches")).toHaveLength(2);
});

test("a team's member is forgotten by its id, with its session and every word of its task and result", async () => {
  const home = new Home();
  const gone = home.session().play("/design").save();
  const other = home.session().play("/build").save();
  const [
    ,
    [
      ,
      {
        agents: [spec],
        ...opening
      },
    ],
  ] = delegation(home.project);
  const team = AGENT.replace("agent", "team").replace(/1$/, "0");
  const mate = AGENT.replace(/1$/, "2");
  const members = [
    { ...spec, summary: "the wombat" },
    { ...spec, id: mate },
  ];
  const life = (agent, { id }) =>
    [
      { type: "session-opened", session: id, isLoadable: false },
      { type: "stop-asked", ending: "failed", reason: agent === AGENT ? "no quokka" : null },
      { type: "agent-settled", exitCode: null, costUsd: null },
    ].map((event) => ({ ...event, at: 2, agent }));
  await record(
    home,
    [DELEGATION, { ...opening, id: team, agents: members }, ...life(AGENT, gone), ...life(mate, other)],
    [`task ${AGENT}`, { type: "text-kept", text: "the wombat" }],
    [`result ${AGENT}`, { type: "text-kept", text: "the quokka" }],
    [`task ${mate}`, { type: "text-kept", text: "the numbat" }],
  );
  put(join(home.data, "agents", AGENT, "task.md"), "the wombat");
  postWakeUp(home.data, { harness: "claude", session: "parent" }, { id: wakeUpIdOf(team), text: "the wombat" });
  const backup = await exported(home);
  expect(await forget(home, AGENT)).toMatchObject({ agents: [AGENT], sessions: [{ id: gone.id }] });
  expect((await imported(home, backup.file)).warnings).toEqual(["Left out 1 session that this home has forgotten."]);
  expect([holding(home, "wombat", "quokka"), holding(home, "numbat").length, await idsIn(home)]).toEqual([
    [],
    1,
    [other.id],
  ]);
  await forget(home, team);
  expect([holding(home, "numbat", team), await idsIn(home)]).toEqual([[], []]);
  await expect(forget(home, AGENT)).rejects.toThrow("No agent or team has the id");
});
