// Whether the launcher really starts Escouade. A hook hides every failure, so it is run with a command that shows them.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { reasonOf } from "../../base/errors.ts";
import type { Host } from "../../harness/kit/host.ts";
import { launcherIn, pathsIn } from "./launcher.ts";

const TIMEOUT_MS = 20_000;

export interface LauncherTrial {
  /** Why no hook does anything, if the launcher fails. */
  readonly fault?: string;
  /** The version of the Escouade that the launcher starts. */
  readonly version?: string;
}

export function tryLauncher(dataFolder: string, { env }: Host): LauncherTrial {
  const gone = Object.values(pathsIn(dataFolder, process.platform)).find((path) => !existsSync(path));
  if (gone) return { fault: `The launcher ${gone} is missing, so hooks record and refuse nothing.` };
  const [command, ...args] = launcherIn(dataFolder).argv("--version");
  const { status, stdout, error } = spawnSync(command, args, { env, encoding: "utf8", timeout: TIMEOUT_MS });
  if (status === 0 && stdout.trim() !== "") return { version: stdout.trim() };
  const why = error ? reasonOf(error) : "Node or Escouade has moved";
  return { fault: `The launcher fails (${why}), so hooks record and refuse nothing.` };
}
