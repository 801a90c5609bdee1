// What a tool call says by itself, in events and in hooks alike.
import {
  asObject,
  asText,
  excerpt,
  fingerprint,
  type Json,
  type JsonObject,
  type Observation,
  parseObject,
  planTitle,
  shellFacts,
} from "@escouade/engine/adapter";

/** The fields that all facts have. */
export type Place = Pick<Observation, "key" | "at" | "line" | "agent">;

const PLAN = "exit_plan_mode";
const EXIT_CODE = /(?:exit code (-?\d+)>|Command exited with code (-?\d+))\s*$/;
/** The editor has names of its own for the tools. */
export const TERMINAL_TOOL = "run_in_terminal";
export const SUBAGENT_TOOL = "runSubagent";
const SHELLS = new Set(["bash", "powershell", TERMINAL_TOOL]);
const QUESTIONS = new Set(["ask_user", PLAN, "ask_questions", "vscode_askQuestions"]);

export const isShell = (tool: string): boolean => SHELLS.has(tool);
export const isQuestion = (tool: string): boolean => QUESTIONS.has(tool);
export const roleOf = (args: JsonObject): string | undefined => asText(args.agent_type ?? args.agentName);

export const shellOf = (tool: string, args: JsonObject): string | undefined =>
  isShell(tool) ? asText(args.command) : undefined;

/** For the harness, a command that ran is a success however it ended. The end of its output says how. */
export function exitCodeIn(output: string): number | undefined {
  const [, inCli, code = inCli] = EXIT_CODE.exec(output.slice(-1000)) ?? [];
  return code === undefined ? undefined : Number(code);
}

export const titleOf = (tool: string, args: JsonObject): string | undefined =>
  tool === PLAN ? planTitle(asText(args.summary)) : undefined;

/** A plan that is sent back with remarks is a success too. */
export const isApproval = (output: string): boolean => output.startsWith("Plan approved");

export function factsOfApproval(tool: string, output: string, title: string | undefined, place: Place): Observation[] {
  const isAccepted = tool === PLAN && place.agent === undefined && isApproval(output);
  return isAccepted ? [{ type: "planning-ended", ...place, accepted: true, title }] : [];
}

/** Arguments come as an object, as its JSON, or for `apply_patch` as the bare patch. */
export function argumentsOf(value: Json | undefined): JsonObject {
  return typeof value === "string" ? (parseObject(value) ?? { input: value }) : (asObject(value) ?? {});
}

export function factsOfCall(tool: string, args: JsonObject, place: Place): Observation[] {
  const called: Observation = { type: "tool-called", ...place, tool, ...shellFacts(shellOf(tool, args)) };
  if (tool === PLAN && place.agent === undefined)
    return [called, { type: "plan-proposed", ...place, title: titleOf(tool, args) }];
  if (tool !== "task" && tool !== SUBAGENT_TOOL) return [called];
  const prompt = asText(args.prompt);
  const role = excerpt(roleOf(args));
  return [called, { type: "subagent-launched", ...place, role, task: prompt && fingerprint(prompt) }];
}

export function skillFacts(tool: string, args: JsonObject, place: Place): Observation[] {
  const name = tool === "skill" ? excerpt(asText(args.skill)) : undefined;
  return name === undefined ? [] : [{ type: "command-invoked", ...place, name, by: "agent" }];
}
