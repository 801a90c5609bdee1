// A tool call in the editor's database. One record holds the call and its result, under older names than a transcript's.
import { asObject, asText, type JsonObject, type Observed } from "@escouade/engine/adapter";
import { type Call, objectIn } from "../tools.ts";

const TOOLS = new Map([
  ["run_terminal_cmd", "Shell"],
  ["run_terminal_command", "Shell"],
  ["read_file", "Read"],
  ["edit_file", "Edit"],
  ["search_replace", "StrReplace"],
  ["write", "Write"],
  ["apply_patch", "ApplyPatch"],
  ["edit_notebook", "EditNotebook"],
  ["delete_file", "Delete"],
  ["ripgrep_raw_search", "Grep"],
  ["grep", "Grep"],
  ["glob_file_search", "Glob"],
  ["task", "Task"],
  ["ask_question", "AskQuestion"],
  ["create_plan", "CreatePlan"],
]);
const REFUSED = new Set<unknown>(["rejected", "skipped", "cancelled"]);

export interface ToolCall extends Call {
  /** Undefined while it runs, or waits for a person. */
  readonly outcome: Observed<"tool-ended">["outcome"] | undefined;
  readonly output: string | undefined;
  readonly error: string | undefined;
}

/** A command that was refused or that failed is still `completed`. */
function outcomeOf({ status, userDecision, additionalData }: JsonObject, result: JsonObject): ToolCall["outcome"] {
  const shown = asObject(additionalData)?.status;
  if (result.rejected === true || [status, shown, userDecision].some((word) => REFUSED.has(word))) return "denied";
  if (status === "error" || shown === "error" || result.exitCode) return "failed";
  return status === "completed" ? "ok" : undefined;
}

export function toolCallIn({ toolFormerData }: JsonObject): ToolCall | undefined {
  const data = asObject(toolFormerData);
  const name = asText(data?.name);
  if (!data || name === undefined) return undefined;
  // `rawArgs` is what the model wrote, and may be empty. `params` is the editor's own form of it.
  const given = { ...objectIn(data.params), ...objectIn(data.rawArgs) };
  const input = {
    ...given,
    path: given.path ?? given.target_file ?? given.targetFile ?? given.relativeWorkspacePath,
    subagent_type: given.subagent_type ?? given.name,
    contents: given.contents ?? given.streamingContent,
    patch: given.patch ?? data.rawArgs,
  };
  const result = objectIn(data.result);
  return {
    tool: TOOLS.get(name.replace(/_v\d+$/, "")) ?? name,
    input,
    outcome: outcomeOf(data, result),
    output: asText(result.output),
    error: asText(objectIn(data.error).clientVisibleErrorMessage),
  };
}
