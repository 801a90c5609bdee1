import { join } from "node:path";
import { lookOnce, onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { expect, test } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { Home } from "../../support/home.ts";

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
