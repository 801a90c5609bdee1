// What users and their programs rely on, held to the listing in test/surface.txt. `npm run surface` records additions.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Schema } from "effect";
import { expect, test } from "vitest";
import { linesOf, typedLines } from "../../../test/support/surface.ts";
import { Event } from "../../engine/src/domain/event.ts";
import { Observation } from "../../engine/src/harness/observation.ts";
import { BIN, Home } from "../../engine/test/support/home.ts";
import { COMMANDS } from "../src/commands.ts";
import { COMMON_FLAGS } from "../src/shell/arguments/command.ts";
import { connect } from "./support/mcp-client.ts";

const ROOT = join(BIN, "../..");
const LISTING = join(ROOT, "test/surface.txt");

const flagLines = (name, flags) =>
  Object.entries(flags).map(([flag, { value }]) => `command ${name} --${flag}: ${value ? "value" : "switch"}`);

const commandLines = ({ name, operands, flags }) => [
  `command ${name}: needs ${operands.filter((operand) => !operand.startsWith("[")).length} operands`,
  ...operands.map((operand, index) => `command ${name} operand ${index + 1}: ${operand}`),
  ...flagLines(name, flags),
];

const toolLines = (group, { name, inputSchema, outputSchema }) => [
  // A new argument that must be given breaks every caller.
  `mcp ${group} ${name}: needs (${(inputSchema.required ?? []).toSorted().join(", ")})`,
  ...linesOf(`mcp ${group} ${name} in`, inputSchema),
  ...linesOf(`mcp ${group} ${name} out`, outputSchema),
];

async function mcpLines() {
  const home = new Home();
  const toolsOf = async (group, env) => (await connect(home, home.project, ["--tools", group], env)).tools;
  const read = await toolsOf("read");
  const lines = read.flatMap((tool) => toolLines("read", tool));
  const groups = /--tools takes (.*), not/.exec(home.escouade(["mcp", "--tools", "?"]).stderr)[1].split(", ");
  for (const group of groups.filter((name) => name !== "read")) {
    for (const [label, env] of [[group], [`${group}/agent`, { ESCOUADE_AGENT_ID: "agent" }]]) {
      for (const tool of await toolsOf(group, env)) {
        const isShared = read.some((one) => JSON.stringify(one) === JSON.stringify(tool));
        lines.push(...(isShared ? [`mcp ${label} ${tool.name}: as in read`] : toolLines(label, tool)));
      }
    }
  }
  return lines;
}

function eventLines(name, codec) {
  const { schema, definitions } = Schema.toJsonSchemaDocument(codec);
  return linesOf(name, schema, definitions);
}

const lacking = (lines, others) => {
  const known = new Set(others);
  return lines.filter((line) => !known.has(line));
};

test("the public surface is the one that is listed", { timeout: 180_000 }, async () => {
  const found = new Set([
    ...flagLines("*", COMMON_FLAGS),
    ...COMMANDS.flatMap(commandLines),
    ...(await mcpLines()),
    ...typedLines(ROOT),
    ...eventLines("event", Event),
    ...eventLines("observation", Observation),
  ]);
  const lines = [...found].sort();
  const listed = () => readFileSync(LISTING, "utf8").split("\n").filter(Boolean);
  expect(
    lacking(listed(), lines),
    "These were removed, renamed or changed, which breaks users. If that is meant, delete them from test/surface.txt",
  ).toEqual([]);
  if (process.env.RECORD) writeFileSync(LISTING, `${lines.join("\n")}\n`);
  expect(lacking(lines, listed()), "These are new. Record them with `npm run surface`").toEqual([]);
});

const text = { type: "string" };
const number = { type: "number" };
const row = (properties, required = Object.keys(properties)) => ({
  type: "array",
  items: { type: "object", properties, required },
});
const state = (...values) => ({ ...text, enum: values });
const FIELDS = { cost: number, state: state("idle", "busy") };

test.each([
  ["a removal", row({ state: FIELDS.state }), ["$[].cost: number"]],
  ["a rename", row({ usd: number, state: FIELDS.state }), ["$[].cost: number"]],
  ["another type", row({ ...FIELDS, cost: text }), ["$[].cost: number"]],
  ["a null", row({ ...FIELDS, cost: { anyOf: [number, { type: "null" }] } }), ["$[].cost: number"]],
  ["a field that may now be absent", row(FIELDS, ["state"]), ["$[].cost: number"]],
  ["a value that has gone", row({ ...FIELDS, state: state("idle") }), ['$[].state = "busy"']],
  ["additions", row({ ...FIELDS, name: text, state: state("idle", "busy", "gone") }), []],
])("what counts as broken after %s", (_, changed, broken) => {
  expect(lacking(linesOf("$", row(FIELDS)), linesOf("$", changed))).toEqual(broken);
});

test("a flag or an operand that changes its kind is a break", () => {
  const command = { name: "replay", operands: ["[TARGET]"], flags: { all: {} } };
  const changed = { ...command, operands: ["[TARGET]", "MORE"], flags: { all: { value: "WHAT" } } };
  expect(lacking(commandLines(command), commandLines(changed))).toEqual([
    "command replay: needs 0 operands",
    "command replay --all: switch",
  ]);
});
