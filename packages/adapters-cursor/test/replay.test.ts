import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { layOut } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { recordHook } from "../../../test/support/record-hook.ts";
import { put } from "../../../test/support/scratch.ts";
import { Home, way } from "../../engine/test/support/home.ts";
import { cursor } from "../src/adapter.ts";
import { call, ENDED, jsonl, prompt, reply, transcriptsOf } from "./chat.ts";

const SAMPLE = fileURLToPath(new URL("fixtures/shop", import.meta.url));
const OUTPUTS = [187, 240, 293, 346, 399, 452, 505];
const TOKENS = { input: 87_878, output: 2422, cacheRead: 147_392, cacheWrite: 0 };

async function shop({ history, hooks }) {
  const home = new Home({});
  home.adapters = [cursor];
  await layOut(SAMPLE, home.path);
  if (!history) rmSync(join(home.path, ".cursor"), { recursive: true });
  const log = readFileSync(join(SAMPLE, "hooks.jsonl"), "utf8").replaceAll("/home/dev", home.path);
  for (const line of hooks ? log.trim().split("\n") : []) {
    const { at, event, payload } = JSON.parse(line);
    recordHook(cursor, { at: Date.parse(at), event, payload }, { home: home.path, env: {} }, home.data);
  }
  return home;
}

async function onlySession(home) {
  const { sessions } = await home.replay({ all: true });
  expect(sessions).toMatchObject([{ id: "8d9001d3-2c6a-403d-8592-1a77115050f3", project: home.project, turns: 7 }]);
  const [session] = sessions;
  expect(way(session)).toBe("scope design build check build^ - check");
  expect(session.stays.map(({ subagents }) => subagents.join())).toEqual([
    "scout",
    "",
    "",
    "reviewer",
    "",
    "",
    "reviewer",
  ]);
  return session;
}

test("the history gives the stays and sub-agents, and no tokens or durations", async () => {
  const session = await onlySession(await shop({ history: true }));
  for (const part of [session, ...session.stays])
    expect(part).toMatchObject({ tokens: null, costUsd: null, activeMs: null });
});

test.each([
  ["alone", false],
  ["with the history", true],
])("hooks %s give each turn's tokens and time once", async (_, history) => {
  const session = await onlySession(await shop({ history, hooks: true }));
  expect(session).toMatchObject({ requests: 7, tokens: TOKENS, costUsd: null });
  expect(session.stays.map(({ tokens }) => tokens.output)).toEqual(OUTPUTS);
  expect(session.stays[1].activeMs).toBe(8180);
});

test("a plain prompt goes on with a stay after a question or an interruption", async () => {
  const home = await shop({});
  const records = [
    [prompt("/scope a code"), reply("One code or many?")],
    [prompt("one"), call("Shell", { command: "sleep 99" })],
    [prompt("skip that"), reply("Done.")],
    [prompt("thanks"), reply("You are welcome."), ENDED],
  ];
  put(join(transcriptsOf(home.path, home.project), "a.jsonl"), jsonl(records.flat()));
  const [session] = (await home.replay()).sessions;
  expect(session.stays.map(({ step, turns }) => [step, turns])).toEqual([
    ["scope", 3],
    [null, 1],
  ]);
});

test("a chat counts once when JSONL replaces its plain text", async () => {
  const home = await shop({});
  const folder = transcriptsOf(home.path, home.project);
  put(join(folder, "a.txt"), "user:\n<user_query>/scope</user_query>\nassistant:\nDone.\n");
  await home.replay();
  put(join(folder, "a/a.jsonl"), jsonl([prompt("/scope"), reply("Done."), prompt("/design"), reply("Done."), ENDED]));
  expect((await home.replay()).sessions.map(way)).toEqual(["scope design"]);
});

test("a run with -p, whose hooks show no prompt, counts its sub-agent once", async () => {
  const home = await shop({});
  const input = { subagent_type: "scout", prompt: "Look." };
  put(join(transcriptsOf(home.path, home.project), "a.jsonl"), jsonl([prompt("/scope"), call("Task", input), ENDED]));
  const payload = { conversation_id: "a", tool_name: "Task", tool_use_id: "c", tool_input: input };
  const at = Date.parse("2026-10-27T09:12:30Z");
  recordHook(cursor, { at, event: "preToolUse", payload }, { home: home.path, env: {} }, home.data);
  expect((await home.replay()).sessions[0].stays).toMatchObject([{ step: "scope", subagents: ["scout"] }]);
});
