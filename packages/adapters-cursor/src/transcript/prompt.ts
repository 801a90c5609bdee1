// A user message: blocks of context, then the time, then what the person sent.

import { asTime } from "@escouade/engine/adapter";
import type { Prompt } from "../commands.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const TIMESTAMP =
  /([A-Z][a-z]{2})[a-z]* (\d\d?), (\d{4}),? (?:at )?(\d\d?):(\d\d)\s*([AP]M)?\s*\(UTC(?:([+−-])(\d\d?)(?::(\d\d))?)?\)/;
const COMMAND = /^--- Cursor Command: (.+?)(?:\.md)? ---\r?$/gm;
const SKILL = /^Skill Name: (.+)\r?\nPath: /gm;

function timeIn(text: string): number | null {
  const [, name = "", day, year, hours, minutes, half, sign, zoneHours = 0, zoneMinutes = 0] =
    TIMESTAMP.exec(text.slice(0, 200)) ?? [];
  const month = MONTHS.indexOf(name);
  if (month < 0) return null;
  const hour = half ? (Number(hours) % 12) + (half === "PM" ? 12 : 0) : Number(hours);
  const ahead = (Number(zoneHours) * 60 + Number(zoneMinutes)) * (sign === "+" ? 1 : -1);
  return asTime(Date.UTC(Number(year), month, Number(day), hour, Number(minutes) - ahead)) ?? null;
}

/** The outermost blocks, up to the query. An attached file may mention any tag, and so may the query. */
function blocksIn(text: string): Map<string, string> {
  const blocks = new Map<string, string>();
  const unclosed = new Set<string>();
  const openings = /<([a-z_]+)>/g;
  for (let found = openings.exec(text); found && !blocks.has("user_query"); found = openings.exec(text)) {
    const [, name = ""] = found;
    if (unclosed.has(name)) continue;
    const closing = `</${name}>`;
    const end = name === "user_query" ? text.lastIndexOf(closing) : text.indexOf(closing, openings.lastIndex);
    if (end < openings.lastIndex) unclosed.add(name);
    else {
      blocks.set(name, text.slice(openings.lastIndex, end));
      openings.lastIndex = end;
    }
  }
  return blocks;
}

/** Undefined for a message that is only context. */
export function promptIn(text: string): Prompt | undefined {
  const blocks = blocksIn(text);
  const query = blocks.get("user_query")?.trim();
  if (query === undefined) return undefined;
  const namesIn = (block: string, pattern: RegExp): string[] =>
    [...(blocks.get(block) ?? "").matchAll(pattern)].map(([, name = ""]) => name.trim());
  return {
    query,
    at: timeIn(blocks.get("timestamp") ?? ""),
    attached: [...new Set([...namesIn("cursor_commands", COMMAND), ...namesIn("manually_attached_skills", SKILL)])],
    hasImage: blocks.has("image_files"),
  };
}
