// The lifecycle's invariants, over histories made at random. SEED and RUNS choose others.
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { START } from "../../adapters-claude/test/transcript.ts";
import { DAY, HOUR, Home, staysOf } from "./home.ts";

const BUCKETS = ["input", "output", "cacheRead", "cacheWrite"];
const tokens = fc.record(Object.fromEntries(BUCKETS.map((bucket) => [bucket, fc.integer({ min: 1, max: 5000 })])));
const door = fc.constantFrom("scope", "design", "build", "check", "commit");
const file = fc.constantFrom("a.js", "é.js", ".planning/PLAN.md", ".planning/CHECK.md");

const act = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      type: fc
        .tuple(door, fc.constantFrom("", " 1", " 2", " gift wrapping", " export orders"))
        .map(([name, args]) => `/${name}${args}`),
    }),
  },
  fc.record({ type: fc.constant("a question, déjà") }),
  {
    weight: 3,
    arbitrary: fc.record({
      reply: fc.constantFrom("Done.", "Which?"),
      tokens,
      model: fc.constantFrom(undefined, "claude-nova-9"),
    }),
  },
  fc.record({ skill: door }),
  fc.record({ write: file }),
  fc.record({ agent: fc.constantFrom("scout", "reviewer"), file, nested: fc.boolean(), background: fc.boolean() }),
  fc.record({ wait: fc.constantFrom(-3000, HOUR, 3 * DAY) }),
  fc.record({ plain: fc.constantFrom("interrupt", "fail", "notice", "total") }),
);

const history = fc.array(
  fc.record({
    acts: fc.array(act, { minLength: 1, maxLength: 16, size: "max" }),
    start: fc.nat(200),
    branch: fc.constantFrom("main", "fix"),
    fork: fc.option(fc.record({ of: fc.nat(), marked: fc.boolean() }), { freq: 2 }),
  }),
  { minLength: 1, maxLength: 4 },
);

function perform(session, step) {
  if (step.type) session.type(step.type);
  else if (step.skill) session.skill(step.skill);
  else if (step.write) session.write(step.write);
  else if (step.wait) session.wait(step.wait);
  else if (step.agent)
    session.agent(step.agent, (child) => (step.nested ? child.agent("worker") : child).write(step.file).reply(), step);
  else if (step.plain === "total") session.total(session.records.length, undefined, "claude-nova-9");
  else if (step.plain === "notice") session.notice(session.launched ?? { call: "none", agentId: "none" });
  else if (step.plain) session[step.plain]();
  else {
    // As in older versions, only the last line of a reply has its whole output count.
    const id = `msg_${session.id}_${session.records.length}`;
    session.request([{ type: "thinking" }], {
      id,
      model: step.model,
      tokens: { ...step.tokens, output: 1 },
      stop: null,
    });
    session.reply(step.reply, { id, model: step.model, tokens: step.tokens });
  }
}

/** Gives the history's files, and what the server billed, worked out from the script and not from the files. */
function scripted(home, sessions) {
  const written = [];
  const billed = new Map();
  for (const { acts, start, branch, fork } of sessions) {
    const session =
      (fork && written[fork.of % written.length]?.fork(fork)) || home.session({ at: START + start * HOUR, branch });
    const copied = session.records.length;
    for (const step of acts) perform(session, step);
    for (const { message } of [
      ...session.records.slice(copied),
      ...session.children.flatMap(({ records }) => records),
    ]) {
      if (message?.usage && message.model !== "<synthetic>") billed.set(message.id, message.usage);
    }
    written.push(session);
  }
  const sum = (field) => [...billed.values()].reduce((total, usage) => total + usage[field], 0);
  const total = {
    input: sum("input_tokens"),
    output: sum("output_tokens"),
    cacheRead: sum("cache_read_input_tokens"),
    cacheWrite: sum("cache_creation_input_tokens"),
  };
  return {
    files: written
      .flatMap((session) => session.files())
      .map(([path, text]) => ({ path, bytes: Buffer.from(text), at: 0 })),
    requests: billed.size,
    total,
  };
}

function grow(entry, length = entry.bytes.length) {
  mkdirSync(dirname(entry.path), { recursive: true });
  appendFileSync(entry.path, entry.bytes.subarray(entry.at, entry.at + length));
  entry.at = Math.min(entry.bytes.length, entry.at + length);
}

function laidOut(sessions) {
  const home = new Home();
  const script = scripted(home, sessions);
  for (const entry of script.files) grow(entry);
  return { home, ...script };
}

const sumOf = (parts) =>
  Object.fromEntries(
    BUCKETS.map((bucket) => [bucket, parts.reduce((sum, part) => sum + (part.tokens?.[bucket] ?? 0), 0)]),
  );
const holds = (...args) => fc.assert(fc.asyncProperty(...args));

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
  await holds(history, fc.constantFrom("day", "branch", "session"), async (sessions, by) => {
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
