import { expect, test } from "vitest";
import { actionAsked, mcp, OTHER, shell, Wire, write } from "../../engine/test/support/acp-wire.ts";
import { dialect } from "../src/dialect.ts";

const patch = (...changes) => ({
  kind: "edit",
  content: changes.map(([kind, path]) => ({ type: "diff", path, _meta: { kind } })),
});
const of = (...paths) => ({ kind: "edit", locations: paths.map((path) => ({ path })) });
const EXECUTE = { kind: "execute" };
const description = 'Allow the notes MCP server to run tool "erase"?';

test.each([
  [
    "a patch",
    patch(["add", "/a"], ["update", "/b"], ["delete", "/c"]),
    of("/a", "/b", "/c"),
    write(["/a", "/b"], ["/c"]),
  ],
  ["a move", patch(["update", "/to"]), of("/from"), write(["/to"], ["/from"])],
  ["a file too large for a diff", patch(["add", "/a"]), of("/a", "/large"), write(["/a", "/large"])],
  ["a sub-agent's patch", { toolCallId: "another" }, of("/a"), write(["/a"])],
  ["a command shown as a read", { kind: "read" }, { rawInput: { command: "cat a", cwd: "/x" } }, shell("cat a", "/x")],
  ["an MCP tool", { ...EXECUTE, rawInput: { server: "notes", tool: "erase" } }, EXECUTE, mcp("notes", "erase")],
  ["an MCP approval alone", {}, { ...EXECUTE, rawInput: { serverName: "notes", description } }, mcp("notes", "erase")],
  ["network access", {}, { ...EXECUTE, title: "tcp network access to example.test" }, OTHER],
  ["a wider sandbox", {}, { ...of("/"), kind: "other", name: "request_permissions" }, OTHER],
])("the action of %s", (_, call, request, action) => {
  expect(actionAsked(dialect, call, request)).toEqual(action);
});

test("a skill is loaded by a command that prints it, if that works", () => {
  const wire = new Wire({ dialect }).open().prompt("go");
  for (const [name, exit_code] of [
    ["build", 0],
    ["gone", 1],
  ])
    wire
      .call({ ...EXECUTE, rawInput: { command: `cat skills/${name}/SKILL.md` } })
      .finish({ _meta: { terminal_exit: { exit_code } } });
  expect(wire.facts("command-invoked")).toMatchObject([{ name: "build", by: "agent" }]);
});

test("a system error fails its turn, and not the next", () => {
  const wire = new Wire({ dialect }).open().prompt("go");
  wire.update("session_info_update", { _meta: { codex: { threadStatus: { type: "systemError" } } } });
  wire.say("Bad request\n\n").end().prompt("go").say("Context compacted.").end();
  expect(wire.all("failure")).toEqual(["Bad request"]);
  expect(wire.facts("turn-ended")).toMatchObject([{ outcome: "failed" }, { outcome: "done" }]);
});
