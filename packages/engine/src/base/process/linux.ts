// Processes as /proc shows them.

import { readdirSync, readFileSync } from "node:fs";
import { orUndefined } from "../errors.ts";
import { sendSignals } from "./signals.ts";
import { MARK, type Process, type ProcessTable } from "./system.ts";

const MAX_PASSES = 5;

/** Empty for a process that has gone, or that is not ours to read. */
const read = (path: string): string => orUndefined(() => readFileSync(`/proc/${path}`, "utf8")) ?? "";

function variableOf(pid: number, name: string): string | undefined {
  const [, rest] = `\0${read(`${pid}/environ`)}`.split(`\0${name}=`, 2);
  return rest?.split("\0", 1)[0] || undefined;
}

function processOf(pid: number): Process | undefined {
  const stat = read(`${pid}/stat`);
  if (!stat) return undefined;
  // The program's name comes before these fields, and may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group, session] = fields;
  const threads = Number(fields[17]);
  const startedAt = Number(fields[19]);
  return {
    pid,
    parent: Number(parent),
    groups: [Number(group), Number(session)],
    startedAt,
    mark: variableOf(pid, MARK),
    // A process whose first thread has ended shows as a zombie while the others run.
    isZombie: (state === "Z" || state === "X") && threads <= 1,
  };
}

async function list(): Promise<Process[]> {
  const seen = new Map<string, Process | undefined>();
  // A process may fork and exit between the listing and its turn to be read.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const fresh = readdirSync("/proc").filter((name) => /^\d+$/.test(name) && !seen.has(name));
    if (fresh.length === 0) break;
    for (const name of fresh) seen.set(name, processOf(Number(name)));
  }
  return [...seen.values()].filter((found) => found !== undefined);
}

/** Start times count from the boot, so they repeat after a reboot unless its id is added. */
const identityOf = ({ startedAt }: Process): string => `${read("sys/kernel/random/boot_id").trim()}:${startedAt}`;

export const linux: ProcessTable = {
  list,
  identityOf(pid) {
    const found = processOf(pid);
    return found ? identityOf(found) : null;
  },
  hasIdentity: (found, identity) => identityOf(found) === identity,
  send: sendSignals,
  variableAbove(name) {
    for (let pid = process.ppid; pid > 0; pid = processOf(pid)?.parent ?? 0) {
      const value = variableOf(pid, name);
      if (value) return value;
    }
    return undefined;
  },
};
