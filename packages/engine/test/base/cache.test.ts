import { Effect } from "effect";
import { expect, test } from "vitest";
import { cached, MemoryCache } from "../../src/base/cache.ts";

test("a value is computed again only for another revision, by a function or an Effect", () => {
  const cache = new MemoryCache();
  let runs = 0;
  const count = () => runs++;
  const get = (revision, compute) => Effect.runSync(cached(cache, "count", revision, compute));
  expect([get("a", count), get("a", count), get("b", Effect.sync(count)), get("b", count)]).toEqual([0, 0, 1, 1]);
});

test("a sweep forgets only what was not asked for since the sweep before", () => {
  const cache = new MemoryCache();
  for (const name of ["used", "idle"]) cache.put(name, "", name);
  cache.sweep();
  cache.get("used", "");
  cache.sweep();
  expect([cache.get("used", ""), cache.get("idle", "")]).toEqual(["used", undefined]);
});
