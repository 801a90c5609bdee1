// The lifecycle's invariants, over histories made at random. SEED and RUNS choose others.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { joinWork, markWork, onDisk, splitWork } from "@escouade/engine/runtime";
import { Effect } from "effect";
import fc from "fast-check";
import { expect, test } from "vitest";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { BUCKETS, grow, history, holds, laidOut, scripted } from "../../support/histories.ts";
import { HOUR, Home, staysOf } from "../../support/home.ts";

const sumOf = (parts) =>
  Object.fromEntries(
    BUCKETS.map((bucket) => [bucket, parts.reduce((sum, part) => sum + (part.tokens?.[bucket] ?? 0), 0)]),
  );

test("reading in any chunks, in any order of files, or twice, equals reading once", async () => {
  await holds(
    history,
    fc.array(fc.tuple(fc.nat(), fc.nat(6000)), { maxLength: 10, size: "max" }),
    async (sessions, chunks) => {
      const home = new Home();
      const { files } = scripted(home, sessions);
      // The harness writes these when it launches the sub-agent, before the first line of its transcript.
      for (const entry of files) if (entry.path.endsWith(".meta.json")) grow(entry);
      for (const [which, length] of chunks) {
        grow(files[which % files.length], length);
        await home.replay();
      }
      for (const entry of files) if (entry.at < entry.bytes.length) grow(entry);
      const once = await home.replay({ fresh: true });
      expect(await home.replay()).toEqual(once);
      expect(await home.replay()).toEqual(once);
    },
  );
});

test("stays partition the requests, and so does every other grouping", async () => {
  await holds(history, fc.constantFrom("day", "branch", "session", "work"), async (sessions, by) => {
    const { home, requests, total } = laidOut(sessions);
    const postmortem = await home.replay({ fresh: true, by });
    expect([postmortem.totals.requests, sumOf([postmortem.totals])]).toEqual([requests, total]);
    for (const parts of [staysOf(postmortem), postmortem.sessions, ...Object.values(postmortem.by)]) {
      expect(sumOf(parts)).toEqual(total);
      expect(parts.reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeCloseTo(postmortem.totals.costUsd ?? 0, 5);
    }
  });
});

test("the two sides of any instant add up to the whole", async () => {
  await holds(history, fc.nat(), fc.nat(20_000), async (sessions, which, offset) => {
    const { home, total } = laidOut(sessions);
    const edge = START + sessions[which % sessions.length].start * HOUR + offset;
    const whole = (await home.replay()).totals;
    const sides = [];
    for (const window of [
      { since: -Infinity, until: edge },
      { since: edge, until: Infinity },
    ])
      sides.push((await home.replay({ window })).totals);
    expect(sumOf(sides)).toEqual(total);
    for (const figure of ["activeMs", "turns", "returns"])
      expect([figure, sides[0][figure] + sides[1][figure]]).toEqual([figure, whole[figure] ?? 0]);
  });
});

test("a replay from snapshots equals one from the start of the journal", async () => {
  await holds(history, fc.nat(), async (sessions, which) => {
    const home = new Home();
    const { files } = scripted(home, sessions);
    const late = files[which % files.length];
    for (const entry of files) grow(entry, entry === late ? entry.bytes.length >> 1 : undefined);
    await home.replay();
    grow(late);
    const fromSnapshots = await home.replay();
    for (const path of [join(home.data, "snapshots.db"), join(home.path, ".claude")]) rmSync(path, { recursive: true });
    expect(await home.replay()).toEqual(fromSnapshots);
  });
});

test("each stay in a step is in one run, and only a return starts rework", async () => {
  await holds(history, async (sessions) => {
    const postmortem = await laidOut(sessions).home.replay({ fresh: true });
    const stays = new Map(staysOf(postmortem).map((stay) => [stay.id, stay]));
    const runs = postmortem.runs.map((run) => run.stays.map((id) => stays.get(id)).filter(({ step }) => step !== null));
    expect(
      runs
        .flat()
        .map(({ id }) => id)
        .sort(),
    ).toEqual(
      [...stays.values()]
        .filter(({ step }) => step !== null)
        .map(({ id }) => id)
        .sort(),
    );
    expect(
      runs.flatMap((run) => run.filter((stay, index) => stay.rework && !stay.return && !run[index - 1]?.rework)),
    ).toEqual([]);
    expect(
      [...stays.values()].filter(
        (stay) => (stay.return && !stay.rework) || (stay.rework && (stay.lap || stay.step === null)),
      ),
    ).toEqual([]);
    for (const session of postmortem.sessions)
      expect(session.stays.map(({ step }) => step ?? "-").join(" ")).not.toContain("- -");
  });
});

test("pieces partition the turns, and rework never exceeds the cost", async () => {
  const usd = (parts, name = "costUsd") => parts.reduce((sum, part) => sum + (part[name] ?? 0), 0);
  await holds(history, async (sessions) => {
    const { work, turns, causes, totals } = await laidOut(sessions).home.replay({ fresh: true, withTurns: true });
    expect(new Set(turns.map(({ id }) => id)).size).toBe(turns.length);
    expect(usd(turns)).toBeCloseTo(totals.costUsd ?? 0, 5);
    expect(turns.filter((turn) => turn.work !== null).length).toBe(usd(work, "turns"));
    for (const piece of work) {
      const own = turns.filter((turn) => turn.work === piece.id);
      expect([own.length, new Set(own.map(({ number }) => number)).size]).toEqual([piece.turns, piece.turns]);
      expect(usd(own)).toBeCloseTo(piece.costUsd ?? 0, 5);
      expect(piece.firstTryUsd + piece.reworkUsd).toBeCloseTo(piece.costUsd ?? 0, 5);
      expect(usd(piece.rounds)).toBeCloseTo(piece.reworkUsd ?? 0, 5);
      expect(Math.min(piece.firstTryUsd, piece.reworkUsd)).toBeGreaterThanOrEqual(0);
    }
    for (const sum of [usd(work, "reworkUsd"), usd(causes)]) expect(sum).toBeCloseTo(totals.reworkUsd ?? 0, 5);
  });
});

test("corrections outlast a new reading", async () => {
  const correction = fc.tuple(fc.constantFrom("split", "join", "mark"), fc.nat(), fc.nat());
  await holds(history, fc.array(correction, { minLength: 1, maxLength: 3 }), async (sessions, corrections) => {
    const { home } = laidOut(sessions);
    const turnsNow = async () => (await home.replay({ withTurns: true })).turns.filter(({ work }) => work !== null);
    const correct = (program) => home.run(Effect.provide(program, onDisk));
    let turns = await turnsNow();
    for (const [kind, ...picks] of turns.length > 0 ? corrections : []) {
      const [one, other] = picks.map((pick) => turns[pick % turns.length]);
      const now = ({ id }) => turns.find((turn) => turn.id === id);
      if (kind === "split" && one.number > 1) await correct(splitWork(home.project, one.work, one.number));
      if (kind === "join" && one.work !== other.work) await correct(joinWork(home.project, one.work, other.work));
      if (kind === "mark") await correct(markWork(home.project, one.work, [one.number], "check"));
      turns = await turnsNow();
      const wanted = { split: { number: 1 }, join: { work: now(other).work }, mark: { cause: "check" } };
      expect(now(one)).toMatchObject(wanted[kind]);
    }
    home.adapters = home.adapters.map((adapter) => ({ ...adapter, version: adapter.version + 1 }));
    expect(await turnsNow()).toEqual(turns);
  });
});
