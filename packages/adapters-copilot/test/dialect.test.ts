import { expect, test } from "vitest";
import { actionAsked, mcp, OTHER, READ, shell, Wire, write } from "../../engine/test/support/acp-wire.ts";
import { dialect } from "../src/dialect.ts";

test.each([
  ["run-tests", "execute", { command: "git push" }, shell("git push")],
  ["Editing a.js", "edit", { fileName: "/shop/a.js", diff: "--- a/shop/a.js\n+++ b/shop/a.js" }, write(["/shop/a.js"])],
  ["Viewing a.js", "read", { command: "view", path: "/shop/a.js" }, READ],
  ["Using skill: build", "other", { skill: "build" }, READ],
  ["Survey", "other", { agent_type: "scout", prompt: "Look." }, READ],
  ["my-notes-get_note", "read", {}, mcp("my-notes", "get_note")],
  ["notes-erase", "other", { skill: "build" }, mcp("notes", "erase")],
  ["Something new", "other", {}, OTHER],
])("the action of %s", (title, kind, rawInput, action) => {
  expect(actionAsked(dialect, { title, kind, rawInput })).toEqual(action);
});

test("an error fails the turn only if nothing follows it", () => {
  const wire = new Wire({ dialect }).open().prompt("go").say("Info: Retrying...").say("Error: 400 Bad request").end();
  wire.prompt("go").say("Error: a word of the reply").say(" that goes on.").end();
  expect(wire.all("failure")).toEqual(["400 Bad request"]);
  expect(wire.facts("turn-ended")).toMatchObject([{ outcome: "failed" }, { outcome: "done" }]);
});
