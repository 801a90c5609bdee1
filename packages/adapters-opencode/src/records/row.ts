// OpenCode 2 keeps a message and all its content in one row. These give a row the shapes of version 1's records.

import {
  asCount,
  asObject,
  asObjects,
  asText,
  excerpt,
  type JsonObject,
  type Observation,
} from "@escouade/engine/adapter";
import type { Place } from "./place.ts";

const SUBAGENT_PREAMBLE = /^You are a subagent spawned by another session\.\n/;

/** The parts of a `user` row. A sub-agent's prompt loses its preamble, so that it is the one in the call. */
export function promptPartsOf(row: JsonObject): JsonObject[] {
  const files = asObjects(row.files).map(({ mime = null }) => ({ type: "file", mime }));
  return [{ type: "text", text: asText(row.text)?.replace(SUBAGENT_PREAMBLE, "") ?? "" }, ...files];
}

/** A prompt's facts, and after its command the skills that the person picked with `@`. */
export function withSkills(facts: readonly Observation[], row: JsonObject, place: Place): Observation[] {
  const typed = facts.filter((fact) => fact.type === "command-invoked").map(({ name }) => name);
  const skills = asObjects(row.skills).flatMap(({ id, name }) => excerpt(asText(id) ?? asText(name)) ?? []);
  const picked = [...new Set([...typed, ...skills])].map((name, rank): Observation => {
    const key = rank === 0 ? place.key : `${place.key}/${rank}`;
    return { type: "command-invoked", ...place, key, name, by: "person" };
  });
  return [...facts, ...picked.slice(typed.length)];
}

/** An item of a reply's `content`. A call's id is unique only in its message. */
export function partOf(item: JsonObject, message: string): JsonObject {
  const state = asObject(item.state);
  if (item.type !== "tool" || !state) return item;
  const { created = null, ran = created, completed = null } = asObject(item.time) ?? {};
  const output = asObjects(state.content)
    .flatMap(({ text }) => asText(text) ?? [])
    .join("\n");
  return {
    type: "tool",
    id: `${message}:${asText(item.id)}`,
    tool: item.name ?? null,
    state: { ...state, output, time: { start: ran, end: completed } },
  };
}

/** A row is one step, so it always stands for a request. */
export const replyPartsOf = (row: JsonObject, id: string): JsonObject[] => [
  { type: "step-start" },
  ...asObjects(row.content).map((item) => partOf(item, id)),
];

export function errorOf(error: JsonObject | undefined): JsonObject | null {
  if (!error) return null;
  const { type = null, message = null, status = null } = error;
  return { name: type === "aborted" ? "MessageAbortedError" : type, data: { message, statusCode: status } };
}

/** Reasoning is never inside the output here, which version 1 would show by its total. */
function withTotal(tokens: JsonObject): JsonObject {
  const cache = asObject(tokens.cache);
  const counts = [tokens.input, tokens.output, tokens.reasoning, cache?.read, cache?.write];
  return { ...tokens, total: counts.reduce<number>((sum, count) => sum + (asCount(count) ?? 0), 0) };
}

/** The message of an `assistant` or `compaction` row. */
export function messageOf(row: JsonObject, cwd?: string): JsonObject {
  const { id = null, providerID = null } = asObject(row.model) ?? {};
  const tokens = asObject(row.tokens);
  return {
    ...row,
    ...(tokens && { tokens: withTotal(tokens) }),
    modelID: id,
    providerID,
    path: { cwd: cwd ?? null },
    // An abandoned reply is marked as completed when the next one starts, with no `finish`.
    finish: row.finish ?? "unknown",
    error: errorOf(asObject(row.error)),
  };
}
