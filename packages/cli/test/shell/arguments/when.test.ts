import { expect, test } from "vitest";
import { windowOf } from "../../../src/shell/arguments/when.ts";

// A Wednesday.
const NOW = new Date("2026-03-04T15:00:00Z");
const iso = (time) => new Date(time).toISOString().slice(0, 19);

test.each([
  ["yesterday", "2026-03-03T00:00:00", "2026-03-04T00:00:00"],
  ["Today", "2026-03-04T00:00:00", "2026-03-05T00:00:00"],
  ["thursday", "2026-02-26T00:00:00", "2026-02-27T00:00:00"],
  ["2026-02-28", "2026-02-28T00:00:00", "2026-03-01T00:00:00"],
  ["7d", "2026-02-25T15:00:00"],
  ["90 minutes ago", "2026-03-04T13:30:00"],
  ["9:05", "2026-03-04T09:05:00"],
  ["yesterday 14:32", "2026-03-03T14:32:00"],
  ["2026-01-02T03:04:05.678+02:00", "2026-01-02T01:04:05"],
  ["2026-01-02T03:04Z", "2026-01-02T03:04:00"],
])("%s", (text, since, until = since) => {
  expect([iso(windowOf({ since: text }, NOW).since), iso(windowOf({ until: text }, NOW).until)]).toEqual([
    since,
    until,
  ]);
});

test.each(["01/02/2026", "2026-02-30", "25:00", "soon", "7", " ", "3 months"])("%j is refused", (since) => {
  expect(() => windowOf({ since }, NOW)).toThrow("is not a time");
});
