// Sessions of the CLI whose events have no usage records.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Database } from "../../engine/src/store/journal/database.ts";
import { bill, Home } from "../../engine/test/support/home.ts";
import { copilot } from "../src/adapter.ts";
import { Events, MODEL } from "./events.ts";

class OldEvents extends Events {
  rows = [];

  /** With `input`, the store has a row for the request. */
  answer(outputTokens, input) {
    this.add("assistant.turn_start").add("assistant.message", { model: MODEL, content: "Done.", outputTokens });
    return this.row(input, outputTokens).add("assistant.turn_end");
  }

  row(input, output) {
    const time = this.records.at(-1).timestamp.replace("T", " ").slice(0, 19);
    if (input) this.rows.push(`('${this.id}', '${MODEL}', ${input}, ${output}, 10, '${time}')`);
    return this;
  }

  compact(inputTokens, outputTokens) {
    const compactionTokensUsed = { model: MODEL, inputTokens, outputTokens };
    return this.add("session.compaction_complete", { success: true, compactionTokensUsed });
  }
}

function homeWith(play) {
  const home = new Home();
  home.adapters = [copilot];
  const events = play(new OldEvents(home.project).say("a"));
  const path = events.save(home.path);
  if (events.rows.length === 0) return { home, path };
  const store = new Database(join(home.path, ".copilot", "session-store.db"));
  const columns = "session_id, model, input_tokens, output_tokens, cache_read_tokens, created_at";
  store.script(`CREATE TABLE assistant_usage_events (id INTEGER PRIMARY KEY, ${columns});
    INSERT INTO assistant_usage_events (${columns}) VALUES ${events.rows.join()}`);
  store.close();
  return { home, path };
}

async function figuresOf(home) {
  const { requests, tokens, unpricedRequests } = (await home.replay()).totals;
  return { requests, input: tokens.input + tokens.cacheRead, output: tokens.output, isWhole: unpricedRequests === 0 };
}

const resumed = (events) => events.add("session.resume").say("b");
const compacted = (events) => events.answer(50).compact(1000, 3).say("b").answer(7);

describe.each([
  ["no shutdown", (events) => events.answer(700), [1, 0, 700, false]],
  ["a shutdown", (events) => events.answer(5).shutdown(1, 100, 5), [1, 100, 5, true]],
  [
    "a crash after a shutdown",
    (events) => resumed(events.answer(5).shutdown(1, 100, 5)).answer(7),
    [2, 100, 12, false],
  ],
  [
    "a shutdown after a crash",
    (events) => resumed(events.answer(5)).answer(7).shutdown(1, 200, 7),
    [2, 200, 12, false],
  ],
  [
    "totals that go on after a resume",
    (events) =>
      resumed(events.answer(5).shutdown(1, 100, 5))
        .answer(7)
        .shutdown(2, 300, 12),
    [2, 300, 12, true],
  ],
  [
    "totals that start again at a resume, and pass the old ones",
    (events) =>
      resumed(events.answer(5).shutdown(1, 100, 5))
        .answer(7)
        .shutdown(1, 200, 7),
    [2, 300, 12, true],
  ],
  ["totals that go on after a compaction", (events) => compacted(events).shutdown(2, 300, 57), [3, 1300, 60, true]],
  ["totals that start again at a compaction", (events) => compacted(events).shutdown(1, 200, 7), [3, 1200, 60, false]],
  ["totals that start with the compaction", (events) => compacted(events).shutdown(2, 1200, 10), [3, 1200, 60, false]],
  ["the store and no shutdown", (events) => events.answer(5, 100).say("b").answer(7, 200), [2, 300, 12, true]],
  ["the store and a shutdown", (events) => events.answer(5, 100).shutdown(1, 100, 5), [1, 100, 5, true]],
  [
    "a store that lacks a request",
    (events) => events.answer(5, 100).say("b").answer(7).shutdown(2, 300, 12),
    [2, 300, 12, true],
  ],
  [
    "the store and a compaction",
    (events) => events.answer(5, 100).compact(1000, 3).row(1000, 3).say("b").answer(7, 200).shutdown(1, 200, 7),
    [3, 1300, 15, true],
  ],
  [
    "the store and usage records",
    (events) => events.reply("Done.", { inputTokens: 100, outputTokens: 5 }).row(100, 5),
    [1, 100, 5, true],
  ],
])("a session with %s", (_, play, [requests, input, output, isWhole]) => {
  test("counts each token once", async () => {
    expect(await figuresOf(homeWith(play).home)).toEqual({ requests, input, output, isWhole });
  });
});

test.each([
  ["goes on", [2, 300, 57], { requests: 3, input: 1300, output: 60, isWhole: true }],
  ["starts again", [1, 200, 7], { requests: 3, input: 1200, output: 60, isWhole: false }],
])("a total that %s replaces what was read before the shutdown", async (_, total, figures) => {
  const { home, path } = homeWith((events) => compacted(events).shutdown(...total));
  const lines = readFileSync(path, "utf8").split(/(?<=\n)/);
  writeFileSync(path, lines.slice(0, -1).join(""));
  expect(await figuresOf(home)).toMatchObject({ output: 60, isWhole: false });
  appendFileSync(path, lines.at(-1));
  expect(await figuresOf(home)).toEqual(figures);
});

test("rows that were read before their usage records were written count once", async () => {
  const { home, path } = homeWith((events) => {
    for (const outputTokens of [5, 7]) events.reply("Done.", { inputTokens: 100, outputTokens }).row(100, outputTokens);
    return events;
  });
  const lines = readFileSync(path, "utf8").split(/(?<=\n)/);
  writeFileSync(path, lines.slice(0, 2).join(""));
  await home.replay();
  appendFileSync(path, lines.slice(2).join(""));
  expect(await figuresOf(home)).toEqual({ requests: 2, input: 200, output: 12, isWhole: true });
});

test("the store splits the cost by step, and a damaged one loses no session", async () => {
  const play = (events) => events.answer(1, 100).type("scope").answer(5, 100).type("design").answer(7, 200);
  expect(bill((await homeWith(play).home.replay()).sessions[0])).toBe("-:1 scope:1 design:1");
  const { home } = homeWith(play);
  writeFileSync(join(home.path, ".copilot", "session-store.db"), "no database at all, but long enough to be tried");
  expect(await figuresOf(home)).toEqual({ requests: 3, input: 0, output: 13, isWhole: false });
});
