// Harness formats drift, so adapters take what they recognise from a record and never assume its shape.
import { orUndefined } from "./errors.ts";

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json | undefined };

const NOTHING: readonly never[] = [];

export function asObject(value: unknown): JsonObject | undefined {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;
}

/** The objects in an array. Anything else has none. */
export function asObjects(value: unknown): readonly JsonObject[] {
  return Array.isArray(value) ? value.filter((item): item is JsonObject => asObject(item) !== undefined) : NOTHING;
}

/** A string that is not empty. */
export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Gateways and exporters write numbers as text. */
function asNumber(value: unknown): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(value.trim()) ? Number(value) : Number.NaN;
}

/** A whole number, zero or more, or its digits. */
export function asCount(value: unknown): number | undefined {
  // "1.000" may be a thousand.
  const count = typeof value === "string" && /\.\d{3}/.test(value) ? Number.NaN : asNumber(value);
  return Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

/** A number above zero, or its digits. A harness's 0 dollars mean that it does not know. */
export function asAmount(value: unknown): number | undefined {
  const amount = asNumber(value);
  return Number.isFinite(amount) && amount > 0 ? amount : undefined;
}

const LATEST_TIME = Date.UTC(9999, 0);

/** Epoch milliseconds, from those or from an ISO date. */
export function asTime(value: unknown): number | undefined {
  const time = typeof value === "string" ? Date.parse(value) : value;
  return typeof time === "number" && time > 0 && time < LATEST_TIME ? Math.round(time) : undefined;
}

export const parseObject = (text: string): JsonObject | undefined => asObject(orUndefined(() => JSON.parse(text)));

/** `JSON.parse` takes any depth, but `JSON.stringify` runs out of stack. Such a value has no text. */
export const jsonText = (value: unknown): string => orUndefined(() => JSON.stringify(value)) ?? "";

/** Where ACP puts what is outside the protocol. */
export const metaOf = ({ _meta: meta }: JsonObject): JsonObject | undefined => asObject(meta);
