// `escouade work`, as a person types it.
import { expect, test } from "vitest";
import { shippedWork } from "../../../../engine/test/support/shipped-work.ts";

test("marks, splits and joins, and each holds at the next replay", () => {
  const { home } = shippedWork();
  const pieces = () => home.json(["replay"]).work.map(({ turns, reworkUsd }) => [turns, reworkUsd]);
  const { stdout } = home.escouade(["work", "mark", "gift cards", "4-5", "3", "none"]);
  expect(stdout).toMatch(/^Turns 3-5 now count as no rework:\n {2}escouade replay \w+\n$/);
  const {
    work: [id],
    ...marked
  } = home.json(["work", "mark", "gift cards", "2", "review"]);
  expect(marked).toEqual({ turns: [2], cause: "review" });
  const { work } = home.json(["work", "split", id, "3"]);
  expect(pieces()).toEqual([
    [2, 3],
    [3, 0],
    [1, 0],
  ]);
  expect(home.json(["work", "join", ...work])).toEqual({ work: [id] });
  expect(pieces()).toEqual([
    [5, 3],
    [1, 0],
  ]);
});

test.each([
  ["work mark gift 3 reveiw", 2, "Did you mean review?"],
  ["work mark gift 5-3 check", 2, 'or a range such as 3-5, not "5-3"'],
  ["work mark gift check", 2, "CAUSE is missing"],
  ["work mark gift 9 check", 1, "has no turn 9. Give one from 1 to 5"],
  ["work split gift two", 2, 'not "two"'],
  ["work join gift nothing", 1, 'No piece of work matches "nothing"'],
  ["replay --csv --by day", 2, "--csv cannot go with --by, but for --by work"],
  ["replay --csv --by work --turns", 2, "choose one kind of row"],
])("%s is refused", (line, status, message) => {
  expect(shippedWork().home.escouade(line.split(" "))).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
});
