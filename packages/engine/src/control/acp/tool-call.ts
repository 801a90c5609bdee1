// Puts a tool call together. Each update replaces the fields that it has, and leaves the rest.

import { getOrCreate } from "../../base/collections.ts";
import { asObject, asObjects, asText, type JsonObject, metaOf } from "../../base/json.ts";
import type { ToolCall } from "../../harness/kit/dialect.ts";

export const NO_CALL: ToolCall = {
  name: undefined,
  kind: undefined,
  title: undefined,
  firstTitle: undefined,
  input: {},
  output: {},
  locations: [],
  diffs: [],
  meta: {},
};

export const isEmpty = (object: JsonObject): boolean => Object.keys(object).length === 0;

export function withUpdate(call: ToolCall, update: JsonObject): ToolCall {
  const input = typeof update.rawInput === "string" ? { input: update.rawInput } : (asObject(update.rawInput) ?? {});
  const locations = asObjects(update.locations).flatMap(({ path }) => asText(path) ?? []);
  const diffs = asObjects(update.content).filter(({ type }) => type === "diff");
  return {
    name: asText(update.name) ?? call.name,
    kind: asText(update.kind) ?? call.kind,
    title: asText(update.title) ?? call.title,
    firstTitle: call.firstTitle ?? asText(update.title),
    input: isEmpty(input) ? call.input : input,
    output: call.output,
    locations: locations.length > 0 ? locations : call.locations,
    diffs: diffs.length > 0 ? diffs : call.diffs,
    meta: metaOf(update) ?? call.meta,
  };
}

/** A request for permission may describe only part of its call, so it adds to the known fields and replaces none. */
export function withRequest(call: ToolCall, request: JsonObject): ToolCall {
  const latest = withUpdate(call, request);
  return {
    ...latest,
    kind: latest.kind === "other" ? (call.kind ?? latest.kind) : latest.kind,
    input: { ...call.input, ...latest.input },
    locations: [...new Set([...call.locations, ...latest.locations])],
    diffs: [...new Set([...call.diffs, ...latest.diffs])],
    meta: { ...latest.meta, ...call.meta },
  };
}

const ITEM_BYTES = 32;
const sizes = new WeakMap<object, number>();

/** Estimates a value's memory without recursing, since a stream can nest values to any depth. */
function sizeOf(value: unknown): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value.length : 0;
  return getOrCreate(sizes, value, () => measure(value));
}

function measure(value: object): number {
  let size = 0;
  for (const left: unknown[] = [value]; left.length > 0; ) {
    const item = left.pop();
    size += ITEM_BYTES + (typeof item === "string" ? item.length : 0);
    if (typeof item === "object" && item !== null) for (const entry of Object.entries(item)) left.push(...entry);
  }
  return size;
}

export const bytesOf = (call: ToolCall): number =>
  Object.values(call).reduce<number>((sum, field) => sum + sizeOf(field), 0);
