import { join } from "node:path";
import { fingerprint } from "@escouade/engine/adapter";
import { describe, expect, it } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { Chat, call, ENDED, jsonl, prompt, read, reply, TIME, user } from "./chat.ts";

const outcomes = ({ of }) => of("turn-ended").map(({ outcome }) => outcome);
const commands = ({ of }) => of("command-invoked").map(({ name, args, guessed, by }) => ({ name, args, guessed, by }));
const block = (name, body = "Next step: /design") =>
  `<cursor_commands>\n--- Cursor Command: ${name} ---\n${body}\n--- End Command ---\n</cursor_commands>\n`;

describe("prompts", () => {
  it.each([
    [TIME, "2026-10-27T09:12Z"],
    ["Tuesday, Oct 27, 2026, 12:05 AM (UTC)", "2026-10-27T00:05Z"],
    ["Tuesday, Oct 27, 2026, 12:05 PM (UTC-7)", "2026-10-27T19:05Z"],
    ["Tuesday, October 27, 2026, 3:00\u202fPM (UTC+5:30)", "2026-10-27T09:30Z"],
  ])("are timed by %s", (time, instant) => {
    expect(read([prompt("hi", "", time)]).of("turn-started")[0].at).toBe(Date.parse(instant));
  });

  it("are alone in having a time, and nothing has tokens", () => {
    const { facts } = read([prompt("hi"), call("Shell", { command: "npm test" }), reply("Done."), ENDED]);
    expect(facts.map(({ type, at }) => [type, at !== null])).toEqual([
      ["session-seen", true],
      ["turn-started", true],
      ["tool-called", false],
      ["operation-done", false],
      ["turn-ended", false],
    ]);
    expect(facts[2]).toMatchObject({ fingerprint: fingerprint("npm test"), program: "npm test" });
  });

  it("may be a string or several parts, and are not context", () => {
    const parts = [`<timestamp>${TIME}</timestamp>`, "<user_query>b</user_query>"];
    const { of, losses } = read([
      user("<dynamic_tools>say <user_query>x</user_query></dynamic_tools>"),
      { role: "user", message: { content: "<user_query>a</user_query>" } },
      { role: "user", message: { content: parts.map((text) => ({ type: "text", text })) } },
    ]);
    expect(of("turn-started")).toMatchObject([
      { prompt: fingerprint("a"), at: null },
      { prompt: fingerprint("b"), at: Date.parse("2026-10-27T09:12Z") },
    ]);
    expect(losses).toEqual([]);
  });

  it("count once when compaction repeats one, and twice when a person does", () => {
    const { of } = read([prompt("go"), call("Read", {}), user("<summary/>"), prompt("go"), reply("Ok."), prompt("go")]);
    expect([of("turn-started").length, of("context-compacted").length]).toEqual([2, 1]);
  });
});

describe("commands", () => {
  it.each([
    [prompt("/scope add a code", block("scope")), { name: "scope", args: "add a code" }],
    [prompt("add a code /scope", block("scope.md")), { name: "scope", args: "add a code" }],
    [prompt("/api/rest", block("api/rest.md", "Read <user_query>.")), { name: "api/rest" }],
    [
      prompt("/tdd", "<manually_attached_skills>\nSkill Name: tdd\nPath: /x/SKILL.md\n</manually_attached_skills>"),
      { name: "tdd" },
    ],
    [prompt("/scope add a code"), { name: "scope", guessed: true }],
  ])("are recognised by name (%#)", (record, command) => {
    const reading = read([record]);
    expect(commands(reading)).toEqual([{ ...command, by: "person" }]);
    expect(reading.of("command-invoked")[0].key).toBe(reading.of("turn-started")[0].key);
  });

  it.each([
    ["/api/rest for carts", [{ name: "api/rest", args: "for carts", guessed: true, by: "person" }]],
    ["/tdd the cart", [{ name: "tdd", args: "the cart", guessed: true, by: "person" }]],
    ["/tmp is full", [{ name: "tmp", guessed: true, by: "person" }]],
    ["/home/dev/shop/src/cart.js is broken", []],
    ["/api/carts returns 500", []],
  ])("keep their arguments only if a file defines them: %s", (query, expected) => {
    const chat = new Chat();
    put(join(chat.folder, ".cursor/commands/api/rest.md"), "Write the routes.");
    put(join(chat.host.home, ".agents/skills/tdd/SKILL.md"), "Write the test first.");
    expect(commands(chat.read([prompt(query)]))).toEqual(expected);
  });

  it("are recognised from their file's text, from a sub-folder too", () => {
    const chat = new Chat("shop/src");
    put(join(chat.folder, "a.js"), "");
    put(join(chat.folder, "../.cursor/commands/api/rest.md"), "---\nx: y\n---\n# Rest\n\nWrite the routes.\n");
    const reading = chat.read([prompt("# Rest\nWrite the routes.\n\nfor carts"), prompt("then run /api/rest")]);
    expect(commands(reading)).toEqual([{ name: "api/rest", args: "for carts", by: "person" }]);
    expect(reading.of("turn-started")[0].prompt).toBe(fingerprint("/api/rest for carts"));
  });

  it("include a skill whose file the agent reads", () => {
    const paths = ["/p/.agents/skills/tdd/SKILL.md", "/p/.agents/skills/tdd/notes.md", "/p/docs/SKILL.md"];
    const reading = read([prompt("go"), ...paths.map((path) => call("ReadFile", { path }))]);
    expect(commands(reading)).toEqual([{ name: "tdd", by: "agent" }]);
  });
});

describe("turn ends", () => {
  const first = [prompt("one"), reply("Which one?\n\n[REDACTED]")];
  const second = [prompt("two"), reply("Done.")];

  it("give the same facts whether or not the last line was read before it was overwritten", () => {
    const chat = new Chat();
    const readings = [chat.read([...first, ENDED]), chat.read(), chat.read([...first, ...second, ENDED])];
    for (const reading of readings) expect(reading).toMatchObject({ restarted: false, losses: [] });
    const whole = read([...first, ...second, ENDED]);
    expect(readings.flatMap(({ facts }) => facts)).toEqual(whole.facts);
    expect(whole.of("question-asked")).toHaveLength(1);
  });

  it.each([
    ["User aborted request", "interrupted", 0],
    ["Connection lost", "failed", 1],
  ])("keep the outcome of %s once it is overwritten", (error, outcome, failures) => {
    const chat = new Chat();
    const before = chat.read([...first, { type: "turn_ended", status: "error", error }]);
    expect([outcomes(before), before.of("request-failed").length]).toEqual([[outcome], failures]);
    expect(outcomes(chat.read([...first, ...second]))).toEqual([]);
  });

  it("are taken from mid-file, or else from what the agent did last", () => {
    const records = [...first, ENDED, prompt("a"), call("Shell", {}), ...second, prompt("b")];
    expect(outcomes(read(records))).toEqual(["done", "interrupted", "done"]);
  });

  it("start a new reading when the file shrinks", () => {
    const chat = new Chat();
    chat.read([...first, ...second, ENDED]);
    expect(chat.read([...first, ENDED]).restarted).toBe(true);
  });
});

describe("tools", () => {
  it("write files, with their phases", () => {
    const chat = new Chat();
    const state = join(chat.folder, "STATE.md");
    const { of } = chat.read([
      prompt("go"),
      call("Write", { path: state, contents: "Phase: 1" }),
      call("StrReplace", { path: state, old_string: "Phase: 1", new_string: "Phase: 2" }),
      call("ApplyPatch", "*** Begin Patch\n*** Update File: STATE.md\n-Phase: 2\n+Phase: 3\n*** Add File: /b.js\n+b"),
      call("Delete", { path: "/c.js" }),
    ]);
    expect(of("file-written").map(({ path, previousPhase, phase }) => [path, previousPhase, phase])).toEqual([
      [state, undefined, 1],
      [state, 1, 2],
      [state, 2, 3],
      ["/b.js", undefined, undefined],
      ["/c.js", undefined, undefined],
    ]);
  });

  it("ask questions, which are answered if the agent goes on", () => {
    const { of } = read([prompt("go"), call("AskQuestion", {}), reply("Good."), call("AskQuestion", {})]);
    expect(of("question-asked")).toHaveLength(2);
    expect(of("question-answered")).toMatchObject([{ key: of("question-asked")[0].call }]);
  });

  it("launch sub-agents, which are known by their prompt wherever they are stored", () => {
    const task = fingerprint("/look around");
    const launched = read([prompt("go"), call("Subagent", { prompt: "/look around", subagent_type: "scout" })]);
    expect(launched.of("subagent-launched")).toMatchObject([{ role: "scout", task, apart: true }]);
    expect(read([prompt("/look around")]).of("session-seen")).toMatchObject([{ task }]);

    const nested = new Chat("shop", "one/subagents/two/subagents/three.jsonl").read([prompt("/look around")]);
    expect(nested.sessions).toEqual(["one"]);
    expect(nested.facts).toMatchObject([
      { type: "session-seen", agent: "three" },
      { type: "subagent-started", agent: "three", task },
      { type: "turn-started", agent: "three", origin: "parent" },
    ]);
  });
});

it("counts unknown and damaged records, and reads on", () => {
  const { losses, of } = read(`{"type":"novelty"}\n{"role":\n${jsonl([prompt("go")])}`);
  expect(losses).toMatchObject([{ reason: "unknown", detail: "novelty" }, { reason: "damaged" }]);
  expect(of("turn-started")).toHaveLength(1);
});

describe("plain text", () => {
  const TEXT = `user:
${block("scope.md")}<user_query>
/scope this log:
assistant:
hello
</user_query>

assistant:
[Thinking] Where to start?
[Tool call] Task
  subagent_type: scout
  prompt: Look around.

Then report.
[Tool result] Task

[Tool call] Write
  path: /p/STATE.md
  contents: # State
    Phase: 2

Shall I go on?
`;

  it("gives the facts and the keys that JSONL does", () => {
    const plain = new Chat("shop", "one.txt").read(TEXT);
    const same = read([
      user(`${block("scope")}<user_query>/scope this log:\nassistant:\nhello</user_query>`),
      call("Task", { subagent_type: "scout", prompt: "Look around. Then report." }),
      call("Write", { path: "/p/STATE.md", contents: "Phase: 2" }),
      reply("Shall I go on?"),
      ENDED,
    ]);
    const unplaced = ({ facts }) => facts.map((fact) => ({ ...fact, line: 0 }));
    expect(unplaced(plain)).toEqual(unplaced(same));
    expect(plain.losses).toEqual([]);
  });

  it("is read anew only when it has changed", () => {
    const chat = new Chat("shop", "one/one.txt");
    chat.read(TEXT);
    expect(chat.read(TEXT)).toMatchObject({ facts: [], restarted: false });
    const grown = chat.read(`${TEXT}\nuser:\n<user_query>yes</user_query>\n`);
    expect([grown.restarted, grown.of("turn-started").length]).toEqual([true, 2]);
  });
});
