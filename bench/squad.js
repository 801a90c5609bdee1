// A squad of 20 teammates whose stream has grown to 100,000 events.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { escouade, interleaved, local, median } from "./measure.js";

const TEAMMATES = 20;
const EVENTS = 100_000;
const { DatabaseSync } = createRequire(local("../packages/engine/package.json"))("@photostructure/sqlite");

/** Rounds of work in the shape that the driver records them: a task, its turn, a message, a check and a sweep. */
function* work(agents, at) {
  for (let n = 0; ; n++) {
    const { agent, name } = agents[n % TEAMMATES];
    const peer = agents[(n + 1) % TEAMMATES];
    const id = `W${n}`;
    const message = `M${n + 1}`;
    const task = {
      id,
      title: `Piece ${n}`,
      details: null,
      owner: name,
      produces: [],
      check: "true",
      review: null,
      after: [],
    };
    const measured = (step) => ({
      type: "agent-measured",
      agent,
      costUsd: n / 1000 + step / 1e5,
      contextTokens: n,
      compactions: 0,
      violations: [],
      isPaused: false,
    });
    yield* [
      { type: "task-planned", task },
      {
        type: "turn-asked",
        agent,
        purpose: "work",
        subject: id,
        text: "Do this piece of the work. ".repeat(20),
        messages: [],
      },
      ...Array.from({ length: 11 }, (_, step) => measured(step)),
      {
        type: "message-sent",
        message,
        from: name,
        fromAgent: agent,
        to: "lead",
        toAgent: null,
        text: `See ${peer.name}'s notes.`,
        kind: "report",
      },
      { type: "task-reported", task: id, agent },
      { type: "turn-ended", agent },
      { type: "check-begun", subject: id, mark: id },
      { type: "check-ended", subject: id, passed: true, output: "" },
      { type: "task-completed", task: id },
      { type: "swept", active: [agent] },
    ].map((event) => ({ ...event, at: at + n }));
  }
}

export function squad({ home, rounds }) {
  const cwd = join(home, "shop");
  const data = join(home, ".escouade");
  for (const folder of [cwd, data]) mkdirSync(folder);
  const command = [process.execPath, local("../test/support/scripted-agent.mjs")];
  writeFileSync(join(data, "config.yml"), JSON.stringify({ harnesses: { scripted: { command } } }));
  const teammates = Array.from({ length: TEAMMATES }, (_, n) => ({
    name: `mate${n}`,
    archetype: "implementer",
    owns: [`src/${n}/**`],
    charter: "Work.",
    tasks: [{ id: `T${n}`, title: "Begin" }],
  }));
  writeFileSync(
    join(home, "mission.json"),
    JSON.stringify({ name: "big", objective: "Much work.", harness: "scripted", exit: [{ check: "true" }], teammates }),
  );
  const run = (...args) => escouade([...args, "--json"], { home, cwd });
  const prompts = () => readFileSync(join(home, "heard.jsonl"), "utf8").match(/"prompt":/g).length;

  run("squad", "stand-up", join(home, "mission.json"));
  while (JSON.parse(run("squad", "status").stdout).tasks.some(({ status }) => status !== "stalled"));
  const before = prompts();
  for (let sweep = 0; sweep < 5; sweep++) run("squad", "sweep");
  const calls = prompts() - before;
  run("squad", "dissolve", "--abort");

  // The work goes in where the run had begun, so that the stream still ends in its archive.
  const journal = new DatabaseSync(join(data, "journal.db"));
  const rows = journal.prepare("SELECT stream, event FROM events WHERE stream LIKE 'squad %' ORDER BY version").all();
  const { stream } = rows[0];
  const real = rows.map(({ event }) => JSON.parse(event));
  const cut = real.findIndex(({ type }) => type === "dissolve-begun");
  const added = [];
  for (const event of work(
    real.filter(({ type, kind }) => type === "agent-enlisted" && kind === "teammate"),
    real[cut].at,
  )) {
    if (added.length >= EVENTS) break;
    added.push(event);
  }
  journal.exec("BEGIN");
  journal.prepare("DELETE FROM events WHERE stream = ?").run(stream);
  const insert = journal.prepare("INSERT INTO events (id, stream, version, recorded_at, event) VALUES (?, ?, ?, ?, ?)");
  real
    .toSpliced(cut, 0, ...added)
    .forEach((event, index) => insert.run(String(index), stream, index + 1, event.at, JSON.stringify(event)));
  journal.exec("COMMIT");
  journal.close();

  const times = interleaved(rounds, {
    replay() {
      rmSync(join(data, "snapshots.db"), { force: true });
      const result = run("replay", "big");
      assert.equal(JSON.parse(result.stdout).squads[0].tasks.length, TEAMMATES + EVENTS / 20);
      return result;
    },
    status: () => run("squad", "status"),
  });
  return {
    title: `A squad of ${TEAMMATES} teammates and ${EVENTS} events.`,
    results: [
      { name: "escouade replay, with no snapshot", value: median(times.replay), unit: " ms", max: 1000 },
      { name: "escouade squad status", value: median(times.status), unit: " ms" },
      { name: "Model calls for five sweeps", value: calls, unit: "", max: 0 },
    ],
  };
}
