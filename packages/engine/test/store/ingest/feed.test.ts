// A large history is listed seldom. In between, its latest files and folders must show what is new.
import { appendFileSync, mkdirSync, readdirSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../../../../test/support/scratch.ts";
import { findFiles } from "../../../src/harness/kit/files.ts";
import { Feed } from "../../../src/store/ingest/feed.ts";

const SELDOM = { routine: () => 60_000, prompted: () => 0 };

function history() {
  const root = scratch();
  const fileAt = (n) => join(root, `project-${n % 150}`, `${n}.jsonl`);
  for (let n = 0; n < 300; n++) utimesSync(put(fileAt(n), "a\n"), n, n);
  for (const folder of ["", ...readdirSync(root)]) utimesSync(join(root, folder), 0, 0);
  const counts = { listings: 0 };
  const feed = new Feed(() => {
    counts.listings++;
    return { places: [root], ...findFiles(root, () => true) };
  });
  const news = (now = 1, failing = []) => {
    const listing = feed.changes(now, SELDOM);
    feed.settle(
      listing,
      failing.map((path) => ({ path, reason: "no" })),
      now,
    );
    return listing.sources.map(({ path }) => basename(path));
  };
  expect(news()).toHaveLength(300);
  return { root, feed, news, fileAt, counts };
}

test("one of the latest files is seen to grow with no event and no listing", () => {
  const { news, fileAt, counts, feed } = history();
  appendFileSync(fileAt(299), "b\n");
  expect([news(), news(), counts.listings]).toEqual([["299.jsonl"], [], 1]);
  expect(feed.folders).toHaveLength(96);
});

test("an old file is seen at an event, or else at the next listing", () => {
  const { feed, news, fileAt } = history();
  for (const n of [0, 1]) appendFileSync(fileAt(n), "b\n");
  expect([feed.notice(fileAt(0)), feed.notice("/elsewhere")]).toEqual([true, false]);
  expect([news(), news(61_000)]).toEqual([["0.jsonl"], ["1.jsonl"]]);
});

test("a new file is seen, also in a folder that was made a moment before it", () => {
  const { root, news } = history();
  put(join(root, "project-149", "new.jsonl"), "a\n");
  expect(news()).toEqual(["new.jsonl"]);
  mkdirSync(join(root, "project-149", "new", "subagents"), { recursive: true });
  expect(news()).toEqual([]);
  put(join(root, "project-149", "new", "subagents", "child.jsonl"), "a\n");
  expect(news()).toEqual(["child.jsonl"]);
});

test("a source that fails is tried ever less often, and is reported until it is read", () => {
  const { feed, news, fileAt } = history();
  appendFileSync(fileAt(299), "b\n");
  const tries = Array.from({ length: 20 }, (_, second) => second).filter(
    (second) => news(second * 1000, [fileAt(299)]).length > 0,
  );
  expect(tries).toEqual([0, 2, 6, 14]);
  expect(feed.problems).toMatchObject([{ path: fileAt(299) }]);
  expect([news(30_000), feed.problems]).toEqual([["299.jsonl"], []]);
});
