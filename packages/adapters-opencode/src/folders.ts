// The folders that OpenCode works from.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Host } from "@escouade/engine/adapter";

export const dataFolder = ({ home, env }: Host): string =>
  resolve(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode");

export const configFolder = ({ home, env }: Host): string =>
  resolve(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");

/** From a session's folder up to its repository, which also stands in for a worktree that has been deleted. */
export function projectFolders(cwd: string | undefined, repository?: string): string[] {
  const bases = new Set<string>();
  for (let base = cwd; base !== undefined && !bases.has(base); base = dirname(base)) {
    bases.add(base);
    if (base === repository || existsSync(join(base, ".git"))) break;
  }
  if (repository !== undefined) bases.add(repository);
  return [...bases];
}
