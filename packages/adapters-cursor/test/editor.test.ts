import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { recordHook } from "../../../test/support/record-hook.ts";
import { put } from "../../../test/support/scratch.ts";
import { Home, way } from "../../engine/test/support/home.ts";
import { cursor } from "../src/adapter.ts";
import { COMMANDS, call, ENDED, jsonl, prompt, reply, transcriptsOf } from "./chat.ts";

const { DatabaseSync } = createRequire(new URL("../../engine/package.json", import.meta.url))("@photostructure/sqlite");

/** The minute that `prompt` gives a transcript. */
const START = Date.parse("2026-10-27T09:12:00Z");
const time = (second) => new Date(START + second * 1000).toISOString();
const asks = (second, text, more) => ({ type: 1, text, createdAt: time(second), ...more });
const says = (second, text, more) => ({ type: 2, text, createdAt: time(second), ...more });
const uses = (second, name, params, more) =>
  says(second, "", { toolFormerData: { name, status: "completed", params: JSON.stringify(params), ...more } });

/** The editor, which keeps its database open. */
class Editor {
  home = new Home(COMMANDS);
  user = join(this.home.path, ".config/Cursor/User");
  path = join(this.user, "globalStorage/state.vscdb");
  position = null;

  constructor() {
    this.home.adapters = [cursor];
    mkdirSync(dirname(this.path), { recursive: true });
    this.database = new DatabaseSync(this.path);
    this.database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
      CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)`);
    onTestFinished(() => this.database.close());
  }

  set(key, value) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    this.database.prepare("INSERT INTO cursorDiskKV VALUES (?, ?)").run(key, text);
  }

  save(id, messages, more) {
    const headers = messages.map(({ type, bubbleId }, index) => ({ type, bubbleId: bubbleId ?? `b${index}` }));
    messages.forEach((message, index) => void this.set(`bubbleId:${id}:${headers[index].bubbleId}`, message));
    this.set(`composerData:${id}`, {
      createdAt: START,
      status: "completed",
      workspaceIdentifier: { uri: { scheme: "file", path: this.home.project } },
      fullConversationHeadersOnly: headers,
      ...more,
    });
  }

  transcript(file, records) {
    put(join(transcriptsOf(this.home.path, this.home.project), file), jsonl(records));
  }

  hook(second, event, fields) {
    const payload = { conversation_id: "chat", workspace_roots: [this.home.project], model: "default", ...fields };
    recordHook(
      cursor,
      { at: START + second * 1000, event, payload },
      { home: this.home.path, env: {} },
      this.home.data,
    );
  }

  async read() {
    const host = { home: this.home.path, env: {} };
    const facts = [];
    const losses = [];
    for await (const piece of cursor.read(cursor.findHistory(host).sources.at(-1), this.position, host)) {
      this.position = piece.position;
      facts.push(...[...piece.observations.values()].flat());
      losses.push(...piece.losses);
    }
    return { facts, losses, of: (type) => facts.filter((fact) => fact.type === type) };
  }

  async sessions() {
    return (await this.home.replay({ all: true })).sessions;
  }
}

const TWO_TURNS = [asks(5, "/scope a code"), says(25, "Done."), asks(40, "/design"), says(50, "Done.")];

test("a chat that only the database has gives its project, title, steps and times, and no cost", async () => {
  const editor = new Editor();
  editor.save("chat", TWO_TURNS, { name: "Discount codes" });
  editor.save("draft", [], { name: "Nothing yet" });
  const sessions = await editor.sessions();
  expect(sessions).toMatchObject([
    { id: "chat", project: editor.home.project, title: "Discount codes", turns: 2, activeMs: 30_000, costUsd: null },
  ]);
  expect(way(sessions[0])).toBe("scope design");
  expect(sessions[0].missing).toEqual(["cost"]);
});

test("the database, the transcript and the hooks count each turn once", async () => {
  const editor = new Editor();
  const modelInfo = { modelName: "gpt-5.4" };
  editor.save("chat", [
    asks(5, "/scope a code", { modelInfo }),
    says(25, "Done."),
    asks(40, "see @a"),
    says(50, "Yes."),
  ]);
  const later = prompt("/design", "", "Tuesday, Oct 27, 2026, 10:15 AM (UTC+1)");
  const earlier = [prompt("/scope a code"), reply("Done."), prompt("see @src/a.js"), reply("Yes.")];
  editor.transcript("chat/chat.jsonl", [...earlier, later, reply("Done."), ENDED]);
  editor.hook(5, "beforeSubmitPrompt", { generation_id: "one", prompt: "/scope a code" });
  editor.hook(25, "stop", { generation_id: "one", status: "completed", input_tokens: 100_000, output_tokens: 0 });
  const [session, ...others] = await editor.sessions();
  expect([session.turns, way(session), others]).toEqual([3, "scope - design", []]);
  expect(session.stays[0]).toMatchObject({ requests: 1, costUsd: 0.25, activeMs: 20_000 });
});

test("a sub-agent is its parent's, in either store", async () => {
  const editor = new Editor();
  const input = { prompt: "Look.", subagent_type: "scout" };
  editor.save("chat", [asks(5, "/scope"), uses(6, "task_v2", input), says(25, "Done.")]);
  editor.save("child", [asks(7, "Look."), says(9, "Seen.")], { subagentInfo: { parentComposerId: "chat" } });
  editor.transcript("chat/chat.jsonl", [prompt("/scope"), call("Task", input), reply("Done."), ENDED]);
  editor.transcript("chat/subagents/child.jsonl", [prompt("Look."), reply("Seen."), ENDED]);
  expect(await editor.sessions()).toMatchObject([{ id: "chat", turns: 1, stays: [{ subagents: ["scout"] }] }]);
});

test("a call's outcome is read from wherever the editor put it", async () => {
  const editor = new Editor();
  const shell = (command, more) => uses(6, "run_terminal_command_v2", { command }, more);
  const edit = (path, more) => uses(6, "edit_file_v2", { relativeWorkspacePath: path }, more);
  editor.save("chat", [
    asks(5, "go"),
    shell("npm test", { result: '{"exitCode":1,"output":"ZEBRA"}' }),
    shell("git push", { additionalData: { status: "rejected" } }),
    edit("skipped.js", { status: "cancelled" }),
    edit("cart.js"),
    says(9, "ZEBRA"),
    asks(10, "A task has ended.", { isSimulatedMsg: true }),
  ]);
  const { facts, of } = await editor.read();
  expect(of("tool-ended").map(({ outcome }) => outcome)).toEqual(["failed", "denied", "denied", "ok"]);
  expect(of("operation-done")).toMatchObject(["check", "push"].map((operation) => ({ operation, failed: true })));
  expect(of("file-written")).toMatchObject([{ path: join(editor.home.project, "cart.js") }]);
  expect(of("turn-started").map(({ origin }) => origin)).toEqual(["person", "notice"]);
  expect(JSON.stringify([facts, editor.position])).not.toContain("ZEBRA");
});

test("an old chat gives its tokens, no duration, and the workspace that its files are in", async () => {
  const editor = new Editor();
  const { project } = editor.home;
  put(join(editor.user, "workspaceStorage/1f/workspace.json"), JSON.stringify({ folder: pathToFileURL(project) }));
  const messages = [
    asks(0, "go", { modelInfo: { modelName: "gpt-5.4" } }),
    uses(0, "read_file", { targetFile: join(project, "cart.js") }),
    says(0, "Done.", { tokenCount: { inputTokens: 400_000, outputTokens: 10_000 } }),
  ].map((message) => ({ ...message, createdAt: undefined }));
  editor.save("chat", messages, { workspaceIdentifier: undefined });
  expect(await editor.sessions()).toMatchObject([{ project, requests: 1, costUsd: 1.15, activeMs: null }]);
});

test("a reading reports only what is new, and a call's result once it has come", async () => {
  const editor = new Editor();
  const running = uses(41, "run_terminal_command_v2", { command: "ls" }, { status: "loading" });
  editor.save("old", TWO_TURNS);
  editor.save("chat", [...TWO_TURNS.slice(0, 3), running], { status: "aborted" });
  const first = await editor.read();
  expect(first.of("turn-ended")).toHaveLength(3);
  const { key } = first.of("tool-called")[0];
  await editor.read();
  editor.set("bubbleId:old:b1", "{ never opened again");
  expect(await editor.read()).toMatchObject({ facts: [], losses: [] });

  editor.set("bubbleId:chat:b3", uses(41, "run_terminal_command_v2", { command: "ls" }));
  expect((await editor.read()).of("tool-ended")).toMatchObject([{ key, outcome: "ok" }]);
});

test("a rewind keeps the turns that it undid, and doubles none", async () => {
  const editor = new Editor();
  editor.save("chat", TWO_TURNS);
  await editor.sessions();
  const again = [asks(60, "/design it anew", { bubbleId: "c" }), says(70, "Done.", { bubbleId: "d" })];
  editor.save("chat", [...TWO_TURNS.slice(0, 2), ...again]);
  expect(await editor.sessions()).toMatchObject([{ turns: 3, activeMs: 40_000 }]);
});

test("a chat whose messages are gone is left to its transcript", async () => {
  const editor = new Editor();
  editor.save("chat", TWO_TURNS);
  editor.database.exec("DELETE FROM cursorDiskKV WHERE key LIKE 'bubbleId:%'");
  editor.transcript("chat/chat.jsonl", [prompt("/scope"), reply("Done."), ENDED]);
  expect((await editor.sessions()).map(way)).toEqual(["scope"]);
});

test("a damaged chat is reported, and the rest is read", async () => {
  const editor = new Editor();
  editor.set("composerData:broken", "{");
  editor.save("chat", TWO_TURNS);
  const { losses, of } = await editor.read();
  expect([losses, of("turn-started").length]).toMatchObject([[{ reason: "damaged", count: 1 }], 2]);
});

test.each([
  ["keeps", (message) => message],
  ["renews", (message, index) => ({ ...message, bubbleId: `copy${index}` })],
])("a fork that %s its messages' ids counts only what it adds", async (_, copy) => {
  const editor = new Editor();
  const history = TWO_TURNS.with(1, says(25, "Done.", { tokenCount: { inputTokens: 100, outputTokens: 10 } }));
  editor.save("chat", history);
  await editor.sessions();
  editor.save("fork", [...history.map(copy), asks(70, "/design"), says(75, "Done.")], { createdAt: START + 60_000 });
  editor.transcript(
    "fork/fork.jsonl",
    ["/scope a code", "/design", "/design"].flatMap((text) => [prompt(text), reply("Done.")]),
  );
  const counts = (await editor.sessions()).map(({ id, turns, requests, activeMs }) => [id, turns, requests, activeMs]);
  expect(counts.sort()).toEqual([
    ["chat", 2, 1, 30_000],
    ["fork", 1, 0, 5000],
  ]);
});
