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
  programOf,
} from "@escouade/engine/adapter";

/** The fields that all facts have. */
export type Place = Pick<Observation, "key" | "at" | "line" | "agent">;

export const isShell = (tool: string): boolean => tool === "bash" || tool === "powershell";
export const isQuestion = (tool: string): boolean => tool === "ask_user" || tool === "exit_plan_mode";

/** Arguments come as an object, as its JSON, or for `apply_patch` as the bare patch. */
export function argumentsOf(value: Json | undefined): JsonObject {
  return typeof value === "string" ? (parseObject(value) ?? { input: value }) : (asObject(value) ?? {});
}

export function factsOfCall(tool: string, args: JsonObject, place: Place): Observation[] {
  const shell = isShell(tool) ? asText(args.command) : undefined;
  const called: Observation = {
    type: "tool-called",
    ...place,
    tool,
    fingerprint: shell && fingerprint(shell),
    program: shell && programOf(shell),
  };
  if (tool !== "task") return [called];
  const prompt = asText(args.prompt);
  const role = excerpt(asText(args.agent_type));
  return [called, { type: "subagent-launched", ...place, role, task: prompt && fingerprint(prompt) }];
}
