import type { JsonObject } from "../../base/json.ts";
import { digest } from "../../base/text/hash.ts";
import type { Action } from "../../harness/kit/action.ts";
import type { Observation } from "../../harness/observation.ts";

const MAX_ID_LENGTH = 256;

/** One JSON-RPC message, as it passed between a client and an agent. */
export interface Frame {
  readonly at: number;
  readonly dir: "to-agent" | "from-agent";
  readonly frame: JsonObject;
}

/** What one frame reveals about its session. */
export interface FrameResult {
  readonly observations?: readonly Observation[];
  /** A chunk of the reply of the session's own agent. */
  readonly said?: string | undefined;
  /** A short, masked label for a tool call of the session's own agent. It is given once, when the call begins. */
  readonly called?: string | undefined;
  /** A call that ended unrefused, given once, for sub-agents too. A call seen only in a request counts when allowed. */
  readonly ran?: Action | undefined;
  /** What the agent says that the session has cost so far. */
  readonly costUsd?: number | undefined;
  /** Why a turn failed even though its prompt was answered with `end_turn`. */
  readonly failure?: string | undefined;
  /** The frame repeats an earlier prompt of a session that is being loaded. */
  readonly isReplayedPrompt?: boolean;
}

/** `line` is 0 because a stream has no lines. The spool numbers the facts when it is read. */
export const placeOf = (key: string, at: number, agent?: string) => ({ key, at, line: 0, agent });

/** A long id is replaced by its digest, so that remembering ids takes little memory. */
export function asId(value: unknown): string | undefined {
  const id = typeof value === "number" ? String(value) : value;
  if (typeof id !== "string" || id === "") return undefined;
  return id.length > MAX_ID_LENGTH ? digest(id) : id;
}
