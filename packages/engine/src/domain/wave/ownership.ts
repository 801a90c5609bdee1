// Which files a seat may change, and which it has.

import { isOwned } from "../../base/globs/globs.ts";
import { LOCKFILES, lockCommandFor } from "../plan/lockfiles.ts";
import type { Inspection } from "./events.ts";
import { repositoryOf, type Seat, type WaveState } from "./state.ts";

type Changes = Pick<Inspection, "filesChanged" | "filesCreated">;

/** An agent's copy of the plan is never merged, and a lockfile is made again. */
export const isUnowned = (run: WaveState, { planned }: Seat, path: string): boolean =>
  path === repositoryOf(run, planned.repo).planPath || lockCommandFor(path, run.plan.workshop.lockfiles) !== undefined;

export function writableBy(run: WaveState, { planned }: Seat): string[] {
  const lockfiles = [...LOCKFILES.keys(), ...Object.keys(run.plan.workshop.lockfiles)].map((name) => `**/${name}`);
  return [...planned.files, ...lockfiles, ...[repositoryOf(run, planned.repo).planPath ?? []].flat()];
}

export const touchedBy = ({ filesChanged, filesCreated }: Changes): string[] => [...filesChanged, ...filesCreated];

export const workIn = (run: WaveState, seat: Seat, changes: Changes): string[] =>
  touchedBy(changes).filter((path) => !isUnowned(run, seat, path));

/** A glob does not let a seat change a scaffold, which peers build on. Only the scaffold's own name does. */
export function straysIn(run: WaveState, seat: Seat, changes: Changes): string[] {
  const { files, repo } = seat.planned;
  const isScaffold = (path: string): boolean =>
    run.plan.scaffolds.some((one) => one.file === path && one.repo === repo);
  return workIn(run, seat, changes).filter((path) => !(isScaffold(path) ? files.includes(path) : isOwned(path, files)));
}

/** The first file that two branches of one repository both change, in any letter case or as a file and a folder. */
export function clashAmong(
  run: WaveState,
  seats: readonly Seat[],
): { readonly path: string; readonly seats: readonly [string, string] } | undefined {
  const files = new Map<string, string>();
  const folders = new Map<string, string>();
  for (const seat of seats) {
    const { name } = repositoryOf(run, seat.planned.repo);
    for (const path of seat.report ? workIn(run, seat, seat.report) : []) {
      const parts = [name, ...path.toLowerCase().split("/")];
      const key = parts.join("/");
      const above = parts.slice(2).map((_, depth) => parts.slice(0, depth + 2).join("/"));
      const other = [files.get(key), folders.get(key), ...above.map((folder) => files.get(folder))].find(
        (id) => id !== undefined && id !== seat.id,
      );
      if (other !== undefined) return { path, seats: [other, seat.id] };
      files.set(key, seat.id);
      for (const folder of above) folders.set(folder, seat.id);
    }
  }
  return undefined;
}
