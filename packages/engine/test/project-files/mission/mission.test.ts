import { join } from "node:path";
import { Schema } from "effect";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ENCODINGS, putAll, scratch } from "../../../../../test/support/scratch.ts";
import { Mission } from "../../../src/domain/squad/mission.ts";
import { deliverablesOf } from "../../../src/domain/squad/state.ts";
import { readMissionMarkdown, readTasksMarkdown } from "../../../src/project-files/mission/markdown.ts";
import { slugOfMission } from "../../../src/project-files/mission/names.ts";
import { readMission } from "../../../src/project-files/mission/read.ts";
import { recruitOf, taskOf } from "../../../src/project-files/mission/recruit.ts";
import { suitabilityOf } from "../../../src/project-files/mission/suitability.ts";
import { missionToStartFrom } from "../../../src/project-files/mission/template.ts";
import { World } from "../../support/squad-world.ts";

const EXAMPLE = `name: csv-export
objective: Orders can be exported as CSV.
harness: claude
models: { flash: haiku, strong: opus }
budget: { usd: 10, messages: 15 }
exit:
  - check: npm test
  - review: The export follows docs/export.md
teammates:
  - name: mason
    archetype: implementer
    owns: [src/csv/**]
    tasks:
      - { id: T1, title: Write the CSV encoder, produces: [src/csv/encode.ts], check: npm test -- csv, after: [] }
`;

function placesWith(files = {}) {
  const root = putAll(scratch(), { "shop/README.md": "", ...files });
  return { dataFolder: join(root, "data"), checkout: join(root, "shop"), folder: root };
}
const read = (text, files) => readMission("m.yml", placesWith({ "m.yml": text, ...files }));
/** The example, with more teammates from line 15 on. */
const joinedBy = (...teammates) => EXAMPLE + teammates.map((one) => `  - ${JSON.stringify(one)}\n`).join("");
const worker = (name, task = {}, more = {}) => ({
  name,
  archetype: "implementer",
  owns: [name],
  tasks: [{ id: `T-${name}`, title: "Work", ...task }],
  ...more,
});

test.each([
  ["m.yml", EXAMPLE.replace("harness: claude", "harness: clod"), 3],
  ["m.yml", `${EXAMPLE}forge:\n  harness: clod\n`, 16],
  ["m.yml", joinedBy(worker("tiler", {}, { harness: "clod" })), 15],
  ["m.md", "# Mission: x\n## Objective\nY.\n## Exit criteria\n- Z\n## Squad\nHarness: clod\nStreams: a (a/**)\n", 7],
])("an unknown harness in %s is refused with its line", (name, text, line) => {
  expect(() => readMission(name, { ...placesWith({ [name]: text }), runnable: ["claude", "codex"] })).toThrow(
    `${name}, line ${line}: There is no harness "clod". Name one of claude, codex, or add`,
  );
});

describe("a mission in YAML", () => {
  test("has its defaults and its archetypes filled in, as the journal keeps it", () => {
    const mission = read(EXAMPLE);
    const models = { flash: "haiku", strong: "opus" };
    expect(Schema.decodeUnknownSync(Mission)(mission)).toEqual(mission);
    expect(mission).toMatchObject({
      budget: { usd: 10, messages: 15 },
      exit: [
        { kind: "check", text: "npm test" },
        { kind: "review", text: "The export follows docs/export.md" },
      ],
      teammates: [{ name: "mason", owns: ["src/csv/**"], harness: "claude", tier: "flash", shell: true, models }],
      tasks: [{ id: "T1", owner: "mason", produces: ["src/csv/encode.ts"], check: "npm test -- csv", review: null }],
      forge: { name: "forge", tier: "strong", shell: false, models },
      reviewer: { name: "warden", tier: "strong" },
      sweepMs: 120_000,
    });
  });

  test.each(Object.keys(ENCODINGS))("is the same as %s", (encoding) => {
    expect(read(ENCODINGS[encoding](EXAMPLE))).toEqual(read(EXAMPLE));
  });

  test("takes gates, times and unowned tasks, with bare words and numbers as text", () => {
    const more =
      "gates: [make deploy, person: git push]\nallow:\nsweepMinutes: 0.5\ntasks: [{ id: 1.10, title: 404, check: true }]";
    expect(read(EXAMPLE + more)).toMatchObject({
      gates: ["make deploy"],
      humanGates: ["git push"],
      allow: [],
      sweepMs: 30_000,
      tasks: [{ id: "T1" }, { id: "1.10", title: "404", check: "true", owner: null }],
    });
  });

  test.each([
    [{ model: "strong" }, "strong", { flash: "haiku", strong: "opus" }],
    [{ model: "sonnet" }, "flash", { flash: "sonnet", strong: "opus" }],
    [{ harness: "codex" }, "flash", { flash: null, strong: null }],
    [{ harness: "codex", model: "mini" }, "flash", { flash: "mini", strong: "mini" }],
    [{ harness: "codex", models: { strong: "max" } }, "flash", { flash: null, strong: "max" }],
  ])("gives a teammate with %j its models, from the start or later", (given, tier, models) => {
    const tiler = worker("tiler", {}, given);
    expect(read(joinedBy(tiler)).teammates[1]).toMatchObject({ tier, models });
    expect(recruitOf(tiler, read(EXAMPLE), placesWith()).teammate).toMatchObject({ tier, models });
  });

  test("makes a validator with no task the reviewer of the implementers, also of those who join later", () => {
    const scout = worker("scout", { produces: ["handoffs/scout.md"] }, { archetype: "researcher", owns: [] });
    const mission = read(joinedBy({ name: "judge", archetype: "validator", harness: "codex" }, scout));
    expect(mission).toMatchObject({
      reviewer: { name: "judge", harness: "codex" },
      teammates: [{ name: "mason" }, { name: "scout" }],
      tasks: [{ review: expect.any(String) }, { review: null, produces: [".escouade/csv-export/handoffs/scout.md"] }],
    });
    expect(recruitOf(worker("tiler"), mission, placesWith()).tasks[0].review).toBe(mission.tasks[0].review);
    expect(() => recruitOf(worker("judge"), mission, placesWith())).toThrow("judge is the reviewer");
  });

  test("has a deliverable in the registry found there, wherever the squad works", () => {
    const produces = ["src/a.ts", ".escouade/export/handoffs/a.md"];
    const found = deliverablesOf(new World().squad, { produces });
    expect(found).toEqual(["src/a.ts", "/shop/.escouade/export/handoffs/a.md"]);
  });

  test("keeps a validator with a task as a teammate, apart from the reviewer", () => {
    const { teammates, reviewer } = read(joinedBy(worker("warden", {}, { archetype: "validator" })));
    expect([teammates[1].name, reviewer.name]).toEqual(["warden", "warden-2"]);
  });

  test("puts each task after those that it waits for", () => {
    const { tasks } = read(joinedBy(worker("a", { after: ["T-b"] }), worker("b")));
    expect(tasks.map(({ id }) => id)).toEqual(["T1", "T-b", "T-a"]);
  });

  test.each([
    [EXAMPLE.replace("owns:", "own:"), /line 12: There is no key "own" here\. Use one of name, archetype, owns,/],
    [EXAMPLE.replace("teammates:", "team:"), /line 9: There is no key "team"/],
    [`${EXAMPLE}colour:\n`, /line 15: There is no key "colour"/],
    [EXAMPLE.replace("    archetype: implementer\n", ""), /line 10: `archetype` is missing/],
    [EXAMPLE.replace("implementer", "wizard"), /line 11: There is no archetype "wizard"\. Use one of implementer,/],
    [EXAMPLE.replace("[src/csv/**]", "src"), /line 12: `owns` is a list/],
    [EXAMPLE.replace("check: npm test\n", "npm test\n"), /line 7: `exit` takes keys .* `- check: npm test`/],
    [EXAMPLE.replace("{ usd: 10, messages: 15 }", "10"), /line 5: .* as in `budget: \{ usd: 10 \}`/],
    [EXAMPLE.replace("[src/csv/**]", "[**/*.ts]"), /line 12: .*Put quotes around/],
    [EXAMPLE.replace("check: npm test\n", "check: ! grep TODO a\n"), /line 7: A leading `!`.*Put quotes/],
    [EXAMPLE.replace("check: npm test\n", "check: [ -f a ]\n"), /line 7: `check` takes text. Put quotes/],
    [EXAMPLE.replace("src/csv/**", "../other"), /line 12: .*it is outside/],
    [EXAMPLE.replace("src/csv/**", '"v{1..3}"'), /line 12: .*list the choices/],
    [EXAMPLE.replace("usd: 10", "usd: -1"), /line 5: budget\.usd: Expected a value greater than 0/],
    [EXAMPLE.replace("  - review", "    review"), /line 7: An exit criterion is one `check` or one `review`/],
    [EXAMPLE.replace("csv-export", "Workflows"), /line 1: .*reserved\. Try workflows-squad/],
    [EXAMPLE.replace("harness: claude\n", ""), /names no harness/],
    [
      EXAMPLE.replace("src/csv/encode", "src/encode"),
      /line 14: T1 produces src\/encode\.ts, which mason may not write/,
    ],
    [EXAMPLE.replace("src/csv/encode", "src/csv/../../../x"), /line 14: .*cannot be a deliverable/],
    [EXAMPLE.replace("after: []", "after: [T9]"), /line 14: T1 comes after T9, which is no task/],
    [EXAMPLE.replace("id: T1", "id: E1"), /line 14: E1 is how an exit criterion is named/],
    [
      joinedBy(worker("a", { after: ["T-b"] }), worker("b", { after: ["T-a"] })),
      /line 16: .*cycle: T-a after T-b after T-a\. Remove/,
    ],
    [joinedBy(worker("a", { id: "T1" })), /line 15: Two tasks have the id T1/],
    [joinedBy(worker("mason")), /line 15: Two teammates are named mason/],
    [
      joinedBy(worker("a", {}, { owns: ["src/*/x.ts"] })),
      /line 15: .*a \(src\/\*\/x\.ts\) and mason .* both own src\/csv\/x\.ts\. Narrow/,
    ],
    [`${EXAMPLE}tasks: [{ id: T2, title: Work, owner: ghost }]`, /line 15: ghost is no teammate/],
    [EXAMPLE.replace("  - check", "\t- check"), /line 7: .*Use plain spaces/],
    ["", /line 1: Expected lines of the form/],
  ])("is refused with the line and the fix: %#", (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  test.each([
    "lead",
    "forge",
    "Deputy",
    "Mason",
    "../x",
    "a/b",
    "a\\b",
    "nul",
    "com1",
    "a.b",
    "agent_k4",
    "x".repeat(41),
  ])("refuses the codename %s", (name) =>
    expect(() => read(joinedBy(worker("a", {}, { name })))).toThrow(/line 15: .* cannot be a codename/),
  );

  test("has a name that makes one safe folder", () => {
    expect(["CSV export!", "Été 2026"].map(slugOfMission)).toEqual(["csv-export", "été-2026"]);
    for (const name of ["..", "../up", "a/b", "con", "tickets", "?"])
      expect(() => slugOfMission(name)).toThrow("cannot be named");
  });

  test("a change to a task keeps what it does not name, and an empty text clears", () => {
    const [base] = read(EXAMPLE).tasks;
    expect(taskOf({ id: "T1", check: "", details: "Stream it." }, base)).toEqual({
      ...base,
      check: null,
      details: "Stream it.",
    });
  });
});

describe("archetypes", () => {
  const archetype = (guide, shell = false) => `codename: pen\ntier: strong\nshell: ${shell}\nguide: ${guide}\n`;

  test("the project's come before the user's, and the user's before those that ship", () => {
    const { teammates } = read(joinedBy(worker("pen", {}, { archetype: "writer" })), {
      "data/archetypes/implementer.yml": archetype("Mine."),
      "data/archetypes/writer.yml": archetype("Mine."),
      "shop/.escouade/archetypes/writer.yml": archetype("Ours."),
    });
    expect(teammates.map(({ guide }) => guide)).toEqual(["Mine.", "Ours."]);
  });

  test("a project's keeps a shell that the archetype has, and grants none", () => {
    const inProject = (name) => ({ [`shop/.escouade/archetypes/${name}.yml`]: archetype("Ours.", true) });
    expect(read(EXAMPLE, inProject("implementer")).teammates[0].shell).toBe(true);
    expect(() => read(EXAMPLE, inProject("forge"))).toThrow(/forge\.yml, line 3: .*cannot grant `shell`/);
  });
});

describe("suitability", () => {
  const unreviewed = (...teammates) => read(joinedBy(...teammates).replace(/ {2}- review.*\n/, ""));
  const scout = (name) => worker(name, {}, { archetype: "researcher", owns: [] });

  test.each([
    ["the example", () => read(EXAMPLE), /generator and a verifier/],
    ["three streams", () => unreviewed(worker("a"), worker("b")), /independent streams \(mason, a, b\)/],
    ["two researchers", () => unreviewed(scout("a"), scout("b")), /breadth/],
  ])("%s deserves a squad", (_, mission, reason) => {
    expect(suitabilityOf(mission()).reason).toMatch(reason);
  });

  test("two streams do not, and nor do three in a chain", () => {
    expect(suitabilityOf(unreviewed(worker("a"))).lacks).toMatch(/would need a `review`$/);
    expect(suitabilityOf(unreviewed(worker("a", { after: ["T1"] }), worker("b", { after: ["T-a"] })))).toHaveProperty(
      "lacks",
    );
  });

  test("the mission to start from is valid and suitable as it is written", () => {
    const mission = read(missionToStartFrom("New Cart", { ...placesWith(), harness: "codex" }));
    expect(mission).toMatchObject({ name: "new-cart", humanGates: ["git push"], forge: { harness: "codex" } });
    expect(suitabilityOf(mission)).toHaveProperty("reason");
  });
});

describe("a mission in Markdown", () => {
  const MISSION = `# Mission: CSV export

## Objective
Orders can be exported.

## Exit criteria
- [ ] \`npm test\` passes
- [x] \`docs/export.md\` explains the columns,
      with an example

## Risk gates
- Lead-gated: commits, \`make deploy\`
- **Human-gated (this mission):** pushes to main

## Squad
Size: Forge + 3
Streams: encoder (src/csv/**), manual (\`docs/\`),
import/export tests
`;
  const TASKS = `# Tasks

## Open
- [ ] **T2: Export — as CSV** — owner: tiler
      produces: src/csv.ts, src/rows.ts · check: npm test -- csv · after: T1
* [ ] T3: Compare formats - owner: scout
  produces: handoffs/formats-findings.md · check: names three formats
- [ ] **T4**: Tidy up – owner: unclaimed

## Completed
- [x] **T1: List the columns** — owner: finder · done 09:12
`;
  const readMarkdown = (files) => readMission("mission.md", { ...placesWith(files), harness: "codex" });

  test("takes its teammates from the tasks beside it, and leaves to review what no shell can run", () => {
    const mission = readMarkdown({ "mission.md": MISSION, "tasks.md": TASKS });
    expect(mission).toMatchObject({
      name: "CSV export",
      objective: "Orders can be exported.",
      exit: [
        { kind: "check", text: "npm test" },
        { kind: "review", text: "`docs/export.md` explains the columns, with an example" },
      ],
      gates: ["commits", "make deploy"],
      humanGates: ["pushes to main", "git push"],
      teammates: [
        { name: "tiler", archetype: "implementer", owns: ["src/csv.ts", "src/rows.ts"], harness: "codex" },
        { name: "scout", archetype: "researcher", owns: [] },
      ],
      tasks: [
        { id: "T2", title: "Export — as CSV", owner: "tiler", check: "npm test -- csv", review: null, after: [] },
        { id: "T3", title: "Compare formats", owner: "scout", check: null, review: "names three formats" },
        { id: "T4", title: "Tidy up", owner: null },
      ],
    });
    for (const encode of Object.values(ENCODINGS))
      expect(readMarkdown({ "mission.md": encode(MISSION), "tasks.md": encode(TASKS) })).toEqual(mission);
  });

  test("with no tasks, has a teammate for each stream", () => {
    expect(readMarkdown({ "mission.md": MISSION }).teammates).toMatchObject([
      { name: "mason", owns: ["src/csv/**"] },
      { name: "mason-2", owns: ["docs"] },
      { name: "mason-3", owns: [] },
    ]);
  });

  test("may give a budget and ownership", () => {
    const more = "Budget: $1,200.50 · 5 messages\n- tiler — implementer · owns: `src/{a,b}/**`, `src/*.ts`\n";
    expect(readMarkdown({ "mission.md": MISSION + more, "tasks.md": TASKS })).toMatchObject({
      budget: { usd: 1200.5, messages: 5 },
      teammates: [{ owns: ["src/{a,b}/**", "src/*.ts"] }, {}],
    });
  });

  test.each([
    [MISSION, TASKS.replace("handoffs/formats-findings.md", "src/csv.ts"), /tasks\.md, line 6: Ownership overlaps/],
    [MISSION, `${TASKS}- [ ] something else\n`, /tasks\.md, line 12: .* is not a task\. Write/],
    [`${MISSION}Budget: 2,50 $\n`, TASKS, /mission\.md, line 19: .* is not clear/],
    [MISSION.replace("- Lead", "Ask me before deploying.\n- Lead"), TASKS, /mission\.md, line 12: .* is not clear/],
    [`${MISSION}- tiler · owns: src\n`, "# Tasks", /no open task\. Put a tasks\.md/],
    [MISSION.replace("## Exit criteria", "## Notes"), TASKS, /no exit criterion/],
  ])("is refused with the file and the line: %#", (mission, tasks, message) => {
    expect(() => readMarkdown({ "mission.md": mission, "tasks.md": tasks })).toThrow(message);
  });

  test("each line of a damaged file is read or passed over, and nothing throws", () => {
    const pieces = fc.array(fc.constantFrom(...(MISSION + TASKS).split(/(?<=\W)/)), { size: "large" });
    fc.assert(
      fc.property(pieces, (all) => {
        const text = `## Exit criteria\n${all.join("")}`;
        const { criteria } = readMissionMarkdown(text);
        const { tasks, unread } = readTasksMarkdown(text);
        for (const { line } of [...criteria, ...tasks, ...unread])
          expect(text.split("\n")[line - 1].trim()).not.toBe("");
      }),
    );
  });
});

test("a mission is read through no-break spaces and invisible characters", () => {
  expect(read(EXAMPLE.replaceAll(" ", "\u00a0").replace("budget", "bud\u00adget\u200b"))).toEqual(read(EXAMPLE));
});
