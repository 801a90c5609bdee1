// Where a harness's ACP stream says more than the protocol does, or says it another way. Every part is optional.

import type { JsonObject } from "../../base/json.ts";
import type { Action } from "./action.ts";

export interface Dialect {
  /** The dialect of the release that the agent names in its handshake, if it differs from this one. */
  ofRelease?(version: string): Dialect | undefined;
  /** What a call means. It is asked again as the call's updates come in, so it must cope with an incomplete call. */
  meaningOf?(call: ToolCall): Meaning;
  /** The commands that a prompt names, if they are not a leading `/name`. */
  commandsIn?(prompt: string): readonly NamedCommand[];
  /** Whether an `agent_message_chunk` is no part of the agent's reply: a sub-agent's words, or a notice. */
  isAside?(chunk: JsonObject, running: readonly ToolCall[]): boolean;
  /** The sub-agent that an update other than `subagent_update` announces. Its updates come under its session id. */
  childIn?(update: JsonObject): Child | undefined;
  /** Why the turn has failed as of this update, for a harness that answers `end_turn` all the same. */
  failureIn?(update: JsonObject, earlier: string | undefined): string | undefined;
  /** A prompt result's usage by model, each in the shape of ACP's `usage`, where that field does not tell it. */
  usageIn?(
    result: JsonObject,
  ): readonly { readonly model: string | undefined; readonly usage: JsonObject }[] | undefined;
  /** A result's `usage` adds up all the turns since the process started. */
  readonly isUsageCumulative?: boolean;
  /** The harness's own methods by which the agent asks a person something. */
  readonly questions?: readonly string[];
}

/** A tool call, with its updates and its request for permission merged in. */
export interface ToolCall {
  readonly name: string | undefined;
  readonly kind: string | undefined;
  readonly title: string | undefined;
  /** Some harnesses name the tool only here. */
  readonly firstTitle: string | undefined;
  /** ACP's `rawInput`. If that is a text, it is under the key `input`. */
  readonly input: JsonObject;
  /** `rawOutput`, once the call has ended. */
  readonly output: JsonObject;
  readonly locations: readonly string[];
  /** The items of its `content` that are diffs. */
  readonly diffs: readonly JsonObject[];
  readonly meta: JsonObject;
}

export interface Meaning {
  readonly tool?: string | undefined;
  /** What the call would do. By default, `actionOfCall` decides. */
  readonly action?: Action | undefined;
  /** The command or skill that the call loads. */
  readonly loads?: NamedCommand | undefined;
  readonly launches?: { readonly role?: string | undefined; readonly prompt?: string | undefined } | undefined;
  readonly isQuestion?: boolean | undefined;
  /** The call shows the person a plan. `isAccepted` says that, if the call works, they have accepted it. */
  readonly proposes?: { readonly title?: string | undefined; readonly isAccepted?: boolean | undefined } | undefined;
  /** The arguments of its MCP tool, where `input` wraps them. */
  readonly arguments?: JsonObject | undefined;
  /** The sub-agent that made the call: the id of the call that launched it, or else an id of its own. */
  readonly by?: string | undefined;
  /** The call failed, though its status is `completed`. */
  readonly hasFailed?: boolean | undefined;
  /** The call's command runs on after the call has come back, so its status says nothing of the outcome. */
  readonly isBackground?: boolean | undefined;
}

export interface NamedCommand {
  readonly name: string;
  readonly args?: string | undefined;
}

export interface Child {
  readonly session: string;
  /** The id of the call that launched the sub-agent. Without one, the announcement is the launch. */
  readonly call?: string | undefined;
  readonly role?: string | undefined;
}
