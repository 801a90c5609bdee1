// How a session is told that the agents it spawned have settled. An adapter says who is there and what to answer.

import type { JsonObject } from "../../base/json.ts";
import type { HookCall, Host } from "./host.ts";

export interface Waking {
  /**
   * The session that started this process, as `readHook` names it. Undefined if it was none of this harness's.
   * `sessionWith` gives the session in which a hook lately reported a fact with that key.
   */
  sessionOf(caller: Caller, sessionWith: (key: string) => string | undefined): string | undefined;
  /** Undefined for a payload whose answer cannot reach the session's own agent. */
  openingOf(call: HookCall): Opening | undefined;
  /** Set for a harness in which a `Launcher.listener` can start a turn in an idle session. */
  readonly listening?: Listening;
}

/** A process that a harness started: a shell command, or an MCP server in the middle of a call. */
export interface Caller {
  readonly env: Host["env"];
  /** The call's `_meta`. */
  readonly meta?: JsonObject | undefined;
  /** The MCP client's name. Undefined for a shell command. */
  readonly client?: string | undefined;
}

/** A hook whose answer the session's own agent reads. */
export interface Opening {
  readonly session: string;
  answer(text: string): JsonObject;
}

export interface Listening {
  /** The session that a listener's payload comes from. */
  idleSession(payload: JsonObject): string | undefined;
  /** Whether the caller's session will have a listener. By default it will. */
  isOn?(host: Host): boolean;
}

const TAG = "escouade-wake-up";

export const asWakeUp = (texts: readonly string[]): string => `<${TAG}>\n${texts.join("\n\n")}\n</${TAG}>`;

/** A prompt that is a wake-up is a notice: no person wrote it, and no brake may refuse it, since it comes only once. */
export const isWakeUp = (prompt: string | undefined): boolean => prompt?.startsWith(`<${TAG}>`) ?? false;
