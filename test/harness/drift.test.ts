// What a new release of a harness breaks without a word: its records, its hooks, its tokens and its default model.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { permissiveShop } from "./background.ts";
import { claude } from "./rig/harnesses/claude.ts";
import { HARNESSES } from "./rig/harnesses.ts";
import { delegate, shell, skill } from "./rig/model/script.ts";
import { DONE, installedShop, openShop } from "./shop.ts";

/** The hooks that `work` gives cause for. It has no compaction, no question to the person and no failed request. */
const HOOKS = {
  claude:
    "SessionStart UserPromptSubmit UserPromptExpansion PreToolUse PostToolUse PostToolUseFailure SubagentStart SubagentStop Stop SessionEnd",
  codex:
    "SessionStart UserPromptSubmit PostModelRequest PreToolUse PostToolUse SubagentStart SubagentStop Stop SessionEnd",
  copilot: "sessionStart userPromptSubmitted preToolUse postToolUse agentStop sessionEnd",
  opencode:
    "session.created command.execute.before command.executed chat.message chat.params tool.execute.before message.updated message.part.updated",
  opencode2:
    "prompt model.request execute.before session.tool.progress session.tool.success session.step.ended session.execution.succeeded idle",
};

async function tappedShop(harness) {
  const shop = await installedShop(harness);
  shop.escouade.tapHooks();
  return shop;
}

const work = (agent) =>
  agent.type("design", shell("true"), skill("build"), shell("false"), delegate("Review it", shell("true"), DONE), DONE);

async function misread({ escouade, model }) {
  const { totals } = await escouade.json(["replay"]);
  const { findings } = await escouade.doctor();
  return {
    unknownRecords: findings.filter(({ check }) => check === "unreadable").map(({ message }) => message),
    wrongTokens: Object.entries(model.billed)
      .filter(([bucket, billed]) => totals.tokens[bucket] !== billed)
      .map(([bucket, billed]) => `${bucket}: billed ${billed}, read ${totals.tokens[bucket]}`),
  };
}

async function driftOf(shop) {
  const read = await misread(shop);
  const fired = shop.escouade.fired();
  return {
    ...read,
    silentHooks: HOOKS[shop.agent.harness.program].split(" ").filter((event) => !fired.has(event)),
  };
}

describe.for(HARNESSES)("$program", (harness) => {
  test("every record is known, every hook fires, and the tokens are those that were billed", async () => {
    const shop = await tappedShop(harness);
    await work(shop.agent);
    expect(await driftOf(shop)).toEqual({ unknownRecords: [], silentHooks: [], wrongTokens: [] });
  });

  test("as a background agent too, every record is known and the tokens are those that were billed", async () => {
    const shop = await permissiveShop(harness);
    const { id } = await shop.spawn([], () => [DONE]);
    expect(await shop.outcome(id)).toMatchObject({ status: "done" });
    expect(await misread(shop)).toEqual({ unknownRecords: [], wrongTokens: [] });
  });

  test("its default model is named, with how it is priced", async ({ annotate, skip }) => {
    skip(!harness.unsetModel, "not tested: it has no default model without an account");
    const { agent, model, escouade, sandbox } = await openShop(harness);
    harness.unsetModel(sandbox);
    await agent.prompt("Hello", DONE);
    const { totals } = await escouade.json(["replay"]);
    expect(totals.tokens).toEqual(model.billed);
    const asked = `The default model of ${harness.program} is ${model.requests[0].model}`;
    expect(totals.unpricedRequests, `${asked}, which has no price`).toBe(0);
    if (totals.estimatedUsd > 0) await annotate(`${asked}, whose price is an estimate.`, "warning");
    else await annotate(`${asked}, which has a price of its own.`);
  });
});

const change = (path, edit) => writeFileSync(path, edit(readFileSync(path, "utf8")));

test("each of the three checks can fail", async () => {
  const shop = await tappedShop(claude);
  const { agent, sandbox } = shop;
  sandbox.env.ESCOUADE_CATCH_UP = "off";
  change(join(sandbox.home, ".claude/settings.json"), (text) => {
    const settings = JSON.parse(text);
    delete settings.hooks.SubagentStart;
    return JSON.stringify(settings);
  });
  await work(agent);
  const projects = join(sandbox.home, ".claude/projects");
  const transcript = join(projects, readdirSync(projects)[0], `${agent.session}.jsonl`);
  change(transcript, (text) => text.replaceAll('"output_tokens":20,', '"output_tokens":27,'));
  appendFileSync(transcript, '{"type":"from-a-later-release"}\n');

  const { output } = shop.model.billed;
  expect(await driftOf(shop)).toEqual({
    unknownRecords: [expect.stringContaining("from-a-later-release")],
    silentHooks: ["SubagentStart"],
    wrongTokens: [`output: billed ${output}, read ${output + 7}`],
  });
});
