// Claude Code over `claude-agent-acp`, which names each tool and passes its input on unchanged.
import {
  type Action,
  actionOfCall,
  asObject,
  asObjects,
  asText,
  type Dialect,
  metaOf,
  planTitle,
  type ToolCall,
} from "@escouade/engine/adapter";
import { LAUNCHERS, loadedBy, QUESTIONS, roleOf, shellOf } from "./transcript/tools.ts";

/** These tools are of kind `other` or `switch_mode`, though they change no file and allow nothing more. */
const HARMLESS =
  /^(?:Skill|SlashCommand|AskUserQuestion|EnterPlanMode|ToolSearch|LSP|TodoWrite|Task(?:Create|Update|Get|List|Output|Stop)|BashOutput|KillShell|ListMcpResourcesTool|ReadMcpResourceTool)$/;

function actionOf(tool: string, call: ToolCall): Action {
  if (HARMLESS.test(tool) || LAUNCHERS.has(tool)) return { kind: "read" };
  const command = tool === "Monitor" ? asText(call.input.command) : shellOf(tool, call.input);
  return command === undefined ? actionOfCall({ ...call, name: tool || undefined }) : { kind: "shell", command };
}

export const dialect: Dialect = {
  meaningOf(call) {
    const { toolName, parentToolUseId } = asObject(call.meta.claudeCode) ?? {};
    const tool = call.name ?? asText(toolName) ?? "";
    return {
      tool: tool || undefined,
      action: actionOf(tool, call),
      loads: loadedBy(tool, call.input),
      launches: LAUNCHERS.has(tool) ? { role: roleOf(call.input), prompt: asText(call.input.prompt) } : undefined,
      isQuestion: QUESTIONS.has(tool),
      proposes: tool === "ExitPlanMode" ? { title: planTitle(asText(call.input.plan)), isAccepted: true } : undefined,
      isBackground: tool === "Monitor" || call.input.run_in_background === true,
      by: asText(parentToolUseId),
    };
  },
  isAside: (chunk) => asText(asObject(metaOf(chunk)?.claudeCode)?.parentToolUseId) !== undefined,
  // `usage` leaves out sub-agents, and is zero after a cancel.
  usageIn(result) {
    const models = asObjects(asObject(metaOf(result)?.quota)?.model_usage).map(({ model, token_count }) => {
      const usage = asObject(token_count);
      return { model: asText(model), usage: { ...usage, cachedReadTokens: usage?.cachedInputTokens } };
    });
    return models.length > 0 ? models : undefined;
  },
};
