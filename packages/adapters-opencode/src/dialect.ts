// OpenCode over `opencode acp`. In version 1, a tool's name is the title that its call has at first.
import {
  type Action,
  actionOfCall,
  asObject,
  asObjects,
  asText,
  type Dialect,
  type Json,
  type Meaning,
  type ToolCall,
} from "@escouade/engine/adapter";
import { LAUNCHERS, QUESTIONS, SHELLS } from "./records/tool.ts";

const HARMLESS = /^(?:task|subagent|skill|question|todowrite|todoread|list|lsp|websearch|codesearch)$/;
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

/** OpenCode 2 sends a sub-agent's updates under its parent's session, with this mark. */
const childIn = (meta: Json | undefined): string | undefined =>
  asText(asObject(asObject(meta)?.["opencode/child-session"])?.id);

function meaningOf(call: ToolCall): Meaning {
  const { input, output, firstTitle = "" } = call;
  const tool = call.name ?? (/^[\w-]+$/.test(firstTitle) ? firstTitle : "");
  const skill = tool === "skill" ? asText(input.name ?? input.id) : undefined;
  const { exit, status } = asObject(output.metadata) ?? {};
  const role = asText(input.subagent_type ?? input.agent);
  return {
    tool: tool || undefined,
    action: actionOf(tool, call),
    loads: skill ? { name: skill } : undefined,
    launches: LAUNCHERS.has(tool) ? { role, prompt: asText(input.prompt) } : undefined,
    isQuestion: QUESTIONS.has(tool),
    proposes: tool === "plan_exit" ? { isAccepted: true } : undefined,
    by: childIn(call.meta),
    hasFailed: typeof exit === "number" && exit !== 0,
    isBackground: SHELLS.has(tool) && status === "running",
  };
}

const secondDialect: Dialect = { meaningOf, isAside: ({ _meta: meta }) => childIn(meta) !== undefined };

export const dialect: Dialect = {
  ...secondDialect,
  // In OpenCode 1 `usage` is the turn's last request alone, which would pass for the whole turn.
  usageIn: () => [],
  ofRelease: (version) => (Number.parseInt(version, 10) >= 2 ? secondDialect : undefined),
};
