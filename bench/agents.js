// Spawning, and a supervisor with 50 scripted agents at once.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { escouade, local, median } from "./measure.js";

const AGENTS = 50;

export async function agents({ home, rounds }) {
  if (process.platform !== "linux") return { title: "Agents: skipped, since it reads Linux's /proc.", results: [] };
  const cwd = join(home, "shop");
  const data = join(home, ".escouade");
  for (const folder of [cwd, data]) mkdirSync(folder);
  const command = [process.execPath, local("../test/support/scripted-agent.mjs")];
  const config = { harnesses: { scripted: { command } }, agents: { harness: "scripted", atOnce: AGENTS } };
  writeFileSync(join(data, "config.yml"), JSON.stringify(config));
  const run = (...args) => {
    const { ms, stdout } = escouade([...args, "--json"], { home, cwd });
    return { ms, ...JSON.parse(stdout) };
  };
  const heard = (key) =>
    readFileSync(join(home, "heard.jsonl"), "utf8")
      .split("\n")
      .slice(0, -1)
      .flatMap((line) => JSON.parse(line)[key] ?? []);
  const untilGone = async () => {
    for (const pid of new Set(heard("supervisor"))) while (isRunning(pid)) await sleep(50);
  };

  // Each spawn finds no supervisor, and has to start one.
  const spawns = [];
  for (let round = 0; round <= rounds; round++) {
    const { ms, id } = run("agent", "spawn", "Say that you are done.");
    assert.equal(run("agent", "wait", id).status, "done");
    if (round > 0) spawns.push(ms);
    await untilGone();
  }

  const delays = [];
  const peaks = [];
  for (let round = 0; round < rounds; round++) {
    const work = Array.from({ length: 20 }, (_, n) => [
      { say: `Step ${n}. ` },
      { write: [`$OWN/${n}.md`, "text"] },
    ]).flat();
    const task = JSON.stringify([...work, { hold: `go-${round}` }, { say: "Done." }]);
    const members = Array.from({ length: AGENTS }, (_, n) => ({ role: `agent-${n}`, task }));
    writeFileSync(join(home, "team.json"), JSON.stringify({ members }));
    const { id } = run("team", "spawn", join(home, "team.json"));
    const args = [local("../bin/escouade.cjs"), "team", "wait", id, "--json"];
    const waiting = promisify(execFile)(process.execPath, args, { cwd, env: { PATH: process.env.PATH, HOME: home } });
    const woken = new Promise((resolve) => waiting.child.stdout.once("data", () => resolve(Date.now())));
    while (heard("answer").length < (round + 1) * AGENTS * 20) await sleep(200);
    writeFileSync(join(home, `go-${round}`), "");

    const team = JSON.parse((await waiting).stdout);
    assert.deepEqual([team.status, team.wakeUp.id], ["done", `wake_${id}`]);
    delays.push((await woken) - Math.max(...team.members.map(({ endedAt }) => endedAt)));
    peaks.push(/VmHWM:\s+(\d+)/.exec(statusOf(heard("supervisor").at(-1)))[1] * 0.001024);
    await untilGone();
  }
  return {
    title: `Agents: ${AGENTS} scripted ones at once, of 20 tool calls each.`,
    results: [
      { name: "agent spawn returns", value: median(spawns), unit: " ms", max: 500 },
      { name: "The supervisor's peak memory", value: Math.max(...peaks), unit: " MB", max: 250 },
      { name: "Wake-up after the last settles", value: median(delays), unit: " ms", max: 200 },
    ],
  };
}

function statusOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/status`, "utf8");
  } catch {
    return "";
  }
}

function isRunning(pid) {
  return statusOf(pid).includes("VmRSS");
}
