// What `escouade install` adds to a harness. An adapter describes it, and the engine does the reading and writing.

import type { JsonObject } from "../../base/json.ts";
import type { Host } from "./host.ts";

export interface Setup {
  /** The harness is on this machine if one of these programs is on the PATH, or if its folder exists. */
  readonly programs: readonly string[];
  folder(host: Host): string;
  additions(host: Host, launcher: Launcher): readonly Addition[];
  /** The user's folder of skills that is this harness's own. Escouade's skill goes there. */
  skills?(host: Host): string;
  /** What the user must still do in the harness, before it uses what was added. */
  readonly trust?: string;
  /** What the hooks cannot do, even when all is in place. `doctor` gives it as a note. */
  readonly shortfall?: Obstacle;
  /** What in the harness's settings keeps installed hooks from running. */
  obstacles?(host: Host, read: ReadSettings): readonly Obstacle[];
  /** How long the harness keeps transcripts, if it deletes old ones. */
  retention?(host: Host, read: ReadSettings): Retention;
}

/** How to call Escouade from any folder, whatever becomes of Node or of the package. */
export interface Launcher {
  /** The shell that this system's harnesses give a command line to. */
  readonly shell: Shell;
  /** A program and its arguments, to be started with no shell. */
  argv(...args: string[]): [string, ...string[]];
  /** A command line that runs `escouade hook`, and succeeds even if the launcher has been deleted. */
  hook(shell: Shell, harness: string, event?: string): string;
  /** A line, by default for `sh`, that waits while a wake-up is expected. It prints one on standard error and exits 2. */
  listener(harness: string, shell?: Shell): string;
  /** Such a line for the hooks that `Reporting` reads. To send back, it prints why on standard error and exits 2. */
  reportCheck(harness: string, shell?: Shell): string;
}

export type Shell = "sh" | "powershell";

export type Addition = HooksAddition | ServerAddition | PluginAddition;

export interface SettingsFile {
  readonly path: string;
  /** `jsonc` is JSON in which the harness allows comments and trailing commas. */
  readonly format: "json" | "jsonc" | "toml";
}

/** One handler in the list of each event, under `hooks`. */
export interface HooksAddition extends SettingsFile {
  readonly kind: "hooks";
  readonly format: "json" | "jsonc";
  readonly handlers: Readonly<Record<string, JsonObject>>;
  /** A second handler for some events, whose command is `Launcher.listener`. */
  readonly listeners?: Readonly<Record<string, JsonObject>>;
  /** The lists hold groups of handlers, `{ "hooks": [] }`. */
  readonly isGrouped?: boolean;
  /** What the file must hold even with no hooks in it. */
  readonly required?: JsonObject;
  /** The file is named after Escouade, and goes when it is left with no hooks. */
  readonly isOwn?: boolean;
  /** What the user should know of hooks that the harness's other settings hold. `install` and `doctor` show it. */
  warning?(read: ReadSettings): string | undefined;
}

/** The entry named `escouade` in a table of MCP servers. */
export interface ServerAddition extends SettingsFile {
  readonly kind: "server";
  readonly table: string;
  readonly entry: JsonObject;
}

/** A file of our own, for a harness whose hooks are code. */
export interface PluginAddition {
  readonly kind: "plugin";
  readonly path: string;
  readonly text: string;
}

/** Gives an empty object for a file that is missing or does not parse. */
export type ReadSettings = (file: SettingsFile) => JsonObject;

export interface Obstacle {
  readonly message: string;
  readonly fix: string;
}

export interface Retention {
  /** The days are counted from a transcript's last change. */
  readonly days: number;
  /** When the harness was first used here, in epoch milliseconds, if it keeps that. */
  readonly firstUsedAt?: number | undefined;
  /** How to keep transcripts longer. */
  readonly fix: string;
}
