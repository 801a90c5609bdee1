// Reads and checks the names, files and numbers that a correction is given.
import { isAbsolute, relative } from "node:path";
import { printable } from "@escouade/engine/core";
import type { WorkflowEdit } from "@escouade/engine/runtime";
import type { Input } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder } from "../../shell/engine.ts";

const MAX_NAME = 100;

export function nameOf(text: string): string {
  const name = text.trim();
  if (name === "" || name.length > MAX_NAME || printable(name) !== name || name.includes(","))
    throw new UsageError(`A name is one line of 1 to ${MAX_NAME} characters, with no comma.`);
  return name;
}

export function flag(input: Input, name: string, read: (text: string) => string): string | undefined {
  const text = input.value(name);
  return text === undefined ? undefined : read(text);
}

export const commandOf = (text: string): string => nameOf(text).replace(/^(?![/$])/, "/");

export function namesIn(text: string): string[] {
  const names = text.split(",").map((name) => name.trim());
  if (names.length < 2 || names.includes(""))
    throw new UsageError(`Give at least two names with commas between them, such as plan,build, not "${text}".`);
  return names;
}

/** Makes the path relative, since workflow files are shared between machines. */
function fileOf(input: Input, text: string): string {
  const file = (isAbsolute(text) ? relative(projectFolder(input), text) : text)
    .replaceAll("\\", "/")
    .replace(/^\.\//, "");
  if (file === "" || isAbsolute(file) || file.startsWith("~") || file.split("/").includes(".."))
    throw new UsageError(`--file takes a path inside the project, such as docs/PLAN.md, not "${text}".`);
  return file;
}

export function signalOf(input: Input): Extract<WorkflowEdit, { kind: "signal" }>["signal"] {
  const [kind, other] = ["command", "agent", "file"].filter((name) => input.has(name));
  if (!kind || other) throw new UsageError("Give one of --command, --agent and --file.");
  const text = input.value(kind) ?? "";
  if (kind === "file") return { file: fileOf(input, text) };
  return kind === "agent" ? { agent: nameOf(text) } : { command: commandOf(text) };
}

export function maxOf(text: string): number | null {
  if (text !== "none" && !/^\d{1,6}$/.test(text))
    throw new UsageError(`The maximum is a whole number or none, not "${text}".`);
  return text === "none" ? null : Number(text);
}
