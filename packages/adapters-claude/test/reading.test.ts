import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put, scratch } from "../../../test/support/scratch.ts";
import { claude } from "../src/adapter.ts";
import { START, Transcript } from "./transcript.ts";

function read(transcript) {
  const path = put(join(scratch(), "session.jsonl"), transcript.text());
  const pieces = [...claude.read({ path, stamp: "", bytes: 0 }, null, { home: scratch(), env: {} })];
  return {
    pieces,
    facts: pieces.flatMap(({ observations }) => [...observations.values()].flat()),
    losses: pieces.flatMap(({ losses }) => losses),
  };
}
const ofType = (transcript, type) => read(transcript).facts.filter((fact) => fact.type === type);
const origins = (transcript) => ofType(transcript, "turn-started").map(({ origin }) => origin);
const commands = (transcript) => ofType(transcript, "command-invoked").map(({ name, args, by }) => [name, args, by]);
const session = () => new Transcript();

describe("prompts", () => {
  test("a typed command has its name and arguments, and its body is no second prompt", () => {
    const typed = session().play("/team:plan add a code");
    expect(commands(typed)).toEqual([["team:plan", "add a code", "person"]]);
    expect(origins(typed)).toEqual(["person"]);
  });

  test("version 2.0 names the command only in its own tag", () => {
    const old = session().user(
      "<command-message>scope is running…</command-message>\n<command-name>/scope</command-name>",
    );
    expect(commands(old)).toEqual([["scope", undefined, "person"]]);
  });

  test("the harness's own commands, their output and shell escapes start no turn", () => {
    const local = session()
      .builtIn("model")
      .builtIn("a-future-built-in")
      .user("/compact")
      .user("<bash-input>ls</bash-input>");
    expect(origins(local.user("The summary", { isCompactSummary: true }))).toEqual([]);
  });

  test("a command written like a built-in counts once its body follows", () => {
    const typed = session().user("<command-name>/scope</command-name>").user("The body", { isMeta: true }).reply();
    expect(ofType(typed, "command-invoked")).toMatchObject([{ name: "scope", line: 1, at: START + 1000 }]);
  });

  test("a forked skill leaves only its bare name, and a path is not a command", () => {
    expect(commands(session().user("/audit the cart").user("/usr/bin is full").user("/tmp is full"))).toEqual([
      ["audit", undefined, "person"],
    ]);
  });

  test("tags that are quoted in a prompt or logged with a request are no command", () => {
    const quoted = session().type("why does <command-name>/scope</command-name> show?");
    quoted.raw({ type: "api-request-blob", message: { role: "user", content: "<command-name>/scope</command-name>" } });
    expect(commands(quoted)).toEqual([]);
  });

  test("context that an editor adds does not hide the command", () => {
    const blocks = [
      "<ide_opened_file>a.js</ide_opened_file>",
      "<command-message>scope</command-message>\n<command-name>/scope</command-name>",
    ];
    expect(commands(session().user(blocks.map((text) => ({ type: "text", text }))))).toEqual([
      ["scope", undefined, "person"],
    ]);
  });

  test("a notice is no person's prompt, with or without its origin", () => {
    const notices = session()
      .notice({ call: "c1", agentId: "a1" })
      .user("<task-notification><task-id>a2</task-id></task-notification>");
    expect(ofType(notices, "turn-started")).toMatchObject([
      { origin: "notice", call: "c1", from: "a1" },
      { origin: "notice", from: "a2" },
    ]);
    expect(ofType(notices, "work-ended")).toMatchObject([{ key: "c1", outcome: "done" }]);
  });
});

describe("skills that the agent invokes", () => {
  test("count only when they load", () => {
    const agent = session()
      .type("go")
      .ask("Skill", { skill: "nope" })
      .error("Unknown skill")
      .skill("/build", "phase 2");
    expect(commands(agent)).toEqual([["build", "phase 2", "agent"]]);
  });

  test("are not typed again by the echo that version 2.0 writes", () => {
    const old = session().type("go").ask("SlashCommand", { command: "/check 3" }).result({ success: true });
    old.user("<command-message>check is running…</command-message>\n<command-name>/check</command-name>").reply();
    expect([commands(old), origins(old)]).toEqual([[["check", "3", "agent"]], ["person"]]);
  });
});

describe("requests", () => {
  test("the lines of one reply are one request, reported again only when its usage grows", () => {
    const blocks = [{ type: "thinking" }, { type: "text", text: "a" }];
    const reply = session()
      .request(blocks, { id: "m", tokens: { output: 2 }, stop: null })
      .reply("b", { id: "m", tokens: { output: 90 } });
    const { uuid } = reply.records.find(({ type }) => type === "assistant");
    expect(ofType(reply, "request-made").map(({ key, tokens }) => [key, tokens.output])).toEqual([
      [uuid, 2],
      [uuid, 90],
    ]);
  });

  test("the hour-long part of the cache writes, searches and fast mode are kept", () => {
    const usage = { server_tool_use: { web_search_requests: 2 }, speed: "fast" };
    const [request] = ofType(session().reply("a", { tokens: { cacheWrite: 50, long: 20 }, usage }), "request-made");
    expect(request).toMatchObject({ tokens: { cacheWrite: 50 }, longCacheWrite: 20, searches: 2, tier: "fast" });
  });

  test("an advisor's call is a request of its own", () => {
    const iterations = [
      { type: "message", input_tokens: 10 },
      { type: "advisor_message", model: "claude-opus-4-7", input_tokens: 700, output_tokens: 30 },
    ];
    expect(ofType(session().reply("a", { usage: { iterations } }), "request-made").slice(1)).toMatchObject([
      { model: "claude-opus-4-7", tokens: { input: 700, output: 30, cacheRead: 0, cacheWrite: 0 } },
    ]);
  });

  test("a failure is no request, and progress records hold none", () => {
    const failed = session().type("go").fail();
    failed.raw({ type: "progress", data: { message: session().reply().records[0] } });
    expect(ofType(failed, "request-made")).toEqual([]);
    expect(ofType(failed, "turn-ended")).toMatchObject([{ outcome: "failed" }]);
  });

  test("a turn with no stop reason ends at its duration record", () => {
    const old = session().type("go").reply("a", { stop: null }).row({ type: "system", subtype: "turn_duration" });
    expect(ofType(old, "turn-ended")).toMatchObject([{ outcome: "done", line: 3 }]);
  });
});

describe("what later post-mortems need", () => {
  test("a command is kept as a fingerprint, with its times and its error's first line", () => {
    const run = (command) => session().ask("Bash", { command }).error("Exit code 1\nprivate output");
    const [call, again, other] = ["cd app && npm test -- cart", "cd app &&  npm test -- cart ", "npm test"].map(
      (command) => ofType(run(command), "tool-called")[0],
    );
    expect(call).toMatchObject({ tool: "Bash", program: "npm test", at: START + 1000, fingerprint: again.fingerprint });
    expect(other.fingerprint).not.toBe(call.fingerprint);
    expect(ofType(run("x"), "tool-ended")).toMatchObject([
      { outcome: "failed", error: "Exit code 1", at: START + 2000 },
    ]);
  });

  test("a write counts when it worked, at the path in its result", () => {
    const writes = session()
      .ask("Edit", { file_path: "/a.js" })
      .error("No match")
      .ask("Edit", { file_path: "/b.js" })
      .result({ filePath: "/c.js" });
    expect(ofType(writes, "file-written").map(({ path }) => path)).toEqual(["/c.js"]);
  });

  test("a wait for permission runs from the call to its start, or to its refusal", () => {
    const waits = session().ask("Bash", { command: "ls" });
    waits
      .raw({ type: "call-started", timestamp: new Date(waits.at + 7000).toISOString(), toolUseId: waits.call })
      .wait(9000);
    waits.result({}, { permissionDecision: { decision: "accept", source: "user_temporary" } });
    waits.ask("Bash", { command: "rm a" }).wait(3000).error("The user doesn't want to proceed with this tool use.");
    waits
      .ask("Bash", { command: "rm b" })
      .error("Blocked", { permissionDecision: { decision: "reject", source: "hook" } });
    expect(ofType(waits, "permission-answered")).toMatchObject([
      { granted: true, waitedMs: 7000 },
      { granted: false, waitedMs: 4000 },
    ]);
    expect(ofType(waits, "tool-ended").map(({ outcome }) => outcome)).toEqual(["ok", "denied", "denied"]);
  });

  test("messages between teammates are kept without their text", () => {
    const team = session().ask("SendMessage", { to: "ada", message: "private words" }).result({ success: true });
    team.user(
      '<teammate-message teammate_id="ada">{"type":"idle_notification"}</teammate-message>\n<teammate-message teammate_id="bo" color="red">private words</teammate-message>',
    );
    expect(ofType(team, "message-sent")).toMatchObject([{ to: "ada" }]);
    expect(ofType(team, "message-received").map(({ from, kind }) => [from, kind])).toEqual([
      ["ada", "idle_notification"],
      ["bo", undefined],
    ]);
    expect(origins(team)).toEqual(["peer"]);
    expect(JSON.stringify(read(team).facts)).not.toContain("private");
  });

  test("compactions and retried errors are kept", () => {
    const rough = session().row({
      type: "system",
      subtype: "compact_boundary",
      compactMetadata: { trigger: "auto", preTokens: 900 },
    });
    rough.row({
      type: "system",
      subtype: "api_error",
      error: { status: 429, error: { error: { type: "rate_limit_error" } } },
    });
    expect(read(rough).facts.slice(1)).toMatchObject([
      { type: "context-compacted", trigger: "auto", tokensBefore: 900 },
      { type: "request-failed", status: 429, error: "rate_limit_error" },
    ]);
  });
});

test("unknown types are counted by name, and records of the wrong shape as damaged", () => {
  const odd = session()
    .play("go")
    .raw({ type: "hologram" })
    .raw({ type: "hologram" })
    .raw({ type: "assistant", message: 7 })
    .raw({ type: "mode" });
  expect(read(odd).losses).toEqual([
    { reason: "unknown", detail: "hologram", count: 2, firstLine: 3 },
    { reason: "damaged", detail: undefined, count: 1, firstLine: 5 },
  ]);
});

test("history is looked for under CLAUDE_CONFIG_DIR, at any depth, without a workflow's journal", () => {
  const folder = scratch();
  const files = [
    "p/s.jsonl",
    "p/s/subagents/model-calls/calls.jsonl.record",
    "p/s/subagents/workflows/w/agent-a.jsonl",
  ];
  for (const file of [...files, "p/s/subagents/workflows/w/journal.jsonl", "p/memory/notes.md"])
    put(join(folder, "projects", file), "");
  const { sources } = claude.findHistory({ home: scratch(), env: { CLAUDE_CONFIG_DIR: folder } });
  expect(sources.map(({ path }) => path).sort()).toEqual(files.map((file) => join(folder, "projects", file)));
});
