import { join } from "node:path";
import { decide, loadForgetter, lookOnce, onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { afterEach, expect, test, vi } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { Home } from "../../support/home.ts";

afterEach(() => vi.useRealTimers());

const inFolder = (session, cwd) => Object.assign(session, { cwd });

/** One request in the shop, then what the script does with another repository. */
function twoProjects(script) {
  const home = new Home({ ".git/HEAD": "" });
  const other = putAll(join(home.path, "blog"), { ".git/HEAD": "" });
  const session = home.session().type("look here").reply();
  script(session, other, home).save();
  const requests = async (request) =>
    (await home.replay(request)).sessions.map(({ id, requests: count }) => `${id.replace(session.id, "id")}:${count}`);
  return { home, other, session, requests };
}

const movedOnce = (session, other) => inFolder(session.builtIn("cd"), other).type("work").reply().type("more").reply();

test("each project pays for its own turns of a session that was moved, and the agent is in the last", async () => {
  const { home, other, session, requests } = twoProjects(movedOnce);
  expect(await requests()).toEqual(["id:1"]);
  expect(await requests({ folder: other })).toEqual(["id~2:2"]);
  expect((await home.replay({ all: true })).totals.requests).toBe(3);
  const agentsIn = async (folder) => {
    const { board } = await home.run(Effect.provide(lookOnce({ folder, all: false, audience: "person" }), onDisk));
    return board.agents.map(({ id }) => id);
  };
  expect([await agentsIn(home.project), await agentsIn(other)]).toEqual([[], [session.id]]);
});

test("the turns after a move back are the first project's again", async () => {
  const { other, requests } = twoProjects((session, folder, home) =>
    inFolder(movedOnce(session, folder).builtIn("cd"), home.project).type("back").reply(),
  );
  expect([await requests(), await requests({ folder: other })]).toEqual([["id:2"], ["id~2:2"]]);
});

test.each([
  ["ends", (session) => session.reply()],
  ["is interrupted", (session) => session.interrupt()],
])("a shell's cd moves no session, when its turn %s there", async (_, end) => {
  const { other, requests } = twoProjects((session, folder) =>
    end(inFolder(session.type("peek").ask("Bash", { command: "cd ../blog" }), folder).result())
      .type("go on")
      .reply(),
  );
  expect([(await requests()).length, await requests({ folder: other })]).toEqual([1, []]);
});

test("a move out of a private project shows nothing in the next", async () => {
  const { home, other, requests } = twoProjects(movedOnce);
  home.configure(`private:\n  - ${home.project}\n`);
  expect([
    await requests(),
    await requests({ folder: other }),
    await requests({ folder: home.path, all: true }),
  ]).toEqual([["id:3"], [], []]);
});

test("a move into a private project shows only there", async () => {
  const { home, other, requests } = twoProjects(movedOnce);
  home.configure(`private:\n  - ${other}\n`);
  expect([
    await requests(),
    await requests({ folder: other }),
    await requests({ folder: home.path, all: true }),
  ]).toEqual([[], ["id~2:2"], []]);
});

test("a project's cap counts only the turns that a moved session had in it, from its first prompt there", async () => {
  const DOLLAR = { tokens: { input: 0, cacheRead: 0, output: 1e6 }, model: "dollar" };
  const { home, other, session } = twoProjects((one) => one.type("spend").reply("Done.", DOLLAR).builtIn("cd"));
  home.configure("prices: { dollar: { input: 0, output: 1 } }");
  const refusal = async () => {
    const at = session.at + 1000;
    vi.setSystemTime(at);
    const moves = [{ type: "turn-started", key: `prompt ${at}`, at, line: 0, origin: "person" }];
    const attempt = {
      project: other,
      brakes: { day: 0.5 },
      harness: "claude",
      session: session.id,
      cwd: other,
      at,
      moves,
    };
    const reasons = [];
    const announce = async ({ reason }) => reasons.push(reason) > 0;
    await home.run(Effect.provide(decide(attempt, announce), onDisk));
    return reasons[0];
  };
  expect(await refusal()).toBeUndefined();
  inFolder(session, other).type("spend here").reply("Done.", DOLLAR).save();
  expect(await refusal()).toContain("$1.00");
});

test("forgetting either project erases a moved session from both", async () => {
  const { home, other, requests } = twoProjects(movedOnce);
  await home.run((await loadForgetter()).forget(other, undefined));
  expect(await requests({ all: true })).toEqual([]);
});
