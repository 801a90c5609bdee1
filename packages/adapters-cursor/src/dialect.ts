// Cursor over `agent acp`, where the stream is all there is: no transcript, no hooks and no usage.
import {
  asObject,
  asText,
  type Dialect,
  type JsonObject,
  type Meaning,
  metaOf,
  type ToolCall,
} from "@escouade/engine/adapter";
import { GENERAL_ROLE, skillAt, titleOfPlan } from "./tools.ts";

const READ = { kind: "read" } as const;
const HARMLESS = new Set(["updateTodos", "askQuestion"]);

/** `{ custom: { name } }`, or an object whose one key is a built-in type. */
function roleOf({ subagentType }: JsonObject): string {
  const [[type, details] = []] = Object.entries(asObject(subagentType) ?? {});
  const role = type === "custom" ? asText(asObject(details)?.name ?? details) : type;
  return role === undefined || role === "unspecified" ? GENERAL_ROLE : role;
}

function meaningOf({ kind, input, output, locations }: ToolCall): Meaning {
  const { _toolName: name, providerIdentifier, toolName } = input;
  const tool = asText(name);
  const server = asText(providerIdentifier);
  if (server && typeof toolName === "string")
    return { action: { kind: "mcp", server, tool: toolName }, arguments: asObject(input.args) };
  if (tool === "task") return { tool, action: READ, launches: { role: roleOf(input), prompt: asText(input.prompt) } };
  if (tool === "createPlan") return { tool, action: READ, proposes: { title: titleOfPlan(input) } };
  if (tool && HARMLESS.has(tool)) return { tool, action: READ };
  const skill = kind === "read" ? skillAt(asText(input.path) ?? locations[0]) : undefined;
  const hasFailed = typeof output.exitCode === "number" && output.exitCode !== 0;
  return { tool, loads: skill ? { name: skill } : undefined, hasFailed };
}

export const dialect: Dialect = {
  meaningOf,
  childIn(update) {
    const session = update.sessionUpdate === "subagent_spawned" ? asText(update.subagentSessionId) : undefined;
    if (session === undefined) return undefined;
    return { session, call: asText(asObject(metaOf(update)?.cursor)?.toolCallId), role: asText(update.name) };
  },
  questions: ["cursor/ask_question", "cursor/create_plan"],
};
