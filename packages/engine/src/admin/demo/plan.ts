// The plan of `wave run --demo`, and what its agents write. Only they are scripted: all else is the engine's.
import type { Part } from "./script.ts";

export const PLAN = `title: Checkout totals
feature_slug: checkout
verdict: SUITABLE
test_command: node check.mjs
interface_contracts:
  - { name: discount, location: src/discount.mjs, definition: "discount(cents, code): cents" }
  - { name: tax, location: src/tax.mjs, definition: "tax(cents): cents" }
scaffolds:
  - { file_path: src/rates.mjs, contents: The rate of tax and the codes, status: pending }
waves:
  - number: 1
    agents:
      - { id: A, task: Apply a discount code., files: [src/discount.mjs] }
      - { id: B, task: Work out the tax in whole cents., files: [src/tax.mjs] }
  - number: 2
    agents:
      - { id: C, task: Add up an order's total., files: [src/total.mjs], dependencies: [A, B] }
`;

export const PLAN_CHECK = `import { existsSync } from "node:fs";

const cases = [
  ["discount", [1000, "TEN"], 900],
  ["tax", [999], 200],
  ["total", [1000, "TEN"], 1080],
];
for (const [name, args, wanted] of cases) {
  if (!existsSync("src/" + name + ".mjs")) continue;
  const got = (await import("./src/" + name + ".mjs"))[name](...args);
  if (got === wanted) continue;
  console.error(name + ": wanted " + wanted + " and got " + got);
  process.exit(1);
}
`;

const REPORT = "```yaml\nstatus: complete\nverification: PASS\n```";

const scaffold: Part = async (_, hands) => {
  await hands.write("src/rates.mjs", "export const TAX = 0.2;\nexport const CODES = { TEN: 0.1 };\n");
  hands.commit("Add the rates");
  return "The scaffold is committed.";
};

/** Agent A forgets its report. */
const A: Part = async (prompts, hands) => {
  if (prompts.length > 1) return REPORT;
  const body = "Math.round(cents * (1 - (CODES[code] ?? 0)))";
  await hands.write(
    "src/discount.mjs",
    `import { CODES } from "./rates.mjs";\n\nexport const discount = (cents, code) => ${body};\n`,
  );
  hands.commit("Apply discount codes");
  return "Discounts work.";
};

/** Agent B rounds only once it has seen the check fail. */
const B: Part = async (prompts, hands) => {
  const hasFailed = prompts.at(-1)?.includes("wanted 200");
  const body = hasFailed ? "Math.round(cents * TAX)" : "cents * TAX";
  await hands.write("src/tax.mjs", `import { TAX } from "./rates.mjs";\n\nexport const tax = (cents) => ${body};\n`);
  hands.commit(hasFailed ? "Round the tax" : "Work out the tax");
  return REPORT;
};

const C: Part = async (_, hands) => {
  const imports = 'import { discount } from "./discount.mjs";\nimport { tax } from "./tax.mjs";\n';
  await hands.write(
    "src/total.mjs",
    `${imports}\nexport const total = (cents, code) => discount(cents, code) + tax(discount(cents, code));\n`,
  );
  hands.commit("Add up the total");
  return REPORT;
};

/** The parts, by agent id. */
export const PLAN_PARTS: Readonly<Record<string, Part>> = { scaffold, A, B, C };
