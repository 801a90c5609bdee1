// Which project a folder belongs to. It reads git's files and runs nothing.

import { readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { orUndefined } from "../../base/errors.ts";
import { foldersAround, isOnDisk, isWithin, realPath, statOf } from "../../base/files/paths.ts";
import { entriesIn } from "../../base/files/walk.ts";
import type { EventOf } from "../../domain/event.ts";

export type Location = Omit<EventOf<"folder-located">, "type">;

export interface LocateContext {
  readonly home: string;
  /** Whether a folder has commands, skills or agents of its own, which makes a plain folder a project's root. */
  hasDefinitions(folder: string): boolean;
}

/** The names in a folder, in order. A folder that cannot be read has none. */
export const sortedNamesIn = (folder: string): string[] =>
  entriesIn(folder)
    .map(({ name }) => name)
    .sort();

export const isRepository = (folder: string): boolean => statOf(join(folder, ".git")) !== undefined;

/** A worktree's `.git` is a file that points into its repository. */
function pointerOf(checkout: string): string | undefined {
  const link = join(checkout, ".git");
  const text = statOf(link)?.isFile() ? orUndefined(() => readFileSync(link, "utf8")) : undefined;
  const pointer = /^gitdir: (.+)$/m.exec(text ?? "")?.[1];
  return pointer && resolve(checkout, pointer.trim());
}

/** Whether a checkout is a worktree whose repository is no longer where it points. */
export function hasLostRepository(checkout: string): boolean {
  const pointer = pointerOf(checkout);
  return pointer !== undefined && !isOnDisk(pointer);
}

/** Where git keeps a checkout's own files. A submodule's are in the repository that holds it. */
export const gitFolderOf = (checkout: string): string => pointerOf(checkout) ?? join(checkout, ".git");

const IN_MODULES = /[\\/]modules[\\/]/;
const MODULE_OF_WORKTREE = /[\\/]worktrees[\\/][^\\/]+[\\/]modules[\\/]/;

/** A submodule's settings say where it is checked out, since its git folder lies elsewhere. */
function submoduleOf(store: string): string | undefined {
  const text = IN_MODULES.test(store) ? orUndefined(() => readFileSync(join(store, "config"), "utf8")) : undefined;
  const path = /^\s*worktree *= *"?(.+?)"?\s*$/m.exec(text ?? "")?.[1];
  return path && realPath(resolve(store, path));
}

function repositoryOf(checkout: string): string {
  const pointer = pointerOf(checkout);
  if (pointer === undefined) return checkout;
  if (basename(dirname(pointer)) !== "worktrees") return withMainCheckout(checkout, pointer);
  const store = realPath(dirname(dirname(pointer)));
  const submodule = submoduleOf(store);
  if (submodule) return withMainCheckout(submodule, store);
  return basename(store).startsWith(".") ? dirname(store) : store;
}

/** A submodule in a worktree is the same project as in the main checkout. If that lacks it, it is part of the whole. */
function withMainCheckout(submodule: string, store: string): string {
  const holder = MODULE_OF_WORKTREE.test(store) ? foldersAround(submodule).slice(1).find(isRepository) : undefined;
  if (holder === undefined) return submodule;
  const whole = repositoryOf(holder);
  const twin = join(whole, relative(holder, submodule));
  return isRepository(twin) ? twin : whole;
}

export function identityOf(project: string): string | null {
  const stats = statOf(project);
  // Inode numbers are used again, so only the time of birth makes one unique.
  return stats && stats.birthtimeMs > 0 ? `${stats.ino}:${stats.birthtimeMs}` : null;
}

/** When the folder with this identity was made. */
export const birthOf = (identity: string | null): number => Number(identity?.split(":")[1] ?? 0);

/** `repository` is the harness's own word on where the folder belongs, for when the disk no longer tells. */
export function locate(folder: string, repository: string | null, { home, hasDefinitions }: LocateContext): Location {
  if (!isAbsolute(folder)) return { folder, checkout: folder, project: repository ?? folder, identity: null };
  const real = realPath(folder);
  // A home that is kept in git, or that has the user's own commands, is not the project of all that it holds.
  const candidates = foldersAround(real).filter((one) => one === real || !isWithin(home, one));

  const gitRoot = candidates.find(isRepository);
  const checkout = gitRoot ?? candidates.find(hasDefinitions) ?? real;
  const hinted = repository !== null && isAbsolute(repository) ? realPath(repository) : checkout;
  const project = gitRoot ? repositoryOf(gitRoot) : hinted;
  // A deleted worktree inside its repository was a checkout of its own.
  const wasWorktree = repository !== null && !isOnDisk(real);
  return { folder, checkout: wasWorktree ? real : checkout, project, identity: identityOf(project) };
}
