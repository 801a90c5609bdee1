// `doctor` tells hooks that are installed from hooks that fire.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Agent } from "./rig/agent.ts";
import { codex } from "./rig/harnesses/codex.ts";
import { opencode } from "./rig/harnesses/opencode.ts";
import { opencode2 } from "./rig/harnesses/opencode2.ts";
import { HARNESSES } from "./rig/harnesses.ts";
import { DONE, installedShop, openShop, ways } from "./shop.ts";

const problemsOf = ({ findings }, { name }) =>
  findings.filter(({ harness, status }) => harness === name && ["warning", "error"].includes(status));

test.for(HARNESSES)("$program is the one harness whose hooks fire, once it has run", async (harness) => {
  const { agent, escouade } = await installedShop(harness);
  expect(await escouade.firing()).toEqual([]);
  await agent.type("design", DONE);
  expect(await escouade.firing()).toEqual([harness.name]);
  expect(problemsOf(await escouade.doctor(), harness)).toEqual([]);
});

test("Codex skips the hooks until they are trusted, and doctor says so until then", async () => {
  const { agent, escouade, sandbox } = await openShop(codex);
  expect(await escouade.run(["install", "codex", "--yes"])).toContain("trust");
  await agent.type("design", DONE);
  expect(escouade.spooled()).toEqual([]);
  expect(problemsOf(await escouade.doctor(), codex)).toContainEqual(
    expect.objectContaining({ fix: expect.stringContaining("trust") }),
  );

  await codex.trustHooks(sandbox);
  await agent.type("build", DONE);
  expect(problemsOf(await escouade.doctor(), codex)).toEqual([]);
});

test("after an upgrade from opencode to opencode2, the hooks fire with no new install", async () => {
  const { agent, model, escouade, sandbox } = await installedShop(opencode);
  await agent.type("design", DONE);
  rmSync(join(escouade.data, "spool"), { recursive: true });

  sandbox.provide(opencode2);
  await new Agent(sandbox, opencode2, model).type("build", DONE);
  expect(await escouade.firing()).toEqual(["opencode"]);
  expect(problemsOf(await escouade.doctor(), opencode2)).toEqual([]);
  const replay = await escouade.json(["replay"]);
  expect([ways(replay).sort(), replay.totals.tokens]).toEqual([["build", "design"], model.billed]);
});
