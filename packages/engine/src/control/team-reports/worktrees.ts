import { execFileSync } from "node:child_process";
import { realPath, statOf } from "../../base/files/paths.ts";
import { isRepository } from "../../store/project/locate.ts";

export interface Worktree {
  readonly path: string;
  readonly branch: string | undefined;
}

/** The main checkout is among them, and none that was deleted by hand. */
export function worktreesOf(checkout: string): Worktree[] {
  if (!isRepository(checkout)) return [];
  const options = { encoding: "utf8", stdio: "pipe", timeout: 5000, windowsHide: true } as const;
  return execFileSync("git", ["-C", checkout, "worktree", "list", "--porcelain"], options)
    .split("\n\n")
    .flatMap((entry) => {
      const path = /^worktree (.+)$/m.exec(entry)?.[1];
      return path && statOf(path)
        ? { path: realPath(path), branch: /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1] }
        : [];
    });
}
