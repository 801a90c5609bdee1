export interface GitStatus {
  /** Undefined before the first commit. */
  readonly head: string | undefined;
  /** Undefined for a detached head. */
  readonly branch: string | undefined;
  /** The files that are changed or untracked, and not ignored. */
  readonly paths: readonly string[];
}

export const STATUS = [
  "status",
  "--porcelain=v2",
  "--branch",
  "--no-ahead-behind",
  "-z",
  "--no-renames",
  "--ignore-submodules=all",
];

/** What comes before the path in an ordinary, an unmerged and an untracked entry. */
const ENTRY = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.+)$/s;

export const statusIn = (entries: readonly string[]): GitStatus => ({
  head: /^# branch\.oid ([\da-f]+)$/.exec(entries[0] ?? "")?.[1],
  branch: /^# branch\.head (?!\(detached\)$)(.+)$/.exec(entries[1] ?? "")?.[1],
  paths: entries.flatMap((entry) => ENTRY.exec(entry)?.[1] ?? []),
});

/** Reads what `git worktree list --porcelain` prints. A detached head has no branch. */
export const parseWorktrees = (output: string): { path: string; branch: string | undefined }[] =>
  output.split("\n\n").flatMap((block) => {
    const path = /^worktree (.+)$/m.exec(block)?.[1];
    return path ? { path, branch: /^branch refs\/heads\/(.+)$/m.exec(block)?.[1] } : [];
  });
