import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { bill } from "../../engine/test/support/home.ts";
import { opencode } from "../src/adapter.ts";
import { Store, T, text, tool } from "./store.ts";

const oneTurn = (layout) => new Store(layout).session("ses_a").user("Hello").reply();
const stampOf = ({ host }) => opencode.findHistory(host).sources[0].stamp;

/** A connection really closes only once its statements are collected. */
async function contentsOf(folder) {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  await setImmediate();
  const hashOf = (name) =>
    createHash("sha1")
      .update(readFileSync(join(folder, name)))
      .digest("hex");
  return readdirSync(folder).map((name) => [name, hashOf(name)]);
}

test.each(["database", "files"])("only what is new and settled is read from the %s", async (layout) => {
  const store = oneTurn(layout);
  await store.read();
  expect((await store.user([]).read()).types).toEqual([]);
  expect((await store.user("More", { id: store.last }).read()).types).toEqual(["turn-started"]);

  const time = { created: (store.now += 1000) };
  const underWay = { time, tokens: {}, cost: 0, finish: undefined };
  expect((await store.reply([text("Why?")], underWay).read()).types).toEqual([]);
  const id = store.last;
  store.reply([{ type: "step-start" }, tool("read", {}, { status: "running" })], { id, ...underWay }).user("Queued");
  expect((await store.read()).types).toEqual(["request-made", "tool-called"]);
  expect((await store.read()).types).toEqual([]);

  const before = stampOf(store);
  store.reply([{ type: "step-start" }, tool("read", {})], { id, time: { ...time, completed: store.now } });
  expect(stampOf(store)).not.toBe(before);
  expect((await store.read()).types).toEqual(["request-made", "tool-called", "tool-ended", "turn-started"]);
});

test("a reply left by a crash does not hold back later turns", async () => {
  const store = oneTurn()
    .user("Go")
    .reply([], { time: { created: T + 4500 }, tokens: {} })
    .user("Again")
    .reply();
  expect((await store.read()).of("turn-started")).toHaveLength(3);
});

test("after an undo, the new messages are read and the undone ones stay paid for", async () => {
  const store = oneTurn().user("Wrong").reply();
  await store.home.replay();
  store.db.exec("DELETE FROM message WHERE id > 'msg_000002'");
  expect((await store.user("Right").reply().home.replay()).sessions.map(bill)).toEqual(["-:3"]);
});

test("a long session comes in pieces, and any of them can be gone on from", async () => {
  const store = oneTurn();
  const parts = Array.from({ length: 99 }, () => ({ type: "reasoning" }));
  store.db.exec("BEGIN");
  for (let count = 0; count < 250; count++) store.reply(parts);
  store.db.exec("COMMIT");
  const { pieces } = await store.read();
  expect(pieces).toHaveLength(2);
  store.position = pieces[0].position;
  expect((await store.read()).pieces[0].observations).toEqual(pieces[1].observations);
});

test.each([
  ["no side files", () => {}],
  ["an empty log", (path) => writeFileSync(`${path}-wal`, "")],
])("a closed database with %s is left as it was", async (_, prepare) => {
  const store = oneTurn();
  store.db.close();
  prepare(store.path);
  const before = await contentsOf(store.folder);
  expect((await store.read()).of("request-made")).toHaveLength(1);
  expect(await contentsOf(store.folder)).toEqual(before);
});

test("a copy with its log but no index is read whole, and left as it was", async () => {
  const store = oneTurn();
  const copy = new Store("files");
  mkdirSync(copy.folder, { recursive: true });
  for (const suffix of ["", "-wal"]) copyFileSync(store.path + suffix, copy.path + suffix);
  const before = await contentsOf(copy.folder);
  expect((await copy.read()).of("request-made")).toHaveLength(1);
  expect(await contentsOf(copy.folder)).toEqual(before);
});

test("a write under way is neither waited for nor seen", async () => {
  const store = oneTurn();
  store.db.exec("BEGIN IMMEDIATE");
  expect((await store.reply().read()).of("request-made")).toHaveLength(1);
});

test.each([
  ["locked", ({ db }) => db.exec("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")],
  ["damaged", ({ db, path }) => [db.close(), writeFileSync(path, "nonsense ".repeat(999))]],
  ["upgrade Escouade", ({ db }) => db.exec("DROP TABLE message; CREATE TABLE session_v3 (id)")],
  ["not those of OpenCode 1 or 2", ({ db }) => db.exec("CREATE TABLE session_v2 (id)")],
])("a database that cannot be read is named: %s", async (reason, spoil) => {
  const store = oneTurn();
  spoil(store);
  await expect(store.read()).rejects.toThrow(reason);
});

test("the environment moves the stores and the definitions", () => {
  const { home, folder, path } = oneTurn();
  const pathsWith = (env) => opencode.findHistory({ home: "/nowhere", env }).sources.map((source) => source.path);
  const nightly = put(join(folder, "opencode-nightly.db"), "");
  expect(pathsWith({ XDG_DATA_HOME: join(home.path, ".local/share") }).sort()).toEqual([nightly, path]);
  expect(pathsWith({ OPENCODE_DB: path })).toEqual([path]);
  const host = { home: "/h", env: { XDG_CONFIG_HOME: "/x", OPENCODE_CONFIG_DIR: "/o" } };
  expect(opencode.findDefinitions(host, "/p").map((found) => found.path)).toEqual(
    expect.arrayContaining(["/x/opencode/commands", "/o/agent", "/p/.claude/skills", "/h/.agents/skills"]),
  );
});

test("a named file is a transcript only if it is OpenCode's", () => {
  const { path } = oneTurn();
  expect(opencode.findTranscript(path)).toHaveLength(1);
  const { folder } = oneTurn("files").session("ses_b", { parentID: "ses_a" });
  expect(opencode.findTranscript(join(folder, "storage/session/p/ses_a.json"))).toHaveLength(2);
  for (const name of ["a.json", "ses_a.json", "a.jsonl", "opencode.db"])
    expect(opencode.findTranscript(put(join(folder, name), "{}"))).toEqual([]);
});

test("the synthetic history has the totals that its maker prints", async () => {
  const { home } = new Store("files");
  const maker = fileURLToPath(new URL("../../../bench/make-opencode-history.mjs", import.meta.url));
  const truth = JSON.parse(execFileSync(process.execPath, [maker, home.path, "--sessions", "5"], { env: home.env() }));
  const { sessions, totals } = await home.replay();
  expect({ sessions: sessions.length, requests: totals.requests, tokens: totals.tokens }).toEqual(truth);
});
