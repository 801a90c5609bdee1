// Everything that uses the journal, at once, on a history that grows, from a data folder that has no journal yet.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { beforeRemoval } from "../../../test/support/scratch.ts";
import { AgentHome, script, soon } from "./support/agent-home.ts";
import { IS_LONG } from "./support/kills.ts";
import { connect } from "./support/mcp-client.ts";

const ROUNDS = IS_LONG ? 40 : 3;

async function inRounds(action) {
  const results = [];
  for (let round = 0; round < ROUNDS; round++) results.push(await action(round));
  return results;
}

test("readers, hooks, a watcher and a supervisor lose nothing, double nothing and meet no lock", {
  timeout: IS_LONG ? 3_600_000 : 180_000,
}, async () => {
  const crew = new AgentHome();
  const settings = JSON.parse(readFileSync(join(crew.data, "config.yml"), "utf8"));
  crew.configure(JSON.stringify({ ...settings, prices: { small: { input: 1, output: 1 } } }));
  const sessions = [0, 1, 2].map(() =>
    crew
      .session({ at: Date.now() - 600_000 })
      .type("/scope")
      .reply()
      .save(),
  );
  expect(existsSync(join(crew.data, "journal.db"))).toBe(false);

  let isBusy = true;
  let requests = sessions.length;
  const growing = (async () => {
    for (; isBusy; await sleep(100)) {
      const session = sessions[requests++ % sessions.length];
      const written = session.records.length;
      const added = session.type("Go on.").reply().records.slice(written);
      const text = added.map((record) => `${JSON.stringify(record)}\n`).join("");
      // Readers find half a line.
      appendFileSync(session.path, text.slice(0, -40));
      await sleep(10);
      appendFileSync(session.path, text.slice(-40));
    }
  })();
  const watcher = crew.start(["watch", "--json"]);
  beforeRemoval(() => watcher.child.kill() && watcher);
  beforeRemoval(() => ((isBusy = false), growing));

  const hook = (name) => (round) => {
    const run = crew.start(["hook", "claude"]);
    const prompt = { hook_event_name: "UserPromptSubmit", prompt_id: `${name}${round}`, prompt: `${name} ${round}` };
    run.child.stdin.end(JSON.stringify({ session_id: "hooked", cwd: crew.project, ...prompt }));
    return run;
  };
  const replay = () => crew.start(["replay", "--json"]);
  const spawn = (round) =>
    crew.start(["agent", "spawn", script({ say: `${round}` }), "--harness", "scripted", "--json"]);
  const server = connect(crew);
  const ask = async () => (await server).ask("get_postmortem");
  const [answers, spawns, ...others] = await Promise.all(
    [ask, spawn, replay, replay, hook("a"), hook("b")].map(inRounds),
  );
  const results = [];
  for (const { stdout } of spawns) results.push((await crew.outcome(JSON.parse(stdout).id)).result);
  isBusy = false;
  await growing;

  for (const { status, stderr } of others.flat())
    expect([status, stderr.replace(/^warning: .* ends in a half-written line .*\n/gm, "")]).toEqual([0, ""]);
  for (const run of spawns) expect(run).toMatchObject({ status: 0 });
  expect(results).toEqual(Array.from({ length: ROUNDS }, (_, round) => `${round}`));
  expect(crew.heard("prompt")).toHaveLength(ROUNDS);

  const requestsIn = (rows) =>
    rows.filter(({ id }) => sessions.some((one) => one.id === id)).reduce((sum, row) => sum + row.requests, 0);
  const board = () => JSON.parse(watcher.output.stdout.split("\n").at(-2) ?? '{"agents":[]}');
  await soon(() => requestsIn(board().agents)).toBe(requests);
  const last = crew.json(["replay"]);
  expect([requestsIn(last.sessions), last.warnings]).toEqual([requests, []]);
  expect(last.sessions.find(({ id }) => id === "hooked").turns).toBe(2 * ROUNDS);
  // A reading from scratch knows only the built-in harnesses. Each scripted agent used 10 tokens and made 5.
  const { input, output } = (await crew.replay({ fresh: true })).totals.tokens;
  expect(last.totals.tokens).toMatchObject({ input: input + 10 * ROUNDS, output: output + 5 * ROUNDS });
  expect((await ask()).totals.requests).toBe(last.totals.requests);

  const BELL = "\u0007";
  expect(watcher.output.stderr.replaceAll(BELL, "")).toBe("");
  expect(readFileSync(join(crew.data, "supervisor.log"), "utf8")).toBe("");
  expect(JSON.stringify([answers, spawns, others, watcher.output])).not.toMatch(/\blocked|SQLITE_BUSY/);
});
