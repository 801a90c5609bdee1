import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { layOut } from "@escouade/engine/adapter";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { checkUnreadable } from "../../engine/src/admin/doctor/history-checks.ts";
import { bill, Home } from "../../engine/test/support/home.ts";
import { opencode } from "../src/adapter.ts";
import { Store, tool } from "./store.ts";
import { call, MODEL, StoreV2, TOKENS } from "./store-v2.ts";

const fixture = (...names) => join(fileURLToPath(new URL("fixtures", import.meta.url)), ...names);
const session = () => new StoreV2().session("ses_a");
const PREAMBLE = "You are a subagent spawned by another session.\n";
const ABORTED = { type: "aborted", message: "Step interrupted" };

async function homeWith(name) {
  const home = new Home({});
  home.adapters = [opencode];
  await layOut(fixture(name), home.path);
  const alter = (sql) => {
    const database = new DatabaseSync(join(home.path, ".local/share/opencode/opencode.db"));
    database.exec(`PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF; ${sql.replaceAll("/home/dev", home.path)}`);
    database.close();
  };
  return { home, alter };
}

test("a recorded database gives what the model's server counted, with the title, a failed summary and no copy", async () => {
  const { sessions, totals, warnings } = await (await homeWith("forks-v2")).home.replay();
  expect(warnings).toEqual([]);
  expect(totals.tokens).toEqual({ input: 836, output: 400, cacheRead: 8000, cacheWrite: 1600 });
  expect(totals.costUsd).toBeCloseTo(0.0092382, 6);
  const origin = sessions.find(({ id }) => id === "ses_d3251ebb0ffeuKKdC1mibvvlgC");
  expect(origin.stays).toMatchObject([
    { step: "scope", subagents: ["general"] },
    { step: "build", subagents: [] },
  ]);
});

test.each([
  ["is read first", false, ""],
  ["was read before", true, ""],
  ["has lost its old tables", false, "DROP TABLE part; DROP TABLE message; DROP TABLE session"],
  ["loses its old rows after a reading", true, "DELETE FROM part; DELETE FROM message; DELETE FROM session"],
])("an upgraded database that %s has the same history", async (_, wasRead, loss) => {
  const { home, alter } = await homeWith("shop");
  const before = await (wasRead ? home : (await homeWith("shop")).home).replay();
  alter(`DROP TABLE IF EXISTS session_message; ${readFileSync(fixture("shop", "upgrade.sql"), "utf8")} ${loss}`);
  const { sessions, totals, warnings } = await home.replay();
  expect(warnings).toEqual([]);
  // The copies' times are a few milliseconds off.
  const { activeMs, reworkMs, ...untimed } = before.totals;
  expect(totals).toMatchObject(loss.startsWith("DROP") ? untimed : { activeMs, reworkMs, ...untimed });
  expect(sessions).toMatchObject([{ stays: JSON.parse(readFileSync(fixture("shop", "stays.json"), "utf8")) }]);
});

test("both versions go on with an upgraded session, and an undo in version 1 does not revive its copies", async () => {
  const old = new Store().session("ses_a");
  const created = old.now;
  const copies = [old.user("Hello").last, old.reply([tool("read", {})]).last];
  await old.read();
  const store = new StoreV2(old).session("ses_a", { version: "1.19.5", created });
  store.user("Hello", { id: copies[0], time: { created: created + 1000 } });
  store.reply([call("read", {})], { id: copies[1], time: { created: created + 2000 } }).spend(9);
  expect((await store.read()).types).toEqual([]);

  const turn = ["turn-started", "request-made", "turn-ended"];
  expect((await store.user("In 2").reply().idle().read()).types).toEqual(turn);
  expect((await old.user("In 1").reply().read()).types).toEqual(turn);
  old.db.exec("DELETE FROM message");
  expect((await store.user("In 2 again").reply().read()).types).toEqual(turn);
  expect((await old.session("ses_b").user("New in 1").reply().read()).of("request-made")).toHaveLength(1);
});

test("a row is read as it is rewritten, and a sub-agent is launched before its call comes back", async () => {
  const store = session().user("Go");
  await store.read();
  const input = { agent: "scout", prompt: "Look" };
  const underWay = (state) => ({ model: MODEL, content: [call("subagent", input, state)] });
  expect((await store.row("assistant", underWay({ status: "streaming", input: "{" })).read()).types).toEqual([]);
  const { last } = store;
  store.row("assistant", { ...last, ...underWay({ status: "running" }) });
  expect((await store.read()).types).toEqual(["request-made", "tool-called"]);
  expect((await store.read()).types).toEqual([]);

  const { of } = await store.session("ses_b", { parent: "ses_a", agent: "scout" }).user(`${PREAMBLE}Look`).read();
  expect(of("work-started")).toMatchObject([{ child: "ses_b" }]);
  expect(of("subagent-started")).toMatchObject([{ role: "scout", task: of("subagent-launched")[0].task }]);
  store.reply().in("ses_a");
  store.reply([call("subagent", input, { metadata: { sessionID: "ses_b" } })], last).reply();
  expect((await store.read()).of("request-made").map(({ tokens }) => tokens.output)).toEqual([25, 25, 25]);
});

test.each([
  ["no idle", (store) => store.reply(), ["done"]],
  ["an idle", (store) => store.reply().idle(), ["done"]],
  ["no reply", (store) => store.idle("failed", { type: "provider.no-route", message: "No model" }), ["failed"]],
  ["a stop between steps", (store) => store.reply([call("read", {})]).idle("interrupted"), ["interrupted"]],
  [
    "a summary after a stop",
    (store) =>
      store.reply([], { error: ABORTED }).idle("interrupted").row("compaction", { status: "completed" }).idle(),
    ["interrupted"],
  ],
  ["a crash", (store) => store.row("assistant", { content: [] }).user("Again").reply(), ["done"]],
])("a turn with %s ends once", async (_, goOn, outcomes) => {
  expect((await goOn(session().user("Go")).read()).of("turn-ended").map(({ outcome }) => outcome)).toEqual(outcomes);
});

test("a summary is paid for when it ends, at the session's model if it failed", async () => {
  const store = session().user("Go").reply().row("compaction", { status: "running" });
  await store.read();
  store.row("compaction", { ...store.last, status: "failed", cost: 2, tokens: TOKENS });
  store.row("compaction", { status: "completed", reason: "auto", model: { id: "other" }, cost: 3, tokens: TOKENS });
  expect((await store.read()).facts).toMatchObject([
    { type: "request-made", model: MODEL.id, costUsd: 2 },
    { type: "request-made", model: "other", costUsd: 3 },
    { type: "context-compacted", trigger: "auto" },
  ]);
});

test("a late title is added once, and an undo is not taken for one", async () => {
  const store = session().user("Go").reply();
  const cost = async () => (await store.home.replay()).totals.costUsd;
  expect(await cost()).toBe(0.5);
  const wrong = store.spend(0.25).user("Wrong").last.time.created;
  store.reply();
  expect(await cost()).toBe(1.25);
  store.db.exec(`DELETE FROM session_message WHERE time_created >= ${wrong}`);
  store.user("Right").reply();
  expect(await cost()).toBe(1.75);
});

test("what was undone before the first reading is a sum, and a title with no price is left out", async () => {
  const store = session().user("Go").reply().spend(0);
  expect((await store.read()).of("request-made")).toHaveLength(1);
  store.spend(3, { ...TOKENS, input: 50_000 });
  expect((await store.read()).of("request-made")).toMatchObject([{ sums: 1, costUsd: 3, model: null }]);
});

test("commands are known by their files, by the settings, and as attached or picked skills", async () => {
  const store = session().user("Scope this change: cards\n\nNext step: /build").user('"/scope literal"');
  put(join(store.home.project, "opencode.json"), '{"commands":{"audit":{"template":"Audit all of $ARGUMENTS"}}}');
  store.user("Audit all of src", { skills: [{ id: "build" }] }).row("skill", { skill: "check", name: "Check" });
  expect((await store.read()).of("command-invoked")).toMatchObject([
    { name: "scope", args: "cards" },
    { name: "audit", key: "row_3" },
    { name: "build", key: "row_3/1" },
    { name: "check", by: "person" },
  ]);
});

test("a command that runs as a sub-agent is a step of its parent, which its notice wakes", async () => {
  const store = session().session("ses_b", { parent: "ses_a", agent: "reviewer" });
  await store.read();
  store.user(`${PREAMBLE}Check the change with care. If it fails, go back to build.`).reply().idle().in("ses_a");
  expect((await store.home.replay()).sessions.map(bill)).toEqual(["check:1"]);
  store.row("synthetic", { metadata: { source: "subagent", childID: "ses_b", state: "completed" } }).reply();
  expect((await store.home.replay()).sessions).toMatchObject([
    { stays: [{ step: "check", subagents: ["reviewer"], requests: 2 }] },
  ]);
});

test("a note starts a turn only if it wakes the agent", async () => {
  const launch = call("subagent", {}, { metadata: { sessionID: "ses_b", status: "running" } });
  const store = session().row("synthetic").user("Go").reply([launch]).row("synthetic");
  store.reply(undefined, { finish: "length" }).row("synthetic").reply().idle();
  store.row("synthetic", { metadata: { childID: "ses_b", state: "error" } }).reply();
  const { of } = await store.row("synthetic").reply().read();
  const [{ key, background }] = of("work-started");
  expect(background).toBe(true);
  expect(of("work-ended")).toMatchObject([{ key, outcome: "failed" }]);
  expect(of("turn-started")).toMatchObject([
    { origin: "person" },
    { origin: "notice", call: key },
    { origin: "harness" },
  ]);
});

test("results are told apart, and a check that is left running has not passed", async () => {
  const failing = (type, message) => ({ status: "error", error: { type, message } });
  const store = session().user("Go");
  for (const state of [
    { metadata: { exit: 3 } },
    { metadata: { timeout: true } },
    { metadata: { status: "running" } },
    failing("permission.rejected", "Permission denied: shell"),
    failing("aborted", "The user declined this tool call"),
  ])
    store.reply([call("shell", { command: "npm test" }, state)]);
  const { of } = await store.read();
  expect(of("tool-ended").map(({ outcome }) => outcome)).toEqual(["failed", "failed", "ok", "denied", "denied"]);
  expect(of("operation-done").map(({ failed }) => failed)).toEqual([true, true]);
  expect(of("permission-answered")).toMatchObject([{ granted: false }]);
});

test("a session that moved began in its first folder, and writes in the one that it is in", async () => {
  const write = [call("write", { path: "a.md", content: "" })];
  const store = session().user("Go").reply(write);
  const [first, second] = ["first", "second"].map((name) => join(store.home.path, name));
  store.row("location-switched", { location: { directory: second }, previous: { location: { directory: first } } });
  const { of } = await store.reply(write).read();
  expect(of("session-seen")).toMatchObject([{ cwd: first }]);
  expect(of("place-changed")).toMatchObject([{ folder: second }]);
  expect(of("file-written").map(({ path }) => path)).toEqual([join(first, "a.md"), join(second, "a.md")]);
});

test("plan mode goes by the agent that replies", async () => {
  const store = session().user("Think").reply(undefined, { agent: "plan" }).idle().row("agent-switched");
  const { types } = await store.user("Build").reply().read();
  expect(types.filter((type) => type.startsWith("planning"))).toEqual(["planning-started", "planning-ended"]);
});

test("what a later release may add is reported once, and the rest is read", async () => {
  const store = session().user("Go").row("shell").row("model-switched").row("system").row("hologram");
  store.reply([{ type: "song" }]).db.exec("INSERT INTO session_part VALUES ('row_1')");
  const { losses, of } = await store.read();
  expect(losses.map(({ reason, detail }) => `${reason} ${detail}`)).toEqual([
    "unknown session_part",
    "unknown hologram",
    "unknown song",
  ]);
  expect(of("request-made")).toHaveLength(1);
  expect((await store.reply().read()).losses).toEqual([]);
});

test("doctor's advice for a layout that is not known is to upgrade, and never to move the database", async () => {
  const store = session();
  store.db.exec("ALTER TABLE session_message DROP COLUMN seq");
  const reason = await store.read().catch(({ message }) => message);
  const advice = JSON.stringify(checkUnreadable({ recorded: { problems: [{ path: "opencode.db", reason }] } }));
  expect(advice).toMatch(/not those of OpenCode 1 or 2.*upgrade Escouade/);
  expect(advice).not.toMatch(/\bmove\b/i);
});

test("a model that version 2's settings put on this computer is free", async () => {
  const store = session().user("Go");
  const providers = { mine: { settings: { baseURL: "http://127.0.0.1:11434/v1" } } };
  put(join(store.home.project, "opencode.json"), JSON.stringify({ providers }));
  store.reply(undefined, { model: { id: "coder", providerID: "mine" }, cost: 0 });
  expect((await store.read()).of("request-made")).toMatchObject([{ costUsd: 0 }]);
});

test("prompts and replies are overheard at their turn's line, without those of sub-agents", async () => {
  const store = session().row("system").user("Go").reply().session("ses_b", { parent: "ses_a" }).user("Look").reply();
  const heard = [];
  store.old.host.overhear = (said) => heard.push(said);
  const [{ line }] = (await store.read()).of("turn-started");
  expect(heard).toEqual([
    { session: "ses_a", line, by: "person", text: "Go" },
    { session: "ses_a", line: line + 1, by: "agent", text: "Done." },
  ]);
});
