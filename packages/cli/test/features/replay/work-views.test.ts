// What a person sees of pieces of work, in each form.
import { readFileSync } from "node:fs";
import { ALWAYS } from "@escouade/engine/core";
import { inMemory, listHistory, replay } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { describe, expect, test } from "vitest";
import { Home } from "../../../../engine/test/support/home.ts";
import { shippedWork, turn } from "../../../../engine/test/support/shipped-work.ts";
import { answersView } from "../../../src/features/replay/views/answers/answers.ts";
import { staysCsv, turnsCsv, workCsv } from "../../../src/features/replay/views/csv.ts";
import { markdownOf } from "../../../src/features/replay/views/markdown.ts";
import { replayView } from "../../../src/features/replay/views/replay.ts";

const SETTING = { screen: { width: 80, paint: (_, text) => text }, home: "/nowhere", isDemo: false, labels: new Map() };

const ask = (home, request) =>
  home.run(
    Effect.flatMap(listHistory, (listings) =>
      replay({ folder: home.project, all: false, window: ALWAYS, ...request }, listings),
    ).pipe(Effect.provide(inMemory)),
  );
/** Without what depends on the zone, the year or the ids. */
const plain = (lines) =>
  lines.map((line) =>
    line
      .replace(/\d+ Mar( \d{4})?( \d\d:\d\d)?/g, "WHEN")
      .replace(/escouade replay [\w-]+/, "OPEN")
      .replace(/ +█*$| +█+/g, "")
      .replace(/ +/g, " "),
  );
const shown = async (home, request = {}) =>
  plain(replayView(await ask(home, request), request.by, SETTING, request.withTurns));
const said = (result) => answersView(result, SETTING).join(" ").replace(/\s+/g, " ");
const rowsOf = ([head, ...lines], ...names) =>
  lines.map((line) => names.map((name) => line.trimEnd().split(",")[head.trimEnd().split(",").indexOf(name)]).join());

/** The same history, as it was read before the signals of rework were recorded. */
function withoutCues(home, isOld = () => true) {
  const [own] = home.adapters;
  const old = (facts) =>
    facts
      .filter((fact) => !/"read-(review|ci)"/.test(JSON.stringify(fact)))
      .map((fact) => ({ ...fact, cues: undefined }));
  const strip = ([id, facts]) => [id, isOld(id) ? old([...facts]) : facts];
  function* read(source, position, host) {
    for (const piece of own.read(source, position, host))
      yield { ...piece, observations: new Map([...piece.observations].map(strip)) };
  }
  home.adapters = [{ ...own, read }];
  return home;
}

describe("the overview", () => {
  test("leads with the work, says once that rework is inferred, and opens each piece", async () => {
    const { home } = shippedWork();
    const lines = replayView(await ask(home), undefined, SETTING);
    expect(plain(lines).slice(0, 12)).toEqual([
      "shop · 2 pieces of work in 2 sessions · claude · WHEN",
      expect.stringMatching(/^\$27\.00 and \d+ s of agent time\. \$12\.00 \(44%\) was rework\.$/),
      "",
      "rework came from rounds cost",
      "reviews 1 $6.00",
      "failed checks 1 $3.00",
      "your corrections 1 $3.00",
      expect.stringContaining("This rework is inferred"),
      "",
      "costliest work first try rework ended",
      "gift cards $12.00 $12.00 PR 204 merged OPEN",
      "fix/totals $3.00 no commit seen OPEN",
    ]);
    expect(lines.filter((line) => line.includes("inferred"))).toHaveLength(1);
    const [, target] = /^gift cards .*escouade replay (\w+)$/m.exec(lines.join("\n"));
    expect((await ask(home, { target })).subject.kind).toBe("work");
  });

  test.each([
    [[30.288, 30.057, 6.436], "$66.78", ["$30.29", "$30.06", "$6.43"]],
    [[3.004, 2.003, 1.002], "$6.01", ["$3.01", "$2.00", "$1.00"]],
    [[3.006, 2.003, 1.002], "$6.01", ["$3.01", "$2.00", "$1.00"]],
    [[1.008, 0.007, 0.006], "$1.02", ["$1.01", "$0.01", "<$0.01"]],
  ])("rounds rework of %j so that the rows add up to %s", async (costs, total, rows) => {
    const result = await ask(shippedWork().home);
    const { causes, totals } = result.postmortem;
    const postmortem = {
      ...result.postmortem,
      causes: causes.map((cause, index) => ({ ...cause, costUsd: costs[index] })),
      totals: { ...totals, reworkUsd: costs.reduce((sum, cost) => sum + cost) },
    };
    for (const lines of [
      replayView({ ...result, postmortem }, undefined, SETTING),
      markdownOf({ ...result, postmortem }, SETTING),
    ]) {
      const first = lines.findIndex((line) => /^(?:\| )?reviews/.test(line));
      expect(lines.slice(first, first + 3).map((line) => /<?\$[\d.]+/.exec(line)[0])).toEqual(rows);
      expect(lines.find((line) => line.includes("was rework"))).toContain(`${total} (`);
    }
  });

  test("gives a long name a second line, within 80 columns", async () => {
    const lines = replayView(
      await ask(shippedWork(`let buyers pay with ${"very ".repeat(12)}old cards`).home),
      undefined,
      SETTING,
    );
    expect(lines.join("\n")).toMatch(/^let buyers pay with .*merged .*\n {2}very very .*…$/m);
    expect(lines.filter((line) => line.length > 80 && !line.includes(".jsonl"))).toEqual([]);
  });

  test("never shows unknown rework as none", async () => {
    const lines = await shown(withoutCues(shippedWork().home));
    expect(lines[1]).toMatch(/Rework is unknown\.$/);
    expect(lines).toContain("gift cards $24.00 ? PR 204 merged OPEN");
    expect(lines.join(" ")).toContain("Rework is unknown for 6 turns ($27.00)");

    const { home, first } = shippedWork();
    withoutCues(home, (id) => id === first.id);
    const partly = await shown(home);
    expect(partly[1]).toMatch(/At least \$12\.00 was rework\.$/);
    expect(partly).toContain("gift cards $24.00 $12.00+ PR 204 merged OPEN");
    expect(await shown(home, { target: "gift cards" })).toContain("not known WHEN 1-2 ? $12.00");
  });

  test("does not call a workflow's returns inferred, and shows a lone run with its piece", async () => {
    const home = new Home();
    home.session({ branch: "feat/cart" }).play("/scope", "/design", "/build", "/check", "/build").save();
    const text = (await shown(home)).join("\n");
    expect(text).toMatch(/^work first try rework ended\nfeat\/cart .*OPEN$[^]*↩ build/m);
    expect(text).not.toContain("inferred");
  });

  test("says that the cost lacks a sub-agent's", async () => {
    const home = new Home({});
    const session = home
      .session()
      .type("Look around the shop")
      .ask("Agent", { subagent_type: "Explore", prompt: "Look" });
    session.result({ status: "completed", agentId: "a1" }).reply().save();
    const text = (await shown(home)).join(" ");
    expect(text).toMatch(/At least .*The cost is incomplete: sub-agents of 1 session/);
  });

  test("lists sessions and groups by their pieces' names", async () => {
    const { home } = shippedWork();
    const sessions = replayView(await ask(home, { by: "session", withTurns: true }), "session", SETTING);
    expect(sessions.filter((line) => line.startsWith("gift cards "))).toHaveLength(2);
    expect(await shown(home, { by: "work" })).toContain("fix/totals $3.00 no commit seen OPEN");
  });
});

describe("a piece", () => {
  const target = "gift cards";

  test("shows its first try, its rounds and its sessions", async () => {
    const lines = (await shown(shippedWork().home, { target })).map((line) => line.replace(/ \d+s /, " "));
    expect(lines.slice(3, 10)).toEqual([
      "5 turns in 2 sessions wrote 1 file, on feat/gift-cards. Ended: PR 204 merged.",
      "",
      "round began turns active cost",
      "first try WHEN 1-2 $12.00",
      "1. review WHEN 3 $6.00",
      "2. failed check WHEN 4 $3.00",
      "3. correction WHEN 5 $3.00",
    ]);
    expect(lines).toContain("WHEN feat/gift-cards 3-5 $12.00 OPEN");
  });

  test("numbers its turns", async () => {
    const { home, second } = shippedWork();
    const lines = await shown(home, { target, withTurns: true });
    expect(lines[6]).toBe(` 3 WHEN ${second.id.slice(0, 8)}:1 $6.00 review edit commit push`);
  });

  test("is explained by its own lines alone, and by what marked each round", async () => {
    const { home, second } = shippedWork();
    const paid = ({ postmortem: { explain } }) => [
      explain.lines.flatMap(({ costUsd }) => costUsd || []),
      explain.differenceUsd,
    ];
    const result = await ask(home, { target, figure: "cost" });
    expect(paid(result)).toEqual([[9, 3, 6, 3, 3], 0]);
    expect(paid(await ask(home, { figure: "rework" }))).toEqual([[6, 3, 3], 0]);
    const [, line] = new RegExp(`Round 3, correction: \\$3.00 in turn 5. ${second.path}:(\\d+) The prompt said`).exec(
      said(result),
    );
    expect(readFileSync(second.path, "utf8").split("\n")[line - 1]).toContain("still broken");
  });

  test("is compared with earlier ones, as the latest is where no workflow is declared", async () => {
    const result = await ask(shippedWork().home, { compare: true });
    const { work, compare } = result.postmortem;
    expect(compare).toMatchObject({
      run: null,
      work: work[1].id,
      earlier: [work[0].id],
      overall: { own: { costUsd: 3, reworkUsd: 0, rounds: 0 }, median: { costUsd: 24, reworkUsd: 12, rounds: 3 } },
    });
    expect(said(result)).toMatch(/their median \$24\.00 \w+ \$12\.00 3 With 1 earlier piece, there are too few/);
  });

  test("is held to a cap in dollars or in rounds, with no money listed twice", async () => {
    const caps = [
      { kind: "usd", amount: 15 },
      { kind: "rounds", amount: 1 },
    ];
    const { whatIf } = (await ask(shippedWork().home, { caps })).postmortem;
    const stopped = { kind: "work", name: target, costUsd: 24, stop: { spentUsd: 18, afterUsd: 6 } };
    const never = { kind: "work", costUsd: 3, verdict: "never" };
    expect(whatIf).toMatchObject([{ subjects: [stopped, never] }, { subjects: [stopped, never] }]);
  });

  test("stands for a run that is only a part of it", async () => {
    const home = new Home();
    const session = turn(home.session({ branch: "feat/cart" }), "Sketch a cart for the shop", (one) =>
      one.write("cart.js"),
    );
    turn(session, "/build", (one) => one.write("cart.js")).save();
    const { whatIf } = (await ask(home, { caps: [{ kind: "usd", amount: 100 }] })).postmortem;
    expect(whatIf[0].subjects).toMatchObject([{ kind: "work", costUsd: 6 }]);
  });

  test("is shown as it stood at an instant", async () => {
    const { home } = shippedWork();
    const { turns } = (await ask(home, { target })).postmortem;
    expect(said(await ask(home, { target, at: turns[3].endedAt }))).toContain(
      '"gift cards" had come to turn 4, in round 2 (failed check), and spent $21.00, $9.00 of it on rework.',
    );
  });
});

describe("the other forms", () => {
  test("Markdown has the causes and the work, or one piece's rounds, with names as text", async () => {
    const { home } = shippedWork("<b>cards|@all");
    const whole = markdownOf(await ask(home), SETTING);
    expect(whole).toContain("| reviews | 1 | $6.00 |");
    expect(whole).toContain("| \\<b\\>cards\\|@&#8288;all | $12.00 | $12.00 | $24.00 | PR 204 merged |");
    expect(markdownOf(await ask(home, { target: "cards|" }), SETTING).join("\n")).toMatch(
      /\| 2\\\. failed check \| 4 \| \w+ \| \$3.00 \|/,
    );
  });

  test("CSV has a row for each stay, piece or turn", async () => {
    const result = await ask(shippedWork("=cards").home, { withTurns: true, withStayWork: true });
    expect(staysCsv(result)[0]).toMatch(/,unpricedRequests,subagents,work,workName,reworkUsd,causes\r$/);
    expect(rowsOf(staysCsv(result), "workName", "costUsd", "reworkUsd", "causes")).toEqual([
      "'=cards,12,0,",
      "'=cards,15,12,review check correction",
    ]);
    expect(rowsOf(workCsv(result), "name", "delivered", "firstTryUsd", "reworkUsd", "rounds", "checkRounds")).toEqual([
      "'=cards,merged,12,12,3,1",
      "fix/totals,,3,0,0,0",
    ]);
    expect(rowsOf(turnsCsv(result), "number", "cause").join(" ")).toBe("1, 2, 3,review 4,check 5,correction 1,");
  });

  test("CSV leaves unknown rework empty", async () => {
    const result = await ask(withoutCues(shippedWork().home), { withStayWork: true });
    expect(rowsOf(staysCsv(result), "reworkUsd")).toEqual(["", ""]);
    expect(rowsOf(workCsv(result), "reworkUsd", "rounds", "reworkUnknownUsd")).toEqual([",,24", ",,3"]);
  });
});
