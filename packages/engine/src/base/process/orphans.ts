// A group is provably an agent's only until its leader exits: once it is empty, its number may go to a stranger.
// So whoever started the leader notes who is left in the group at that moment.
import type { ChildProcess } from "node:child_process";
import { processTable } from "./process-table.ts";
import type { Process } from "./system.ts";

const byMark = new Map<string, Promise<readonly Process[]>>();

export function noteOrphansAtExit(mark: string, child: ChildProcess, isYounger: (found: Process) => boolean): void {
  byMark.set(mark, Promise.resolve([]));
  const isOrphan = (found: Process): boolean => found.groups.some((id) => id === child.pid) && isYounger(found);
  const look = async (): Promise<Process[]> => (await processTable.list().catch(() => [])).filter(isOrphan);
  child.once("exit", () => {
    if (byMark.has(mark)) byMark.set(mark, look());
  });
}

export const orphansOf = async (mark: string): Promise<readonly Process[]> => byMark.get(mark) ?? [];

export function forgetOrphans(mark: string): void {
  byMark.delete(mark);
}
