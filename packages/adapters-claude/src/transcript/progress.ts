// A `progress` record shows that a call runs, and in some versions relays each tool call of a sub-agent.
import { asAmount, asObject, asText, asTime, type JsonObject } from "@escouade/engine/adapter";
import { readAssistant } from "./assistant.ts";
import { contextOf } from "./call-end.ts";
import { noteInput } from "./reply.ts";
import type { Line, OpenCall } from "./state.ts";
import { readResults } from "./tools.ts";

export function readProgress(record: JsonObject, line: Line): void {
  const data = asObject(record.data) ?? {};
  const call = line.state.calls.find(({ id }) => id === record.parentToolUseID);
  const agent = asText(data.agentId);
  const relayed = asObject(data.message);
  if (agent !== undefined && relayed) {
    if (record.forkedFrom === undefined) relay(relayed, asText(record.parentToolUseID), call, { ...line, agent });
    return;
  }
  // A hook runs before the person is asked for permission.
  if (!call || data.type === "hook_progress") return;
  const seconds = asAmount(data.elapsedTimeSeconds);
  if (seconds !== undefined) call.ranMs = Math.round(seconds * 1000);
  else call.startedAt ??= line.at ?? undefined;
}

function relay(
  record: JsonObject,
  id: string | undefined,
  call: OpenCall | undefined,
  outer: Line & { agent: string },
): void {
  const message = asObject(record.message);
  if (!message) return;
  const line: Line = { ...outer, key: asText(record.uuid) ?? outer.key, at: asTime(record.timestamp) ?? outer.at };
  const { agent, state } = outer;
  const place = { at: line.at, line: line.line, agent };
  if (call ? call.relayed?.agent !== agent : !state.agents.includes(agent)) {
    line.observe({ type: "subagent-started", key: agent, ...place, call: id });
    line.observe({ type: "turn-started", key: line.key, ...place, origin: "parent" });
    if (call) call.relayed = { agent };
    else state.agents = [...state.agents.slice(-99), agent];
  }
  if (record.type !== "assistant")
    return noteInput(readResults(record, message.content, line) ? "other" : "prompt", line);
  readAssistant(record, line);
  if (call) call.relayed = { agent, model: asText(message.model), context: contextOf(asObject(message.usage) ?? {}) };
}
