// What is counted when ids repeat, totals start again, or a session lies outside `~/.claude`.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { Home } from "../../engine/test/support/home.ts";
import { claude } from "../src/adapter.ts";
import { TOKENS, Transcript } from "./transcript.ts";

const call = (id, name = "Read") => ({ type: "tool_use", id, name, input: {} });
const totalsOf = async (home) => (await home.replay()).totals;

function factsOf(home, { path }, type) {
  const pieces = [...claude.read({ path }, null, { home: home.path, env: {} })];
  return pieces.flatMap(({ observations }) => [...observations.values()].flat()).filter((fact) => fact.type === type);
}

describe.each(["relay", "msg_01AAAAAAAAAAAAAAAAAAAAAA"])("a relay that names every reply %s", (id) => {
  test("each turn, sub-agent and session counts, and a fork's copies do not", async () => {
    const home = new Home();
    const first = home.session().type("one").reply("A", { id }).type("two").reply("B", { id });
    first.type("three").agent("reviewer", (child) => child.reply("C", { id }));
    first.save().fork({ marked: false }).type("four").reply("D", { id }).save();
    home.session({ at: first.at }).type("five").reply("E", { id }).save();
    expect(await totalsOf(home)).toMatchObject({ requests: 6, tokens: { output: 600 } });
  });

  test("a reply with a result between its calls is one request, and the next is another, read at any moment", async () => {
    const home = new Home();
    const session = home
      .session()
      .type("go")
      .request([call("a")], { id });
    session.result({}, { call: "a" }).save();
    await home.replay();
    session.request([call("b")], { id }).result({}, { call: "b" });
    session.request([{ type: "thinking" }, call("c")], { id, tokens: { input: 30 } }).save();
    expect(await totalsOf(home)).toMatchObject({ requests: 2, tokens: { input: 40 } });
  });
});

test.each([
  ["a count", { searchCount: 3 }, 0],
  ["a count that the usage repeats", { searchCount: 3 }, 3],
  ["only their results", { results: ["Text", ...["a", "b", "c"].map((id) => ({ tool_use_id: id }))] }, 0],
])("three web searches cost three cents, with %s", async (_, details, web_search_requests) => {
  const home = new Home();
  const usage = { server_tool_use: { web_search_requests } };
  const session = home
    .session()
    .type("go")
    .request([call("a", "WebSearch")], { usage });
  session.result(details, { call: "a" }).reply().save();
  const { requests, costUsd } = await totalsOf(home);
  expect([requests, costUsd]).toEqual([2, expect.closeTo(2 * 0.00183 + 0.03, 6)]);
});

test("a request has a region only if it was pinned to one", () => {
  const home = new Home();
  const session = home.session();
  for (const inference_geo of ["", "global", "not_available", "us"])
    session.type("go").reply("Done.", { usage: { inference_geo } });
  const regions = factsOf(home, session.save(), "request-made").map(({ region }) => region);
  expect(regions).toEqual([undefined, undefined, undefined, "us"]);
});

test("a running total that starts again adds to what it had reached", () => {
  const home = new Home();
  const twice = { ...TOKENS, output: 200 };
  const session = home.session().play("a").total(1).play("b").total(3, twice).total(3, twice).play("c").total(1);
  const totals = factsOf(home, session.save(), "cost-totalled");
  expect(totals.map(({ costUsd }) => costUsd)).toEqual([1, 3, 3, 4]);
  expect(totals.at(-1).tokens.output).toBe(300);
});

test("a forked sub-agent counts, with no warning", async () => {
  const home = new Home();
  const session = home.session().type("go");
  session.agent("fork", (child) => child.reply().records.unshift({ type: "fork-context-ref", contextLength: 2 }));
  session.save();
  expect(await home.replay()).toMatchObject({ totals: { requests: 2 }, warnings: [] });
});

test.each([
  "Library/Application Support",
  ".config",
  "AppData/Roaming",
  "AppData/Local/Packages/Claude_abc/LocalCache/Roaming",
])("a session of Claude Desktop under %s has its chosen folder and its latest title", async (root) => {
  const home = new Home();
  const store = join(home.path, root, "Claude/local-agent-mode-sessions");
  const folder = join(store, "org/workspace/local_1");
  const session = new Transcript({ cwd: "/sessions/calm-owl" }).play("sort my notes");
  put(join(folder, ".claude/projects/-sessions-calm-owl", `${session.id}.jsonl`), session.text());
  put(join(folder, "audit.jsonl"), new Transcript({ cwd: home.project }).play("a copy").text());
  for (const title of ["Notes", "Sorted notes", "Notes"]) {
    put(`${folder}.json`, JSON.stringify({ cliSessionId: session.id, title, userSelectedFolders: [home.project] }));
    expect(await home.replay()).toMatchObject({ sessions: [{ id: session.id, title, turns: 1 }], warnings: [] });
  }
  expect(claude.findHistory({ home: home.path, env: {} }).places).toContain(store);
});
