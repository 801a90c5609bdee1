import { cpSync, mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { checkAdapter } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { claude } from "../src/adapter.ts";

const DEMO = fileURLToPath(new URL("../../../demo", import.meta.url));
const NO_HISTORY = { places: [], sources: [], problems: [] };

test("the adapter passes the conformance suite", async () => {
  const sample = scratch();
  for (const part of [DEMO, fileURLToPath(new URL("fixtures/shop", import.meta.url))])
    cpSync(part, sample, { recursive: true });
  const results = await checkAdapter(claude, sample);
  expect(results.filter(({ problems }) => problems.length > 0)).toEqual([]);
});

test("with nothing to look at, no check passes", async () => {
  const sample = scratch();
  mkdirSync(`${sample}/home`);
  const results = await checkAdapter(claude, sample);
  expect(results.filter(({ problems, notTested }) => problems.length === 0 && !notTested)).toEqual([]);
});

const { gateOf } = claude.braking;

test.each([
  ['no gate came before the command "build"', (gate) => ({ ...gate, effects: [] })],
  ["a refusal lacks its reason", (gate) => ({ ...gate, refusal: () => ({ decision: "block" }) })],
  ["a gate names another session than its facts", (gate) => ({ ...gate, session: "other" })],
])("the suite finds that %s", async (problem, spoil) => {
  const braking = { gateOf: (call) => gateOf(call) && spoil(gateOf(call)) };
  const results = await checkAdapter({ ...claude, braking, findHistory: () => NO_HISTORY }, DEMO);
  expect(results.find(({ name }) => name === "gates come before doors").problems).toContain(problem);
});
