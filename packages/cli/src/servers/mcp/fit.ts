// Makes an answer small enough for a harness to pass on whole. Some cut one at 48,000 bytes, in the middle of its JSON.
import { headOf } from "@escouade/engine/core";
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Bounded } from "../../shell/mcp/tool.ts";

export type Answer = Readonly<Record<string, unknown>>;

/** Of 40,000 bytes, the rest is for the note that says what was cut, and for the protocol's envelope. */
const MAX_BYTES = 38_000;
/** No text is cut shorter while a list can be, so that ids and paths stay whole. */
const SHORT_TEXT = 300;
/** This is longer than any word that a schema prescribes. */
const SHORTEST_TEXT = 60;

/** An answer goes twice, since some harnesses read only the text and others only the structure. */
export const asResult = (answer: Answer): CallToolResult => ({
  content: [{ type: "text", text: JSON.stringify(answer) }],
  structuredContent: answer,
});

export const fits = (answer: Answer): boolean => Buffer.byteLength(JSON.stringify(asResult(answer))) <= MAX_BYTES;

/** The answer of the highest limit that fits, if any does. */
export function largest<Made extends Answer>(
  from: number,
  to: number,
  make: (limit: number) => Made,
): Made | undefined {
  if (from > to) return undefined;
  const limit = Math.floor((from + to) / 2);
  const answer = make(limit);
  return fits(answer) ? (largest(limit + 1, to, make) ?? answer) : largest(from, limit - 1, make);
}

function trimmed(answer: Answer, characters: number, items: number): Answer {
  const trim = (value: unknown): unknown => {
    if (typeof value === "string") return value.length > characters ? `${headOf(value, characters)}…` : value;
    if (Array.isArray(value)) return value.slice(0, items).map(trim);
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, trim(inner)]));
  };
  return trim(answer) as Answer;
}

/** Cuts the longest texts, and if that is not enough the longest lists. Every value keeps its type. */
const cutToFit = (answer: Answer): Answer =>
  largest(SHORT_TEXT, MAX_BYTES, (characters) => trimmed(answer, characters, Infinity)) ??
  largest(1, MAX_BYTES, (items) => trimmed(answer, SHORT_TEXT, items)) ??
  trimmed(answer, SHORTEST_TEXT, 0);

/** For an answer that does not fit at its longest. */
export const shortened = ({ longest, make }: Bounded<Answer>): Answer =>
  largest(1, longest - 1, make) ?? cutToFit(make(1));
