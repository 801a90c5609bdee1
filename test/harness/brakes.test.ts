// A brake that `escouade brake` calls enforced does stop the real harness, until a person lifts it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put } from "../support/scratch.ts";
import { claude } from "./rig/harnesses/claude.ts";
import { codex } from "./rig/harnesses/codex.ts";
import { opencode2 } from "./rig/harnesses/opencode2.ts";
import { HARNESSES } from "./rig/harnesses.ts";
import { billed, delegate, shell, skill } from "./rig/model/script.ts";
import { BUILD_TEXT, DONE, installedShop, openShop, REFUSAL, ways } from "./shop.ts";

const AT_THE_LIMIT = "build check build^ check";
const CAP_USD = "0.25";
/** Over the cap at any of these models' prices. A harness may record a request only once its call has run. */
const DEAR = billed({ output: 40_000 }, shell("true"));

const madeIn = ({ project }) => readdirSync(project).filter((name) => !name.startsWith("."));

async function shopAtTheLimit(harness, doors) {
  const shop = await installedShop(harness, doors);
  await shop.escouade.run(["brake", "set", "--returns"]);
  // Not every harness lets its agent enter a command.
  if (doors === "skills") await shop.agent.type("build", skill("check"), skill("build"), skill("check"), DONE);
  else for (const step of ["build", "check", "build", "check"]) await shop.agent.type(step, DONE);
  return shop;
}

/** What `escouade brake` says of one brake on one harness. */
async function claimOf(escouade, { name }, brake) {
  const { harnesses, trips, lapse } = await escouade.json(["brake"]);
  return { ...harnesses.find(({ harness }) => harness === name).brakes[brake], trips, lapse };
}

const trippedOnce = ({ name }, brake) => ({
  state: "enforced",
  trips: [{ harness: name, brake, enforced: true }],
  lapse: null,
});

describe.for(HARNESSES)("$program", (harness) => {
  const kinds = ["skills", "commands"].filter((doors) => harness[doors]);

  test.for(kinds)("a typed return past the maximum is refused until it is lifted, with %s", async (doors) => {
    const { agent, model, escouade } = await shopAtTheLimit(harness, doors);
    const before = model.timesGiven(BUILD_TEXT);
    expect(before).toBeGreaterThan(0);

    const refused = await agent.type("build", DONE);
    expect(refused.requests).toBe(0);
    expect(refused.shown).toContain(REFUSAL);
    // A harness could keep the refused text for the next request, or an adapter the door for the next turn.
    await agent.prompt("What now?", shell("true"), DONE);
    expect(model.timesGiven(BUILD_TEXT)).toBe(before);
    expect(ways(await escouade.json(["replay"]))[0]).toMatch(/^build check build\^ check(?: -)?$/);
    expect(await claimOf(escouade, harness, "returns")).toMatchObject(trippedOnce(harness, "returns"));

    await escouade.run(["brake", "lift"]);
    await agent.type("build", DONE);
    expect(model.timesGiven(BUILD_TEXT)).toBe(before + 1);
    const replay = await escouade.json(["replay"]);
    expect(ways(replay)[0]).toMatch(/ build\^!$/);
    expect([replay.totals.returns, replay.totals.tokens]).toEqual([2, model.billed]);
  });

  test("an agent that loops by itself within one turn is stopped at the maximum, and told why", async () => {
    const { agent, model, escouade } = await installedShop(harness);
    await escouade.run(["brake", "set", "--returns"]);
    const { results } = await agent.type("build", skill("check"), skill("build"), skill("check"), skill("build"), DONE);

    expect(results.map((result) => result.includes(REFUSAL))).toEqual([false, false, false, true]);
    expect(model.timesGiven(BUILD_TEXT)).toBe(2);
    expect(ways(await escouade.json(["replay"]))).toEqual([AT_THE_LIMIT]);
    expect(await claimOf(escouade, harness, "returns")).toMatchObject(trippedOnce(harness, "returns"));

    await escouade.run(["brake", "lift"]);
    await agent.prompt("Go on", skill("build"), DONE);
    expect(ways(await escouade.json(["replay"]))).toEqual([`${AT_THE_LIMIT} build^!`]);
  });

  test.for(["run", "session", "day"])("the cap per %s stops tools and prompts until it is lifted", async (cap) => {
    const { agent, escouade, sandbox } = await installedShop(harness);
    await escouade.run(["brake", "set", `--${cap}-usd`, CAP_USD]);

    const script = [shell("touch under"), DEAR, shell("touch over"), DONE];
    const stopped = await agent.type("build", ...script);
    expect(madeIn(sandbox)).toEqual(["under"]);
    expect(stopped.shown + stopped.sent).toContain(REFUSAL);

    const refused = await agent.prompt("Go on", DONE);
    expect(refused.requests).toBe(0);
    expect(refused.shown).toContain(REFUSAL);
    const claim = await claimOf(escouade, harness, cap);
    expect(claim).toMatchObject(trippedOnce(harness, cap));
    // Some harnesses go on to the script's end, with their tools refused. The claim says so of just those.
    expect(String(claim.note).includes("cannot end a turn")).toBe(stopped.requests === script.length);

    await escouade.run(["brake", "lift"]);
    await agent.prompt("Go on", shell("touch lifted"), DONE);
    expect(madeIn(sandbox)).toEqual(["lifted", "under"]);
  });

  test("a cap counts what a sub-agent spends, and stops it too", async () => {
    const { agent, escouade, sandbox } = await installedShop(harness);
    await escouade.run(["brake", "set", "--session-usd", CAP_USD]);
    const helper = delegate("Help", shell("touch under"), DEAR, shell("touch over"), DONE);
    await agent.type("build", helper, shell("touch parent"), DONE);
    expect(madeIn(sandbox)).toEqual(["under"]);
  });
});

test("opencode2 does not name a typed command, so a very short one is no door, and doctor says so", async () => {
  const { agent, escouade, sandbox } = await installedShop(opencode2, "commands");
  put(join(sandbox.project, opencode2.commands, "build.md"), "Build.");
  await agent.type("build", DONE);
  expect(ways(await escouade.json(["replay"]))).toEqual(["-"]);
  expect((await escouade.doctor()).findings).toContainEqual(
    expect.objectContaining({ harness: "opencode", status: "note", fix: expect.stringContaining("12 characters") }),
  );
});

test("until Codex trusts the hooks, a brake stops nothing and is called only observed", async () => {
  const { agent, escouade } = await openShop(codex);
  await escouade.run(["install", "codex", "--yes"]);
  await escouade.run(["brake", "set", "--returns"]);
  await agent.type("build", skill("check"), skill("build"), skill("check"), skill("build"), DONE);
  expect(ways(await escouade.json(["replay"]))).toEqual([`${AT_THE_LIMIT} build^!`]);
  expect(await claimOf(escouade, codex, "returns")).toMatchObject({
    state: "observed",
    note: expect.stringContaining("trust"),
  });
});

test("on a model with no price, a cap stops nothing and is not called enforced", async () => {
  const { agent, escouade, sandbox } = await installedShop(claude);
  sandbox.env.ANTHROPIC_MODEL = "house-model-9";
  await escouade.run(["brake", "set", "--session-usd", CAP_USD]);
  await agent.type("build", DEAR, shell("touch over"), DONE);
  expect(madeIn(sandbox)).toEqual(["over"]);
  const { state, note } = await claimOf(escouade, claude, "session");
  expect(state).not.toBe("enforced");
  expect(note).toContain("price");
});
