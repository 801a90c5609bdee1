// Ends all that an agent started: gently, then by force, and looks until it is gone.
import { setTimeout as sleep } from "node:timers/promises";
import { type Lineage, membersOf } from "./members.ts";
import { forgetOrphans, orphansOf } from "./orphans.ts";
import { processTable } from "./process-table.ts";
import type { Process, ProcessTable } from "./system.ts";

interface Tree {
  readonly mark: string;
  /** The pid counts only together with the identity that `startProcess` gave. */
  readonly pid?: number | undefined;
  readonly identity?: string | null | undefined;
}

type Look = () => Promise<Process[]>;

const MAX_PAUSE_MS = 100;
const MAX_FREEZES = 10;
/** Only a process that is another user's, or stuck in the kernel, takes so long to die. */
const KILL_MS = 3000;

const pidsOf = (processes: readonly Process[]): number[] => processes.map(({ pid }) => pid);

/** Ends a tree, and gives the pids that survived. Any process may call it, at any time. It never rejects. */
export async function endTree(tree: Tree, graceMs: number, system: ProcessTable = processTable): Promise<number[]> {
  const look = follow(tree, system);
  try {
    const stubborn = await terminate(look, system, graceMs);
    if (stubborn.length === 0) return [];
    await freeze(look, system, stubborn);
    return pidsOf(await untilGone(look, KILL_MS, (living) => system.send("kill", pidsOf(living))));
  } catch {
    // With no list of processes, none can be identified, and nothing is confirmed.
    return tree.pid === undefined ? [] : [tree.pid];
  } finally {
    forgetOrphans(tree.mark);
  }
}

function follow({ mark, pid, identity }: Tree, system: ProcessTable): Look {
  let lineage: Lineage = new Map();
  const isProven = (found: Process): boolean =>
    (!!mark && found.mark === mark) || (found.pid === pid && !!identity && system.hasIdentity(found, identity));
  return async () => {
    const all = await system.list();
    const members = membersOf(all, [...all.filter(isProven), ...(await orphansOf(mark))], lineage, process.pid);
    lineage = members.lineage;
    return members.living;
  };
}

/** Acts on the living processes at each look, at least once, and gives those left when the time is up. */
async function untilGone(look: Look, ms: number, act: (living: Process[]) => Promise<void>): Promise<Process[]> {
  let living = await look();
  const deadline = performance.now() + ms;
  for (let pause = 2; living.length > 0; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    await act(living);
    await sleep(pause);
    living = await look();
    if (performance.now() >= deadline) break;
  }
  return living;
}

/** Each process is asked once, since many take a second signal as an order to skip their clean-up. */
function terminate(look: Look, system: ProcessTable, graceMs: number): Promise<Process[]> {
  const asked = new Set<number>();
  return untilGone(look, graceMs, (living) => {
    const parents = new Set(asked.size === 0 ? [] : pidsOf(living));
    // What a process starts after it was asked may be its clean-up, which is left alone while it lives.
    const due = pidsOf(living.filter(({ pid, parent }) => !asked.has(pid) && !parents.has(parent)));
    for (const pid of due) asked.add(pid);
    return system.send("terminate", due);
  });
}

/** A frozen process cannot fork between a look and the kill, and leave a child that nothing ties to the tree. */
async function freeze(look: Look, system: ProcessTable, living: readonly Process[]): Promise<void> {
  const frozen = new Set<number>();
  let due = pidsOf(living);
  for (let round = 0; round < MAX_FREEZES && due.length > 0; round++) {
    await system.send("freeze", due);
    for (const pid of due) frozen.add(pid);
    due = pidsOf(await look()).filter((pid) => !frozen.has(pid));
  }
}
