// A message for a teammate whose turn is open.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { put } from "../support/scratch.ts";
import { permissiveShop } from "./background.ts";
import { claude } from "./rig/harnesses/claude.ts";
import { codex } from "./rig/harnesses/codex.ts";
import { opencode2, openSession } from "./rig/harnesses/opencode2.ts";
import { billed, mcp, say, sayAfter, write } from "./rig/model/script.ts";

const NOTE = "Count the cellar too";
const INBOX = mcp("escouade", "squad_inbox");
const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const missionFor = ({ name }) => `name: stock
objective: Know the stock
harness: ${name}
exit:
  - check: test -s stock.txt
teammates:
  - name: counter
    archetype: implementer
    charter: Count the stock.
    owns: [stock.txt]
    tasks:
      - { id: T1, title: Count, produces: [stock.txt] }
      - { id: T2, title: Count again, after: [T1] }
`;

/** The model's first reply waits until the lead's message is accepted. `scriptIn` gives the next. */
async function steered(harness, scriptIn) {
  const { sandbox, model, escouade, inProject } = await permissiveShop(harness);
  async function meanwhile() {
    await escouade.run(["squad", "send", "counter", NOTE]);
    const { agent } = (await escouade.answer(["squad", "status"])).roster.find(({ name }) => name === "counter");
    const { folder } = await escouade.answer(["agent", "check", agent]);
    await vi.waitFor(() => expect(readFileSync(join(folder, "agent.log"), "utf8")).toContain("steered"), 30_000);
  }
  const end = [write(inProject("stock.txt"), "7"), say("DONE T1"), say("DONE T2")];
  // The harness drops that request, and never learns what it cost.
  model.follow([billed(FREE, sayAfter(meanwhile, "Counting.")), ...scriptIn(inProject), ...end]);
  put(join(sandbox.home, "stock.yml"), missionFor(harness));
  const status = await escouade.answer(["squad", "run", join(sandbox.home, "stock.yml"), "--force"]);
  expect([status.outcome, model.surprises]).toEqual(["complete", []]);
  return { model, escouade, log: readFileSync(join(status.archive, "log.md"), "utf8") };
}

test.for([claude, codex])("$program is steered, and neither a tool nor the next turn repeats it", async (harness) => {
  const { model, escouade, log } = await steered(harness, () => [INBOX]);
  expect(model.requests.map(({ text }) => text.split(NOTE).length - 1)).toEqual([0, 1, 1, 1, 1]);
  expect(log).not.toContain("checkpoint");
  expect((await escouade.json(["replay"])).totals.tokens).toEqual(model.billed);
});

test("a steer that Codex has read is not repeated when a refusal cancels its turn", async () => {
  const { model } = await steered(codex, (inProject) => [INBOX, write(inProject("prices.txt"), "mine now")]);
  expect(model.requests.map(({ text }) => text.split(NOTE).length - 1)).toEqual([0, 1, 1, 1, 1, 1]);
});

// Over ACP it refuses a second prompt while one is open.
test("opencode2 cannot be steered, so it gets the message once, with its next turn", async () => {
  const { sandbox, model, escouade, inProject } = await permissiveShop(opencode2);
  // Two that start at once would both create the database, which a user's login has already done.
  await (await openSession(sandbox, undefined, false)).close();
  const send = () => escouade.run(["squad", "send", "counter", NOTE]);
  model.follow([write(inProject("stock.txt"), "7"), sayAfter(send, "DONE T1"), say("DONE T2")]);
  put(join(sandbox.home, "stock.yml"), missionFor(opencode2));
  const status = await escouade.answer(["squad", "run", join(sandbox.home, "stock.yml"), "--force"]);
  expect([status.outcome, model.surprises]).toEqual(["complete", []]);
  expect(model.requests.map(({ text }) => text.split(NOTE).length - 1)).toEqual([0, 0, 1]);
});
