// Which tools the MCP server's entry asks for. The choice is kept in the entry, so a later `install` leaves it as it is.
import type { Json, JsonObject } from "../../base/json.ts";

const ALL = "agents,squads,waves";
export const TOOL_CHOICES = [
  ALL,
  "agents,squads",
  "agents,waves",
  "squads,waves",
  "agents",
  "squads",
  "waves",
  "read",
] as const;
export type ToolChoice = (typeof TOOL_CHOICES)[number];

const VERB = "mcp";
const FLAG = "--tools";

/** Harnesses have different names for the list that holds the arguments. */
function argumentsIn(entry: JsonObject): [key: string, list: readonly Json[]] | undefined {
  for (const [key, list] of Object.entries(entry)) if (Array.isArray(list) && list.includes(VERB)) return [key, list];
  return undefined;
}

const isFlag = (argument: Json | undefined): boolean => String(argument).split("=")[0] === FLAG;

/** The choice as written after the flag. Undefined for an entry from before the flag existed. */
export function toolsIn(entry: JsonObject): string | undefined {
  const [, list = []] = argumentsIn(entry) ?? [];
  const values = list.flatMap((argument, index) =>
    isFlag(argument) ? (String(argument).split("=")[1] ?? String(list[index + 1])) : [],
  );
  return values.length > 0 ? values.join(",") : undefined;
}

export function withTools(entry: JsonObject, choice: ToolChoice | undefined): JsonObject {
  const found = argumentsIn(entry);
  const present = toolsIn(entry);
  if (!found || (present !== undefined && present === (choice ?? present))) return entry;
  const [key, list] = found;
  const rest = list.filter((argument, index) => !isFlag(argument) && list[index - 1] !== FLAG);
  return { ...entry, [key]: rest.toSpliced(rest.indexOf(VERB) + 1, 0, FLAG, choice ?? ALL) };
}
