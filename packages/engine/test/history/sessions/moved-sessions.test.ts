import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ALWAYS } from "@escouade/engine/core";
import { decide, loadForgetter, lookOnce, onDisk, workRefiner } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { afterEach, expect, test, vi } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { Home } from "../../support/home.ts";
import { elsewhere, exported, imported } from "../../support/journals.ts";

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

function thereAndBack(session, other, home) {
  inFolder(session.builtIn("cd"), other).type("see ZEBRA");
  session
    .ask("Write", { file_path: join(other, "ZEBRA.md"), content: "" })
    .result()
    .reply("ZEBRA is written.");
  return inFolder(session.builtIn("cd"), home.project).type("back").reply("Home again.");
}

const digestIn = async (home, folder) =>
  (await home.run(Effect.provide(workRefiner(undefined, ALWAYS).task(folder), onDisk))).prompt;

test("refine work gives each project the words of its own turns", async () => {
  const { home, other } = twoProjects(thereAndBack);
  const first = await digestIn(home, home.project);
  expect(first).toContain(" person: back\n agent: Home again.");
  expect(first).not.toContain("ZEBRA");
  const second = await digestIn(home, other);
  expect(second).toMatch(/ person: see ZEBRA\n.*\n agent: ZEBRA is written\./);
  expect(second).not.toMatch(/Home again|look here/);
});

test("an export of one project holds nothing of the other", async () => {
  const { home, other, session } = twoProjects(thereAndBack);
  const { file } = await exported(home, { folder: home.project });
  expect(readFileSync(file, "utf8")).not.toMatch(/ZEBRA|blog/);
  expect(readFileSync((await exported(home, { folder: other })).file, "utf8")).not.toContain(session.id);
  const copy = Object.assign(elsewhere(home), { adapters: [] });
  await imported(copy, file);
  expect((await copy.replay({ all: true })).sessions).toMatchObject([{ id: session.id, turns: 2, requests: 2 }]);
});

test("an export of either project warns that it lacks the turns after a move, and a whole one does not", async () => {
  const { home, other } = twoProjects(movedOnce);
  const warning =
    "Turns after a move between projects were left out (1 session). To keep them, export without --project.";
  for (const folder of [home.project, other]) expect((await exported(home, { folder })).warnings).toEqual([warning]);
  expect((await exported(home)).warnings).toEqual([]);
});

test.each(["out of", "into"])("a move %s a private project leaves nothing to export or refine", async (way) => {
  const { home, other, session } = twoProjects(thereAndBack);
  const [closed, open] = way === "into" ? [other, home.project] : [home.project, other];
  home.configure(`private:\n  - ${closed}\n`);
  for (const request of [{}, { folder: open }])
    expect(readFileSync((await exported(home, request)).file, "utf8")).not.toContain(session.id);
  await expect(digestIn(home, open)).rejects.toThrow("no turn to refine");
  const { file } = await exported(home, { folder: open, withPrivate: true });
  expect(readFileSync(file, "utf8")).not.toContain(closed);
});
