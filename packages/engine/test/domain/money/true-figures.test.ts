// Input that once gave a wrong figure without a word, or left a person's words in the journal.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put, putAll } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { DAY, HOUR, Home, MINUTE, replayed } from "../../support/home.ts";

const ago = (ms) => Date.now() - ms;
const since = (ms) => ({ window: { since: ago(ms), until: Number.POSITIVE_INFINITY } });

test.each([
  ["no-break spaces", (words) => words.replaceAll(" ", "\u00a0")],
  ["narrow spaces", (words) => words.replaceAll(" ", "\u202f")],
  ["entities", (words) => words.replaceAll(" ", "&nbsp;")],
  ["invisible characters", (words) => [...words].join("\u200b\u00ad\u200d")],
])("a return and its maximum are read through %s", async (_, spoil) => {
  const play = (session) => session.play("/scope cart", "/design", ..."/build /check ".repeat(5).trim().split(" "));
  const files = Object.entries(SHOP).map(([path, text]) => [path, text.replace(/at most \d|go back to/gi, spoil)]);
  expect(Object.fromEntries(files)).not.toEqual(SHOP);
  const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);
  const kinds = kindsOf(await replayed(play, Object.fromEntries(files)));
  expect(kinds).toContain("return-over-max");
  expect(kinds).toEqual(kindsOf(await replayed(play)));
});

test("counts that are written as text cost what numbers do", async () => {
  const usage = { input_tokens: "10", output_tokens: " 100", cache_read_input_tokens: "1000" };
  const { totals, warnings } = await replayed((session) => session.type("Go").reply("Done.", { usage }));
  expect([totals.costUsd, warnings]).toEqual([0.00183, []]);
});

test.each(["many", "1.000", -5, 1.5, {}])("a count of %j is reported, and gives no price", async (output_tokens) => {
  const { totals, warnings } = await replayed((session) =>
    session.type("Go").reply("Done.", { usage: { output_tokens } }),
  );
  expect(totals).toMatchObject({ requests: 1, unpricedRequests: 1, costUsd: null });
  expect(warnings[0]).toMatch(/^A token count of 1 request in .*\.jsonl cannot be read \(from line 2\)/);
});

test("a session dated years ahead counts in totals, and is not the last, today's or working", async () => {
  const home = new Home();
  home
    .session({ at: ago(-3650 * DAY) })
    .play("Go")
    .type("Go on")
    .save();
  const { id } = home
    .session({ at: ago(MINUTE) })
    .play("Go")
    .save();
  const whole = await home.replay();
  expect(whole.totals.costUsd).toBe(0.00366);
  expect(whole.warnings).toEqual([expect.stringContaining("which is in the future")]);
  for (const request of [{ target: "last" }, since(12 * HOUR)])
    expect((await home.replay(request)).sessions.map((session) => session.id)).toEqual([id]);
  expect(home.json(["agents"]).agents.map(({ status }) => status)).toEqual(["idle", "idle"]);
});

test("one misdated line leaves the rest of its session in the present", async () => {
  const home = new Home();
  home
    .session({ at: ago(MINUTE) })
    .play("Go")
    .wait(3650 * DAY)
    .play("Go")
    .wait(-3650 * DAY)
    .type("Go on")
    .save();
  expect((await home.replay(since(HOUR))).totals.requests).toBe(1);
  expect(home.json(["agents"]).agents.map(({ status }) => status)).toEqual(["working"]);
});

test.each([
  ["begins where the harness cuts", { age: 29 }, true],
  ["begins there, before the window", { age: 29, window: 7 }, false],
  ["began last week", { age: 6 }, false],
  ["is overdue and still there", { age: 60 }, false],
  ["is overdue and has gone since", { age: 60, isGone: true }, true],
  ["is kept for a year", { age: 29, days: 365 }, false],
  ["began last week, long after the first use", { age: 6, firstUse: 200 }, true],
  ["begins with the first use", { age: 29, firstUse: 29 }, false],
])("a window over a history that %s: %j", async (_, { age, window = 90, isGone, days, firstUse }, isCut) => {
  const home = new Home();
  const { path } = home
    .session({ at: ago(age * DAY) })
    .play("Go")
    .save();
  if (days) put(join(home.path, ".claude/settings.json"), JSON.stringify({ cleanupPeriodDays: days }));
  if (firstUse) put(join(home.path, ".claude.json"), JSON.stringify({ firstStartTime: new Date(ago(firstUse * DAY)) }));
  await home.replay();
  if (isGone) rmSync(path);
  const { warnings, coverage } = await home.replay(since(window * DAY));
  const sentence = expect.stringMatching(/probably incomplete: the saved history of Claude Code begins on/);
  const said = isCut ? [sentence] : [];
  expect([warnings, coverage.unanswered]).toEqual([said, said]);
});

test("what follows a /word is kept only if a file defines that word, in a transcript and in a hook", () => {
  const home = new Home();
  const cwd = join(home.project, "src");
  home.session({ cwd }).user("/checkout fails for marmalade").reply().user("/scope the cart").reply().save();
  for (const prompt of ["/checkout fails for marmalade", "/scope the till"]) {
    const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "hooked", cwd, prompt });
    home.escouade(["hook", "claude"], { input });
  }
  const { stdout } = home.escouade(["export"]);
  expect(stdout.match(/(?<="args":")[^"]*/g).toSorted()).toEqual(["the cart", "the till"]);
  expect(readFileSync(join(home.data, "journal.db"), "latin1")).not.toContain("marmalade");
});

test("what the first release kept after a /word is exported only for a door of its own project", () => {
  const home = new Home();
  const place = { at: ago(MINUTE), line: 0 };
  const facts = [
    { type: "session-seen", key: "old", cwd: home.project },
    ...Object.entries({ checkout: "marmalade", scope: "the cart" }).flatMap(([name, args]) => [
      { type: "turn-started", key: name, origin: "person" },
      { type: "command-invoked", key: name, name, args, guessed: true, by: "person" },
    ]),
  ];
  const lines = facts.map((fact) => `${JSON.stringify({ session: "old", observation: { ...fact, ...place } })}\n`);
  const elsewhere = [
    { type: "session-seen", key: "other", cwd: putAll(join(home.path, "other"), { "README.md": "" }) },
    { type: "turn-started", key: "other", origin: "person" },
    { type: "command-invoked", key: "other", name: "scope", args: "marmalade", guessed: true, by: "person" },
  ].map((fact) => `${JSON.stringify({ session: "other", observation: { ...fact, ...place } })}\n`);
  put(join(home.data, "spool/claude/2026-01-01.jsonl"), [...lines, ...elsewhere].join(""));
  for (const args of [["export"], ["replay", "old", "--turns", "--json"]]) {
    const { stdout } = home.escouade(args);
    expect([stdout.includes("the cart"), stdout.includes("marmalade")]).toEqual([true, false]);
  }
});
