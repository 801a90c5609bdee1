// A user message: whether it starts a turn, and which command it is the expansion of.

import type { JsonObject, Observation } from "@escouade/engine/adapter";
import { asText, type Expansion, excerpt, fingerprint, isWakeUp, promptFacts } from "@escouade/engine/adapter";
import type { Place } from "./place.ts";

export type Matcher = (prompt: string) => Expansion | undefined;

const SKILL_FOOTER = /^Base directory for this skill: (.+)(?:\r?\nRelative paths in this skill .*)?/m;

const isTyped = (part: JsonObject): boolean =>
  part.synthetic !== true && (part.type === "text" || part.type === "subtask" || part.type === "file");

/** False for what the harness writes to itself around compactions, subtasks and shell commands. */
export const isPrompt = (parts: readonly JsonObject[]): boolean => parts.some(isTyped);

/** `opencode run` puts quotes around an argument that has spaces. */
function unquoted(text: string): string {
  const inner = text.slice(1, -1);
  const isQuoted = text.startsWith('"') && text.endsWith('"') && !/(?<!\\)"/.test(inner);
  return isQuoted ? inner.replaceAll('\\"', '"') : text;
}

export function promptText(parts: readonly JsonObject[]): string {
  const texts = parts.filter(isTyped).flatMap((part) => asText(part.text) ?? asText(part.prompt) ?? []);
  return unquoted(texts.join("\n").trim());
}

export const argumentsOf = (text: string | undefined): string | undefined => excerpt(unquoted(text?.trim() ?? ""));

interface Command extends Expansion {
  /** What the person typed after the name, which must not be stored. Undefined if the template does not show it. */
  readonly typed: string | undefined;
}

function commandIn(parts: readonly JsonObject[], text: string, match: Matcher, logged?: string): Command | undefined {
  const footer = SKILL_FOOTER.exec(text);
  const expansion = match(footer ? text.slice(0, footer.index) : text);
  const skill = footer?.[1]?.split(/[\\/]/).findLast((name) => name !== "");
  const name =
    excerpt(asText(parts.find((part) => part.type === "subtask")?.command) ?? skill ?? logged) ?? expansion?.name;
  if (name === undefined) return undefined;
  const appended = footer ? text.slice(footer.index + footer[0].length).trim() : undefined;
  const typed = appended || (expansion?.name === name ? (expansion.args ?? "") : appended);
  return { name, args: argumentsOf(typed), typed: typed && unquoted(typed) };
}

/** `logged` is the command that OpenCode's log gives for this prompt. */
export function turnFacts(parts: readonly JsonObject[], place: Place, match: Matcher, logged?: string): Observation[] {
  if (!isPrompt(parts)) return [];
  const text = promptText(parts);
  const prompt = text === "" ? undefined : fingerprint(text);
  if (place.agent !== undefined) return [{ type: "turn-started", ...place, origin: "parent", prompt }];
  if (isWakeUp(text)) return [{ type: "turn-started", ...place, origin: "notice", prompt }];
  const command = commandIn(parts, text, match, logged);
  const typed = command ? command.typed : text;
  const hasImage = parts.some((part) => isTyped(part) && asText(part.mime)?.startsWith("image/"));
  const facts = typed === undefined ? {} : promptFacts(typed, { hasImage });
  const start: Observation = { type: "turn-started", ...place, origin: "person", prompt, ...facts };
  if (!command) return [start];
  return [start, { type: "command-invoked", ...place, name: command.name, args: command.args, by: "person" }];
}

/** Plan mode is an agent of that name. Early releases called an agent a mode. */
export const isPlanning = (message: JsonObject | undefined): boolean => (message?.agent ?? message?.mode) === "plan";
