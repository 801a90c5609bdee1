// One short story per harness, for CI. The other files go further into each part of it.
import { expect, test } from "vitest";
import { HARNESSES } from "./rig/harnesses.ts";
import { mcp, skill } from "./rig/model/script.ts";
import { answerIn, BUILD_TEXT, DONE, installedShop, REFUSAL, ways } from "./shop.ts";

test.for(HARNESSES)("$program fires the hooks, reads the workflow, and is stopped at the door", async (harness) => {
  const { agent, model, escouade } = await installedShop(harness);
  const loop = [skill("check"), skill("build"), skill("check")];
  const { results } = await agent.type("build", mcp("escouade", "get_workflow"), ...loop, DONE);
  expect(await escouade.firing()).toEqual([harness.name]);
  expect(answerIn(results[0]).workflows).toMatchObject([
    { steps: [{ name: "design" }, { name: "build" }, { name: "check" }] },
  ]);

  await escouade.run(["brake", "set", "--returns"]);
  const given = model.timesGiven(BUILD_TEXT);
  const refused = await agent.prompt("Go on", skill("build"), DONE);
  expect(refused.results).toEqual([expect.stringContaining(REFUSAL)]);
  expect(model.timesGiven(BUILD_TEXT)).toBe(given);

  const replay = await escouade.json(["replay"]);
  expect([ways(replay), replay.totals.tokens]).toEqual([["build check build^ check"], model.billed]);
});
