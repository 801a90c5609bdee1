import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { readMissionMarkdown, readTasksMarkdown } from "../../../src/project-files/mission/markdown.ts";
import { registryFilesOf } from "../../../src/project-files/registry/files.ts";
import { readLines } from "../../../src/project-files/registry/lines.ts";
import { readRoster } from "../../../src/project-files/registry/roster-table.ts";
import { atWork } from "../../support/registry-on-disk.ts";
import { task, World } from "../../support/squad-world.ts";

const fileOf = (world, file) => registryFilesOf(world.squad).get(file);
const idOf = (world, name) => world.squad.seats.get(name).members.at(-1).id;
const rowsOf = (world) => readRoster(fileOf(world, "roster.md")).rows;
const rotate = (world, name, more) => world.command({ type: "rotate", name, reason: "it drifts", ...more });
const costs = (world, agent, costUsd, violations = []) =>
  world.play([
    { type: "agent-measured", agent, costUsd, contextTokens: 1, compactions: 0, violations, isPaused: false },
  ]);

const HANDOFF = `# Handoff — mason, 2026-03-02
## State
Half done.
## Lessons
- Quote a field
  that holds a comma.
\`\`\`
## Lessons in code
\`\`\`
**What I'd change in my own charter**
1. Name the \`test\` command.`;

describe("the projection", () => {
  test("has the task list of the format, in the squad's own time zone", () => {
    const world = new World({
      mission: {
        tasks: [
          task("T1", "mason", { produces: ["src/csv/a.ts"], check: "npm test -- `csv`", details: "Quote\nfields" }),
          task("T2", "tiler", { check: null }),
          task("T3", null, { check: null, produces: ["x"], review: "It is tidy", after: ["T1", "T2"] }),
        ],
      },
    });
    world.events[0].utcOffset = 330;
    world.crash();
    world.run(({ name, what }) => (name === "mason" && what === "work" ? "hold" : undefined));
    expect(fileOf(world, "tasks.md").replace(/\n<!--.*\n$/, "")).toBe(`# Tasks

## Open

- [ ] **T3: Do T3** — owner: unclaimed
      produces: \`x\` · review: It is tidy · after: T1, T2

## In progress

- [ ] **T1: Do T1** — owner: mason (since 05:20)
      produces: \`src/csv/a.ts\` · check: \`\` npm test -- \`csv\` \`\`
      details: Quote fields

## Completed

- [x] **T2: Do T2** — owner: tiler · done 05:20
`);
  });

  test("is the same when it is rebuilt from the journal, and has a report only at the end", () => {
    const world = new World().run(atWork);
    rotate(world, "mason");
    expect(fileOf(world, "AAR.md")).toBeUndefined();
    const files = registryFilesOf(world.run().squad);
    world.crash();
    expect(registryFilesOf(world.squad)).toEqual(files);
    expect([...files.keys()].sort().join(" ")).toBe(
      ".gitignore AAR.md charters/forge-v1.md charters/mason-v1.md charters/mason-v2.md charters/tiler-v1.md " +
        "handoffs/mason.md inbox.md log.md mission.md msg-log.md roster.md tasks.md",
    );
  });

  test("puts a message to the lead in the inbox, and only the start of any other in the tally", () => {
    const world = new World().run(atWork);
    const mason = { is: "teammate", agent: idOf(world, "mason") };
    world.command({ type: "send", to: "tiler", text: "one two three four five six seven eight nine" }, mason);
    world.command({ type: "send", to: "lead", text: "no schema", isBlocker: true }, mason);
    expect(fileOf(world, "msg-log.md")).toBe(
      "# Message tally\n\n- 23:50 mason → tiler — one two three four five six seven eight…\n",
    );
    expect(fileOf(world, "inbox.md")).toBe("# Inbox\n\n- 23:50 mason — blocker: no schema\n");
  });

  test("has a row for each id, with its succession and its status", () => {
    const world = new World().run(atWork);
    const first = idOf(world, "mason");
    rotate(world, "mason", { tier: "strong", asksHandoff: false });
    world.run(({ what, name }) =>
      what === "work" && name === "mason" && idOf(world, name) === first ? undefined : atWork({ what }),
    );
    world.play([{ type: "task-stalled", task: "T2" }]);
    expect(rowsOf(world)).toMatchObject([
      { name: "forge", status: "idle" },
      {
        id: first,
        name: "mason",
        version: 1,
        model: "flash (small)",
        status: "retired",
        note: "2026-03-02 — no handoff",
      },
      { name: "tiler", status: "stalled" },
      { name: "mason", version: 2, predecessor: first, model: "strong (large)", charter: "charters/mason-v2.md" },
    ]);
  });

  test("gives no codename to a reviewer, and shows an agent that failed as stopped", () => {
    const tasks = [task("T1", "mason", { review: "Good" }), task("T2", "tiler", { review: "Good" })];
    const world = new World({ mission: { tasks } }).run(({ what }) => (what === "review" ? "hold" : undefined));
    world.play([{ type: "agent-gone", agent: idOf(world, "tiler"), reason: "It died | active |" }]);
    const rows = rowsOf(world);
    expect(rows.map(({ status }) => status)).toEqual(["idle", "idle", "stopped", "active", "active"]);
    expect(new Set(rows.map(({ name }) => name)).size).toBe(5);
    expect(rows[2].note).toBe("failed: It died | active |");
  });
});

describe("the after-action report", () => {
  test("counts what happened, and passes on what the handoffs teach", () => {
    const world = new World().run(atWork);
    const first = idOf(world, "mason");
    costs(world, first, 1.25, ["docs/a.md"]);
    costs(world, idOf(world, "tiler"), 0.5);
    world.command({ type: "send", to: "tiler", text: "hello" }, { is: "teammate", agent: first });
    world.run(({ name, what }) => {
      if (what === "handoff") return HANDOFF;
      return name === "T1" && idOf(world, "mason") === first ? "bad" : undefined;
    });
    const report = fileOf(world, "AAR.md");
    expect(report).toMatch(/^# After-action report — export, 2026-03-02\n\n## Outcome\n\nThe mission is complete/);
    expect(report).toContain(
      "by 6 agents, with 2 strikes, 1 rotation and 1 message.\nCost at list prices: at least $1.75.",
    );
    expect(report).toContain(`| forge | forge | charters/forge-v1.md | 0 | unknown | 0 | 0 | 0 |  |
| mason | implementer | charters/mason-v2.md | 2 (T1, T3) | at least $1.25 | 2 | 1 | 1 | moved to the strong model; 1 ownership violation |
| tiler | implementer | charters/tiler-v1.md | 1 (T2) | $0.50 | 0 | 0 | 0 |  |
| reviewers | validator | — | 0 | unknown | 0 | 0 | 0 | 2 reviews |`);
    expect(report).toContain(
      "keep\n\n- From mason v1: Quote a field that holds a comma.\n- charters/mason-v2.md completed T1, T3",
    );
    expect(report).toContain(
      "change\n\n- From mason v1: Name the `test` command.\n- mason failed T1: its check failed (2 times)\n- mason went",
    );
    expect(report).toMatch(/next squad\n\nNothing\.\n$/);
  });

  test("names the criterion that failed, and the worktree that holds the work", () => {
    const world = new World({ mission: { worktree: true } }).run(({ name }) => (name === "E1" ? "bad" : undefined));
    world.command({ type: "dissolve", abort: true });
    const report = fileOf(world, "AAR.md");
    expect(report).toContain("What to change\n\n- E1 was not met — check: `true`\n");
    expect(report).toContain("worktree, and is not merged: `/shop`");
  });

  test("says that the mission was aborted, and has a line for each carried task", () => {
    const world = new World().run(({ name, what }) => (name === "tiler" && what === "work" ? "hold" : undefined));
    world.command({ type: "dissolve", abort: true, reason: "out of time" });
    const report = fileOf(world, "AAR.md");
    expect(report).toContain("The mission was aborted, with 0 of 2 exit criteria met. Reason: out of time");
    expect(report).toContain("- [ ] E1, not verified — check: `true`");
    expect(report).toContain("1 of 3 tasks completed");
    expect(report).toMatch(/next squad\n\n- \*\*T2: Do T2\*\* — owner: tiler\n- \*\*T3: Do T3\*\* — owner: mason\n$/);
  });
});

const PIECES = [
  "\n",
  "\r",
  "\u2028",
  "\n\n",
  " ",
  "      ",
  "a",
  "`",
  "```",
  "**",
  "|",
  "\\",
  "<!--",
  "-->",
  "<h2>",
  "## Open",
  "---",
  "1. ",
  "- [x] **T9: x**",
  "- 09:00 lead — go",
  " — owner: tiler",
  " · check: `x`",
  "after: T2",
  "Allowed: `rm`",
  " → tiler",
  "\u001b[2J",
];
const forgeries = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 })
  .map((pieces) => `${pieces.join("")}z`);

function filesWith(text) {
  const first = task("T1", "mason", { title: text, details: text, review: text, check: text, produces: [text] });
  const exit = [
    { kind: "check", text },
    { kind: "review", text },
  ];
  const world = new World({
    mission: { objective: text, exit, gates: [text], tasks: [first, task("T2", "tiler")] },
  }).run(atWork);
  const mason = { is: "teammate", agent: idOf(world, "mason") };
  for (const to of ["lead", "tiler"]) world.command({ type: "send", to, text }, mason);
  world.command({ type: "log", text }, mason);
  world.play([
    { type: "strike-recorded", task: "T2", reason: text },
    { type: "agent-gone", agent: mason.agent, reason: text },
  ]);
  world.command({ type: "dissolve", abort: true, reason: text });
  return registryFilesOf(world.squad);
}

test("no text can forge a line, a row, a field or a heading", () => {
  const markdown = new MarkdownIt({ html: true });
  const skeletonOf = (text) => markdown.render(text).match(/<(?:h\d|li|t[dr]|hr|pre|blockquote|!--)/g);
  const shapeOf = (files) => {
    const { criteria, allow, teammates, unread } = readMissionMarkdown(files.get("mission.md"));
    return {
      rendered: [...files].filter(([file]) => /^\w[\w-]+\.md$/.test(file)).map(([, text]) => skeletonOf(text)),
      lines: ["inbox.md", "msg-log.md", "log.md"].map((file) =>
        readLines(files.get(file)).entries.map(({ from, to }) => [from, to]),
      ),
      tasks: readTasksMarkdown(files.get("tasks.md")).tasks.map(({ id, owner, state, after }) => [
        id,
        owner,
        state,
        after,
      ]),
      mission: [criteria.map(({ criterion }) => criterion.kind), allow, teammates.map(({ name }) => name), unread],
    };
  };
  const plain = shapeOf(filesWith("plain"));
  fc.assert(fc.property(forgeries, (text) => void expect(shapeOf(filesWith(text))).toEqual(plain)));
});

describe("a hand-kept line", () => {
  test.each([
    ["- 09:55 mason — done, see a — b", "09:55", "mason", null, "done, see a — b"],
    ["9:55 mason - done", "09:55", "mason", null, "done"],
    ["* [23:59:10] **csv-writer**: state: stuck", "23:59", "csv-writer", null, "state: stuck"],
    ["2. 12:05 am mason (v2)–moved a → b", "00:05", "mason", null, "moved a → b"],
    ["mason -- done", null, "mason", null, "done"],
    ["- 2026-03-02 10:00 — maçon — fini", "10:00", "maçon", null, "fini"],
    ["- 10:00 mason → tiler — column order", "10:00", "mason", "tiler", "column order"],
    ["10:00 mason->`csv-writer` (agent_k4): ask", "10:00", "mason", "csv-writer (agent_k4)", "ask"],
    ["• 10:00\tmason => tiler, scout", "10:00", "mason", "tiler, scout", ""],
  ])("%s", (line, time, from, to, text) => {
    expect(readLines(`\ufeff# Inbox\r\n\r\n${line}\r\n`)).toEqual({
      entries: [{ line: 3, time, from, to, text }],
      unread: [],
    });
  });

  test("that is unclear is listed", () => {
    const unclear = ["I think we are done", "- 10:00 mason —", "- 25:00 mason — late"];
    expect(readLines(unclear.join("\n"))).toEqual({
      entries: [],
      unread: unclear.map((text, index) => ({ line: index + 1, text })),
    });
  });
});

test("a hand-kept roster is read by its own header", () => {
  const roster = readRoster(
    [
      "# Roster - csv export",
      "Codename | Agent ID | Status | Charter",
      ":--|:--|--|--",
      "**tiler** | `agent_k4` | ~~Retired~~ – no handoff | charters/tiler-v1.md",
      "| tiler (v2, successor of agent_k4) | agent_k9 | ✅ running | - |",
      "| scout | agent_s | on holiday",
      "| mason | | active | |",
      "| roofer | agent_r | live | |",
    ].join("\r\n"),
  );
  expect(roster).toMatchObject({
    mission: "csv export",
    rows: [
      { line: 4, id: "agent_k4", name: "tiler", version: 1, status: "retired", note: "no handoff", model: null },
      { id: "agent_k9", name: "tiler", version: 2, predecessor: "agent_k4", status: "active", charter: null },
      { name: "scout", status: null, note: "on holiday" },
      { name: "roofer", status: "active" },
    ],
    unread: [{ line: 7 }],
  });
});
