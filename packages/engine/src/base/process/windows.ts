// Processes as PowerShell shows them. Windows shows no other process's environment, so marks are not seen.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { identityByStartTime } from "./start-time.ts";
import type { Process, ProcessTable } from "./system.ts";

const POWERSHELL = "WindowsPowerShell/v1.0/powershell.exe";
const QUERY =
  "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f " +
  "$_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }";

/** Runs a system program by its full path, since Windows looks in the current folder first. */
const run = (program: string, args: readonly string[]): Promise<{ stdout: string }> =>
  promisify(execFile)(join(process.env.SystemRoot ?? "C:\\Windows", "System32", program), args, {
    windowsHide: true,
    timeout: 30_000,
  });

async function list(): Promise<Process[]> {
  const { stdout } = await run(POWERSHELL, ["-NoProfile", "-NonInteractive", "-Command", QUERY]);
  return [...stdout.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, pid, parent, startedAt]) => ({
    pid: Number(pid),
    parent: Number(parent),
    // An orphan keeps its parent's pid, as it keeps its group elsewhere.
    groups: [Number(parent)],
    startedAt: Number(startedAt),
    mark: undefined,
    isZombie: false,
  }));
}

export const windows: ProcessTable = {
  ...identityByStartTime,
  list,
  async send(order, pids) {
    if (order === "freeze" || pids.length === 0) return;
    const args = [...(order === "kill" ? ["/F"] : []), ...pids.flatMap((pid) => ["/PID", String(pid)])];
    // `taskkill` fails if any process has gone or has no window to close. The next list tells what is left.
    await run("taskkill.exe", args).catch(() => {});
  },
  variableAbove: () => undefined,
};
