// How a harness is started over ACP. An adapter describes it, and the engine starts the process and speaks to it.

import type { JsonObject } from "../../base/json.ts";
import type { Host } from "./host.ts";
import type { ReadSettings } from "./setup.ts";

export interface Running {
  /** The program that speaks ACP on its standard streams, and its arguments. */
  readonly command: readonly [string, ...string[]];
  /** Variables that the user set for the harness in `config.yml`. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** The command that installs that program. */
  readonly install?: string | undefined;
  /** The oldest major version of Node that the program runs on, if it is a script. */
  readonly oldestNode?: number | undefined;
  readonly login?: Login;
  /** The variables by which a process knows that it runs inside one of this harness's sessions. */
  readonly parentMarks?: readonly string[];
  /** Without rules, every act is only `detected`, since an agent that is not made to ask may not ask. */
  readonly rules?: Rules;
  /** After a refusal the harness ends its turn, without telling its model. */
  readonly refusalEndsTurn?: boolean;
  /** Files of the project that the harness may change by itself before its session is open. */
  readonly rewrites?: readonly string[];
  /** The harness takes `_session/steering` in mid-turn, and can be told not to start a turn for one. */
  readonly steers?: boolean;
  /** Whether the data of an error in opening a session says only that the harness is not ready yet. It is asked again. */
  isStarting?(data: JsonObject): boolean;
  /** Throws an error that says the fix, if the harness cannot be started as asked. */
  prepare?(request: LaunchRequest, read: ReadSettings): Preparation;
  /** A usage limit that the harness tells in words of its own. */
  usageLimitIn?(end: TurnEnd, now: number): UsageLimit | undefined;
}

export interface Login {
  /** A sentence that says how to log in. */
  readonly fix: string;
  /** A sentence that says who pays. Undefined where there is surely no login. */
  billing(host: Host, read: ReadSettings): string | undefined;
}

/** What becomes of an act that the policy does not allow. */
export type Rules = Readonly<Record<"write" | "shell" | "mcp", "prevented" | "detected" | "unseen">>;

export interface LaunchRequest {
  readonly host: Host;
  readonly cwd: string;
  readonly model: string | null;
  /** Folders outside `cwd` in which the agent may write. */
  readonly folders: readonly string[];
  readonly shell: boolean;
  /** Escouade's MCP server. */
  readonly server: { readonly command: readonly string[]; readonly env: Readonly<Record<string, string>> };
  /** A private folder for this agent alone. It is emptied at each launch, and removed when the agent settles. */
  readonly scratch: string;
}

/** What one launch needs, above all so that the harness asks before it acts. */
export interface Preparation {
  readonly args?: readonly string[];
  /** Variables to set. One whose value is undefined is removed. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Texts by their names, to be written in `scratch`. */
  readonly files?: Readonly<Record<string, string>>;
  /** Folders by the names under which `scratch` links to them. A missing folder is made. */
  readonly links?: Readonly<Record<string, string>> | undefined;
  /** The `_meta` of `session/new` and `session/load`. */
  readonly meta?: JsonObject;
  /** The id of the mode that the session must be in. */
  readonly mode?: string;
  /** What the arguments or variables already set, so that ACP need not. */
  readonly covers?: readonly ("model" | "server")[];
}

export interface TurnEnd {
  /** The JSON-RPC error's message and data, as one text. */
  readonly error: string | undefined;
  /** The agent's last message. */
  readonly reply: string;
}

export interface UsageLimit {
  readonly resetsAt: number | null;
}
