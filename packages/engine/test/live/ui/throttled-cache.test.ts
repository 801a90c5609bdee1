import { Effect } from "effect";
import { expect, onTestFinished, test, vi } from "vitest";
import { ThrottledCache } from "../../../src/live/ui/throttled-cache.ts";

test("a costly answer stands for nine times what it took, and a cheap one never does", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const reserve = new ThrottledCache();
  const get = (revision, ms) =>
    Effect.runSync(
      reserve.get(
        "shop",
        revision,
        Effect.sync(() => vi.advanceTimersByTime(ms) && revision),
      ),
    );

  expect([get("a", 5000), get("b", 10), get("c", 1000), get("d", 1000)]).toEqual(["a", "b", "c", "c"]);
  vi.advanceTimersByTime(8999);
  expect([reserve.takeDue(), get("e", 1000)]).toEqual([false, "c"]);
  vi.advanceTimersByTime(1);
  expect([reserve.takeDue(), reserve.takeDue(), get("e", 1000)]).toEqual([true, false, "e"]);
  reserve.expire();
  expect(get("f", 1000)).toBe("f");
});
