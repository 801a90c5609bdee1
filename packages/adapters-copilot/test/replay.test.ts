import { rmSync } from "node:fs";
import { join } from "node:path";
import { hookCallsOf, layOut } from "@escouade/engine/adapter";
import { describe, expect, test } from "vitest";
import { recordHook } from "../../../test/support/record-hook.ts";
import { bill, Home, way } from "../../engine/test/support/home.ts";
import { copilot } from "../src/adapter.ts";
import { Events, fixture } from "./events.ts";

function newHome(files) {
  const home = new Home(files);
  home.adapters = [copilot];
  return home;
}

/** `hooks` names the fixtures whose payloads are recorded. */
async function replayOf(name, { history = true, hooks = [], files } = {}) {
  const home = newHome(files);
  await layOut(fixture(name), home.path);
  if (!history) rmSync(join(home.path, ".copilot"), { recursive: true });
  for (const call of hooks.flatMap((sample) => hookCallsOf(fixture(sample), home.path)))
    recordHook(copilot, call, { home: home.path, env: {} }, home.data);
  const postmortem = await home.replay();
  const sessions = postmortem.sessions.toSorted((a, b) => b.stays.length - a.stays.length);
  return { ...postmortem, sessions };
}

const subagentsOf = ({ stays }) => stays.map(({ subagents }) => subagents.toSorted().join());

test.each([
  ["history", { history: true }],
  ["hooks", { history: false, hooks: ["shop"] }],
  ["history and hooks", { history: true, hooks: ["shop"] }],
])("the shop's stays, from %s", async (_, channels) => {
  const { sessions } = await replayOf("shop", { ...channels, files: {} });
  expect(sessions.map(way)).toEqual(["scope design build check build^ - check"]);
  expect(subagentsOf(sessions[0])).toEqual(["scout", "", "", "reviewer", "", "", "reviewer"]);
  if (!channels.history) return;
  expect(sessions[0].tokens).toEqual({ input: 18765, output: 5565, cacheRead: 282198, cacheWrite: 11838 });
  expect(sessions[0].stays.map(({ tokens }) => tokens.output)).toEqual([1186, 612, 709, 892, 870, 253, 1043]);
});

// The server answered 30 requests of one size: background and nested sub-agents, a compaction, and a fork's own.
describe("a recording with a fork", () => {
  test.each([
    ["history", { history: true }],
    ["hooks", { history: false, hooks: ["fork"] }],
    ["Claude-like hooks", { history: false, hooks: ["fork/claude-shape"] }],
    ["hooks of both shapes", { history: false, hooks: ["fork", "fork/claude-shape"] }],
    ["history and hooks", { history: true, hooks: ["fork", "fork/claude-shape"] }],
  ])("from %s", async (_, channels) => {
    const { sessions, totals } = await replayOf("fork", channels);
    expect(sessions.map(way)).toEqual(["build - build", "-"]);
    expect(sessions.map(subagentsOf)).toEqual([
      ["", "explore,explore,general-purpose,general-purpose", ""],
      ["general-purpose"],
    ]);
    expect(totals.tokens?.output ?? 0).toBe(channels.history ? 30 : 0);
  });
});

test.each([
  ["with its parent", true],
  ["without its parent", false],
])("a fork pays only for its own work, %s", async (_, hasParent) => {
  const home = newHome();
  const spent = (credits) => ({ outputTokens: 1, copilotUsage: { totalNanoAiu: credits * 1e9 } });
  const parent = new Events(home.project).type("scope").add("session.usage_record", { usage: spent(1) }, "child");
  parent.reply("Done.", spent(2)).add("session.usage_checkpoint", { totalNanoAiu: 3e9 });
  parent.add("session.compaction_complete", { success: true, compactionTokensUsed: spent(4) });
  const fork = parent.fork().type("design").reply("Done.", spent(8)).add("session.shutdown", { totalNanoAiu: 15e9 });
  fork.save(home.path);
  await home.replay();
  if (hasParent) parent.add("session.shutdown", { totalNanoAiu: 7e9 }).save(home.path);
  const { sessions } = await home.replay();
  expect(Object.fromEntries(sessions.map((session) => [bill(session), session.planUnits["AI credits"]]))).toEqual({
    "design:1": 8,
    ...(hasParent && { "scope:3": 7 }),
  });
});

test("an older session costs its last totals, and its fork the rest", async () => {
  const home = newHome();
  const parent = new Events(home.project).say("a").reply("Done.").shutdown(1, 100, 5);
  parent.add("session.resume").say("b").reply("Done.").shutdown(2, 300, 12);
  const fork = parent.fork().say("c").reply("Done.").shutdown(3, 700, 20);
  for (const events of [parent, fork]) events.save(home.path, `${events.id}.jsonl`);
  const { sessions } = await home.replay();
  expect(Object.fromEntries(sessions.map(({ id, requests, tokens }) => [id, [requests, tokens]]))).toEqual({
    [parent.id]: [2, { input: 280, output: 12, cacheRead: 20, cacheWrite: 0 }],
    [fork.id]: [1, { input: 390, output: 8, cacheRead: 10, cacheWrite: 0 }],
  });
});

test("a compaction does not come between a question and its answer", async () => {
  const home = newHome();
  const usage = { outputTokens: 1 };
  const events = new Events(home.project).type("scope").reply("Which cart?", usage);
  events.add("session.compaction_complete", { success: true, compactionTokensUsed: usage });
  events.say("The new one").reply("Done.", usage).save(home.path);
  const [session] = (await home.replay()).sessions;
  expect([bill(session), subagentsOf(session)]).toEqual(["scope:3", [""]]);
});

test("a background sub-agent and its notice belong to the stay that launched it", async () => {
  const home = newHome();
  const usage = { outputTokens: 1 };
  const events = new Events(home.project).type("scope");
  events.call("task", { agent_type: "scout", mode: "background" }, { result: { content: "agent_id: child. Wait." } });
  events.add("subagent.started", { toolCallId: events.records.at(-1).data.toolCallId, agentName: "scout" }, "child");
  events.reply("Started.", usage).type("design").reply("Done.", usage);
  events.add("session.usage_record", { usage }, "child").add("subagent.completed", {}, "child");
  events.add("system.notification", { kind: { type: "agent_idle", agentId: "child" } }).reply("Noted.", usage);
  events.save(home.path);
  expect((await home.replay()).sessions.map(bill)).toEqual(["scope:3 design:1"]);
});
