// Each way to wake a parent, in the real harnesses. Where the moment matters, a test posts to the mailbox itself.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { adapters } from "../../packages/cli/src/shell/adapters.ts";
import { callerOf } from "../../packages/engine/src/control/wake-ups/caller.ts";
import { expectWakeUp, postWakeUp } from "../../packages/engine/src/control/wake-ups/mailbox.ts";
import { put } from "../support/scratch.ts";
import { claude } from "./rig/harnesses/claude.ts";
import { opencode } from "./rig/harnesses/opencode.ts";
import { opencode2, openSession } from "./rig/harnesses/opencode2.ts";
import { HARNESSES } from "./rig/harnesses.ts";
import { connect } from "./rig/json-rpc.ts";
import { delegate, mcp, say, sayAfter, shell } from "./rig/model/script.ts";
import { answerIn, DONE, installedShop, shopWithAgents } from "./shop.ts";

const NEWS = "The scout has finished";
const until = (condition) => vi.waitUntil(condition, { timeout: 30_000 });

function mailOf({ escouade }, harness, session) {
  const parent = { harness: harness.name, session };
  const folder = join(escouade.data, "mail", `${harness.name}.${session}`);
  const has = (ending) => existsSync(folder) && readdirSync(folder).some((name) => name.endsWith(ending));
  return {
    expect: (id = "agent_1") => expectWakeUp(escouade.data, parent, id),
    post: (id = "agent_1") => postWakeUp(escouade.data, parent, { id, text: `${NEWS}: ${id}.` }),
    hasPost: () => has(".posted"),
    hasListener: () => has("listener.pid"),
  };
}

const SPAWN = mcp("escouade", "spawn_agent", { task: '[{"hold":"go"},{"say":"Found it."}]' });
const release = ({ home }) => put(join(home, "go"), "");

async function expectTurnsAndTokens({ escouade, model }, turns) {
  const { sessions, totals } = await escouade.json(["replay"]);
  expect(sessions).toMatchObject([{ turns }]);
  expect(totals.tokens).toEqual(model.billed);
}

describe.for(HARNESSES)("$program", (harness) => {
  test.for([
    { who: "its agent", action: SPAWN },
    { who: "a sub-agent", action: delegate("Help", SPAWN, DONE) },
  ])("the session is told of what $who spawned", async ({ action }) => {
    const { agent, model, sandbox, escouade } = await shopWithAgents(harness);
    const finish = () => release(sandbox);
    if (harness === claude) await agent.prompt("Start", action, sayAfter(finish, "Spawned."), say("Noted."));
    else {
      await agent.prompt("Start", action, say("Spawned."));
      finish();
      await until(mailOf({ escouade }, harness, agent.session).hasPost);
      await agent.prompt("Any news?", DONE);
    }
    const results = model.requests.flatMap(({ toolResults }) => toolResults);
    const { id, wake } = answerIn(results.find((result) => result.includes('"wake"')));
    expect(wake.way).toBe([claude, opencode2].includes(harness) ? "prompt" : "hook");
    expect(model.requests.at(-1).text.match(/<escouade-wake-up>.*?<\//g)).toEqual([expect.stringContaining(id)]);
  });

  test("a shell command knows its session", async () => {
    const { agent, escouade } = await installedShop(harness);
    const { results } = await agent.prompt("Start", shell("env | grep SESSION"), DONE);
    const env = Object.fromEntries(Array.from(results[0].matchAll(/(\w+)=([\w-]+)/g), (found) => found.slice(1)));
    expect(callerOf(adapters, { env }, escouade.data)).toEqual({ harness: harness.name, session: agent.session });
  });

  test("wake-ups that wait come together with the next prompt, once", async () => {
    const shop = await installedShop(harness);
    const { agent, model } = shop;
    await agent.prompt("Start", DONE);
    const mail = mailOf(shop, harness, agent.session);
    mail.post("agent_1");
    mail.post("agent_2");

    expect(await agent.prompt("Any news?", DONE)).toMatchObject({ requests: 1 });
    expect(model.timesGiven(NEWS)).toBe(2);
    expect(await agent.prompt("And now?", DONE)).toMatchObject({ requests: 1 });
    expect(model.timesGiven(NEWS)).toBe(2);
    await expectTurnsAndTokens(shop, 3);
  });

  // No hook of OpenCode 1 can hold a stop back.
  test.skipIf(harness === opencode)(
    "one that comes during a turn is given at its end, and to no sub-agent",
    async () => {
      const shop = await installedShop(harness);
      const { agent, model } = shop;
      await agent.prompt("Start", DONE);
      const { post } = mailOf(shop, harness, agent.session);
      await agent.prompt("Go on", delegate("Help", sayAfter(post, "Helped.")), DONE, say("Noted."));

      expect(model.requests.findIndex(({ text }) => text.includes(NEWS))).toBe(model.requests.length - 1);
      expect(model.timesGiven(NEWS)).toBe(1);
      await expectTurnsAndTokens(shop, 2);
    },
  );
});

/** A session that stays open between its turns, as in a terminal or an editor. */
const STAYING = {
  claude(sandbox) {
    const session = randomUUID();
    const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
    const permissions = ["--allowedTools", "mcp__escouade"];
    const { child, ended } = sandbox.start(["claude", "-p", "--session-id", session, ...streams, ...permissions]);
    let output = "";
    child.stdout.on("data", (text) => (output += text));
    const turns = () => output.split('"type":"result"').length;
    return {
      session,
      async prompt(content) {
        const before = turns();
        child.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
        await until(() => turns() > before);
      },
      close: () => (child.stdin.end(), ended),
    };
  },
  async opencode(sandbox) {
    const agent = connect(sandbox.start(["opencode", "acp"]));
    await agent.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
    const { sessionId } = await agent.request("session/new", { cwd: sandbox.project, mcpServers: [] });
    const prompt = (text) => agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
    return { session: sessionId, prompt, close: agent.close };
  },
  opencode2: openSession,
};

describe.for([claude, opencode, opencode2])("$program, left open", (harness) => {
  test("an idle session is woken by a prompt that is no person's turn", async () => {
    const { sandbox, model, escouade } = await shopWithAgents(harness);
    const { session, prompt, close } = await STAYING[harness.program](sandbox);
    model.follow([SPAWN, say("Spawned."), DONE, say("Noted.")]);
    await prompt("Start");
    expect(answerIn(model.requests[1].toolResults[0]).wake.way).toBe("prompt");
    await prompt("Something else");
    await until(mailOf({ escouade }, harness, session).hasListener);

    release(sandbox);
    await until(() => model.requests.length === 4);
    const own = async () => (await escouade.json(["replay"])).sessions.find(({ id }) => id === session);
    await until(async () => (await own()).requests === 4);
    await close();
    expect(model.timesGiven("<escouade-wake-up>")).toBe(1);
    expect(model.surprises).toEqual([]);
    expect(await own()).toMatchObject({ turns: 2, tokens: model.billed });
  });
});

test("after /clear, Claude Code wakes the new session for its own agents only", async () => {
  const { sandbox, model, escouade } = await shopWithAgents(claude);
  const { session, prompt, close } = await STAYING.claude(sandbox);
  const before = mailOf({ escouade }, claude, session);
  model.follow([sayAfter(before.expect, "Spawned."), SPAWN, say("Spawned."), say("Noted.")]);
  await prompt("Start");
  await until(before.hasListener);
  await prompt("/clear");
  await prompt("Start again");

  before.post();
  release(sandbox);
  await until(() => model.requests.length === 4);
  await close();
  expect([model.timesGiven("<escouade-wake-up>"), model.timesGiven(NEWS)]).toEqual([1, 0]);
});
