// What the rollouts and the hooks both need to know of Codex's tools.
import { asText, excerpt, type Json, type JsonObject } from "@escouade/engine/adapter";

/** Our one name for the shell tool. Codex has had many, and its hooks have another. */
export const SHELL = "shell";
/** This tool waits for a command that is still running, and may write to it. */
export const POLL = "write_stdin";
export const PATCH = "apply_patch";
export const SPAWN = "spawn_agent";
export const QUESTION = "request_user_input";
/** Code mode's one tool, whose script calls the others. */
export const SCRIPT = "exec";

const SHELLS = new Set(["Bash", "exec_command", "shell_command", "local_shell", "container.exec"]);

/** Hooks put the namespace before the name, with nothing between them. */
export const toolName = (name: string): string => (SHELLS.has(name) ? SHELL : name.replace(/^collaboration(?=.)/, ""));

/** Whether the tool sets a sub-agent to work again. */
export const wakesSubagent = (tool: string): boolean => tool === "send_input" || tool === "followup_task";

export const roleOf = (input: JsonObject): string => excerpt(asText(input.agent_type)) ?? "default";

export const targetOf = (input: JsonObject): string | undefined => excerpt(asText(input.target) ?? asText(input.id));

/** A command as the model wrote it, without the shell that was started for it. */
export function commandText(command: Json | undefined): string | undefined {
  if (!Array.isArray(command)) return asText(command);
  const words = command.filter((word) => typeof word !== "object");
  const isWrapped = words.length >= 3 && /^(?:-l?c|-Command|\/c)$/i.test(String(words.at(-2)));
  return asText(isWrapped ? words.at(-1) : words.join(" "));
}
