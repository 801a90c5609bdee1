// An adapter that someone else wrote, as the docs have them write it.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { layOut } from "@escouade/engine/adapter";
import { describe, expect, test } from "vitest";
import { put, putAll } from "../../../../../test/support/scratch.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { BIN, HOUR, Home, way } from "../../../../engine/test/support/home.ts";

const ROOT = join(BIN, "../..");

/** The example in a folder of its own with the package beside it, after an edit to its source. */
async function withScribe(from = "", to = "") {
  const home = new Home({});
  const folder = join(home.path, "scribe");
  cpSync(join(ROOT, "examples/scribe"), folder, { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/escouade"), "junction");
  const source = readFileSync(join(folder, "adapter.mjs"), "utf8");
  expect(source).toContain(from);
  put(join(folder, "adapter.mjs"), source.replace(from, to));
  await layOut(join(folder, "sample"), home.path);
  home.configure("adapters: [~/scribe]\n");
  return { home, folder };
}

test("the example passes the suite, and is replayed with a run that goes on in another harness", async () => {
  const { home, folder } = await withScribe();
  expect(home.escouade(["adapter", "test", folder])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("12 passed, 0 failed, 2 not tested"),
  });
  home
    .session({ at: START + HOUR })
    .play("/proof")
    .save();
  const { sessions, runs, warnings } = home.json(["replay"]);
  expect([sessions.map(way), runs.length, warnings]).toEqual([["draft proof draft^", "proof"], 1, []]);
  expect(sessions[0].stays[1]).toMatchObject({
    subagents: ["editor"],
    tokens: { input: 4800, output: 430, cacheRead: 20200, cacheWrite: 0 },
  });
  expect(home.escouade(["adapter", "list"]).stdout).toMatch(/^scribe +Scribe +transcript +yes +yes +yes +yes$/m);
});

test.each([
  ["valid events", "cacheWrite: 0", "cacheWrite: -1", "request-made.tokens.cacheWrite"],
  [
    "stable keys",
    "const key = asText(record.id);",
    "const key = asText(record.id) && String(Math.random());",
    "a second reading differs",
  ],
  [
    "stable keys",
    "const key = asText(record.id);",
    "const key = asText(record.kind);",
    'different turns have the key "prompt"',
  ],
  [
    "reading twice",
    'const session = basename(source.path, ".jsonl");',
    "const session = position ? 'again' : 'first'; position = null;",
    "going on from the end changed the facts",
  ],
  [
    "any chunking",
    "readRecord(session, record, state, report, line),",
    "readRecord(session, record, (source.state ??= { model: null }), report, line),",
    "in 3 chunks",
  ],
  [
    "truncation at any byte",
    "const session = basename",
    "if (source.bytes === 0) throw new Error('empty');\nconst session = basename",
    "cut at byte 0",
  ],
  ["unknown records", 'return report.lose("damaged", line);', "return;", "not each counted"],
  [
    "no conversation text kept",
    "state.model = asText(record.model)",
    "state.last = text || state.last;\nstate.model = asText(record.model)",
    '"last" holds prose',
  ],
  [
    "declared abilities true",
    "cost: true",
    "cost: false",
    "transcript.cost is declared false, and the sample shows it",
  ],
  [
    "declared abilities true",
    "launches: {",
    "starts: {",
    "acp.subagent is declared true, and the sample does not show it",
  ],
  ["unknown records", "asText(input.role)", "input.role.trim()", "it threw"],
  ["requests can be judged", "} : {},", "} : { action: { kind: 'read' } },", 'a call of kind "edit" gives no path'],
  ["stream and history count once", "asText(record.command)", "undefined", "with the stream"],
  [
    "writes nothing",
    "const session = basename",
    "process.getBuiltinModule('node:fs').writeFileSync(`${source.path}.seen`, '');\nconst session = basename",
    ".seen",
  ],
])("the suite's check of %s fails an adapter with %s changed", async (name, from, to, problem) => {
  const { home, folder } = await withScribe(from, to);
  const { status, stdout } = home.escouade(["adapter", "test", folder, "--json"]);
  expect([status, JSON.parse(stdout).checks.find((check) => check.name === name).problems]).toEqual([
    1,
    expect.arrayContaining([expect.stringContaining(problem)]),
  ]);
});

describe("an adapter that goes wrong is named, and hides no other harness", () => {
  test.each([
    [
      "does not load",
      "export default scribe;",
      "export default scribe; oops(",
      /Cannot load the adapter .*scribe: .* It is listed in config\.yml/,
    ],
    ["lacks a part", "version: 1,", "", /`version` must be a whole number/],
    ["takes a built-in's name", 'harness: "scribe"', 'harness: "claude"', /a second adapter for "claude"/],
    [
      "cannot list",
      "const logs =",
      "throw new Error('no list');\nconst logs =",
      /Could not read Scribe's history: no list/,
    ],
    [
      "cannot open",
      "const session = basename",
      "throw new Error('locked');\nconst session = basename",
      /Could not read .*7f3a\.jsonl: locked/,
    ],
    [
      "throws on a record",
      'case "write": {',
      'case "write": { null.path;',
      /The adapter failed on 2 lines of .*7f3a\.jsonl \(the first is line 4\)/,
    ],
    [
      "reports nonsense",
      'outcome: "done"',
      'outcome: "fine"',
      /7f3a\.jsonl: the adapter "scribe" reported something invalid \(line 5: turn-ended\.outcome/,
    ],
    [
      "cannot find definitions",
      "(_host, project) => [",
      "(_host, project) => [null.path,",
      /Could not read Scribe's commands and skills/,
    ],
  ])("if it %s", async (_, from, to, warning) => {
    const { home } = await withScribe(from, to);
    const { id } = home.session().play("hi").save();
    const { sessions, warnings } = home.json(["replay"]);
    expect([sessions.some((session) => session.id === id), warnings]).toEqual([true, [expect.stringMatching(warning)]]);
  });
});

test("a module may take the kit as an argument, and so need no package beside it", () => {
  const home = new Home();
  const adapter = `({ harness: "bare", label: kit.excerpt("Bare"), version: 1, findHistory: () => ({ sources: [] }), read: () => [], findDefinitions: () => [],
    abilities: { transcript: { step: true, subagent: "only by name", cost: false, time: false } } })`;
  put(join(home.data, "bare.mjs"), `export default (kit) => ${adapter};`);
  home.configure("adapters: [bare.mjs]");
  expect(home.escouade(["adapter", "list"]).stdout).toMatch(
    /^bare +Bare +transcript +yes +partly +no +no$[^]*^Bare, transcript, subagent: only by name\.$/m,
  );
});

test("a project's own files never make Escouade load code", () => {
  const home = new Home();
  const mark = join(home.path, "loaded");
  const trap = `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(mark)}, "");`;
  putAll(home.project, {
    "trap.mjs": trap,
    ".escouade/trap.mjs": trap,
    ".escouade/config.yml": "adapters: [trap.mjs]",
    "config.yml": "adapters: [trap.mjs]",
  });
  home.configure("adapters: [./trap.mjs]");
  const warnings = [{}, { ESCOUADE_HOME: ".escouade" }].flatMap((env) => home.json(["replay"], { env }).warnings);
  expect([existsSync(mark), warnings]).toEqual([
    false,
    [expect.stringContaining(join(home.data, "trap.mjs")), expect.stringContaining("Make ESCOUADE_HOME a full path")],
  ]);
});
