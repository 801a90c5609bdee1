// Some harnesses rewrite a project's files as they start. In an agent's own worktree that would pass for its work.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Policy } from "../policy/policy.ts";

function bytesOf(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** Gives a function that restores the files. A shared checkout is left alone, since a person may edit there. */
export function keepFromRewrites({ checkout, hasWorktree }: Policy, files: readonly string[] = []): () => void {
  const kept = (hasWorktree ? files : [])
    .map((file) => join(checkout, file))
    .map((path) => ({ path, bytes: bytesOf(path) }));
  return () => {
    for (const { path, bytes } of kept) if (bytes && bytesOf(path)?.equals(bytes) === false) writeFileSync(path, bytes);
  };
}
