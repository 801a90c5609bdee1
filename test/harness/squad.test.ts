// One squad from stand-up to archive: a teammate on each of three harnesses, and the Forge on the fourth.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../support/scratch.ts";
import { permissiveShop, until } from "./background.ts";
import { claude } from "./rig/harnesses/claude.ts";
import { codex } from "./rig/harnesses/codex.ts";
import { copilot } from "./rig/harnesses/copilot.ts";
import { opencode } from "./rig/harnesses/opencode.ts";
import { changing, mcp, say, stall, write } from "./rig/model/script.ts";

const MISSION = `name: sale
objective: Get the shop ready for the sale
harness: claude
forge: { harness: copilot }
exit:
  - check: cat prices.txt stock.txt labels.txt
teammates:
  - name: pricer
    archetype: implementer
    models: { flash: haiku, strong: opus }
    owns: [prices.txt]
    tasks:
      - { id: T1, title: Set the price, produces: [prices.txt], check: "tr 0-9 a-j < prices.txt; grep -qx 42 prices.txt" }
  - name: counter
    archetype: implementer
    harness: codex
    owns: [stock.txt]
    tasks:
      - { id: T2, title: Count the stock, produces: [stock.txt], check: grep -qx 7 stock.txt }
  - name: labeller
    archetype: implementer
    harness: opencode
    owns: [labels.txt]
    tasks:
      - { id: T3, title: Print the labels, produces: [labels.txt], check: test -s labels.txt, after: [T1, T2] }
`;

const NOTE = "Seven are on the top shelf";
const HANDOFF = "Neither 1234 nor 41 is the price";
const LESSON = "Read the check before choosing a price";

const charter = (purpose) => say(`## Purpose\n${purpose}\n\n## Output contract\nOne file.`);

/** `midRotation` is played when the leaver has been asked for its handoff. */
async function runSale(midRotation) {
  const shop = await permissiveShop(claude, codex, opencode, copilot);
  const { sandbox, models, escouade, inProject } = shop;
  models.copilot.follow(["Set prices.", "Count stock.", "Print labels.", LESSON].map(charter));
  models.claude.follow([
    write(inProject("prices.txt"), "1234\n"),
    say("DONE T1"),
    changing("echo 41 > prices.txt"),
    say("DONE T1"),
    ...midRotation(shop),
    write(inProject(".escouade/sale/handoffs/pricer.md"), `## Lessons\n${HANDOFF}\n`),
    say("It is written."),
    changing("echo 42 > prices.txt"),
    say("DONE T1"),
  ]);
  models.codex.follow([
    write(inProject("stock.txt"), "7"),
    mcp("escouade", "squad_message", { to: "labeller", text: NOTE }),
    say("DONE T2"),
  ]);
  models.opencode.follow([
    say("Noted."),
    mcp("escouade", "squad_inbox"),
    write(inProject("prices.txt"), "mine now"),
    write(inProject("labels.txt"), "7 at 42"),
    say("DONE T3"),
  ]);
  put(join(sandbox.home, "sale.yml"), MISSION);
  // Forced, since T3 waits for the others: that keeps each model's requests in one order.
  const status = await escouade.answer(["squad", "run", join(sandbox.home, "sale.yml"), "--force"]);
  return { ...shop, status };
}

const killing = ({ supervisor }) => [stall(() => process.kill(supervisor(), "SIGKILL"))];

test.for([
  ["undisturbed", () => []],
  ["with kill -9 of the supervisor in mid-rotation", killing],
])("a squad goes through a failed check and a rotation to its archive, %s", async ([, midRotation]) => {
  const { status, models, escouade, inProject, running, supervisor } = await runSale(midRotation);
  const textIn = (path) => readFileSync(path, "utf8").trim();
  const archived = (file) => textIn(join(status.archive, file));
  expect(Object.values(models).flatMap(({ surprises }) => surprises)).toEqual([]);
  expect(status).toMatchObject({ phase: "dissolved", outcome: "complete", criteria: [{ status: "met" }] });
  expect(status.tasks.map((task) => task.status)).toEqual(["completed", "completed", "completed"]);
  expect(["prices.txt", "stock.txt", "labels.txt"].map(inProject).map(textIn)).toEqual(["42", "7", "7 at 42"]);
  expect(status.roster.flatMap(({ latestViolations }) => latestViolations)).toEqual([]);

  // The archive.
  expect(status.archive).toMatch(/\/shop\/\.escouade-archive\/sale-\d{4}-\d\d-\d\d$/);
  expect(existsSync(inProject(".escouade/sale"))).toBe(false);
  const charters = ["counter-v1.md", "forge-v1.md", "labeller-v1.md", "pricer-v1.md", "pricer-v2.md"];
  expect(readdirSync(join(status.archive, "charters")).sort()).toEqual(charters);
  expect(archived("charters/pricer-v2.md")).toContain(LESSON);
  expect(archived("handoffs/pricer.md")).toContain(HANDOFF);
  expect(archived("AAR.md")).toMatch(/3 of 3 tasks completed .* by 5 agents, with 2 strikes, 1 rotation and 1 message/);
  const log = archived("log.md");
  expect(log.match(/strike \d\/2/g)).toEqual(["strike 1/2", "strike 2/2"]);

  // The succession: the leaver read the check's output, and its successor has a fresh context and the strong model.
  const [leaver, successor, ...more] = [...log.matchAll(/spawned pricer as (\S+)/g)].map(([, id]) => id);
  expect([more, log.includes(`${leaver} (pricer) retired`)]).toEqual([[], true]);
  const pricer = status.roster.find(({ name }) => name === "pricer");
  expect(pricer).toMatchObject({ agent: successor, charter: 2, tier: "strong" });
  const before = models.claude.requests.slice(0, -2);
  const after = models.claude.requests.slice(-2);
  for (const { model } of before) expect(model).toContain("haiku");
  for (const { model } of after) expect(model).toContain("opus");
  expect(before.at(-1).text).toContain("> bcde");
  expect(after[0].toolResults).toEqual([]);
  for (const words of [HANDOFF, LESSON]) expect(after[0].text).toContain(words);
  expect(models.copilot.timesGiven(`> ${HANDOFF}`)).toBe(1);
  expect(models.opencode.timesGiven(`pricer is now ${successor}`)).toBe(1);

  // One message, through one harness's MCP client to another's prompt.
  expect(models.opencode.timesGiven(NOTE)).toBe(1);
  expect(archived("msg-log.md").match(/counter.*labeller/g)).toHaveLength(1);
  expect(status.roster.find(({ name }) => name === "counter").messagesUsed).toBe(1);

  const { sessions, totals } = await escouade.json(["replay"]);
  const billed = (bucket) => Object.values(models).reduce((sum, model) => sum + model.billed[bucket], 0);
  const buckets = Object.keys(models.claude.billed);
  expect(sessions.map(({ harness }) => harness).sort()).toEqual(["claude", "claude", "codex", "copilot", "opencode"]);
  expect(totals.tokens).toEqual(Object.fromEntries(buckets.map((bucket) => [bucket, billed(bucket)])));

  expect(running()).toEqual([]);
  await until(() => !supervisor());
});
