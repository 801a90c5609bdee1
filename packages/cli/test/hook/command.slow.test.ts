// `escouade hook` with no brake set: it records, never fails its harness, and has the history saved.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { hookCallsOf } from "@escouade/engine/adapter";
import { factsOfHook } from "@escouade/engine/hook";
import { catchUp, listHistory, onDisk, pruneSpool } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { describe, expect, test } from "vitest";
import { recordHook } from "../../../../test/support/record-hook.ts";
import { put } from "../../../../test/support/scratch.ts";
import { START } from "../../../adapters-claude/test/transcript.ts";
import { BIN, DAY, Home, way } from "../../../engine/test/support/home.ts";

const ROOT = join(BIN, "../..");

const prompt = (home, text) =>
  JSON.stringify({
    session_id: "s",
    prompt_id: text,
    cwd: home.project,
    hook_event_name: "UserPromptSubmit",
    prompt: `${text} CANARY\nCANARY`,
  });

test("records a payload's facts and nothing else of it, and prints nothing", () => {
  const home = new Home();
  expect(home.escouade(["hook", "claude"], { input: prompt(home, "p1") })).toMatchObject({
    status: 0,
    stdout: "",
    stderr: "",
  });
  const spool = join(home.data, "spool/claude");
  expect(readFileSync(join(spool, readdirSync(spool)[0]), "utf8")).not.toContain("CANARY");
  expect(home.json(["replay"]).sessions).toMatchObject([{ id: "s", turns: 1, missing: ["cost"] }]);
  expect(home.escouade(["replay"]).stdout).toContain(
    "Partial tracking: Claude Code shows no cost per step (1 session).",
  );
});

test.each([
  ["copilot", { timestamp: "2026-03-02T09:00:00Z" }],
  ["cursor", { cursor_version: "1", hook_event_name: "beforeSubmitPrompt" }],
])("credits %s with what it sends to Claude Code's hook, until it has hooks of its own", (harness, fields) => {
  const home = new Home();
  const input = (text) => JSON.stringify({ ...JSON.parse(prompt(home, text)), ...fields });
  home.escouade(["hook", "claude"], { input: input("p1") });
  expect(home.json(["replay"]).sessions).toMatchObject([{ id: "s", harness, turns: 1 }]);

  home.escouade(["install", harness, "--yes"]);
  expect(home.json(["hook", "claude"], { input: input("p2") })).toEqual({ recorded: 0 });
  expect(home.json(["hook", harness], { input: input("p2") })).toEqual({ recorded: 2 });
});

test.each([
  [["hook", "claude"], "", "not a JSON object"],
  [["hook", "claude"], "{broken", "not a JSON object"],
  [["hook", "claude"], "[1]", "not a JSON object"],
  [["hook"], "{}", 'no adapter reads the hooks of ""'],
  [["hook", "nothing"], "{}", 'no adapter reads the hooks of "nothing"'],
])("%j with %j warns, and does not fail the harness", (args, input, reason) => {
  expect(new Home().escouade(args, { input })).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining(reason),
  });
});

test("takes a payload of many megabytes, and reads to its end one that is too large", () => {
  const home = new Home();
  const padded = (id, bytes) => JSON.stringify({ ...JSON.parse(prompt(home, id)), padding: "é".repeat(bytes / 2) });
  expect(home.escouade(["hook", "claude"], { input: `\ufeff${padded("p1", 20e6)}` })).toMatchObject({
    status: 0,
    stderr: "",
  });
  const { status, error, stderr } = home.escouade(["hook", "claude"], { input: padded("p2", 40e6) });
  expect([status, error, stderr]).toEqual([0, undefined, expect.stringContaining("larger than the limit of 32 MiB")]);
  expect(home.json(["replay"]).totals.turns).toBe(1);
});

test("exits 0 when the data folder cannot be written", () => {
  const home = new Home();
  put(join(home.data, "spool"), "a file");
  expect(home.escouade(["hook", "claude"], { input: prompt(home, "p1") })).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("Nothing was recorded: it is not a folder"),
  });
});

test("50 hooks at once, with a catch-up among them, lose and double nothing", async () => {
  const home = new Home();
  const hooks = Array.from({ length: 50 }, () => home.start(["hook", "claude"]));
  const replay = home.start(["replay"]);
  hooks.forEach(({ child }, index) => child.stdin.end(prompt(home, `p${index}`)));
  const ended = await Promise.all(hooks);
  await replay;
  expect(ended.filter(({ status, stderr }) => status !== 0 || stderr !== "")).toEqual([]);
  expect(home.json(["replay"])).toMatchObject({ totals: { turns: 50 }, warnings: [] });
}, 120_000);

test.each(["claude", "codex", "copilot", "cursor", "opencode"])(
  "%s's hook loads neither Effect nor SQLite",
  (harness) => {
    const home = new Home();
    const spy = put(
      join(home.path, "spy.cjs"),
      "process.on('exit', () => console.log(Object.keys(require.cache).join()))",
    );
    const { stdout, stderr } = spawnSync(process.execPath, ["-r", spy, BIN, "hook", harness], {
      env: home.env(),
      input: prompt(home, "p1"),
      encoding: "utf8",
    });
    const loaded = stdout
      .trim()
      .split(",")
      .filter((file) => file.includes(join("dist", "lib")));
    expect([stderr, loaded.length > 0]).toEqual(["", true]);
    expect(loaded.filter((file) => /~effect\/|DatabaseSync/.test(readFileSync(file, "utf8")))).toEqual([]);
  },
);

test.each([
  ["claude", "demo", ["permission-asked", "session-ended"]],
  ["codex", "packages/adapters-codex/test/fixtures/shop", ["permission-asked", "session-ended"]],
  ["copilot", "packages/adapters-copilot/test/fixtures/shop", ["permission-asked", "session-ended"]],
  ["cursor", "packages/adapters-cursor/test/fixtures/shop", ["session-ended"]],
])("%s's recorded hooks, in %s, show %j", (harness, sample, signals) => {
  const home = new Home();
  const adapter = home.adapters.find((one) => one.harness === harness);
  const facts = hookCallsOf(join(ROOT, sample), home.path).flatMap((call) =>
    factsOfHook(adapter, call, { home: home.path, env: {} }),
  );
  const types = new Set(facts.map(({ observation }) => observation.type));
  expect(["permission-asked", "session-ended"].filter((type) => types.has(type))).toEqual(signals);
});

test("OpenCode's bus shows a wait for permission, and a session's deletion", () => {
  const adapter = new Home().adapters.find(({ harness }) => harness === "opencode");
  const heard = (type, properties) => factsOfHook(adapter, { payload: { type, properties }, at: START }, {});
  expect([
    ...heard("permission.asked", { id: "per_1", sessionID: "ses_a", permission: "bash", patterns: ["rm -r x"] }),
    ...heard("session.deleted", { info: { id: "ses_a" } }),
  ]).toMatchObject([
    { session: "ses_a", observation: { type: "permission-asked", key: "per_1", tool: "bash" } },
    { session: "ses_a", observation: { type: "session-ended" } },
  ]);
});

describe("the end of a turn", () => {
  const stop = (home, { id }) =>
    home.escouade(["hook", "claude"], {
      input: JSON.stringify({ session_id: id, cwd: home.project, hook_event_name: "Stop" }),
      env: { ESCOUADE_CATCH_UP: "" },
    });
  const pidFile = (home) => join(home.data, "catch-up.pid");
  const settled = (home) =>
    expect
      .poll(() => readdirSync(home.data).filter((name) => name.startsWith("catch-up.")), { timeout: 60_000 })
      .toEqual([]);

  test("saves every turn of a burst, the last included, before the harness deletes them", async () => {
    const home = new Home();
    const session = home.session();
    for (const step of ["/scope", "/design", "/build"]) stop(home, session.play(step).save());
    await settled(home);
    rmSync(session.path);
    expect((await home.replay()).sessions.map(way)).toEqual(["scope design build"]);
  }, 90_000);

  test("starts no second process while one is alive, and takes over from one that died", async () => {
    const home = new Home();
    const session = home.session().play("/scope").save();
    put(pidFile(home), String(process.pid));
    stop(home, session);
    expect(readFileSync(pidFile(home), "utf8")).toBe(String(process.pid));

    put(pidFile(home), String(spawnSync(process.execPath, ["-e", "0"]).pid));
    stop(home, session);
    await settled(home);
    rmSync(session.path);
    expect((await home.replay()).sessions.map(way)).toEqual(["scope"]);
  }, 90_000);
});

test("an old spool file is deleted once it is wholly in the journal, unless it is its harness's latest", async () => {
  const home = new Home();
  const spool = join(home.data, "spool/claude");
  const hear = (day, id, isOld = true) => {
    const at = START + day * DAY;
    recordHook(
      home.adapters[0],
      { payload: JSON.parse(prompt(home, id)), at },
      { home: home.path, env: {} },
      home.data,
    );
    if (isOld) utimesSync(join(spool, `2026-03-0${2 + day}.jsonl`), new Date(at), new Date(at));
  };
  const run = (step) => home.run(Effect.flatMap(listHistory, step).pipe(Effect.provide(onDisk)));
  hear(0, "read");
  hear(1, "read in part");
  hear(2, "written lately", false);
  hear(3, "latest");
  await run(catchUp);
  hear(1, "unread");
  await run(pruneSpool);

  expect([2, 3, 4, 5].map((day) => existsSync(join(spool, `2026-03-0${day}.jsonl`)))).toEqual([
    false,
    true,
    true,
    true,
  ]);
  expect((await home.replay()).totals.turns).toBe(5);
});
