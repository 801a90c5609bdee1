// Which project a folder belongs to. It reads git's files and runs nothing.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { isOnDisk, isWithin, realPath, statOf } from "../../base/files/paths.ts";
import type { EventOf } from "../../domain/event.ts";

export type Location = Omit<EventOf<"folder-located">, "type">;

export interface Surroundings {
  readonly home: string;
  /** Whether a folder has commands, skills or agents of its own, which makes a plain folder a project's root. */
  hasDefinitions(folder: string): boolean;
}

/** The names in a folder, in order. */
export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

export const isRepository = (folder: string): boolean => statOf(join(folder, ".git")) !== undefined;

/** A worktree's `.git` is a file that points into its repository. */
function pointerOf(checkout: string): string | undefined {
  const link = join(checkout, ".git");
  try {
    const pointer = statOf(link)?.isFile() ? /^gitdir: (.+)$/m.exec(readFileSync(link, "utf8"))?.[1] : undefined;
    return pointer && resolve(checkout, pointer.trim());
  } catch {
    return undefined;
  }
}

/** A worktree whose repository is no longer where it points. */
export function isStranded(checkout: string): boolean {
  const pointer = pointerOf(checkout);
  return pointer !== undefined && !isOnDisk(pointer);
}

function repositoryOf(checkout: string): string {
  const pointer = pointerOf(checkout);
  const worktrees = pointer && dirname(pointer);
  if (!worktrees || basename(worktrees) !== "worktrees") return checkout;
  const store = realPath(dirname(worktrees));
  return basename(store).startsWith(".") ? dirname(store) : store;
}

export function identityOf(project: string): string | null {
  const stats = statOf(project);
  // Inode numbers are used again, so only the time of birth makes one unique.
  return stats && stats.birthtimeMs > 0 ? `${stats.ino}:${stats.birthtimeMs}` : null;
}

/** When the folder with this identity was made. */
export const birthOf = (identity: string | null): number => Number(identity?.split(":")[1] ?? 0);

/** `repository` is the harness's own word on where the folder belongs, for when the disk no longer tells. */
export function locate(folder: string, repository: string | null, { home, hasDefinitions }: Surroundings): Location {
  if (!isAbsolute(folder)) return { folder, checkout: folder, project: repository ?? folder, identity: null };
  const real = realPath(folder);
  const line = [real];
  // A home that is kept in git, or that has the user's own commands, is not the project of all that it holds.
  for (let up = dirname(real); up !== line.at(-1) && !isWithin(home, up); up = dirname(up)) line.push(up);

  const gitRoot = line.find(isRepository);
  const checkout = gitRoot ?? line.find(hasDefinitions) ?? real;
  const hinted = repository !== null && isAbsolute(repository) ? realPath(repository) : checkout;
  const project = gitRoot ? repositoryOf(gitRoot) : hinted;
  // A deleted worktree inside its repository was a checkout of its own.
  const wasWorktree = repository !== null && !isOnDisk(real);
  return { folder, checkout: wasWorktree ? real : checkout, project, identity: identityOf(project) };
}
