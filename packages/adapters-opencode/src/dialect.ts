// OpenCode over `opencode acp`. A tool's name is the title that its call has at first.
import {
  type Action,
  actionOfCall,
  asObject,
  asObjects,
  asText,
  type Dialect,
  type ToolCall,
} from "@escouade/engine/adapter";
import { QUESTIONS } from "./records/tool.ts";

const HARMLESS = /^(?:task|skill|question|todowrite|todoread|list|lsp|websearch|codesearch)$/;
const OWN_WITH_UNDERSCORE = /^(?:apply_patch|plan_enter|plan_exit|doom_loop|external_directory)$/;
const MCP_TOOL = /^(?=[\w-]+$)([\w-]+?)_([\w-]+)$/;

/** A patch's request for permission has all its paths in one `filepath`, with commas between them. */
function changesOf(call: ToolCall): Action {
  const { patchText, files } = call.input;
  const listed = asObjects(files);
  if (listed.length === 0)
    return actionOfCall({ ...call, kind: "edit", input: { patchText }, locations: [], diffs: [] });
  return {
    kind: "write",
    paths: listed.flatMap(({ type, filePath, movePath }) =>
      type === "delete" ? [] : (asText(movePath ?? filePath) ?? []),
    ),
    deletes: listed.flatMap(({ type, filePath, movePath }) =>
      type === "delete" || movePath ? (asText(filePath) ?? []) : [],
    ),
  };
}

function actionOf(tool: string, call: ToolCall): Action {
  if (HARMLESS.test(tool)) return { kind: "read" };
  const isPatch =
    tool === "apply_patch" || tool === "patch" || (call.kind === "edit" && Array.isArray(call.input.files));
  if (isPatch) return changesOf(call);
  const isOwn = OWN_WITH_UNDERSCORE.test(tool) || call.kind === "edit" || call.kind === "execute";
  const [, server, name] = (!isOwn && MCP_TOOL.exec(tool)) || [];
  return name === undefined ? actionOfCall(call) : { kind: "mcp", server, tool: name };
}

export const dialect: Dialect = {
  meaningOf(call) {
    const { input, output, firstTitle = "" } = call;
    const tool = call.name ?? (/^[\w-]+$/.test(firstTitle) ? firstTitle : "");
    const skill = tool === "skill" ? asText(input.name) : undefined;
    const { exit } = asObject(output.metadata) ?? {};
    return {
      tool: tool || undefined,
      action: actionOf(tool, call),
      loads: skill ? { name: skill } : undefined,
      launches: tool === "task" ? { role: asText(input.subagent_type), prompt: asText(input.prompt) } : undefined,
      isQuestion: QUESTIONS.has(tool),
      proposes: tool === "plan_exit" ? { isAccepted: true } : undefined,
      hasFailed: typeof exit === "number" && exit !== 0,
    };
  },
  // `usage` is the turn's last request alone, which would pass for the whole turn.
  usageIn: () => [],
};
