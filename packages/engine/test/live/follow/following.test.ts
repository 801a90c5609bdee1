// Following a history as it grows ends where replaying it does. SEED and RUNS choose other histories.
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { grow, history, holds, script, scripted } from "../../support/histories.ts";
import { asking, DAY, HOUR, Home, MINUTE } from "../../support/home.ts";

afterEach(() => vi.useRealTimers());

const everyone = ({ agents }) => agents(undefined, () => true);
const summaryOf = (id) => (questions) => questions.agent(id, undefined);
const asReplayed = ({ visits }) => visits.map(({ pass: _pass, back: _back, ...stay }) => stay);

/** Keeps the clock near what has been written, since a time that is days ahead counts as none. */
function catchUpWith(text) {
  const times = text.match(/(?<="timestamp":")[^"]+Z/g) ?? [];
  vi.setSystemTime(Math.max(Date.now(), ...times.map((time) => Date.parse(time) - 20 * HOUR)));
}

function write(entry, length) {
  grow(entry, length);
  catchUpWith(entry.bytes.toString("utf8", 0, entry.at));
}

test("a follower that saw the files grow in any chunks shows what one that reads them whole does", async () => {
  const chunk = fc.tuple(fc.nat(), fc.nat(6000), fc.constantFrom(0, MINUTE, 2 * HOUR, 2 * DAY));
  await holds(history, fc.array(chunk, { maxLength: 10, size: "max" }), async (sessions, chunks) => {
    vi.setSystemTime(START);
    const home = new Home();
    const { files } = scripted(home, sessions);
    for (const entry of files) if (entry.path.endsWith(".meta.json")) grow(entry);
    const follower = await asking(home);
    const newcomer = await asking(home, { fresh: true });
    for (const [which, length, pause] of chunks) {
      vi.setSystemTime(Date.now() + pause);
      write(files[which % files.length], length);
      await follower.ask(everyone);
    }
    for (const entry of files) write(entry);

    const followed = await follower.ask(everyone);
    expect(followed).toEqual(await newcomer.ask(everyone));
    const replayed = await home.replay({ fresh: true });
    expect(Object.fromEntries(followed.agents.map((agent) => [agent.view.id, asReplayed(agent)]))).toEqual(
      Object.fromEntries(replayed.sessions.map(({ id, stays }) => [id, stays])),
    );
    await Promise.all([follower.close(), newcomer.close()]);
  });
});

test("one agent's stays, folded with only the runs that it can touch, are those of the whole history", async () => {
  const spread = fc.tuple(script, fc.constantFrom(0, 1, 2, 100, 400)).map(([one, gap]) => ({ ...one, gap }));
  await fc.assert(
    fc.asyncProperty(
      fc.array(spread, { minLength: 3, maxLength: 7 }),
      fc.array(fc.nat(), { minLength: 7, maxLength: 7 }),
      async (sessions, picks) => {
        let start = 0;
        const home = new Home();
        const timed = sessions.map((one) => ({ ...one, start: (start += one.gap) }));
        const written = scripted(home, timed).sessions;
        const follower = await asking(home);
        let replayed = [];
        vi.setSystemTime(START);
        for (const [index, session] of written.entries()) {
          // The past is settled for the sake of the oldest agent, just before the next one begins.
          vi.setSystemTime(Math.max(Date.now(), START + timed[index].start * HOUR));
          if (replayed.length > 0) await follower.ask(summaryOf(replayed[0].id));
          catchUpWith(session.save().files().join());
          replayed = (await home.replay()).sessions;
          for (const { id, stays } of [replayed.at(-1), replayed[picks[index] % replayed.length]].filter(Boolean))
            expect(asReplayed(await follower.ask(summaryOf(id)))).toEqual(stays);
        }
        await follower.close();
      },
    ),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 2) },
  );
});

test("a return is counted across sessions that were settled before it", async () => {
  const home = new Home();
  home
    .session({ at: START - 30 * DAY })
    .play("/scope other work", "/build", "/check")
    .save();
  home.session().play("/scope gift wrap", "/build", "/check").save();
  home
    .session({ at: START + 5 * DAY })
    .play("/build", "/check")
    .save();
  const last = home
    .session({ at: START + 10 * DAY })
    .play("hello")
    .save();
  vi.setSystemTime(last.at);
  const follower = await asking(home);
  expect((await follower.ask(summaryOf(last.id))).view.workflow).toBeNull();

  last.play("/build").save();
  expect((await follower.ask(summaryOf(last.id))).view.workflow).toMatchObject({
    step: "build",
    pass: 3,
    returned: { count: 2, max: 2 },
    runCostUsd: 0.01098,
  });
  await follower.close();
});

test("a piece that was left out of the settled past is taken up again by its branch", async () => {
  const home = new Home();
  const begin = (index, branch) => home.session({ at: START + index * HOUR, branch });
  begin(0, "feat/0").play("/design", "/build", "/check").save();
  const others = Array.from({ length: 40 }, (_, index) =>
    begin(index + 1, `feat/${index + 1}`)
      .play("/design")
      .save(),
  );
  const follower = await asking(home);
  vi.setSystemTime(START + 50 * HOUR);
  await follower.ask(summaryOf(others.at(-1).id));
  const { id } = begin(50, "feat/0").play("/build").save();
  const followed = asReplayed(await follower.ask(summaryOf(id)));
  expect(followed).toEqual((await home.replay()).sessions.at(-1).stays);
  expect(followed[0].return).toBe(true);
  await follower.close();
});

test("a session that lay in the future gets each of its times as it comes, with no restart", async () => {
  vi.setSystemTime(START);
  const home = new Home();
  const session = home.session({ at: START + 3 * DAY }).play("/scope");
  session
    .wait(3 * DAY)
    .play("/design")
    .save();
  const follower = await asking(home);
  const daysOfStays = async () => {
    const { agents } = await follower.ask(everyone);
    return agents[0].visits.map(({ startedAt }) => startedAt && Math.floor((new Date(startedAt) - START) / DAY));
  };
  expect(await daysOfStays()).toEqual([null, null]);
  vi.setSystemTime(START + 4 * DAY);
  expect((await daysOfStays())[0]).toBe(3);
  vi.setSystemTime(START + 7 * DAY);
  expect(await daysOfStays()).toEqual([3, 6]);
  await follower.close();
});
