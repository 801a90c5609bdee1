// The free text in the events and documents of agents, squads and plans. Ids, paths and commits must stay exact.
import { maskSecrets } from "./secrets.ts";

const TEXT_FIELDS = new Set(
  `action allow change changed charter check command contents definition description details doing feedback flaw flaws gates
   guide humanGates lessons lintCommand lockfiles message note notes objective outOfScope output reason review setup
   suitability summary testCommand text title verification versions violations latestViolations warnings what`.split(
    /\s+/,
  ),
);
/** These fields hold words in some events, and in others an id, which has no space. */
const MIXED_FIELDS = new Set(["task", "role", "testsAdded"]);

export function mapTexts<Value>(whole: Value, change: (text: string) => string): Value {
  const walk = (value: unknown, field: string): unknown => {
    if (typeof value === "string")
      return TEXT_FIELDS.has(field) || (MIXED_FIELDS.has(field) && /\s/.test(value)) ? change(value) : value;
    if (Array.isArray(value)) return value.map((item) => walk(item, field));
    if (typeof value !== "object" || value === null) return value;
    // The keys of `lockfiles` are the names of files, and each value is a command.
    const fieldOf = (key: string): string => (field === "lockfiles" ? field : key);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, walk(item, fieldOf(key))]));
  };
  return walk(whole, "") as Value;
}

/** Masks texts that are shown or leave the data folder. What passes between agents is never masked. */
export const maskTexts = <Value>(whole: Value): Value => mapTexts(whole, maskSecrets);
