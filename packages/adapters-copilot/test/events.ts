// Writes small event files, and reads them back.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fileSource } from "@escouade/engine/adapter";
import { put, scratch } from "../../../test/support/scratch.ts";
import { copilot } from "../src/adapter.ts";

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const START = Date.UTC(2026, 7, 3);
export const MODEL = "claude-sonnet-4.6";

/** Each event comes a second after the one before. */
export class Events {
  id = randomUUID();
  records = [];

  constructor(cwd = "/work-tree/shop") {
    this.add("session.start", { sessionId: this.id, copilotVersion: "1.0.102", context: { cwd, branch: "main" } });
  }

  add(type, data = {}, agentId = undefined) {
    const timestamp = new Date(START + this.records.length * 1000).toISOString();
    this.records.push({ type, data, id: randomUUID(), timestamp, agentId });
    return this;
  }

  say(content, more = {}) {
    return this.add("user.message", { content, ...more });
  }

  type(name, args = "") {
    return this.add("skill.invoked", { name, trigger: "user-invoked" }).say(`/${name} ${args}`);
  }

  /** Without `usage`, as older versions write it. */
  reply(content, usage) {
    this.add("assistant.turn_start");
    if (usage) this.add("session.usage_record", { usage: { model: MODEL, ...usage } });
    return this.add("assistant.message", { content, toolRequests: [] }).add("assistant.turn_end");
  }

  call(toolName, args, result = {}) {
    const toolCallId = `call-${this.records.length}`;
    this.add("tool.execution_start", { toolCallId, toolName, arguments: args });
    return this.add("tool.execution_complete", { toolCallId, success: true, ...result });
  }

  shutdown(count, inputTokens, outputTokens, more = {}) {
    const usage = { inputTokens, outputTokens, cacheReadTokens: 10 * count, cacheWriteTokens: 0 };
    return this.add("session.shutdown", { modelMetrics: { [MODEL]: { requests: { count }, usage } }, ...more });
  }

  fork() {
    const fork = new Events();
    fork.records = structuredClone(this.records);
    fork.records[0].data.sessionId = fork.id;
    this.add("session.info", { infoType: "fork", message: `Forked this session into "b" (${fork.id}).` });
    return fork.add("session.info", { infoType: "fork", message: `Forked from "a" (${this.id}) as "b" (${fork.id}).` });
  }

  save(home = scratch(), name = join(this.id, "events.jsonl")) {
    const text = this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
    return put(join(home, ".copilot", "session-state", name), text);
  }

  facts(type) {
    return read(this.save()).facts.filter((fact) => fact.type === type);
  }
}

export function read(path) {
  const pieces = [...copilot.read(fileSource(path), null, { home: "", env: {} })];
  return {
    facts: pieces.flatMap(({ observations }) => [...observations.values()].flat()),
    losses: pieces.flatMap(({ losses }) => losses),
  };
}
