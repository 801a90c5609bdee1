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

/** What a frame tells of its session. */
export interface FrameResult {
  readonly observations?: readonly Observation[];
  /** A chunk of the reply of the session's own agent. */
  readonly said?: string | undefined;
  /** Once per tool call of its own agent, as it begins: a short, masked label. */
  readonly called?: string | undefined;
  /** Once per tool call, a sub-agent's too, that ended and was not refused. One known only by asking, when allowed. */
  readonly ran?: Action | undefined;
  /** What the agent says that the session has cost so far. */
  readonly costUsd?: number | undefined;
  /** With a prompt's result: why the turn failed, though it is answered as `end_turn`. */
  readonly failure?: string | undefined;
  /** A session that is being loaded told of an earlier prompt. */
  readonly isReplayedPrompt?: boolean;
}

/** A stream has no lines. The spool numbers its facts as it is read. */
export const placeOf = (key: string, at: number, agent?: string) => ({ key, at, line: 0, agent });

/** An id that is safe to remember, whatever its length. */
export function asId(value: unknown): string | undefined {
  const id = typeof value === "number" ? String(value) : value;
  if (typeof id !== "string" || id === "") return undefined;
  return id.length > MAX_ID_LENGTH ? digest(id) : id;
}
