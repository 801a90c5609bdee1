// What an adapter is. Plain types only: writing one needs no Effect.

import type { Json, JsonObject } from "../../base/json.ts";
import type { Observation } from "../observation.ts";
import type { Dialect } from "./dialect.ts";
import type { Braking } from "./gate.ts";
import type { HookCall, Host } from "./host.ts";
import type { Reporting } from "./reporting.ts";
import type { Running } from "./running.ts";
import type { Setup } from "./setup.ts";
import type { Waking } from "./waking.ts";

/** All that is known about one harness. An adapter reports facts, judges nothing and writes nowhere. */
export interface Adapter {
  /** The id used in JSON and in settings, such as `claude`. */
  readonly harness: string;
  /** The name that people read, such as `Claude Code`. */
  readonly label: string;
  /** Raise it when `read` would report something else for the same bytes: all sources are then read again. */
  readonly version: number;
  /** What each channel that the adapter reads can show. */
  readonly abilities: { readonly transcript: Abilities } & { readonly [Other in Channel]?: Abilities };
  /** Lists the stored history. It runs at every command, so it should list and stat, not open. */
  findHistory(host: Host): History;
  /** The sources of a transcript that the user names, or none if the file is not this harness's. */
  findTranscript?(path: string): readonly Source[];
  /** Reads a source from a position that it gave earlier, or from the start. The last piece reaches the end. */
  read(source: Source, position: Json | null, host: Host): Iterable<Piece> | AsyncIterable<Piece>;
  /**
   * Reports the facts in one hook payload, and nothing for one that it does not know. Each call is a new process, so
   * nothing can be remembered from the last. Needed if `abilities.hook` is declared.
   */
  readHook?(call: HookCall, report: Reporter, host: Host): void;
  /** For hooks that other harnesses run too: the id of the harness that sent a payload, if it was another. */
  borrowerOf?(payload: JsonObject): string | undefined;
  /** What the harness's ACP stream says beyond the protocol. Without it, the stream is read as any agent's. */
  readonly dialect?: Dialect | undefined;
  /** Lets a brake refuse through the hooks. Without it, brakes are only observed. */
  readonly braking?: Braking;
  /** Lets a session be told when the agents that it spawned have settled. Without it, the session must `wait`. */
  readonly waking?: Waking;
  /** Lets a teammate of the harness's own teams be sent back for its report on a plan. */
  readonly reporting?: Reporting;
  /** Lets Escouade run agents on the harness, over ACP. */
  readonly running?: Running | undefined;
  /** Where the harness looks for commands, skills and agents. The folders need not exist. */
  findDefinitions(host: Host, project: string): readonly DefinitionFolder[];
  /** Lets `escouade install` add the hooks and the MCP server, and `escouade doctor` check them. */
  readonly setup?: Setup;
}

/** As much of an adapter as a hook needs. */
export type HookAdapter = Pick<
  Adapter,
  "harness" | "readHook" | "borrowerOf" | "braking" | "waking" | "reporting" | "setup"
>;

/** Where facts come from: the harness's stored history, its ACP stream, or its hooks. */
export type Channel = "transcript" | "acp" | "hook";

/** Whether a channel shows something. A text says that it does in part, and how. */
export type Ability = boolean | string;

export interface Abilities {
  /** Commands and skills, by which an agent enters a step. */
  readonly step: Ability;
  readonly subagent: Ability;
  /** Tokens per request, from which a step's cost is worked out. */
  readonly cost: Ability;
  /** When turns start and end. */
  readonly time: Ability;
}

export interface Reporter {
  observe(session: string, observation: Observation): void;
}

export interface History {
  /** The folders that were searched, for telling a user who has no history. */
  readonly places: readonly string[];
  readonly sources: readonly Source[];
  readonly problems: readonly Problem[];
}

/** A file or folder that is there but cannot be read. */
export interface Problem {
  readonly path: string;
  readonly reason: string;
}

/** A file or a store that is read from start to end, and may hold several sessions. */
export interface Source {
  readonly path: string;
  /** A text that changes whenever there may be something new. A source with its last reading's stamp is not opened. */
  readonly stamp: string;
  /** The source's rough size, for sharing out the work and showing progress. */
  readonly bytes: number;
  /** Its facts carry their own times, though the harness's other sources are dated by their files. */
  readonly isTimed?: boolean;
}

/** A part of a reading. Its observations and its position are committed together. */
export interface Piece {
  /** The source no longer holds what was read, so this piece begins a new reading. */
  readonly restarted: boolean;
  /** The facts, by the harness's own session id, in the source's order. */
  readonly observations: ReadonlyMap<string, readonly Observation[]>;
  readonly losses: readonly Loss[];
  /** All that is needed to go on from here. It is stored, so it must hold no conversation text. */
  readonly position: Json;
}

/** Records that were not read. An `unfinished` one will be tried again. */
export interface Loss {
  readonly reason: "damaged" | "unknown" | "oversized" | "unfinished" | "failed";
  /** For an unknown record, its type. For one that the adapter failed on, the error. */
  readonly detail?: string | undefined;
  readonly count: number;
  readonly firstLine: number;
}

export interface DefinitionFolder {
  /** With a `prefix`, this may also be a single file, or the folder of a single skill. */
  readonly path: string;
  /** Commands, prompt files among them, and agents are files at any depth; a skill is a folder with a `SKILL.md`. */
  readonly kind: "command" | "skill" | "agent";
  readonly scope: "project" | "user";
  /** How the names of its files end. `.md` by default. */
  readonly suffix?: string;
  /** What joins a command's sub-folders in its name. `:` by default. */
  readonly separator?: string;
  /** For a plugin's folder, the name that comes before each of its own, with a colon. */
  readonly prefix?: string | undefined;
  /** What is typed before a name. `/` by default. */
  readonly sigil?: string;
}
