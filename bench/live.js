// `watch` and the MCP server beside 10,000 old sessions, half of them in the project that is watched.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { escouade, local, median } from "./measure.js";

const SESSIONS = 10_000;
const PROJECTS = 50;
const AGENTS = 8;
const APPENDS = 100;
const HOUR = 3_600_000;
const IDLE_MS = 130_000;
const STEPS = ["scope", "build", "check", "build", "check"];
const COMMANDS = {
  scope: "Write `.planning/PLAN.md`.\n\nNext step: `/build`.\n",
  build: "Tick the boxes of `.planning/PLAN.md`.\n\nNext step: `/check`.\n",
  check: "If the verdict is FAIL, go back to `/build`, at most 2 times.\n",
};

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Writes a session of some steps and `requests` requests a step, and gives a way to add a request. */
export function writeSession(home, cwd, start, requests, steps = STEPS) {
  const sessionId = randomUUID();
  const path = join(home, ".claude/projects", cwd.replace(/\W/g, "-"), `${sessionId}.jsonl`);
  let at = start;
  let count = 0;
  const line = (type, message, time = (at += 100)) =>
    `${JSON.stringify({ type, message, uuid: randomUUID(), timestamp: new Date(time).toISOString(), cwd, sessionId })}\n`;
  const request = (stop_reason, time) => {
    const usage = { input_tokens: 10, output_tokens: 100, cache_read_input_tokens: 1000 };
    const content = [{ type: "text", text: "Done." }];
    const id = `msg_${sessionId}_${count++}`;
    return line("assistant", { id, role: "assistant", model: "claude-sonnet-4-5", content, stop_reason, usage }, time);
  };
  const turns = steps.flatMap((name) => [
    line("user", {
      role: "user",
      content: `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>`,
    }),
    ...Array.from({ length: requests }, (_, n) => request(n === requests - 1 ? "end_turn" : null)),
  ]);
  put(path, turns.join(""));
  utimesSync(path, at / 1000, at / 1000);
  return {
    id: sessionId,
    append() {
      appendFileSync(path, request(null, Date.now()));
      return count;
    },
  };
}

export function writeCommands(project) {
  for (const [name, text] of Object.entries(COMMANDS)) put(join(project, ".claude/commands", `${name}.md`), text);
}

/** Gives the project that has half of them. */
export function writeOldSessions(home, count) {
  const projects = Array.from({ length: PROJECTS }, (_, n) => join(home, `project-${n}`));
  for (const project of projects) {
    writeCommands(project);
    put(join(project, ".planning/PLAN.md"), "- [x] one\n- [ ] two\n");
  }
  const [cwd] = projects;
  for (let n = 0; n < count; n++)
    writeSession(home, n % 2 === 0 ? cwd : projects[1 + (n % (PROJECTS - 1))], Date.now() - (48 + n) * HOUR, 4);
  return cwd;
}

function usageOf(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return {
    cpuMs: (Number(user) + Number(system)) * 10,
    mb: (Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) * 1024) / 1e6,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
  };
}

async function measureWatch(args, options, agents) {
  const child = spawn(process.execPath, [...args, "watch", "--json"], {
    ...options,
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const board = async () => JSON.parse((await lines.next()).value);
    assert.equal((await board()).agents.length, 20);
    await sleep(1000);
    const delays = [];
    for (let n = 0; n < APPENDS; n++) {
      const { id, append } = agents[n % AGENTS];
      const start = performance.now();
      const requests = append();
      while ((await board()).agents.find((agent) => agent.id === id).requests !== requests);
      delays.push(performance.now() - start);
      await sleep(50);
    }
    await sleep(10_000);
    const before = usageOf(child.pid);
    await sleep(IDLE_MS);
    const after = usageOf(child.pid);
    return [
      {
        name: "A line shows (95th percentile)",
        value: delays.sort((a, b) => a - b)[APPENDS * 0.95 - 1],
        unit: " ms",
        max: 250,
      },
      { name: "Idle watch", value: (100 * (after.cpuMs - before.cpuMs)) / IDLE_MS, unit: "% of a core", max: 1 },
      { name: "Its memory", value: Math.max(before.mb, after.mb), unit: " MB", max: 150 },
      { name: "Its file descriptors", value: after.descriptors, unit: "", max: 200 },
    ];
  } finally {
    child.kill();
    await once(child, "close");
  }
}

async function measureMcp(args, options, agents) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [...args, "mcp"], ...options }));
  const [{ id, append }] = agents;
  const time = async (name, input = {}, before = () => {}) => {
    const times = [];
    for (let round = 0; round <= 20; round++) {
      before();
      const start = performance.now();
      const { isError, content } = await client.callTool({ name, arguments: input });
      assert.ok(!isError, content[0].text);
      if (round > 0) times.push(performance.now() - start);
    }
    return { value: median(times), unit: " ms", max: 50 };
  };
  try {
    return [
      { name: "Warm get_workflow", ...(await time("get_workflow")) },
      { name: "Warm list_agents", ...(await time("list_agents")) },
      { name: "Warm get_agent_summary", ...(await time("get_agent_summary", { agent: id })) },
      { name: "Warm get_postmortem (100 sessions)", ...(await time("get_postmortem", { project: "project-1" })) },
      { name: "The same of 5000 sessions", ...(await time("get_postmortem")), max: undefined },
      { name: "list_agents after a new line", ...(await time("list_agents", {}, append)), max: undefined },
    ];
  } finally {
    await client.close();
  }
}

export async function live({ home }) {
  if (process.platform !== "linux") return { title: "Live: skipped, since it reads Linux's /proc.", results: [] };
  const cwd = writeOldSessions(home, SESSIONS);
  const agents = Array.from({ length: AGENTS }, () => writeSession(home, cwd, Date.now() - 120_000, 200));
  // The first read is another case's subject.
  assert.equal(JSON.parse(escouade(["replay", "--all", "--json"], { home }).stdout).sessions.length, SESSIONS + AGENTS);

  const args = [local("../bin/escouade.cjs")];
  const options = { cwd, env: { PATH: process.env.PATH, HOME: home } };
  return {
    title: `Live, with ${SESSIONS} old sessions and ${AGENTS} agents of 1000 requests each.`,
    results: [...(await measureWatch(args, options, agents)), ...(await measureMcp(args, options, agents))],
  };
}
