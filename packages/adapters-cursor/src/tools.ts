// What a tool call says by its name and its input, which transcripts and hooks both have.
import {
  asObject,
  asObjects,
  asText,
  excerpt,
  fingerprint,
  type JsonObject,
  type Observation,
  type Operation,
  operationsDone,
  operationsOfCall,
  parseObject,
  planTitle,
  shellFacts,
  type Write,
  writeOfText,
  writesOfPatch,
} from "@escouade/engine/adapter";

export type Place = Pick<Observation, "key" | "at" | "line" | "agent">;
const WRITERS = new Set(["Write", "StrReplace", "Edit", "MultiEdit", "EditNotebook", "Delete"]);
const SKILL_FILE = /(?:^|[\\/])skills(?:-cursor)?[\\/](?:.+[\\/])?([^\\/]+)[\\/]SKILL\.md$/;

export const GENERAL_ROLE = "generalPurpose";

export const skillAt = (path = ""): string | undefined => excerpt(SKILL_FILE.exec(path)?.[1]);
export const isReader = (tool: string): boolean => tool === "Read" || tool === "ReadFile";
export const isQuestion = (tool: string): boolean => tool === "AskQuestion";

const pathOf = (input: JsonObject): string | undefined =>
  asText(input.path) ?? asText(input.file_path) ?? asText(input.target_notebook);

/** Cursor gives some objects as their JSON text. */
export const objectIn = (value: unknown): JsonObject => asObject(value) ?? parseObject(asText(value) ?? "") ?? {};

/** A tool that is loaded on demand is called through another. Outside Cursor's own namespace, it is an MCP server's. */
export function unwrapped(call: Call): Call {
  const tool = call.tool === "CallDynamicTool" ? asText(call.input.toolName) : undefined;
  if (tool === undefined) return call;
  const input = objectIn(call.input.arguments);
  return call.input.namespace === "cursor"
    ? { tool, input }
    : { tool: "CallMcpTool", input: { toolName: tool, arguments: input } };
}

export function launch(place: Place, role: string | undefined, prompt: string | undefined): Observation {
  const task = prompt && fingerprint(prompt);
  return { type: "subagent-launched", ...place, role: excerpt(role) ?? GENERAL_ROLE, task, apart: true };
}

export const shellOf = ({ tool, input }: Call): string | undefined =>
  tool === "Shell" ? asText(input.command) : undefined;

export const titleOfPlan = ({ plan, name }: JsonObject): string | undefined =>
  planTitle(asText(plan)) ?? excerpt(asText(name));

/** A transcript has one tool for all those of MCP servers. Hooks name each. */
export function operationsOf(call: Call): Operation[] | undefined {
  const { tool, input } = call;
  return tool === "CallMcpTool"
    ? operationsOfCall(asText(input.toolName) ?? "", asObject(input.arguments) ?? {})
    : operationsOfCall(tool, input, shellOf(call));
}

/** A refused commit or push did not work. A refused check did not run, so it did not fail either. */
export function operationsRefused(call: Call, place: Place): Observation[] {
  const operations = operationsOf(call)?.filter(({ operation }) => operation !== "check");
  return operationsDone(operations, { ...place, failed: true });
}

export function callFacts(place: Place, call: Call): Observation[] {
  const { tool, input } = call;
  const called: Observation = {
    type: "tool-called",
    ...place,
    tool: excerpt(tool) ?? "tool",
    ...shellFacts(shellOf(call)),
  };
  if (tool === "CreatePlan" && place.agent === undefined)
    return [called, { type: "plan-proposed", ...place, title: titleOfPlan(input) }];
  if (isQuestion(tool)) return [called, { type: "question-asked", ...place, call: place.key }];
  if (tool !== "Task" && tool !== "Subagent") return [called];
  const role = asText(input.subagent_type);
  const prompt = asText(input.prompt);
  // Cursor turns down a call that asks for nothing.
  return (role ?? prompt) === undefined ? [called] : [called, launch(place, role, prompt)];
}

/** There is no tool for skills: the agent takes one up by reading its file. */
export function skillFacts(place: Place, { tool, input }: Call): Observation[] {
  const name = isReader(tool) ? skillAt(pathOf(input)) : undefined;
  return name ? [{ type: "command-invoked", ...place, name, by: "agent" }] : [];
}

export function editOf(input: JsonObject): Write[] {
  const path = pathOf(input);
  const edits = [input, ...asObjects(input.edits)];
  const textOf = (...fields: string[]): string =>
    edits.flatMap((edit) => fields.flatMap((field) => asText(edit[field]) ?? [])).join("\n");
  return path ? [writeOfText(path, textOf("contents", "content", "new_string"), textOf("old_string"))] : [];
}

export function writesOf({ tool, input }: Call): Write[] {
  if (tool === "ApplyPatch") return writesOfPatch(asText(input.patch) ?? asText(input.input) ?? "", undefined);
  return WRITERS.has(tool) ? editOf(input) : [];
}

/** The files and folders that a call names. */
export function pathsIn(call: Call): string[] {
  const { input } = call;
  const named = [pathOf(input), asText(input.working_directory), asText(input.target_directory)];
  return [...named.flatMap((path) => path ?? []), ...writesOf(call).map(({ path }) => path)];
}

export interface Call {
  readonly tool: string;
  readonly input: JsonObject;
}
