import { expect, test } from "vitest";
import { misplacedWork } from "../../../src/admin/conformance/work-checks.ts";

const fact = (type, key, fields) => ({ type, key, at: 1, line: 3, ...fields });
const turn = (key, cues, origin = "person") => fact("turn-started", key, { origin, cues });
const CALL = fact("tool-called", "c");
const END = fact("tool-ended", "c", { outcome: "ok" });

test.each([
  [[turn("a"), turn("b")], undefined],
  [[turn("a", []), turn("b"), fact("command-invoked", "b")], undefined],
  [
    [turn("a", []), fact("planning-started", "a"), CALL, fact("call-timed", "c"), END, fact("operation-done", "c/0")],
    undefined,
  ],
  [[turn("a", []), turn("b")], "a person's turn has no cues, though others have"],
  [[turn("a", [], "notice")], "a turn that no person started has cues"],
  [[CALL, fact("operation-done", "c")], "an operation's key is not that of a call, with a rank"],
  [[CALL, { ...END, outcome: "denied" }, fact("operation-done", "c/0")], "a call that was denied has an operation"],
  [[CALL, END, fact("call-timed", "c")], "`call-timed` does not come just before its `tool-ended`"],
  [[fact("planning-started", "p", { agent: "scout" })], "a sub-agent has no plan mode"],
  [
    [turn("a"), fact("request-made", "r"), fact("planning-started", "a")],
    "a prompt's mode comes after its first request",
  ],
])("the facts of case %# are in place, or have one problem", (facts, problem) => {
  expect(
    misplacedWork(
      facts.map((one) => ["s", one]),
      true,
    ),
  ).toEqual(problem ? [`line 3: ${problem}`] : []);
});
