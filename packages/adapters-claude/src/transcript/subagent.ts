// Tells a sub-agent's lines from its parent's, in each place where a version has put them.
import { readFileSync } from "node:fs";
import { asObject, asText, excerpt, fingerprint, type JsonObject, parseObject } from "@escouade/engine/adapter";
import { promptText } from "./prompt.ts";
import { type Line, placeOf, type State } from "./state.ts";

export const SIDE_REQUEST = "model-call ";

const REMEMBERED = 100;
const AGENT_FILE = /[\\/]agent-([^\\/]+)\.jsonl$/;
const WORKFLOW_RUN = /[\\/]subagents[\\/]workflows[\\/]([^\\/]+)[\\/]/;

function remember<Item>(list: Item[], item: Item): void {
  if (list.push(item) > REMEMBERED) list.shift();
}

export function agentOf(path: string, record: JsonObject, state: State): string | undefined {
  // Each of the harness's own requests stands alone, and falls in the stay that was open at its time.
  if (path.endsWith(".record")) return `${SIDE_REQUEST}${asText(record.uuid) ?? asText(record.timestamp) ?? ""}`;
  if (record.isSidechain !== true) return undefined;
  return asText(record.agentId) ?? AGENT_FILE.exec(path)?.[1] ?? chainOf(record, state);
}

/** Version 1.0 writes sub-agents into the session's file with no id: each is a chain, named here after its first line. */
function chainOf(record: JsonObject, state: State): string {
  const uuid = asText(record.uuid) ?? "sidechain";
  const parent = asText(record.parentUuid);
  const link =
    parent === undefined ? undefined : (state.chains.findLast(([id]) => id === parent) ?? state.chains.at(-1));
  const agent = link?.[1] ?? uuid;
  remember(state.chains, [uuid, agent]);
  return agent;
}

/** Reports all that can tie a sub-agent to its launch, at its first line. */
export function introduceSubagent(path: string, record: JsonObject, line: Line): void {
  const { agent, state } = line;
  if (agent === undefined || state.agents.includes(agent)) return;
  remember(state.agents, agent);
  const meta = readMeta(path);
  const isTeammate = meta.taskKind === "in_process_teammate";
  const task = record.type === "user" ? promptText(asObject(record.message)?.content) : undefined;
  line.observe({
    type: "subagent-started",
    ...placeOf(line, agent),
    call: asText(meta.toolUseId),
    // A teammate's `agentType` is its name.
    role: excerpt(asText(meta.customAgentType) ?? asText(meta.agentType)),
    name: isTeammate ? excerpt(asText(meta.agentType)) : undefined,
    task: task ? fingerprint(task) : undefined,
    group: WORKFLOW_RUN.exec(path)?.[1],
  });
}

/** Older versions write no meta file, and the parent's records say the same, so any failure is harmless. */
function readMeta(path: string): JsonObject {
  if (!AGENT_FILE.test(path)) return {};
  try {
    return parseObject(readFileSync(path.replace(/\.jsonl$/, ".meta.json"), "utf8").trim()) ?? {};
  } catch {
    return {};
  }
}
