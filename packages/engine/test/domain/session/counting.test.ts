// Every billed request counts exactly once, in the session that paid for it.
import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { TOKENS, usageOf } from "../../../../adapters-claude/test/transcript.ts";
import { bill, HOUR, Home, replayed } from "../../support/home.ts";

const billsOf = ({ sessions }, ...transcripts) =>
  transcripts.map(({ id }) => bill(sessions.find((session) => session.id === id)));

test("a reply counts at its fullest usage, even when that line comes in a later read", async () => {
  const home = new Home();
  const session = home
    .session()
    .type("go")
    .reply("a", { id: "m", tokens: { output: 1 }, stop: null })
    .save();
  await home.replay();
  session
    .reply("b", { id: "m", tokens: { output: 400 } })
    .reply("c", { id: "m", tokens: { output: 3 } })
    .save();
  expect((await home.replay()).totals).toMatchObject({ requests: 1, tokens: { ...TOKENS, output: 400 } });
});

test("a fork's copy counts once when an adapter keys it anew, after the parent's file has gone", async () => {
  const home = new Home();
  const parent = home.session({ id: "z-parent" }).play("/scope").play("/design").save();
  const fork = parent.fork({ marked: false, id: "a-fork" }).play("/build").save();
  await home.replay();
  rmSync(parent.path);
  const rekeyed = readFileSync(fork.path, "utf8").replaceAll(/"id":"msg_/g, '"id":"new_');
  expect(rekeyed).toContain('"id":"new_');
  put(fork.path, rekeyed);
  home.adapters = home.adapters.map((adapter) => ({ ...adapter, version: adapter.version + 1 }));
  expect(billsOf(await home.replay(), parent, fork)).toEqual(["scope:1 design:1", "build:1"]);
});

describe.each([
  ["marked", true],
  ["unmarked", false],
])("a fork whose copy is %s", (_, marked) => {
  test.each(["parent", "fork"])("pays only for its own work, with the %s read first", async (first) => {
    const home = new Home();
    const parent = home.session({ id: "z-parent" }).play("/scope").type("/design").agent("scout").reply();
    const fork = parent.fork({ marked, id: "a-fork" }).play("/build");
    for (const transcript of first === "parent" ? [parent, fork] : [fork, parent]) {
      transcript.save();
      await home.replay();
    }
    const postmortem = await home.replay();
    expect(billsOf(postmortem, parent, fork)).toEqual(["scope:1 design:3", "build:1"]);
    expect(postmortem.sessions.map(({ forkedFrom }) => forkedFrom)).toEqual([null, parent.id]);
  });

  test("is told from a parent that went on later, when it copied only the end", async () => {
    const home = new Home();
    const parent = home.session({ id: "z-parent" }).play("/scope", "/design");
    const fork = parent.fork({ marked, from: 5, id: "a-fork" }).play("/build").save();
    const grandchild = fork.fork({ marked }).play("/check").save();
    parent.wait(HOUR).play("hi").save();
    expect(billsOf(await home.replay(), parent, fork, grandchild)).toEqual([
      "scope:1 design:1 -:1",
      "build:1",
      "check:1",
    ]);
  });
});

test("a marked copy costs nothing even if the parent is gone, and an unanswered prompt in it makes no stay", async () => {
  const home = new Home();
  const parent = home.session().play("/scope").type("/design").interrupt();
  const orphan = home.session().play("/scope").fork().play("/build").save();
  const fork = parent.save().fork().play("/build").save();
  expect(billsOf(await home.replay(), orphan, fork)).toEqual(["build:1", "build:1"]);
});

test("a copy with its usage zeroed is not taken for the original", async () => {
  const home = new Home();
  const parent = home.session().play("/scope");
  const fork = parent.fork({ marked: false }).play("/design");
  fork.records[2].message.usage = usageOf({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });
  fork.save();
  parent.wait(HOUR).play("/design").save();
  expect(billsOf(await home.replay(), parent, fork)).toEqual(["scope:1 design:1", "design:1"]);
});

test("a resume that copied the history under its old id leaves it with that session", async () => {
  const home = new Home();
  const old = home.session().play("/scope").save();
  const resumed = home.session({ at: old.at + HOUR });
  resumed.records.push(...old.records);
  resumed.play("/design").save();
  expect(billsOf(await home.replay(), old, resumed)).toEqual(["scope:1", "design:1"]);
});

test("a transcript that was copied or moved to another folder counts once", async () => {
  const home = new Home();
  const session = home.session().play("/scope").save();
  await home.replay();
  rmSync(session.path);
  session.path = join(dirname(session.path), "..", "elsewhere", "copy.jsonl");
  session.play("/design").save();
  expect(billsOf(await home.replay(), session)).toEqual(["scope:1 design:1"]);
});

test("a sub-agent that starts from a copy of its parent's conversation pays for none of it", async () => {
  const session = await replayed((s) =>
    s
      .play("/scope")
      .type("/design")
      .agent("fork", (child) => {
        child.records.unshift(...s.records.map((record) => ({ ...record, isSidechain: true, agentId: child.agentId })));
        child.reply();
      }),
  );
  expect([bill(session), session.stays[1].subagents]).toEqual(["scope:1 design:2", ["fork"]]);
});

test("each compaction's request counts in the stay that was open, and adds no time", async () => {
  const home = new Home();
  const session = home.session();
  const calls = home.session({ id: session.id });
  for (const door of ["/scope", "/design"]) {
    calls.at = session.wait(HOUR).play(door).at;
    for (const part of [{ sent: { model: "claude-haiku-4-5" } }, {}, { came: { usage: usageOf(TOKENS) } }]) {
      calls.row({ attachment: { type: "model_call", ...part }, type: "attachment" });
    }
    session.builtIn("compact");
  }
  put(join(dirname(session.save().path), session.id, "subagents/model-calls/calls.jsonl.record"), calls.text());
  const { sessions, by, totals } = await home.replay();
  expect([bill(sessions[0]), sessions[0].stays[0].subagents, totals.activeMs]).toEqual(["scope:2 design:2", [], 2000]);
  expect(by.model[1]).toMatchObject({ key: "claude-haiku-4-5", requests: 2 });
});

describe("older formats", () => {
  test("1.0 has parallel sub-agents interleaved in the session's file", async () => {
    const { by, stays } = await replayed((s) => {
      s.type("/scope")
        .ask("Task", { subagent_type: "scout", prompt: "Find." })
        .ask("Task", { subagent_type: "reviewer", prompt: "Judge." });
      const one = s.child().user("Judge.").reply().reply();
      const two = s.child().user("Find.").reply();
      s.children.length = 0;
      const lines = [one.records[0], two.records[0], one.records[1], two.records[1], one.records[2]];
      for (const line of lines) s.raw({ ...line, agentId: undefined });
      return s.wait(5000).result().reply();
    }, {});
    expect(stays).toMatchObject([{ requests: 6, subagents: ["scout", "reviewer"], turns: 1 }]);
    expect(by.subagent.map(({ key, requests }) => [key, requests])).toEqual([
      [null, 3],
      ["reviewer", 2],
      ["scout", 1],
    ]);
  });

  test("2.0 has them beside the sessions, with start-up requests that nothing launched", async () => {
    const home = new Home();
    const session = home.session();
    session.child().reply("Ready.");
    session.wait(5000).play("/scope").type("/design").ask("Task", { subagent_type: "helper", prompt: "Find." });
    session.result({ agentId: session.child().user("Reworded.").reply().agentId });
    for (const child of session.children.splice(0))
      put(join(dirname(session.path), `agent-${child.agentId}.jsonl`), child.text());
    session.save();
    const { sessions } = await home.replay();
    expect(sessions.map(bill)).toEqual(["scope:2 design:2"]);
    expect(sessions[0].stays.map(({ subagents }) => subagents)).toEqual([[], ["helper"]]);
  });
});

test("a session with no usage is listed, with its tokens unknown", async () => {
  expect(await replayed((s) => s.type("go").fail())).toMatchObject({
    tokens: null,
    costUsd: null,
    stays: [{ tokens: null, outcome: "failed" }],
  });
  expect(await replayed((s) => s.builtIn("model"))).toMatchObject({ tokens: null, stays: [] });
});
