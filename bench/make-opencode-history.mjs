#!/usr/bin/env node
// Writes a synthetic OpenCode database into a home folder, and prints its true totals.
import { existsSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { parseArgs } from "node:util";

const require = createRequire(new URL("../packages/adapters-opencode/", import.meta.url));
const { DatabaseSync } = require("@photostructure/sqlite");

const START = Date.UTC(2026, 0, 5);
const REQUESTS_PER_SESSION = 3;
const SCHEMA = `
  CREATE TABLE project (id text PRIMARY KEY, worktree text NOT NULL);
  CREATE TABLE session (id text PRIMARY KEY, project_id text, parent_id text, directory text, title text,
    version text, time_created integer, time_updated integer);
  CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
  CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer,
    time_updated integer, data text);
  CREATE INDEX message_session_time_created_id_idx ON message (session_id, time_created, id);
  CREATE INDEX part_message_id_id_idx ON part (message_id, id);
  CREATE INDEX part_session_idx ON part (session_id);`;

function fail(message) {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sessions: { type: "string", default: "10000" } },
});
if (positionals.length !== 1 || !/^\d+$/.test(values.sessions))
  fail("Usage: make-opencode-history.mjs HOME [--sessions N]");
const path = resolve(positionals[0], ".local", "share", "opencode", "opencode.db");
if (existsSync(path)) fail(`${path} exists already.`);
const project = resolve(positionals[0], "shop");
for (const folder of [dirname(path), project]) mkdirSync(folder, { recursive: true });

const database = new DatabaseSync(path);
database.exec(`PRAGMA journal_mode = WAL; BEGIN; ${SCHEMA}`);
database.prepare("INSERT INTO project VALUES ('shop', ?)").run(project);
const addSession = database.prepare("INSERT INTO session VALUES (?, 'shop', NULL, ?, ?, '1.19.5', ?, ?)");
const addMessage = database.prepare("INSERT INTO message VALUES (?, ?, ?, ?, ?)");
const addPart = database.prepare("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)");

let serial = 0;
const nextId = (prefix) => `${prefix}_${String(++serial).padStart(26, "0")}`;

function store(session, message, parts) {
  const id = nextId("msg");
  const at = message.time.created;
  addMessage.run(id, session, at, at, JSON.stringify(message));
  for (const part of parts) addPart.run(nextId("prt"), id, session, at, at, JSON.stringify(part));
  return id;
}

const sessions = Number(values.sessions);
const totals = { sessions, requests: 0, tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } };

function reply(session, parentID, created, isLast) {
  const n = ++totals.requests;
  const input = 200 + (n % 701);
  const output = 50 + (n % 307);
  const reasoning = n % 41;
  const read = 4000 + (n % 9001);
  const write = n % 503;
  totals.tokens.input += input;
  totals.tokens.output += output + reasoning;
  totals.tokens.cacheRead += read;
  totals.tokens.cacheWrite += write;
  const tokens = { total: input + output + reasoning + read + write, input, output, reasoning, cache: { read, write } };
  const cost = (input * 2 + (output + reasoning) * 10 + read * 0.2 + write * 2.5) / 1e6;
  const finish = isLast ? "stop" : "tool-calls";
  const time = { created, completed: created + 4000 };
  const state = {
    status: "completed",
    input: { command: "npm test" },
    output: "All tests pass.",
    time: { start: created + 1000, end: created + 3000 },
  };
  store(
    session,
    { role: "assistant", parentID, modelID: "claude-sonnet-5-5", providerID: "anthropic", tokens, cost, time, finish },
    [
      { type: "step-start" },
      isLast ? { type: "text", text: "Done." } : { type: "tool", tool: "bash", callID: `call_${n}`, state },
      { type: "step-finish", reason: finish, tokens, cost },
    ],
  );
}

for (let index = 0; index < sessions; index++) {
  const session = nextId("ses");
  const at = START + index * 600_000;
  addSession.run(session, project, `Change ${index}`, at, at + 20_000);
  const prompt = store(session, { role: "user", time: { created: at } }, [{ type: "text", text: `Fix bug ${index}` }]);
  for (let step = 1; step <= REQUESTS_PER_SESSION; step++)
    reply(session, prompt, at + step * 5000, step === REQUESTS_PER_SESSION);
}
database.exec("COMMIT");
database.close();
console.log(JSON.stringify(totals));
