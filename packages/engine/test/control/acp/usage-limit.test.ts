import { RequestError } from "@agentclientprotocol/sdk";
import { expect, test } from "vitest";
import { usageLimitIn } from "../../../src/control/acp/usage-limit.ts";
import { resetTimeIn } from "../../../src/harness/kit/reset-time.ts";

const NOW = Date.parse("2026-10-23T16:20:30.500Z");

test.for([
  ["You've hit your 5-hour limit · resets 6:26pm (UTC)", "2026-10-23T18:27:00Z"],
  ["resets 9am (America/Los_Angeles)", "2026-10-24T16:01:00Z"],
  ["resets 12am (Asia/Kolkata)", "2026-10-23T18:31:00Z"],
  ["resets 4:20pm (UTC)", "2026-10-23T16:21:00Z"],
  // Summer time ends in between.
  ["resets Oct 26, 3pm (Europe/Paris)", "2026-10-26T14:01:00Z"],
  ["or try again at Jan 2nd, 2027 12:05 PM (UTC).", "2027-01-02T12:06:00Z"],
  ["Please try again in 2 hours 5 minutes.", "2026-10-23T18:25:30.500Z"],
  ["Please retry in 1m30.5s", "2026-10-23T16:22:01Z"],
  ["Please wait 3 days for your limit to reset", "2026-10-26T16:20:30.500Z"],
  ['{"resets_at":1792800000}', "2026-10-24T00:00:00Z"],
  ["blocked until 2026-10-24T01:00:00+02:00", "2026-10-23T23:00:00Z"],
  ["Please try again later.", null],
  ["resets 3pm (Middle/Earth)", null],
  ["You've hit your 5 hour limit", null],
])("%s", ([text, time]) => {
  expect(resetTimeIn(text, NOW)).toBe(time && Date.parse(time));
});

test("a time with no zone is local", () => {
  const time = new Date(resetTimeIn("try again at 6:22 PM.", NOW));
  expect([time.getHours(), time.getMinutes()]).toEqual([18, 23]);
});

test("any agent's error can tell of a limit, and no reply can", () => {
  const limitIn = (error, reply = "") => usageLimitIn({}, { error, reply }, NOW);
  expect(limitIn(new Error("Rate limit exceeded"))).toEqual({ resetsAt: null });
  expect(limitIn(RequestError.internalError({ details: "Usage limit reached. Try again in 1h." }))).toEqual({
    resetsAt: NOW + 3_600_000,
  });
  expect(limitIn(new Error("The prompt is over the context limit"))).toBeUndefined();
  expect(limitIn(undefined, "I added a rate limit. Usage limit reached: try again in 1h.")).toBeUndefined();
});
