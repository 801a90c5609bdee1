// The parent's side of a sub-agent. A launch counts once it has worked, since Codex refuses those past its limits.
import { asText, type JsonObject, parseObject } from "@escouade/engine/adapter";
import { wakesSubagent } from "../tools.ts";
import { type Line, type OpenCall, placeOf } from "./state.ts";
import { observeEffect } from "./turns.ts";

const MAX_CHILDREN = 100;

export function reportLaunch({ id: key, at, role, task }: OpenCall, child: string, line: Line): void {
  if (line.state.children.some(([, call]) => call === key)) return;
  observeEffect(line, { type: "subagent-launched", ...placeOf(line, key), at, role, task });
  reportWork(key, at, child, line);
}

export function reportWork(key: string, at: number | null, child: string, line: Line): void {
  const { children } = line.state;
  if (children.some(([, call]) => call === key)) return;
  if (children.push([child, key]) > MAX_CHILDREN) children.shift();
  observeEffect(line, { type: "work-started", ...placeOf(line, key), at, child, background: true });
}

function reportEnd(child: string, outcome: "done" | "interrupted" | "failed", line: Line): void {
  const { state } = line;
  for (const [id, key] of state.children)
    if (id === child) observeEffect(line, { type: "work-ended", ...placeOf(line, key), outcome });
  state.children = state.children.filter(([id]) => id !== child);
}

export function readActivity(item: JsonObject, line: Line): void {
  const id = asText(item.id) ?? asText(item.event_id);
  const child = asText(item.agent_thread_id);
  if (id === undefined || child === undefined) return;
  const call = line.state.calls.find((open) => open.id === id);
  if (item.kind === "started") reportLaunch(call ?? { id, tool: "", at: line.at }, child, line);
  else if (item.kind === "completed") reportEnd(child, "done", line);
  else if (item.kind === "interrupted") reportEnd(child, "interrupted", line);
  else if (call && wakesSubagent(call.tool)) reportWork(id, call.at, child, line);
  // The call's own output names the sub-agent less exactly, and must not report it again.
  if (call) call.hasItems = true;
}

/** A launch from inside a script has no call of its own. */
export function readCollaboration(item: JsonObject, line: Line): void {
  const id = asText(item.id);
  const child = Array.isArray(item.receiver_thread_ids) ? asText(item.receiver_thread_ids[0]) : undefined;
  if (item.tool !== "spawn_agent" || id === undefined || child === undefined) return;
  reportLaunch(line.state.calls.find((open) => open.id === id) ?? { id, tool: "", at: line.at }, child, line);
}

/** How older versions tell the model that a sub-agent ended. */
export function readNotification(text: string, line: Line): void {
  const notice = parseObject(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  const child = asText(notice?.agent_id) ?? asText(notice?.agent_path);
  const status = asText(notice?.status) ?? Object.keys(notice?.status ?? {})[0];
  if (child) reportEnd(child, status === "completed" ? "done" : status === "errored" ? "failed" : "interrupted", line);
}
