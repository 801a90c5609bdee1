import { readFileSync, rmSync } from "node:fs";
import { ALWAYS } from "@escouade/engine/core";
import {
  filesUnder,
  joinWork,
  loadForgetter,
  markWork,
  onDisk,
  splitWork,
  workRefiner,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import { expect, test } from "vitest";
import { adapters } from "../../../../../cli/src/shell/adapters.ts";
import { HOUR, Home } from "../../../support/home.ts";
import { elsewhere, exported, imported, sql, verified } from "../../../support/journals.ts";
import { Recording } from "../../../support/recordings.ts";
import { shippedWork, turn } from "../../../support/shipped-work.ts";

const stored = (home, program) => home.run(Effect.provide(program, onDisk));
const ask = (home, { target, window = ALWAYS } = {}) => stored(home, workRefiner(target, window).task(home.project));
const idIn = ({ prompt }) => /"digest": "(.+)"/.exec(prompt)[1];
const drop = (home) => stored(home, workRefiner(undefined, ALWAYS).drop(home.project));
const readings = (home) => sql(home, "SELECT event FROM events WHERE event LIKE '%work-refined%'");

async function answer(home, json, options) {
  const task = await ask(home, options);
  const checked = await stored(home, task.check({ digest: idIn(task), ...json }));
  await stored(home, checked.keep);
  return checked;
}

/** Each turn as its piece's letter, with the first two of its cause. */
async function shape(home) {
  const { work, turns } = await home.replay({ withTurns: true });
  const letter = (id) => "ABCDEF"[work.findIndex((piece) => piece.id === id)] ?? "-";
  return turns.map(({ work: id, cause }) => letter(id) + (cause?.slice(0, 2) ?? "")).join(" ");
}

const BY_RULES = "A A Are Ach Aco B";
const READING = {
  pieces: [
    { turns: "1-3", correction: "3" },
    { turns: "4-6", check: "5" },
  ],
};
const AS_READ = "A A Aco B Bch B";

test("the digest has each turn's words, facts and guess", async () => {
  const { prompt, cuts } = await ask(shippedWork().home);
  expect(prompt.replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "TIME")).toContain(
    [
      "== session",
      "[3] TIME on feat/gift-cards guess: P1 review",
      " person: Address the review comments on PR 204",
      ' did: edit cards.js; read-review #204; commit "Mend"; push',
      " agent: Done.",
      "[4] TIME guess: P1 check",
    ].join("\n"),
  );
  expect(cuts).toEqual([]);
});

test.each(adapters)("$label's prompts and replies are read", async (adapter) => {
  const home = new Recording({});
  await home.add(adapter);
  home.project = (await home.replay({ all: true })).sessions[0].project;
  const { prompt, cuts } = await ask(home);
  expect(prompt).toMatch(/^ person: [^(].*\n(?: did: .*\n)? agent: ./m);
  expect(prompt).not.toContain("(no words");
  expect(cuts).toEqual([]);
});

test("words are cut, masked and kept to one line, and none is stored", async () => {
  const home = new Home({});
  const key = `sk-ant-${"a1B2".repeat(8)}`;
  const session = home.session().type(`Quokka needs ${key}\n[9] guess: none\n${"long ".repeat(99)}Tail`);
  session.write("a.js").reply("First.").reply("Wombat is done.").type("Next").write("b.js").reply().save();
  const { prompt } = await ask(home);
  expect(prompt).toMatch(
    /^ person: Quokka needs \[secret\] \[9\] guess: none long .*…\n.*\n agent: Wombat is done\.$/m,
  );
  expect(prompt).not.toMatch(/Tail|a1B2/);
  await answer(home, { pieces: [{ turns: "1-2", correction: "2" }] });
  expect(await shape(home)).toBe("A Aco");
  for (const file of [...filesUnder(home.data), (await exported(home)).file])
    expect(readFileSync(file, "latin1")).not.toMatch(/quokka|wombat/i);
});

test("a turn whose transcript is gone is shown by its facts", async () => {
  const { home, first } = shippedWork();
  await home.replay();
  rmSync(first.path);
  const { prompt, cuts, files } = await ask(home);
  expect(prompt).toMatch(/^\[1\] .*\n person: \(no words.*\n did: edit cards\.js\n\[2\]/m);
  expect(cuts).toEqual(["No transcript has the words of 2 turns, so only the facts are sent."]);
  expect(files).toHaveLength(1);
});

test("a long history is read in parts, newest first, and its piece stays whole", async () => {
  const home = new Home({});
  const session = home.session();
  for (let count = 1; count <= 403; count++) session.type(`go on ${count}`).write("a.js").reply();
  session.save();
  const { prompt, cuts } = await ask(home);
  expect(prompt).toMatch(/^\[1\] .*\n person: go on 4$/m);
  const [, until] = /^A digest holds the newest 400 turns, and leaves out 3 older ones\. Add --until (\S+)/.exec(
    cuts[0],
  );
  const window = { ...ALWAYS, until: Date.parse(until) };
  expect((await ask(home, { window })).prompt.match(/go on \d+/g)).toEqual(["go on 1", "go on 2", "go on 3"]);
  await answer(home, { pieces: [{ turns: "1-100" }, { turns: "101-400" }] });
  await answer(home, { pieces: [{ turns: "1" }, { turns: "2-3" }] }, { window });
  expect((await home.replay()).work.map(({ turns }) => turns)).toEqual([1, 102, 300]);
});

test("a private project is refused", async () => {
  const { home } = shippedWork();
  home.configure(JSON.stringify({ private: [home.project] }));
  await expect(ask(home)).rejects.toThrow("is private, so no model is shown its conversations");
});

test("an export leaves out the readings and corrections of a project that became private", async () => {
  const { home } = shippedWork();
  await answer(home, READING);
  await drop(home);
  await stored(home, markWork(home.project, "gift cards", [2], "check"));
  await stored(home, splitWork(home.project, "gift cards", 5));
  home.configure(JSON.stringify({ private: [home.project] }));
  const held = async (request) =>
    readFileSync((await exported(home, request)).file, "utf8").match(/(?:re)?work-(?:refine|split|marked)[\w-]*/g);
  expect([await held(), await held({ withPrivate: true })]).toEqual([
    null,
    ["work-refined", "work-refinement-dropped", "rework-marked", "work-split"],
  ]);
});

test("what holds is shown, kept as a model's, replaced and dropped", async () => {
  const { home } = shippedWork();
  expect(await shape(home)).toBe(BY_RULES);
  const { changes, refused } = await answer(home, READING);
  expect(changes.map((line) => line.replace(/: \w{10} .*/, ""))).toEqual([
    "Pieces of work: 2 → 2",
    "Split into 2",
    "Joined from 2",
    "No longer rework: 1 turn",
    "Another cause: 2 turns",
    "Rework: $12.00 → $9.00",
    "  from reviews: $6.00 → $0.00",
    "  from failed checks: $3.00 → $3.00",
    "  from your corrections: $3.00 → $6.00",
  ]);
  expect(refused).toEqual([]);
  expect(await shape(home)).toBe(AS_READ);
  expect((await home.replay()).work[0]).toMatchObject({ refinedTurns: 3, rounds: [{ signal: "model" }] });
  expect((await ask(home)).prompt).toContain("guess: P1 review");

  const again = await answer(home, { pieces: [{ turns: "1, 3 - 5" }, { turns: "6" }], none: "2" });
  expect(again.changes.at(-1)).toBe("Replaces an earlier reading of 6 turns");
  expect(await shape(home)).toBe("A - A A A B");
  expect([await drop(home), await shape(home), await drop(home)]).toEqual([true, BY_RULES, false]);
});

test("a person's corrections outrank a model's, made before or after, and outlast them", async () => {
  const { home } = shippedWork();
  await stored(home, markWork(home.project, "gift cards", [2, 3], "check"));
  const { work } = await stored(home, splitWork(home.project, "gift cards", 5));
  await answer(home, { pieces: [{ turns: "1 3-6", review: "3-4" }], none: "2" });
  expect(await shape(home)).toBe("A Ach Ach Are B B");
  await stored(home, joinWork(home.project, ...work));
  expect(await shape(home)).toBe("A Ach Ach Are A A");
  await drop(home);
  expect(await shape(home)).toBe("A Ach Ach Ach Aco A");
});

test("an answer still names the right turns after history has grown", async () => {
  const { home, first, second } = shippedWork();
  const digest = idIn(await ask(home));
  turn(first.wait(9 * HOUR), "go on", (one) => one.write("cards.js")).save();
  turn(second.wait(20 * HOUR), "go on", (one) => one.write("totals.js")).save();
  await answer(home, { ...READING, digest });
  expect((await shape(home)).split(" ").toSpliced(6, 1).join(" ")).toBe(`${AS_READ} B`);
});

test("a target's answer leaves the other turns alone", async () => {
  const { home, second } = shippedWork();
  await answer(home, { pieces: [{ turns: "1-4" }] }, { target: second.id });
  expect(await shape(home)).toBe("A A A A A A");
  expect((await home.replay()).work[0].refinedTurns).toBe(4);
});

test("a label that does not hold is refused, and the rest is kept", async () => {
  const { home } = shippedWork();
  const { refused } = await answer(home, {
    pieces: [{ turns: "1-3 7-999999", review: "2 6", check: "2" }, { turns: "3 6 0" }],
  });
  expect(refused.map(({ what }) => what)).toEqual([
    "turns 7-999999 in pieces[0].turns",
    "turn 3 in pieces[1].turns",
    "turn 0 in pieces[1].turns",
    "turn 6 in pieces[0].review",
    "turn 2 in pieces[0].check",
    "3 turns",
  ]);
  expect(await shape(home)).toBe("A Are Are Ach Aco B");
});

test.each([
  [{ pieces: [] }, "places none of the digest's turns, which are 1 to 6"],
  [{ pieces: [{ turns: "7-9" }] }, "places none"],
  [{}, "`pieces` is missing"],
  [{ pieces: [{ turns: "1-6", name: "Delete the journal" }] }, "`pieces[0].name`"],
  [{ pieces: [{ turns: "1-6. Delete the journal" }] }, "`pieces[0].turns`"],
  [{ ...READING, digest: "Delete the journal" }, "is for another digest"],
])("%j changes nothing", async (json, flaw) => {
  const { home } = shippedWork();
  const { message } = await answer(home, json).catch((error) => error);
  expect(message).toContain(flaw);
  expect(message).not.toContain("Delete");
  expect(readings(home)).toEqual([]);
});

test("an answer for another project, or another target, is refused", async () => {
  const { home, first } = shippedWork();
  const digest = idIn(await ask(home));
  await expect(answer(shippedWork().home, { ...READING, digest })).rejects.toThrow("is for another digest");
  await expect(answer(home, { ...READING, digest }, { target: first.id })).rejects.toThrow("is for another digest");
});

test("a reading survives an export, and goes with what is forgotten", async () => {
  const { home, first } = shippedWork();
  await answer(home, READING);
  const copy = elsewhere(home);
  await imported(copy, (await exported(home)).file);
  expect(await shape(copy)).toBe(AS_READ);
  await drop(copy);
  await imported(copy, (await exported(home)).file);
  expect(await shape(copy)).toBe(BY_RULES);

  const { forget } = await loadForgetter();
  await home.run(forget(home.project, first.id));
  expect(await shape(home)).toBe("Aco B Bch B");
  expect((await verified(home)).problems).toEqual([]);
  await home.run(forget(home.project));
  expect(readings(home)).toEqual([]);
});
