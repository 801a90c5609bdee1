import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { noteOrphansAtExit } from "./orphans.ts";
import { processTable } from "./process-table.ts";
import { spawnProgram } from "./spawn.ts";
import { MARK, type Process } from "./system.ts";

interface ProcessRequest {
  readonly command: readonly string[];
  /** On Windows, the arguments are already quoted. */
  readonly isVerbatim?: boolean;
  /** The whole environment, since nothing is inherited. */
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
  /** A mark unique to this launch. If it is recorded first, `endTree` can find the process even without its pid. */
  readonly mark: string;
}

interface StartedProcess {
  readonly child: ChildProcessWithoutNullStreams;
  readonly identity: string | null;
}

/** A program that cannot be started has no pid, and says why in the child's `error` event. */
export function startProcess({ command, isVerbatim = false, env, cwd, mark }: ProcessRequest): StartedProcess {
  const [program = "", ...args] = command;
  const since = Date.now();
  const isWindows = process.platform === "win32";
  // On Windows, detaching gives no group, only a console window.
  const options = {
    cwd,
    env: { ...env, [MARK]: mark },
    detached: !isWindows,
    windowsHide: true,
    windowsVerbatimArguments: isVerbatim,
  };
  // These types forget that the three streams are pipes.
  const child = spawnProgram(program, args, options) as ChildProcessWithoutNullStreams;
  if (child.pid === undefined) return { child, identity: null };

  // On Windows, a process may also name as its parent an earlier holder of this pid.
  noteOrphansAtExit(mark, child, ({ startedAt }: Process) => !isWindows || startedAt >= since);
  return { child, identity: processTable.identityOf(child.pid, since) };
}
