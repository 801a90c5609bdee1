// Prepares all that is needed to start one agent and open its session.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../../base/json.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { LaunchRequest, Preparation } from "../../harness/kit/running.ts";
import { readSettings } from "../../store/harness-setup/read-settings.ts";
import { findProgram } from "../../store/installation/programs.ts";
import { hostOf, obstacleTo } from "./readiness.ts";

export interface Launch {
  readonly command: readonly string[];
  readonly env: Record<string, string>;
  readonly refusalEndsTurn: boolean;
  readonly cwd: string;
  /** The model and the server are null unless they still have to be set through the session. */
  readonly model: string | null;
  readonly server: LaunchRequest["server"] | null;
  readonly mode: string | undefined;
  readonly meta: JsonObject | undefined;
}

function fill(scratch: string, { files = {}, links = {} }: Preparation): void {
  // An earlier launch of the same agent may have left files here.
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(scratch, name), text, { mode: 0o600 });
  for (const [name, folder] of Object.entries(links)) {
    mkdirSync(folder, { recursive: true });
    symlinkSync(folder, join(scratch, name), "junction");
  }
}

/** Writes what the harness needs in `scratch`. Throws an error that says the fix. */
export function launchOf(adapters: readonly Adapter[], adapter: Adapter, request: LaunchRequest): Launch {
  const { running } = adapter;
  const obstacle = obstacleTo(adapter, request.host);
  if (obstacle || !running) throw new Error(`${obstacle?.message} ${obstacle?.fix}`);
  // The spawner may be an agent in any harness, and a child that inherited its variables would pass for a part of it.
  const marks = new Set(adapters.flatMap((one) => one.running?.parentMarks ?? []));
  const inherited = Object.entries(request.host.env).filter(([name]) => !marks.has(name));
  const host = hostOf(running, { ...request.host, env: Object.fromEntries(inherited) });
  const preparation = running.prepare?.({ ...request, host }, readSettings) ?? {};
  const { args = [], env, meta, mode, covers = [] } = preparation;
  fill(request.scratch, preparation);

  const [program, ...rest] = running.command;
  const variables = Object.entries({ ...host.env, PWD: request.cwd, ...env });
  return {
    command: [findProgram(program, host) ?? program, ...rest, ...args],
    env: Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined)),
    refusalEndsTurn: running.refusalEndsTurn ?? false,
    cwd: request.cwd,
    model: covers.includes("model") ? null : request.model,
    server: covers.includes("server") ? null : request.server,
    mode,
    meta,
  };
}
