// Which processes belong to a tree. No name is ever looked at, and no pid is trusted without its start time.
import type { Process } from "./system.ts";

/** The start time of each process known to be in the tree, by pid. A dead leader stays while its group has members. */
export type Lineage = ReadonlyMap<number, number>;

const lineageOf = (processes: readonly Process[]): [number, number][] =>
  processes.map(({ pid, startedAt }) => [pid, startedAt]);

/** Adds children, and the members of the groups that they founded, until there are no more. */
function spread(all: readonly Process[], from: Iterable<readonly [number, number]>): Map<number, number> {
  const lineage = new Map(from);
  for (let size = 0; size < lineage.size; ) {
    size = lineage.size;
    for (const { pid, parent, groups, startedAt } of all)
      if ([parent, ...groups].some((id) => (lineage.get(id) ?? Infinity) <= startedAt)) lineage.set(pid, startedAt);
  }
  return lineage;
}

/** The tree as it is now, from its lineage at the last look and the processes that are `proven` to be in it. */
export function membersOf(
  all: readonly Process[],
  proven: readonly Process[],
  earlier: Lineage,
  self: number,
): { living: Process[]; lineage: Lineage } {
  const starts = new Map(lineageOf(all));
  const groups = new Set(all.flatMap((found) => found.groups));
  const kept = [...earlier, ...lineageOf(proven)].filter(([pid, startedAt]) =>
    starts.has(pid) ? starts.get(pid) === startedAt : groups.has(pid),
  );
  const lineage = spread(all, kept);
  // A leftover of the tree may have started this very process, which is spared with its own agents.
  const itself = [...lineage].filter(([pid]) => pid === self);
  const spared = spread(all, itself);
  return { living: all.filter(({ pid, isZombie }) => lineage.has(pid) && !spared.has(pid) && !isZombie), lineage };
}
