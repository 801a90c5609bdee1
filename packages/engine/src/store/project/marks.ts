// What tells a project from any other, wherever its folder is.

import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { orUndefined } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import { remoteKey } from "../../base/git/remote.ts";
import { GitError, runGitSync } from "../../base/git/run.ts";
import { digest } from "../../base/text/hash.ts";
import { gitFolderOf, identityOf, isRepository, type Location } from "./locate.ts";

export type Marks = Pick<Location, "identity" | "clone" | "origin" | "commit">;

const GIT_TIMEOUT_MS = 5000;

/** The start of one of git's own files, or nothing. */
export function gitFile(project: string, name: string, maxBytes: number): string {
  const path = join(gitFolderOf(project), name);
  const stats = statOf(path);
  if (!stats?.isFile()) return "";
  const file = orUndefined(() => openSync(path, "r"));
  if (file === undefined) return "";
  const buffer = Buffer.alloc(Math.min(maxBytes, stats.size));
  const length = orUndefined(() => readSync(file, buffer)) ?? 0;
  closeSync(file);
  return buffer.toString("utf8", 0, length);
}

export function marksOf(project: string): Marks {
  // The first line of the log says who made or cloned the repository, when, and at which commit.
  const [first = ""] = gitFile(project, "logs/HEAD", 1024).split("\n");
  const commit = /^[\da-f]+ ([\da-f]{40,64}) /.exec(first)?.[1];
  const url = /^\[remote "origin"\][^[]*?\burl *= *(\S+)/m.exec(gitFile(project, "config", 65_536))?.[1];
  return {
    identity: identityOf(project),
    ...(commit && { clone: digest(first), commit }),
    ...(url && { origin: remoteKey(url) }),
  };
}

/** Whether a repository's first commit was made in this very folder, which no clone or restored copy's was. */
function beganIn(project: string): boolean {
  const seconds = /^.* (\d+) [+-]\d{4}\tcommit \(initial\)/.exec(gitFile(project, "logs/HEAD", 1024))?.[1];
  const born = statOf(project)?.birthtimeMs ?? 0;
  return born > 0 && Number(seconds) >= Math.floor(born / 1000);
}

/** Whether another folder in a project's place carries it on, as a restored copy or a new clone does. */
export function carriesOn(project: string, before: Marks): boolean {
  // Without a commit to look for, only a history that began in the new folder tells it from the old.
  if (before.commit === undefined) return !beganIn(project);
  const now = marksOf(project);
  if (now.clone === before.clone || (now.origin !== undefined && now.origin === before.origin)) return true;
  if (!isRepository(project)) return false;
  const env = { PATH: process.env.PATH, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };
  try {
    runGitSync(project, ["--git-dir", ".git", "cat-file", "-e", before.commit], { env, timeoutMs: GIT_TIMEOUT_MS });
    return true;
  } catch (error) {
    // If git gave no answer, nothing shows that this is another project.
    return error instanceof GitError && error.status === null;
  }
}

/** The name of a project whose path another has taken, until it is found again. */
export const displacedName = (project: string, { identity }: Marks): string =>
  `${project} (earlier, ${digest(identity ?? "").slice(0, 4)})`;
