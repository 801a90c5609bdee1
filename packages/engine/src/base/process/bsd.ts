// Processes as `ps` shows them, for macOS and the BSDs.
import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { sendSignals } from "./signals.ts";
import { identityByStartTime } from "./start-time.ts";
import { MARK, type Process, type ProcessTable } from "./system.ts";

const PS = "/bin/ps";
/** `e` puts the environment after the command, and `ww` leaves it whole. */
const ARGS = ["axeww", ...["pid", "ppid", "pgid", "state", "lstart", "command"].flatMap((key) => ["-o", `${key}=`])];
const OPTIONS = { env: { LC_ALL: "C", TZ: "UTC" }, encoding: "utf8", maxBuffer: 256 << 20, timeout: 10_000 } as const;
const LINE = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w+ +\w+ +\d+ [\d:]+ \d+)(.*)$/gm;

/** Parses the output of `ps`. Each process's `mark` is its value of the given variable. */
function processesIn(output: string, variable: string): Process[] {
  const assignment = new RegExp(` ${variable}=(\\S+)`);
  return [...output.matchAll(LINE)].map(([, pid, parent, group, state = "", start, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    groups: [Number(group)],
    startedAt: Date.parse(`${start} UTC`),
    mark: assignment.exec(command)?.[1],
    isZombie: state.startsWith("Z"),
  }));
}

export const bsd: ProcessTable = {
  ...identityByStartTime,
  list: async () => processesIn((await promisify(execFile)(PS, ARGS, OPTIONS)).stdout, MARK),
  send: sendSignals,
  variableAbove(name) {
    const all = processesIn(spawnSync(PS, ARGS, OPTIONS).stdout ?? "", name);
    const byPid = new Map(all.map((found) => [found.pid, found]));
    for (let above = byPid.get(process.ppid); above && above.pid > 0; above = byPid.get(above.parent))
      if (above.mark) return above.mark;
    return undefined;
  },
};
