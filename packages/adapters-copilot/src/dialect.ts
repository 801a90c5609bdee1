// Copilot CLI over `copilot --acp`. Its calls carry no tool name, so they are known by their input.
import {
  actionOfCall,
  asObject,
  asText,
  type Dialect,
  type JsonObject,
  type Meaning,
  planTitle,
  type ToolCall,
} from "@escouade/engine/adapter";
import { exitCodeIn, isApproval } from "./calls.ts";

const READ = { kind: "read" } as const;
/** An MCP tool's title is `SERVER-TOOL`. A server's name has a hyphen more often than a tool's. */
const MCP_TOOL = /^([\w-]+)-(\w+)$/;

const textOf = ({ content }: JsonObject): string => asText(asObject(content)?.text) ?? "";

const isLaunch = ({ kind, input }: ToolCall): boolean =>
  kind === "other" && asText(input.agent_type) !== undefined && asText(input.prompt) !== undefined;

function meaningOf(call: ToolCall): Meaning {
  const { kind, input, title, firstTitle } = call;
  const output = asText(call.output.content) ?? "";
  const skill = kind === "other" && firstTitle?.startsWith("Using skill") ? asText(input.skill) : undefined;
  if (skill) return { tool: "skill", action: READ, loads: { name: skill } };
  if (isLaunch(call))
    return { tool: "task", action: READ, launches: { role: asText(input.agent_type), prompt: asText(input.prompt) } };
  // An MCP tool's kind is guessed from its name, and a command's title is whatever the model called it.
  const isCommand = kind === "execute" && input.command !== undefined;
  const [, server, tool] = (!isCommand && (MCP_TOOL.exec(firstTitle ?? "") ?? MCP_TOOL.exec(title ?? ""))) || [];
  if (tool !== undefined) return { action: { kind: "mcp", server, tool } };
  // `str_replace_editor` names its action in `command`, which is no shell command.
  if (kind === "read" && input.command === "view") return { action: READ };
  const isPlan = asText(input.summary) !== undefined && (input.recommendedAction ?? input.actions) !== undefined;
  return {
    action: actionOfCall(call),
    proposes: isPlan ? { title: planTitle(asText(input.summary)), isAccepted: isApproval(output) } : undefined,
    hasFailed: isCommand && Boolean(exitCodeIn(output)),
  };
}

export const dialect: Dialect = {
  meaningOf: (call) => ({ ...meaningOf(call), by: asText(asObject(call.meta["github.com/copilot"])?.agentId) }),
  // Nothing marks a sub-agent's words, but the agent itself is silent while it waits for them.
  isAside: (chunk, running) => running.some(isLaunch) || textOf(chunk).startsWith("Info: "),
  // A failed request is one whole chunk, after which the agent says and does nothing.
  failureIn(update, earlier) {
    if (update.sessionUpdate === "tool_call") return undefined;
    if (update.sessionUpdate !== "agent_message_chunk" || textOf(update).startsWith("Info: ")) return earlier;
    return /^Error: (.+)/s.exec(textOf(update))?.[1];
  },
  isUsageCumulative: true,
};
