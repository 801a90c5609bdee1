// A decision reads no old session, and still sees each one that comes back.
import { decide, onDisk, prepareDecisions } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Journal } from "../../../src/store/journal/journal.ts";
import { DAY, HOUR, Home } from "../../support/home.ts";

const NOON = new Date(2026, 5, 15, 12).getTime();
const DOLLAR = { tokens: { input: 0, cacheRead: 0, output: 1e6 }, model: "dollar" };
const spend = (session, prompt = "Go") => session.type(prompt).reply("Done.", DOLLAR).save();

beforeEach(() => void vi.setSystemTime(NOON));
afterEach(() => vi.useRealTimers());

/** Old runs of one dollar each, the oldest first, and a session of today. */
async function braked(runs, more = () => {}) {
  const home = new Home();
  home.configure("prices: { dollar: { input: 0, output: 1 } }");
  const old = Array.from({ length: runs }, (_, index) =>
    spend(home.session({ at: NOON - (runs + 40 - index) * DAY }), `/scope feature ${index}`),
  );
  const session = spend(home.session({ at: NOON - HOUR / 2 }), "/scope a cart");
  more(home);
  await home.run(Effect.provide(prepareDecisions(home.project), onDisk));
  return { home, old, session };
}

/** The verdict's reason, and how many batches of the journal's index it took. */
async function decided(home, { id, cwd }, brakes) {
  const outcome = { batches: 0 };
  const counted =
    (query) =>
    (...args) =>
      Effect.tap(query(...args), ({ length }) => Effect.sync(() => (outcome.batches += length)));
  const attempt = { project: home.project, brakes, harness: "claude", session: id, cwd, at: Date.now(), moves: [] };
  const announce = async ({ reason }) => Boolean(Object.assign(outcome, { reason }));
  const counting = Effect.updateService(decide(attempt, announce), Journal, (journal) => ({
    ...journal,
    indexedBatches: counted(journal.indexedBatches),
    indexedBatchesAt: counted(journal.indexedBatchesAt),
  }));
  await home.run(Effect.provide(counting, onDisk));
  return outcome;
}

test.each([3, 60])("beside %i old runs, a decision reads only today's batches", async (runs) => {
  const { home, session } = await braked(runs);
  // Each also reads the last batch that the one before it saw.
  expect(await decided(home, session, { run: 2 })).toEqual({ batches: 2, reason: undefined });
  expect(await decided(home, spend(session, "/design"), { run: 2 })).toEqual({
    batches: 3,
    reason: expect.stringContaining("has cost $2.00"),
  });
  expect(await decided(home, spend(home.session({ at: NOON })), { day: 3 })).toEqual({
    batches: 4,
    reason: expect.stringContaining("has cost $3.00"),
  });
});

test("the day's cap counts an old session that goes on today, though no hook told of it", async () => {
  const { home, old, session } = await braked(3);
  spend(old[0].wait(NOON - HOUR - old[0].at));
  expect((await decided(home, session, { day: 2 })).reason).toContain("has cost $2.00");
});

test("an old session that asks is held to what it spent long ago", async () => {
  const { home, old } = await braked(3);
  expect((await decided(home, old[0], { session: 1 })).reason).toContain("has cost $1.00");
});

test("a fork of an old session does not pay for what it copied", async () => {
  const { home, old } = await braked(3);
  const fork = old[0].fork({ marked: false });
  spend(fork.wait(NOON - HOUR / 4 - fork.at));
  expect((await decided(home, fork, { session: 1 })).reason).toContain("has cost $1.00");
});

test("a session that lay in the future counts on its day", async () => {
  const { home, session } = await braked(3, (own) => spend(own.session({ at: NOON + 3 * DAY })));
  vi.setSystemTime(NOON + 3 * DAY + HOUR);
  expect((await decided(home, session, { day: 1 })).reason).toContain("has cost $1.00");
});
