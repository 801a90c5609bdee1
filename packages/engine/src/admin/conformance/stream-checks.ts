// What an adapter's dialect must do with its sample's ACP stream.

import { asObject, asText, type Json, type JsonObject } from "../../base/json.ts";
import type { Frame } from "../../control/acp/frame.ts";
import { Normaliser } from "../../control/acp/normaliser.ts";
import type { Action } from "../../harness/kit/action.ts";
import type { Dialect } from "../../harness/kit/dialect.ts";
import { flawOf } from "../../harness/validate.ts";

const ACTING_KINDS = new Set(["edit", "delete", "move", "execute"]);

/** An update's or a request's own fields are this deep. The levels above only route the frame to the dialect. */
const DEPTHS = [3, 4, 5];

function emptiedAt(depth: number, value: Json | undefined): Json | undefined {
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return null;
  if (Array.isArray(value)) return value.map((item: Json) => emptiedAt(depth - 1, item) ?? null);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, emptiedAt(depth - 1, inner)]));
}

/** The dialect must not throw, or lead to an invalid fact. */
export function flawsWithPartsMissing(dialect: Dialect | undefined, stream: readonly Frame[]): string[] {
  return DEPTHS.flatMap((depth) => {
    const normaliser = new Normaliser(dialect);
    return stream
      .flatMap((one) => normaliser.read({ ...one, frame: emptiedAt(depth, one.frame) as JsonObject }).facts)
      .flatMap(({ session, observation }) => flawOf(session, observation) ?? [])
      .map((flaw) => `from a frame with parts missing: ${flaw}`);
  });
}

function isJudgeable(action: Action): boolean {
  if (action.kind === "write") return action.paths.length + (action.deletes?.length ?? 0) > 0;
  return action.kind === "mcp" || (action.kind === "shell" && asText(action.command) !== undefined);
}

/** The edit or the command that a frame asks leave for. */
export function actingCallOf({ frame }: Frame): JsonObject | undefined {
  const call = frame.method === "session/request_permission" ? asObject(asObject(frame.params)?.toolCall) : undefined;
  return ACTING_KINDS.has(asText(call?.kind) ?? "") ? call : undefined;
}

/** A policy would let a misread edit or command through, or hold up every one of them. */
export function misreadRequests(dialect: Dialect | undefined, stream: readonly Frame[]): string[] {
  const normaliser = new Normaliser(dialect);
  return stream.flatMap((one, index) => {
    normaliser.read(one);
    const call = actingCallOf(one);
    if (!call || isJudgeable(normaliser.actionOf(call))) return [];
    return `frame ${index + 1}: a call of kind "${asText(call.kind)}" gives no path, command or MCP tool to judge`;
  });
}
