import { appendFileSync, closeSync, openSync, rmSync, writeSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ENCODINGS } from "../../../../../test/support/scratch.ts";
import { registryFilesOf } from "../../../src/project-files/registry/files.ts";
import { atWork, diesAt, Office, withFs, working } from "../../support/registry-on-disk.ts";
import { task } from "../../support/squad-world.ts";

const plan = (office, changed) => office.command({ type: "change", change: { type: "task-planned", task: changed } });
const waiting = (office) => [...office.squad.edits.values()].map(({ change }) => change);

describe("an appended line", () => {
  test("becomes a message or a decision, and is then written in the format", () => {
    const office = working();
    office.append("inbox.md", "Mason: blocked on the schema\n");
    office.append("msg-log.md", `9:00 ${office.idOf("tiler")} -> mason - see docs/a.md`);
    office.append("log.md", "* 09:01 lead – no streaming\n");
    office.sync().expectProjected();
    expect(office.taken).toEqual([
      { by: "mason", type: "send", to: "lead", text: "blocked on the schema", isBlocker: true },
      { by: "tiler", type: "send", to: "mason", text: "see docs/a.md", isBlocker: false },
      { by: "lead", type: "log", text: "no streaming" },
    ]);
    expect(office.read("msg-log.md")).toContain("- 23:50 tiler → mason — see docs/a.md\n");
  });

  test("counts each time that it is appended, or written over the whole file", () => {
    const office = working();
    for (const add of [office.append, office.append, office.write, office.write]) {
      add("inbox.md", "mason — ping\n");
      office.sync();
    }
    office.append("inbox.md", "- 23:50 mason — ping\nmason — ping\nmason — ping\n");
    expect(office.sync().texts()).toHaveLength(7);
    expect(office.reports).toEqual([]);
  });

  test("counts once when an editor that never reloads saves it again", () => {
    const office = working();
    const first = `${office.read("log.md")}lead: one\n`;
    office.write("log.md", first);
    office.sync().command({ type: "log", text: "meanwhile" });
    office.sync().restart().write("log.md", `${first}lead: two\n`);
    office.sync().expectProjected();
    expect(office.texts()).toEqual(["one", "two"]);
  });

  test("is not lost to a rewrite, however late it reaches the old file", () => {
    const office = working();
    office.append("inbox.md", "mason — early\n");
    const open = openSync(office.path("inbox.md"), "a");
    const race = (rename, _, to) => {
      if (to === office.path("inbox.md")) appendFileSync(to, "mason — just before\n");
      rename();
    };
    withFs({ renameSync: race }, () => office.sync());
    writeSync(open, "tiler — just after\n");
    closeSync(open);
    office.restart().sync().expectProjected();
    expect(office.texts()).toEqual(["early", "just before", "just after"]);
  });

  test("is kept and reported if it is unclear or refused, and the others are taken", () => {
    const office = working();
    const retired = office.idOf("tiler");
    office.command({ type: "rotate", name: "tiler", reason: "it drifts" });
    office.run(({ name, what }) => (name === "tiler" && office.idOf(name) === retired ? undefined : atWork({ what })));
    const saved = `${office.sync().read("msg-log.md")}so anyway\nmason → tiler (${retired}) — hi\n${retired} → mason — boo\nmason → tiler — hello\n`;
    office.write("msg-log.md", saved);
    expect(office.sync().sync().texts()).toEqual(["hello"]);
    expect(office.kept()).toBe(saved);
    expect(office.reports[0]).toMatch(/is not like .*is retired\. Its successor is .*is not in the squad/);
    expect(office.read("log.md")).toContain(office.reports[0]);
  });

  test("does not rewrite history", () => {
    const office = working();
    const saved = office.edit(
      "log.md",
      { "the run begins": "the run begins", "charter mason-v1": "nothing" },
      `${office.read("log.md")}lead — new\n`,
    );
    expect(office.sync().texts()).toEqual(["new"]);
    expect(office.kept()).toBe(saved);
    expect(office.read("log.md")).toContain("charter mason-v1");
  });
});

describe("an edit to tasks.md", () => {
  test("changes, adds, claims and reports tasks", () => {
    const office = working({
      tasks: [task("T1", "mason"), task("T2", "tiler"), task("T3", "mason"), task("T4", null, { after: ["T2"] })],
    });
    office.edit("tasks.md", {
      "[ ] **T1": "[x] **T1",
      "Do T3": "Do T3 well",
      "owner: unclaimed": "owner: tiler",
      "## Open\n": "## Open\n- [ ] T6: Last - owner: tiler\n  after: T5\n- [ ] **T5: First** — owner: mason\n",
    });
    office.sync().expectProjected();
    expect(office.taken.map(({ type, task: id, change }) => `${type} ${id ?? change.task.id}`)).toEqual([
      "change T5",
      "change T6",
      "change T3",
      "claim T4",
      "report done T1",
    ]);
    expect(office.taskOf("T6")).toEqual(task("T6", "tiler", { title: "Last", check: null, after: ["T5"] }));
    expect(office.taskOf("T3")).toEqual(task("T3", "mason", { title: "Do T3 well" }));
    expect(office.squad.tasks.get("T1").status).toBe("verifying");
  });

  test("leaves the fields that it did not touch as the journal has them", () => {
    const kept = task("T2", "tiler", { details: "One\n\n  two", check: "a\nb" });
    const office = working({ tasks: [task("T1", "mason"), kept] });
    office.edit("tasks.md", { "Do T2": "Redo" });
    expect(office.sync().taskOf("T2")).toEqual({ ...kept, title: "Redo" });
  });

  test.each([
    ["its revision", (text) => text],
    ["no revision", (text) => text.replace(/<!--.*/, "")],
  ])("made on an older version, with %s, undoes nothing", (_, strip) => {
    const office = working();
    const seen = strip(office.read("tasks.md"));
    plan(office, { ...office.taskOf("T3"), details: "From the lead" });
    plan(office, task("T4", "tiler"));
    office.sync().restart().edit("tasks.md", { "Do T3": "Mine" }, seen);
    office.sync().expectProjected();
    expect(office.taskOf("T3")).toMatchObject({ title: "Mine", details: "From the lead" });
    expect(office.taken).toHaveLength(1);
  });

  test("is refused where the same field has changed meanwhile, unless by the same editor", () => {
    const office = working();
    const seen = office.read("tasks.md");
    for (const title of ["First", "Second"]) {
      office.edit("tasks.md", { "Do T3": title }, seen);
      expect(office.sync().taskOf("T3").title).toBe(title);
    }
    plan(office, { ...office.taskOf("T3"), title: "The lead's" });
    const saved = office.sync().edit("tasks.md", { "Do T3": "Third" }, seen);
    expect(office.sync().taskOf("T3").title).toBe("The lead's");
    expect(office.kept()).toBe(saved);
  });

  test("saved again does not report the next attempt done", () => {
    const office = working();
    const saved = office.edit("tasks.md", { "[ ] **T1": "[x] **T1" });
    office.sync().play([
      { type: "strike-recorded", task: "T1", reason: "no" },
      { type: "turn-ended", agent: office.idOf("mason") },
    ]);
    office.run(atWork).sync().write("tasks.md", saved);
    expect(office.sync().squad.tasks.get("T1").status).toBe("in progress");
    office.edit("tasks.md", { "[ ] **T1": "[x] **T1" });
    expect(office.sync().squad.tasks.get("T1").status).toBe("verifying");
  });

  test("to a check is proposed once while it waits, and again after it was turned down", () => {
    const office = working();
    const propose = () => {
      office.edit("tasks.md", { "`true` · after": "`exit 0` · after" });
      return office.sync().squad.editsProposed;
    };
    expect([propose(), propose()]).toEqual([1, 1]);
    expect([office.taskOf("T3").check, waiting(office)[0].task.check]).toEqual(["true", "exit 0"]);
    office.command({ type: "settle edit", edit: "D1", confirmed: false });
    expect(propose()).toBe(2);
  });
});

test("an edit to mission.md amends the terms and the ownership", () => {
  const exit = [{ kind: "check", text: "a\nb" }];
  const office = working({ exit });
  office.edit("mission.md", { "be exported.": "be exported\nas CSV." });
  expect(office.sync().squad.terms.objective).toBe("Orders can be exported\nas CSV.");
  office.edit("mission.md", {
    "`a b`": "`a b`\n- [ ] review: It is fast",
    $10: "no cap",
    "(this mission): none": "(this mission): `git push`",
    "`docs/*.md`": "`docs/*.md`, ./README.md",
  });
  office.sync().expectProjected();
  const terms = {
    exit: [...exit, { kind: "review", text: "It is fast" }],
    budget: { usd: null, messages: 15 },
    humanGates: ["git push"],
  };
  expect(waiting(office)).toEqual([
    { type: "terms-amended", terms: { ...office.squad.terms, ...terms } },
    { type: "ownership-set", name: "tiler", owns: ["docs/*.md", "README.md"] },
  ]);
});

test("a new task at the end of the file is open, although that is under Completed", () => {
  const office = working();
  office.edit("tasks.md", { "<!-- revision": "- [ ] **T7: One more** — owner: mason\n<!-- revision" });
  office.sync();
  expect([office.squad.tasks.get("T7").status, office.squad.log.at(-1).text]).toEqual([
    "open",
    "T7 planned for mason: One more",
  ]);
});

test("confirming an edit undoes nothing that changed while it waited", () => {
  const office = working();
  for (const replacements of [{ $10: "$20" }, { "15 messages": "30 messages" }, { "Allowed: none": "Allowed: `rm`" }]) {
    office.edit("mission.md", replacements);
    office.sync();
  }
  office.edit("tasks.md", { "`true` · after": "`exit 0` · after" });
  plan(office.sync(), { ...office.taskOf("T3"), title: "Meanwhile" });
  for (const edit of ["D1", "D2", "D3", "D4"]) office.command({ type: "settle edit", edit, confirmed: true });
  expect(office.squad.terms).toMatchObject({ budget: { usd: 20, messages: 30 }, allow: ["rm"] });
  expect(office.taskOf("T3")).toMatchObject({ title: "Meanwhile", check: "exit 0" });
});

test.each([
  ["tasks.md", "- [ ] **T3: Do T3** — owner: mason\n      check: `true` · after: T2\n", "", "T3 cannot be removed"],
  ["tasks.md", "[ ] **T3", "[x] **T3", "T3 is open, not in progress"],
  ["tasks.md", "## Open", "## In progress", "cannot be moved by hand"],
  ["tasks.md", "after: T2", "after: T7", "T7, which is no task"],
  ["tasks.md", "`true` · after", "tests pass · after", "a check is a command"],
  ["tasks.md", "after: T2", "after: T2 · produces: ../x", "cannot be a deliverable"],
  ["tasks.md", "## Open\n", "## Open\n- [ ] **T1: Again**\n", "T1 is listed twice"],
  ["tasks.md", "owner: mason\n", "owner: mason, urgently\n", "line 5 could not be read"],
  ["tasks.md", "# Tasks\n", "# Tasks\nAsk Ada first.\n", "line 2 could not be read"],
  ["tasks.md", /revision \w+/, "revision 0000000000000", "no longer known"],
  ["mission.md", "[ ] check", "[x] check", "only once it is verified"],
  ["mission.md", "Allowed: none", "Allowed: git push", "a gate is a pattern in backticks"],
  ["mission.md", "commits, ", "", "a standing gate"],
  ["mission.md", "$10 · 15 messages", "plenty", "its budget is written as in"],
  ["mission.md", "15 messages", `${"9".repeat(30)} messages`, "its budget is written as in"],
  ["mission.md", "Orders can be exported.", "", "needs an objective"],
  ["mission.md", "`docs/*.md`", "`src/**`", "would both own"],
  ["mission.md", "`docs/*.md`", "`../**`", "tiler: "],
  ["mission.md", "Streams:", "Streams:\n- scout — researcher · owns: nothing", "escouade squad add"],
  ["mission.md", "## Squad", "## Notes\nMind the commas.\n## Squad", "could not be read"],
  ["roster.md", "active", "retired", "is not read back"],
  ["charters/mason-v1.md", "Build it well.", "Own everything.", "is not read back"],
])("what %s cannot take is kept and reported: %#", (file, old, next, reason) => {
  const office = working();
  const before = office.read(file);
  const saved = before.replace(old, () => next);
  office.write(file, saved);
  office.sync().sync();
  expect([office.taken, office.kept(), office.read(file)]).toEqual([[], saved, before]);
  expect(office.reports[0]).toContain(reason);
});

test.each(Object.entries(ENCODINGS))("edits are read in %s", (_, encode) => {
  const office = working();
  office.write("log.md", encode(`${office.read("log.md")}lead — décidé\n`));
  office.write("tasks.md", encode(office.read("tasks.md").replace("Do T3", "Été")));
  office.write("roster.md", encode(office.read("roster.md")));
  office.restart().sync().expectProjected();
  expect(office.taken).toMatchObject([{ change: { task: { title: "Été" } } }, { text: "décidé" }]);
});

test("a crash at any point neither repeats an edit nor loses one", () => {
  let step = 0;
  for (let hasDied = true; hasDied; step++) {
    const office = working();
    office.append("inbox.md", "mason — ping\nmason — ping\nwhat now\n");
    office.edit("tasks.md", { "[ ] **T1": "[x] **T1", "`true` · after": "`exit 0` · after" });
    hasDied = diesAt(step, (effect) => office.sync((submit) => effect(submit)));
    office.append("inbox.md", "tiler — while it was down\n");
    office.restart().sync().sync();
    const happened = office.taken.map(({ type, text }) => text ?? type);
    expect(happened.sort(), `step ${step}`).toEqual(["change", "ping", "ping", "report done", "while it was down"]);
    expect(office.reports.length).toBeGreaterThan(0);
    for (const report of office.reports) expect(report).toMatch(/^an edit to inbox.md .* line 5 is not like `[^`]*`$/);
  }
  expect(step).toBeGreaterThan(15);
});

test("without its ledger, it keeps what it cannot judge and submits nothing", () => {
  const office = working();
  const saved = office.edit("tasks.md", { "Do T3": "Mine" });
  rmSync(office.data, { recursive: true });
  office.restart().sync();
  expect([office.taken, office.kept()]).toEqual([[], saved]);
});

test("an untouched projection reads back as no command, however old and however it was saved", () => {
  const moves = fc.array(fc.constantFrom("good", "good", "good", "good", "bad", "die"), { maxLength: 40, size: "max" });
  const text = fc.string({ unit: fc.constantFrom(..."a é\n`*|\\<!-·—:#"), minLength: 1 }).map((one) => `${one}z`);
  fc.assert(
    fc.property(moves, moves, text, fc.constantFrom(...Object.values(ENCODINGS)), (before, after, words, encode) => {
      const first = task("T1", "mason", { title: words, details: words, check: words, review: words });
      const office = new Office({ objective: words, tasks: [first, task("T2", "tiler")] });
      const go = (choices) => {
        const left = [...choices];
        office.command({ type: "send", to: "mason", text: words });
        office.command({ type: "log", text: words });
        office.run(() => left.shift() ?? "hold").sync();
      };
      go(before);
      const old = [...registryFilesOf(office.squad)].filter(([file]) =>
        /^(?:tasks|mission|inbox|msg-log|log)\.md$/.test(file),
      );
      go(after);
      for (const [file, content] of old) office.write(file, encode(content));
      office.restart().sync().expectProjected();
      expect([office.taken, office.reports]).toEqual([[], []]);
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) },
  );
});
