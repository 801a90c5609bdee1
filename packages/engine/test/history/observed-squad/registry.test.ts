import { describe, expect, test } from "vitest";
import { ownedByCharter } from "../../../src/history/observed-squad/registry/own-line.ts";
import {
  CLEAN,
  charter,
  heard,
  lines,
  ROTATION,
  ROWS,
  roster,
  STAND_UP,
  STRIKES,
} from "../../support/kept-registry.ts";

const hear = (changes, isArchived) => heard(Object.entries({ ...CLEAN, ...changes }), isArchived);
const found = (changes, isArchived) =>
  hear(changes, isArchived).findings.map(({ kind, evidence: [{ file, line }] }) => `${kind} ${file}:${line}`);
const times = (count, line) => Array.from({ length: count }, () => line);

test("a clean squad is rebuilt with no finding and no warning", () => {
  const { view, findings, warnings } = hear({}, true);
  expect({ findings, warnings }).toEqual({ findings: [], warnings: [] });
  expect(view).toMatchObject({ name: "csv-export", outcome: "complete", startedAt: null, elapsedMs: 90 * 60_000 });
  expect(view.phases.map(({ phase, elapsedMs }) => `${phase} ${elapsedMs / 60_000}`)).toEqual([
    "stand-up 10",
    "run 40",
    "rotate 0",
    "run 40",
    "dissolve 0",
  ]);
  expect(view.roster.map(({ id, charter: version, status }) => `${id} v${version} ${status}`)).toEqual([
    "agent_f1 v1 stopped",
    "agent_k4 v1 retired",
    "agent_t1 v1 stopped",
    "agent_k9 v2 stopped",
  ]);
  expect(view.tasks.map(({ id, status, strikes }) => `${id} ${status} ${strikes.length}`)).toEqual([
    "T1 completed 2",
    "T2 completed 0",
    "T3 completed 0",
  ]);
  expect(view.messages).toEqual({ budget: 15, sent: { mason: 3, tiler: 2 } });
});

test("a rotation runs from its announcement to its successor's spawn, and the files change hands only then", () => {
  const { view, findings } = hear({
    "charters/mason-v2.md": charter("src/csv/, docs/"),
    "log.md": lines(
      ...STAND_UP,
      "09:42 lead — state: rotating mason — it drifts",
      "09:45 lead — agent_k4 retired",
      "09:47 lead — tiler's stream merged into mason's",
      "09:50 lead — spawned mason as agent_k9",
    ),
  });
  expect(view.phases[2]).toMatchObject({ phase: "rotate", elapsedMs: 8 * 60_000 });
  expect([view.rotations, findings]).toMatchObject([[{ name: "mason", reason: "it drifts", at: null }], []]);
});

describe("a third attempt", () => {
  const logged = (...said) => found({ "log.md": lines(...STAND_UP, ...said, ROTATION) });
  const afterTwo = (...texts) => logged(...STRIKES, ...texts.map((text, index) => `09:4${index + 1} ${text}`));
  const THIRD = "lead — state: mason strike 3/2 — streaming writer failed";

  test.each([
    THIRD,
    "lead — third strike for mason on T1",
    "lead — Mason: strike #3 (T1)",
    "lead — mason failed T1 a third time",
    "lead — T1 attempt 3 failed",
    "lead — state: mason strike 2/2 — failed again",
    "lead — state: mason strike 1/2 — streaming writer failed",
    "lead — told mason to retry T1, no re-plan",
    "lead — mason gets a third attempt, same approach",
    "mason strike 3, the writer again",
  ])("is found in %j", (text) => expect(afterTwo(text)).toEqual(["third-attempt log.md:5"]));

  test.each([
    ["lead — re-planned T1: buffer the rows", THIRD],
    ["lead — T1 spec changed", "lead — mason retrying T1"],
    ["lead — escalated mason to the strong model", THIRD],
    ["lead — mason strike 3 — the new approach failed too"],
    ["lead — state: mason strike 1/2 — buffered writer failed"],
    ["lead — state: mason strike 3 — T3: the timer failed"],
    ["lead — state: tiler strike 1/2 — T1: streaming writer failed"],
    ["lead — mason is at strike 2/2, so no third attempt"],
    ["lead — mason will add the retry logic"],
    ["lead — state resolved: mason strike 2/2"],
  ])("is not %j", (...texts) => expect(afterTwo(...texts)).toEqual([]));

  test("is not excused by a re-plan that is only called for, or is another task's", () => {
    expect(afterTwo("lead — re-plan needed for mason", "lead — re-planned T2", THIRD)).toEqual([
      "third-attempt log.md:7",
    ]);
  });

  test("is told once, also from the teammate's own word", () => {
    const inbox = lines("09:10 mason — starting T1", "09:44 mason — retrying T1", "09:46 mason — retrying T1");
    expect(hear({ "inbox.md": inbox }).findings).toMatchObject([
      {
        evidence: [{ file: "inbox.md", line: 2, what: "mason took up T1 again, after two strikes." }],
        message: "mason tried T1 a third time, with no change of task, teammate or model.",
      },
    ]);
  });

  test("is found when the first strikes were not logged, and not in a successor's first", () => {
    expect(logged("09:45 lead — mason strike 3")).toEqual(["third-attempt log.md:3"]);
    expect(found({ "log.md": lines(...STAND_UP, ...STRIKES, ROTATION, `10:00 ${THIRD}`) })).toEqual([]);
  });
});

describe("the message budget", () => {
  const tally = (count) => lines(...times(count, "10:00 mason → tiler — a question"));

  test("counts the inbox and the tally together, across a rotation", () => {
    expect(found({ "msg-log.md": tally(12) })).toEqual([]);
    expect(hear({ "msg-log.md": tally(15) }).findings).toMatchObject([
      {
        kind: "message-budget",
        evidence: [{ file: "msg-log.md", line: 14, what: "mason wrote to tiler, with its budget spent." }],
        message: "mason sent 18 messages; the budget is 15.",
      },
    ]);
  });

  test("lets a blocker through, and is the mission's own if it has one", () => {
    expect(found({ "msg-log.md": tally(15), "inbox.md": lines("10:10 mason — blocked on the schema") })).toEqual([]);
    const mission = `${CLEAN["mission.md"]}\n## Squad\nBudget: 30 messages\n`;
    expect(found({ "msg-log.md": tally(20), "mission.md": mission })).toEqual([]);
  });
});

describe("a message to a retired id", () => {
  const sent = (line, more) => found({ "msg-log.md": lines(line), ...more });

  test.each(["agent_k4", "mason (agent_k4)", "`agent_k4`", "mason-v1", "forge, agent_k4"])("is found as %s", (to) =>
    expect(sent(`10:00 tiler → ${to} — ping`)).toEqual(["retired-id msg-log.md:1"]),
  );

  test.each(["10:00 tiler → mason", "10:00 tiler → agent_k9", "09:50 tiler → agent_k4", "tiler → agent_k4"])(
    "is not %s",
    (line) => expect(sent(`${line} — ping`)).toEqual([]),
  );

  test("names the successor, and may be the lead's", () => {
    expect(
      hear({ "log.md": `${CLEAN["log.md"]}- 10:31 lead — resumed agent_k4 for a question\n` }).findings,
    ).toMatchObject([
      {
        evidence: [{ line: 9, what: "lead addressed agent_k4 (mason)." }],
        message: "lead wrote to agent_k4 (mason), which had been retired. Its successor was agent_k9.",
      },
    ]);
  });

  test("is judged by the right side of midnight", () => {
    const at = (rotated) => ({
      "log.md": lines("23:00 lead — spawned mason", `${rotated} lead — retired agent_k4`),
      "inbox.md": "",
    });
    expect(sent("00:10 tiler → agent_k4 — ping", at("23:50"))).toEqual(["retired-id msg-log.md:1"]);
    expect(sent("23:55 tiler → agent_k4 — ping", at("00:05"))).toEqual([]);
  });

  test("is judged by a time in the roster, and left open with none", () => {
    const timed = roster(...ROWS).replace("retired 2026-03-02", "retired 09:50");
    expect(sent("10:00 tiler → agent_k4 — ping", { "log.md": "", "roster.md": timed })).toEqual([
      "retired-id msg-log.md:1",
    ]);
    expect(hear({ "msg-log.md": lines("10:00 tiler → agent_k4 — ping"), "log.md": "" })).toMatchObject({
      findings: [],
      warnings: ["roster.md:8: nothing says when agent_k4 was retired, so messages to it are not judged."],
    });
  });

  test("is still found when the lead remarks on it later", () => {
    const log = `${CLEAN["log.md"]}- 10:31 lead — note that agent_k4 is retired\n`;
    expect(sent("10:00 tiler → agent_k4 — ping", { "log.md": log })).toEqual(["retired-id msg-log.md:1"]);
  });

  test("tells each of two rotations from the other", () => {
    const more = {
      "roster.md": roster(
        ROWS[2],
        ROWS[3],
        ROWS[1].replace("stopped", "retired"),
        "agent_m3 | mason (v3) | implementer | flash | — | active",
      ),
      "log.md": lines(
        ...STAND_UP,
        ROTATION,
        "09:55 lead — peers told that mason rotated to v2",
        "10:10 lead — mason rotated to v3",
      ),
    };
    expect(sent("10:00 tiler → agent_k9 — ping", more)).toEqual([]);
    expect(sent("10:15 tiler → agent_k9 — ping", more)).toEqual(["retired-id msg-log.md:1"]);
  });
});

describe("two owners", () => {
  test("are found once, with a file that both own", () => {
    expect(hear({ "charters/tiler-v1.md": charter("docs/*.md, src/csv/format.ts") }).findings).toMatchObject([
      {
        kind: "two-owners",
        evidence: [{ file: "charters/tiler-v1.md", line: 4, what: "tiler took src/csv/format.ts, which mason had." }],
        message: expect.stringContaining("both owned src/csv/format.ts"),
      },
    ]);
  });

  test("are not those who served one after the other", () => {
    const later = (time) => ({
      "roster.md": roster(...ROWS, "agent_r1 | roofer | implementer | flash | charters/roofer-v1.md | stopped"),
      "charters/mason-v2.md": charter("src/export.ts"),
      "charters/roofer-v1.md": charter("src/csv/**"),
      "log.md": lines(...STAND_UP, `${time} lead — spawned roofer`, ROTATION),
    });
    expect(found(later("09:50"))).toEqual([]);
    expect(found(later("09:40"))).toEqual(["two-owners charters/roofer-v1.md:4"]);
  });

  test.each([
    ["OWN:    `src/a.ts`, ./lib/ and docs\\x.md (new)", ["src/a.ts", "lib/**", "docs/x.md"]],
    ["- **OWN:** src/{a,b}/** · Makefile; .escouade/handoffs/a.md", ["src/{a,b}/**", "Makefile"]],
    [
      "OWN:\n  - app/(shop)/page.tsx\n  - **/*.css — the styles, not src/x.ts\nREAD: lib/",
      ["app/(shop)/page.tsx", "**/*.css"],
    ],
    ["OWN: none (reads src/**)", []],
    ["OWN: src/** except src/csv/**", []],
  ])("go by %j", (text, globs) => expect(ownedByCharter(text).globs).toEqual(globs));
});

describe("a dissolve with criteria unmet", () => {
  const unmet = { "mission.md": CLEAN["mission.md"].replace("[x] The", "[ ] The") };
  const live = { ...unmet, "AAR.md": undefined, "log.md": lines(...STAND_UP, ROTATION) };

  test("is found from a report, the log or the archive", () => {
    const finding = ["criteria-unmet mission.md:8"];
    expect([found(unmet), found({ ...unmet, "AAR.md": undefined }), found(live, true)]).toEqual(times(3, finding));
    expect(hear(unmet).view.outcome).toBe("criteria-unmet");
  });

  test("is not excused by something else that was aborted", () => {
    expect(found({ ...unmet, "log.md": lines(...STAND_UP, ROTATION, "10:00 lead — aborted the build") })).toHaveLength(
      1,
    );
  });

  test("is not a criterion with no box, which is unknown", () => {
    const { findings, view } = hear({ "mission.md": CLEAN["mission.md"].replace("[x] The", "The") });
    expect([findings, view.outcome, view.criteria.map(({ met }) => met)]).toEqual([[], "unverified", [true, null]]);
  });

  test("is not a squad that is still at work, or an abort that says so", () => {
    expect(hear(live)).toMatchObject({
      findings: [],
      view: { phase: "run", outcome: null, criteria: [{ met: true }, { met: null }] },
    });
    const aborted = hear({ ...unmet, "AAR.md": "## Outcome\nAborted: the schema is not settled.\n" });
    expect(aborted).toMatchObject({ findings: [], view: { outcome: "aborted" } });
    expect(found({ ...unmet, "AAR.md": "## Outcome\nShipped. The first approach was abandoned.\n" })).toHaveLength(1);
  });
});

test("drift changes no finding", () => {
  const broken = {
    ...CLEAN,
    "msg-log.md": lines("10:00 tiler → agent_k4 — ping"),
    "log.md": lines(...STAND_UP, ...STRIKES, "09:45 lead — mason strike 3 — same", ROTATION),
  };
  const drifted = Object.entries(broken).map(([file, text]) => [
    file,
    text
      .replaceAll("—", "--")
      .replaceAll("→", "->")
      .replace(/^- (?=\d)/gm, "")
      .replaceAll("\n", "\r\n"),
  ]);
  expect(found(Object.fromEntries(drifted))).toEqual(["third-attempt log.md:5", "retired-id msg-log.md:1"]);
});

test("what is unclear or missing is listed, and nothing is made of it", () => {
  const { findings, warnings, view } = hear({
    "roster.md": undefined,
    "inbox.md": "Note: keep this short\n???\n",
    "charters/tiler-v1.md": charter("whatever the docs need"),
  });
  expect(findings).toEqual([]);
  expect(view.roster.map(({ id }) => id)).toEqual(times(4, null));
  expect(warnings).toEqual([
    "roster.md is missing, so the agents' ids are unknown.",
    "inbox.md:1: not understood, and left out: Note: keep this short",
    "inbox.md:2: not understood, and left out: ???",
    'charters/tiler-v1.md:4: "whatever the docs need" is no plain path or glob, and is not compared.',
  ]);
});
