// The one shape that both formats are read into.

import { asObject, asObjects, asText, type JsonObject } from "@escouade/engine/adapter";
import { type Call, unwrapped } from "../tools.ts";

export interface Message {
  readonly role: "user" | "assistant";
  readonly text: string;
  readonly calls: readonly Call[];
}

function callOf(part: JsonObject): Call[] {
  const tool = part.type === "tool_use" ? asText(part.name) : undefined;
  // `ApplyPatch` can have its patch in place of an object.
  return tool === undefined ? [] : [{ tool, input: asObject(part.input) ?? { patch: asText(part.input) } }];
}

export function messageOf({ role, message }: JsonObject): Message | undefined {
  const content = asObject(message)?.content;
  if ((role !== "user" && role !== "assistant") || content === undefined) return undefined;
  const parts = asObjects(content);
  const text = asText(content) ?? parts.flatMap((part) => (part.type === "text" && asText(part.text)) || []).join("\n");
  return { role, text, calls: parts.flatMap(callOf).map(unwrapped) };
}
