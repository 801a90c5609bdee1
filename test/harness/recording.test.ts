// What a real harness did reaches `replay` through its transcripts and through its hooks, and counts once.
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { HARNESSES } from "./rig/harnesses.ts";
import { delegate, shell, skill, stall } from "./rig/model/script.ts";
import { DONE, installedShop, openShop, ways } from "./shop.ts";

const WAY = "design build check build^";

/** Both ways through a door, a failure, a sub-agent and a return, with the session resumed at each turn. */
async function work(agent) {
  await agent.type("design", shell("true"), skill("build"), shell("false"), DONE);
  await agent.type("check", delegate("Review it", shell("true"), DONE), DONE);
  await agent.type("build", DONE);
}

function expectTheWork(replay, { session, harness }) {
  expect(replay.sessions).toMatchObject([{ id: session, harness: harness.name, turns: 3 }]);
  expect(ways(replay)).toEqual([WAY]);
  expect(replay.sessions[0].stays.map(({ subagents }) => subagents.length)).toEqual([0, 0, 1, 0]);
}

describe.for(HARNESSES)("$program", (harness) => {
  test("the transcripts alone give the steps, and the tokens that were billed", async () => {
    const { agent, model, escouade } = await openShop(harness);
    await work(agent);
    const replay = await escouade.json(["replay"]);
    expectTheWork(replay, agent);
    expect([replay.totals.tokens, replay.warnings]).toEqual([model.billed, []]);
  });

  test("the hooks alone give the same steps, and with the transcripts nothing counts twice", async () => {
    const { agent, model, escouade, sandbox } = await installedShop(harness);
    await work(agent);

    const elsewhere = join(sandbox.folder, "no-transcripts");
    cpSync(join(escouade.data, "spool"), join(elsewhere, ".escouade/spool"), { recursive: true });
    expectTheWork(await escouade.json(["replay"], { HOME: elsewhere }), agent);

    const replay = await escouade.json(["replay"]);
    expectTheWork(replay, agent);
    expect([replay.totals.tokens, replay.warnings]).toEqual([model.billed, []]);
  });

  test("killed in mid-turn and resumed, it loses nothing and repeats nothing", async () => {
    const { agent, model, escouade, sandbox } = await installedShop(harness);
    await agent.type("design", DONE);
    await agent.type(
      "build",
      shell("true"),
      stall(() => sandbox.killAll()),
    );
    expect(ways(await escouade.json(["replay"]))).toEqual(["design build"]);

    await agent.type("check", DONE);
    const replay = await escouade.json(["replay"]);
    expect([ways(replay), replay.totals.tokens]).toEqual([["design build check"], model.billed]);
  });

  test("the end of a turn saves its history, with no command from the user", async () => {
    const { agent, model, escouade, sandbox } = await installedShop(harness);
    await agent.type("design", shell("true"), DONE);
    // The detached catch-up holds this file while it lives.
    await vi.waitUntil(() => !existsSync(join(escouade.data, "catch-up.pid")), 120_000);

    // With no transcript and no spool, only the journal can tell.
    rmSync(join(escouade.data, "spool"), { recursive: true });
    const replay = await escouade.json(["replay"], { HOME: sandbox.env.TMPDIR, ESCOUADE_HOME: escouade.data });
    expect([ways(replay), replay.totals.tokens]).toEqual([["design"], model.billed]);
  });
});
