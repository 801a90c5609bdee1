import { afterEach, expect, test, vi } from "vitest";
import { DAY, Home } from "../../support/home.ts";

const START = Date.UTC(2026, 5, 1);

afterEach(() => vi.useRealTimers());

test("a session that lay in the future gets each of its times as it comes, though nothing new was read", async () => {
  vi.setSystemTime(START);
  const home = new Home();
  home
    .session({ at: START + 3 * DAY })
    .play("/scope")
    .wait(3 * DAY)
    .play("/design")
    .save();
  const daysOfStays = async () => {
    const [{ stays }] = (await home.replay()).sessions;
    return stays.map(({ startedAt }) => startedAt && Math.floor((startedAt - START) / DAY));
  };
  expect(await daysOfStays()).toEqual([null, null]);
  vi.setSystemTime(START + 4 * DAY);
  expect(await daysOfStays()).toEqual([3, null]);
  vi.setSystemTime(START + 7 * DAY);
  expect(await daysOfStays()).toEqual([3, 6]);
  expect((await home.replay()).warnings).toEqual([]);
});
