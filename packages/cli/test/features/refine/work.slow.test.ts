// `escouade refine work`, as a person types it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesUnder } from "@escouade/engine/runtime";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { turn } from "../../../../engine/test/support/shipped-work.ts";
import { AgentHome } from "../../support/agent-home.ts";

function homeWithAnswer() {
  const home = new AgentHome();
  const session = home.session();
  turn(session, "Add a quokka to the cart page", (one) => one.write("cart.js"));
  turn(session, "I had a paler quokka in mind", (one) => one.write("cart.js")).save();
  const [, digest] = /"digest": "(.+)"/.exec(home.escouade(["refine", "work", "--prompt"]).stdout);
  const reply = `Here is the wombat:\n${JSON.stringify({ digest, pieces: [{ turns: "1-2", correction: "2" }] })}`;
  return { home, reply, rework: () => home.json(["replay"]).totals.reworkUsd };
}

test("takes an answer, says so in a replay, and drops it", () => {
  const { home, reply, rework } = homeWithAnswer();
  const take = (...flags) => home.escouade(["refine", "work", "--from", "-", ...flags], { input: reply }).stdout;
  expect(take("--dry-run")).toContain("Rework: $0.00 → $3.00");
  expect(rework()).toBe(0);
  expect(take()).not.toMatch(/quokka|wombat/);
  expect(home.escouade(["replay"]).stdout).toContain("A model's corrections of 2 turns are in these figures.");
  expect(home.json(["refine", "work", "--drop"])).toEqual({ dropped: true });
  expect(rework()).toBe(0);
});

test("an agent answers, and no word of a prompt or of its reply is stored", async () => {
  const { home, reply, rework } = homeWithAnswer();
  put(join(home.path, "cues.json"), JSON.stringify([{ on: "refine work", steps: [{ say: reply }] }]));
  const { status, stderr } = await home.start(["refine", "work", "--harness", "scripted", "--yes"]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining("This sends a digest of 2 turns") });
  expect(rework()).toBe(3);
  await home.untilQuiet();
  for (const file of filesUnder(home.data)) expect(readFileSync(file, "latin1")).not.toMatch(/quokka|wombat/);
});
