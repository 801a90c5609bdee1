import { expect, test } from "vitest";
import { actionAsked, mcp, OTHER, READ, shell, Wire, write } from "../../engine/test/support/acp-wire.ts";
import { dialect } from "../src/dialect.ts";

const inTurn = () => new Wire({ dialect }).open().prompt("go");

test.each([
  ["`git push`", "execute", {}, shell("git push")],
  ["Edit File", "edit", {}, write([])],
  ["Delete File", "delete", { path: "/shop/a.js" }, write([], ["/shop/a.js"])],
  ["MCP: tool", "other", { providerIdentifier: "notes", toolName: "erase" }, mcp("notes", "erase")],
  ["Task: Survey", "other", { _toolName: "task" }, READ],
  ["Generate Image", "other", { _toolName: "generateImage" }, OTHER],
])("the action of %s", (title, kind, rawInput, action) => {
  expect(actionAsked(dialect, { title, kind, rawInput })).toEqual(action);
});

test("a sub-agent of no given type is the general one, and reading a skill loads it", () => {
  const wire = inTurn()
    .call({ rawInput: { _toolName: "task", subagentType: { unspecified: {} } } })
    .finish();
  wire.call({ kind: "read", rawInput: { path: "/shop/.cursor/skills/build/SKILL.md" } }).finish();
  expect(wire.facts("subagent-launched", "command-invoked")).toMatchObject([
    { role: "generalPurpose" },
    { name: "build" },
  ]);
});

test("a question is answered only by an answer", () => {
  const wire = inTurn();
  const answers = [
    { error: { code: -32601 } },
    ...["cancelled", "answered"].map((outcome) => ({ result: { outcome: { outcome } } })),
  ];
  for (const answer of answers) wire.request("from-agent", "cursor/ask_question", {})(answer);
  expect(wire.facts("question-answered")).toMatchObject([{ key: wire.facts("question-asked")[2].key }]);
});
