// How a harness lets a hook hold an agent back. An adapter says what is about to happen, and the engine decides.

import type { JsonObject } from "../../base/json.ts";
import type { Observation } from "../observation.ts";
import type { HookCall, Host } from "./host.ts";

export interface Braking {
  /** Undefined for a payload whose answer can stop nothing. */
  gateOf(call: HookCall, host: Host): Gate | undefined;
  /** The answer that lets the agent go on, and shows its user a message. */
  warning?(message: string): JsonObject;
  /** In what way a spending cap falls short on this harness, as a sentence. */
  readonly capShortfall?: string;
}

/** A prompt, a tool call or a request that the harness holds back until the hook has answered. */
export interface Gate {
  /** The session, as `readHook` names it. */
  readonly session: string;
  readonly cwd: string;
  /** What would follow, which `readHook` reports only afterwards: a skill that loads, a sub-agent that starts. */
  readonly effects?: readonly Observation[] | undefined;
  /** For a shell tool, its command. It is never stored. */
  readonly shell?: string | undefined;
  /** The hook's answer to refuse. `endsTurn` asks that the agent also stop, if the harness can do both. */
  refusal(reason: string, endsTurn: boolean): JsonObject;
}
