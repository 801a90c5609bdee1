import { expect, test } from "vitest";
import { actionAsked, mcp, OTHER, READ, shell, Wire, write } from "../../engine/test/support/acp-wire.ts";
import { dialect } from "../src/dialect.ts";

const patchText = "*** Update File: a\n*** Move to: b\n*** Delete File: c\n*** Add File: d";
const files = [
  { type: "move", filePath: "/a", movePath: "/b" },
  { type: "delete", filePath: "/c" },
  { type: "add", filePath: "/d" },
];

test.each([
  ["bash", "execute", { command: "git push", workdir: "/x" }, shell("git push", "/x")],
  ["bash", "execute", {}, OTHER],
  ["write", "edit", { filepath: "/shop/a.js" }, write(["/shop/a.js"])],
  ["apply_patch", "edit", { patchText, filepath: "a, c, d" }, write(["b", "d"], ["a", "c"])],
  ["apply_patch", "edit", { files, filepath: "a, c, d" }, write(["/b", "/d"], ["/a", "/c"])],
  ["escouade_get_workflow", "other", {}, mcp("escouade", "get_workflow")],
  ["todowrite", "other", {}, READ],
  ["doom_loop", "other", {}, OTHER],
])("the action of %s", (title, kind, rawInput, action) => {
  expect(actionAsked(dialect, { title, kind, rawInput: {} }, { title: "Another title", rawInput })).toEqual(action);
});

test("a command is announced once it is written, and fails by its exit code", () => {
  const wire = new Wire({ dialect }).open().prompt("go");
  wire.call({ title: "bash", kind: "execute", status: "pending", rawInput: { cwd: "/shop" } });
  wire.finish({ rawInput: { command: "npm test" }, rawOutput: { metadata: { exit: 1 } } });
  expect([wire.all("called"), wire.facts("tool-ended")]).toMatchObject([["bash: npm test"], [{ outcome: "failed" }]]);
});
