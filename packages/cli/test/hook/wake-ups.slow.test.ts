// From the mailbox to a harness, through the built hook.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { put } from "../../../../test/support/scratch.ts";
import { callerOf } from "../../../engine/src/control/wake-ups/caller.ts";
import { expectWakeUp, postWakeUp, withdrawWakeUp } from "../../../engine/src/control/wake-ups/mailbox.ts";
import { wayToWake } from "../../../engine/src/control/wake-ups/way.ts";
import { DAY, Home } from "../../../engine/test/support/home.ts";
import { AT_THE_LIMIT, Braked, blocked } from "../support/braked-home.ts";

const PARENT = { harness: "claude", session: "s1" };
const STOP = { hook_event_name: "Stop", session_id: "s1" };
const PROMPT = { hook_event_name: "UserPromptSubmit", session_id: "s1", prompt: "Hello" };
const wrapped = (...texts) => `<escouade-wake-up>\n${texts.join("\n\n")}\n</escouade-wake-up>`;
const until = (condition) => vi.waitUntil(condition, { timeout: 20_000 });

class Mailed extends Home {
  post(id, parent = PARENT) {
    postWakeUp(this.data, parent, { id, text: `News of ${id}` });
  }

  async hook(args, payload) {
    const started = this.start(["hook", ...args.split(" ")]);
    started.child.stdin.end(JSON.stringify(payload));
    const { status, stdout, stderr } = await started;
    assert.deepEqual([status, stderr], [0, ""]);
    return stdout === "" ? null : JSON.parse(stdout);
  }

  /** What Claude Code gets with a prompt. */
  async told() {
    return (await this.hook("claude", PROMPT))?.hookSpecificOutput.additionalContext;
  }

  /** Runs Claude Code's listener as it was installed, and waits until it has ended or begun to wait. */
  async listener() {
    const { hooks } = JSON.parse(readFileSync(join(this.path, ".claude/settings.json"), "utf8"));
    const { command } = hooks.Stop.map((group) => group.hooks[0]).find(({ asyncRewake }) => asyncRewake);
    const pidFile = join(this.data, "mail/claude.s1/listener.pid");
    const holder = () => existsSync(pidFile) && readFileSync(pidFile, "utf8");
    const before = holder();
    const child = spawn("sh", ["-c", command], { env: this.env() });
    onTestFinished(() => rmSync(pidFile, { force: true }));
    child.stdin.end(JSON.stringify(STOP));
    const exited = once(child, "exit");
    await until(() => child.exitCode !== null || holder() !== before);
    return { child, exited, outcome: async () => ({ said: await text(child.stderr), status: (await exited)[0] }) };
  }
}

async function installed() {
  const home = new Mailed();
  await home.setUp("install", "claude");
  return home;
}

describe("a hook hands over what waits, together and once", () => {
  const news = wrapped("News of a", "News of b");
  const added = { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: news } };
  const message = { input: { sessionID: "s1" }, output: { parts: [{ type: "text", text: "Hello" }] } };

  test.each([
    ["claude", PROMPT, added],
    ["codex", STOP, { decision: "block", reason: news }],
    ["codex", PROMPT, added],
    ["copilot agentStop", { sessionId: "s1" }, { decision: "block", reason: news }],
    ["copilot userPromptSubmitted", { sessionId: "s1", prompt: "Hello" }, { additionalContext: news }],
    ["cursor stop", { conversation_id: "s1", status: "completed", loop_count: 0 }, { followup_message: news }],
    ["opencode chat.message", message, { add: news }],
  ])("%s %j", async (args, payload, answer) => {
    const home = new Mailed();
    const parent = { harness: args.split(" ")[0], session: "s1" };
    for (const id of ["b", "a", "a"]) home.post(id, parent);
    expect(await home.hook(args, payload)).toEqual(answer);
    home.post("a", parent);
    expect(await home.hook(args, payload)).toBeNull();
  });

  test("even when hooks race", async () => {
    const home = new Mailed();
    const ids = Array.from({ length: 200 }, (_, index) => `News of ${index}`);
    ids.forEach((_, index) => home.post(String(index)));
    const answers = await Promise.all(Array.from({ length: 4 }, () => home.told()));
    expect(answers.flatMap((answer) => answer?.match(/News of \d+/g) ?? []).sort()).toEqual(ids.sort());
  });
});

describe("a wake-up goes on waiting", () => {
  test.each([
    ["in another session", "claude", { ...PROMPT, session_id: "s2" }],
    ["in a tool call", "claude", { ...STOP, hook_event_name: "PreToolUse" }],
    ["in a sub-agent", "claude", { ...PROMPT, agent_id: "a1" }],
    ["in a sub-agent", "codex", { ...PROMPT, agent_id: "a1" }],
    ["in a sub-agent", "copilot agentStop", { sessionId: "a1", agentId: "a1", parentAgentId: "s1" }],
    ["after an interruption", "cursor stop", { conversation_id: "s1", status: "aborted" }],
    ["past the limit of follow-ups", "cursor stop", { conversation_id: "s1", status: "completed", loop_count: 5 }],
  ])("%s: %s", async (_, args, payload) => {
    const home = new Mailed();
    const parent = { harness: args.split(" ")[0], session: "s1" };
    home.post("a", parent);
    expect(await home.hook(args, payload)).toBeNull();
    expect(withdrawWakeUp(home.data, parent, "a")).toBe(true);
  });

  test("when a brake refuses the prompt", () => {
    const home = new Braked(["--returns"]);
    const session = home.session();
    for (const door of AT_THE_LIMIT) session.type(door).reply();
    session.save();
    postWakeUp(home.data, { harness: "claude", session: session.id }, { id: "a", text: "News" });
    expect(home.type(session, "/build")).toEqual(blocked("escouade brake lift"));
    expect(home.type(session, "Why?").hookSpecificOutput.additionalContext).toBe(wrapped("News"));
  });
});

test("one that is withdrawn never comes, and one that was taken cannot be withdrawn", async () => {
  const home = new Mailed();
  for (const id of ["a", "b"]) home.post(id);
  expect(withdrawWakeUp(home.data, PARENT, "a")).toBe(true);
  expect(await home.told()).toBe(wrapped("News of b"));
  expect(["a", "b", "c"].map((id) => withdrawWakeUp(home.data, PARENT, id))).toEqual([false, false, false]);
});

test("mailboxes stay in their folder whatever a session is called, and go after a month", () => {
  const home = new Mailed();
  for (const session of ["old", "recent"]) home.post("a", { harness: "claude", session });
  const age = (name, days) => utimesSync(join(home.data, "mail", name), 0, new Date(Date.now() - days * DAY));
  age("claude.old", 31);
  age("claude.recent", 29);
  home.post("a", { harness: null, session: "../x" });
  expect(readdirSync(join(home.data, "mail")).sort()).toEqual(["any.%002e%002e%002fx", "claude.recent"]);
});

test.each([
  ["copilot", "userPromptSubmitted", { sessionId: "s1", prompt: wrapped("News") }],
  ["cursor", "beforeSubmitPrompt", { conversation_id: "s1", prompt: wrapped("News") }],
  [
    "opencode",
    "chat.message",
    {
      input: { sessionID: "s1" },
      output: { message: { id: "m1", sessionID: "s1" }, parts: [{ type: "text", text: wrapped("News") }] },
    },
  ],
])("in %s, a wake-up that comes as a prompt is a notice, which no brake can refuse", (harness, event, fields) => {
  const home = new Home();
  const { host, adapters } = home.installation();
  const adapter = adapters.find((one) => one.harness === harness);
  const call = { event, payload: { cwd: home.project, directory: home.project, ...fields }, at: 1 };
  const facts = [];
  adapter.readHook(call, { observe: (_, fact) => facts.push(fact) }, host);
  expect(facts.filter(({ type }) => type === "turn-started")).toMatchObject([{ origin: "notice" }]);
  expect(adapter.braking.gateOf(call, host)).toBeUndefined();
});

describe.skipIf(process.platform === "win32")("a listener", () => {
  const QUIET = { said: "", status: 0 };

  test("ends at once if nothing is expected", async () => {
    expect(await (await (await installed()).listener()).outcome()).toEqual(QUIET);
  });

  test("gives way to the next, which exits 2 with the wake-up", async () => {
    const home = await installed();
    expectWakeUp(home.data, PARENT, "a");
    const first = await home.listener();
    const second = await home.listener();
    expect(await first.outcome()).toEqual(QUIET);
    home.post("a");
    expect(await second.outcome()).toEqual({ said: `${wrapped("News of a")}\n`, status: 2 });
    expect(await (await home.listener()).outcome()).toEqual(QUIET);
  });

  test.each([
    ["the wake-up is withdrawn", (home) => withdrawWakeUp(home.data, PARENT, "a")],
    ["its session ends", (home) => home.hook("claude", { ...STOP, hook_event_name: "SessionEnd" })],
  ])("ends quietly when %s", async (_, end) => {
    const home = await installed();
    expectWakeUp(home.data, PARENT, "a");
    const listener = await home.listener();
    await end(home);
    expect(await listener.outcome()).toEqual(QUIET);
  });

  test("whose harness has died leaves the wake-up for the next hook", async () => {
    const home = await installed();
    expectWakeUp(home.data, PARENT, "a");
    const { child, exited } = await home.listener();
    await once(child.stderr.destroy(), "close");
    home.post("a");
    await exited;
    expect(await home.told()).toBe(wrapped("News of a"));
  });

  test("wakes nobody when Escouade fails with the status that would", async () => {
    const home = await installed();
    const launcher = join(home.data, "bin/escouade-launcher");
    const broken = join(home.path, "broken.cjs");
    put(broken, "process.exit(2)");
    put(launcher, readFileSync(launcher, "utf8").replace(/^escouade=.*/m, `escouade='${broken}'`));
    expect(await (await home.listener()).outcome()).toEqual(QUIET);
  });
});

describe("the way to wake", () => {
  const wayOf = (home, parent, env = {}) => wayToWake(home.adapters, parent, { home: home.path, env }, home.data);

  test("follows what is installed, and whether the session's hooks run", async () => {
    const home = new Mailed();
    const waiting = (words) => ({ way: "wait", note: expect.stringContaining(words) });
    expect(wayOf(home, { harness: null, session: "connection" })).toEqual(waiting("cannot tell which session"));
    expect(wayOf(home, PARENT)).toEqual(waiting("escouade install"));
    await home.setUp("install", "claude");
    await home.hook("claude", { ...PROMPT, session_id: "s10" });
    expect(wayOf(home, PARENT)).toEqual(waiting("hooks do not run"));
    await home.hook("claude", PROMPT);
    expect(wayOf(home, PARENT).way).toBe("prompt");

    const path = join(home.path, ".claude/settings.json");
    const settings = JSON.parse(readFileSync(path, "utf8"));
    settings.hooks.Stop.pop();
    put(path, JSON.stringify(settings));
    expect(wayOf(home, PARENT).way).toBe("hook");
    put(path, JSON.stringify({ ...settings, disableAllHooks: true }));
    expect(wayOf(home, PARENT)).toEqual(waiting("hooks do not run"));
  });
});

describe("the caller", () => {
  const CLAUDE = { CLAUDE_CODE_SESSION_ID: "outer" };
  const codexCall = { "x-codex-turn-metadata": { session_id: "s1", thread_id: "child" } };

  test.each([
    [{ env: {} }, undefined],
    [{ env: { CURSOR_CONVERSATION_ID: "s1" } }, { harness: "cursor", session: "s1" }],
    [{ env: { ...CLAUDE, CODEX_SESSION_ID: "s1" } }, undefined],
    [{ env: CLAUDE, client: "cursor-vscode" }, undefined],
    [
      { env: CLAUDE, client: "codex-mcp-client", meta: codexCall },
      { harness: "codex", session: "s1" },
    ],
  ])("%j is %j", (caller, parent) => {
    const home = new Home();
    expect(callerOf(home.adapters, caller, home.data)).toEqual(parent);
  });

  test("of a server that has outlived its first session is the one whose hook saw the call", async () => {
    const home = new Mailed();
    const call = { tool_name: "mcp__escouade__spawn_agent", tool_use_id: "toolu_1" };
    await home.hook("claude", { ...STOP, hook_event_name: "PreToolUse", ...call });
    const from = (id) => ({ env: CLAUDE, client: "claude-code", meta: { "claudecode/toolUseId": id } });
    expect(callerOf(home.adapters, from("toolu_1"), home.data)).toEqual(PARENT);
    expect(callerOf(home.adapters, from("toolu_2"), home.data).session).toBe("outer");
  });
});
