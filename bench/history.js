// Reading a large Claude Code history beside ccusage: for the first time, with nothing new, and after one more turn.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { escouade, interleaved, local, median, peakMemory, ratio, timed } from "./measure.js";

const REPLAY = ["replay", "--all", "--json"];

const generate = (home, mb, ...more) =>
  JSON.parse(timed([local("make-history.mjs"), home, "--mb", String(mb), ...more], { home }).stdout);

const forget = (home) => rmSync(join(home, ".escouade"), { recursive: true, force: true });

function checked(run, truth) {
  const { totals, sessions } = JSON.parse(run.stdout);
  assert.deepEqual(totals.tokens, truth.tokens);
  assert.deepEqual(
    [sessions.length, totals.requests, sessions.flatMap(({ stays }) => stays).length, totals.returns],
    [truth.sessions, truth.requests, truth.stays, truth.returns],
  );
  return run;
}

/** A transcript, and a turn that could follow it: a prompt, and its last reply again under a new id. */
function nextTurnIn(home) {
  const projects = join(home, ".claude/projects");
  const folder = join(projects, readdirSync(projects)[0]);
  const path = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".jsonl")),
  );
  const records = readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const reply = records.findLast(({ type }) => type === "assistant");
  const { cwd, sessionId } = reply;
  const timestamp = new Date(Date.parse(reply.timestamp) + 60_000).toISOString();
  const turn = [
    {
      type: "user",
      message: { role: "user", content: "One more thing" },
      uuid: randomUUID(),
      timestamp,
      cwd,
      sessionId,
    },
    { ...reply, message: { ...reply.message, id: "msg_appended" }, uuid: randomUUID(), timestamp },
  ];
  return { path, size: statSync(path).size, text: turn.map((record) => `${JSON.stringify(record)}\n`).join("") };
}

export function history({ home, mb, rounds }) {
  const truth = generate(home, mb);
  const turn = nextTurnIn(home);
  const times = interleaved(rounds, {
    ccusage() {
      const args = [local("../node_modules/ccusage/src/cli.js"), "claude", "session", "--json", "--offline"];
      const run = timed(args, { home, env: { CLAUDE_CONFIG_DIR: join(home, ".claude") } });
      const { inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens } = JSON.parse(run.stdout).totals;
      assert.deepEqual(
        { input: inputTokens, output: outputTokens, cacheRead: cacheReadTokens, cacheWrite: cacheCreationTokens },
        truth.tokens,
      );
      return run;
    },
    first() {
      forget(home);
      return checked(escouade(REPLAY, { home }), truth);
    },
    second: () => checked(escouade(REPLAY, { home }), truth),
    appended() {
      appendFileSync(turn.path, turn.text);
      const run = escouade(REPLAY, { home });
      assert.equal(JSON.parse(run.stdout).totals.requests, truth.requests + 1);
      truncateSync(turn.path, turn.size);
      return run;
    },
    node: () => timed(["-e", "0"], { home }),
    version: () => escouade(["--version"], { home }),
  });
  forget(home);
  const memory = peakMemory(REPLAY, { home });

  const seconds = (name) => `${(median(times[name]) / 1000).toFixed(2)} s`;
  const against = (title, name, yardstick, unit, max) => ({
    name: `${title} (${seconds(name)})`,
    value: ratio(times[name], times[yardstick]),
    unit,
    max,
  });
  return {
    title: `Claude Code, ${mb} MB, ${truth.sessions} sessions. Token totals equal ccusage's, which took ${seconds("ccusage")}.`,
    results: [
      against("First read", "first", "ccusage", "× ccusage", 1),
      against("Nothing new", "second", "ccusage", "× ccusage", 0.15),
      against("One turn appended", "appended", "second", "× nothing new", 1.2),
      against("--version", "version", "node", "× node -e 0", 1.5),
      { name: "Peak memory", value: memory.mb, unit: " MB" },
      {
        name: "Journal size",
        value: (100 * statSync(join(home, ".escouade/journal.db")).size) / truth.bytes,
        unit: "% of the transcripts",
        max: 5,
      },
    ],
  };
}

/** Each project's folder, with the number of its sessions. */
function projectsIn(home) {
  const root = join(home, ".claude/projects");
  return readdirSync(root).map((folder) => ({
    cwd: join(home, /shop-\d+$/.exec(folder)[0]),
    sessions: readdirSync(join(root, folder)).filter((name) => name.endsWith(".jsonl")).length,
  }));
}

/** Ten times the history is ten times the projects. The two that are replayed alone are the nearest in size. */
export function scale({ home: root, mb, rounds }) {
  const [small, large] = [1, 10].map((times) => {
    const home = join(root, String(times));
    mkdirSync(home);
    return { home, truth: generate(home, 0.4 * mb * times, "--projects", String(8 * times)) };
  });
  const first =
    ({ home, truth }) =>
    () => {
      forget(home);
      return checked(escouade(REPLAY, { home }), truth);
    };
  const [own] = projectsIn(small.home);
  const [alike] = projectsIn(large.home).toSorted(
    (one, other) => Math.abs(one.sessions - own.sessions) - Math.abs(other.sessions - own.sessions),
  );
  const project =
    ({ home }, { cwd }) =>
    () =>
      escouade(["replay", "--json"], { home, cwd });
  const reads = interleaved(Math.min(rounds, 3), { small: first(small), large: first(large) });
  const replays = interleaved(3 * rounds, { small: project(small, own), large: project(large, alike) });
  forget(large.home);
  return {
    title: `${4 * mb} MB in ${large.truth.sessions} sessions, against ${0.4 * mb} MB.`,
    results: [
      { name: "First read", value: ratio(reads.large, reads.small), unit: "× the smaller's", max: 11 },
      { name: "Peak memory", value: peakMemory(REPLAY, large).mb, unit: " MB", max: 400 },
      { name: "One project's replay", value: ratio(replays.large, replays.small), unit: "× the smaller's", max: 1 },
    ],
  };
}
