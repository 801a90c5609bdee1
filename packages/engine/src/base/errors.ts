// Telling Node's errors apart, and putting them in words for a user.

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EISDIR: "it is a folder",
  ENOTDIR: "it is not a folder",
  ELOOP: "its symbolic links form a loop",
  EIO: "the disk reported an error",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
};

export const codeOf = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "");

export const isMissing = (error: unknown): boolean => codeOf(error) === "ENOENT";

/** Runs an action whose failure only means that there is no answer. */
export function orUndefined<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Why something failed, in words for a user. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Only Node's own words name the program that was not found.
  const isNoProgram = isMissing(error) && "syscall" in error && String(error.syscall).startsWith("spawn");
  return isNoProgram ? error.message : (REASONS[codeOf(error)] ?? error.message);
}

/** The reason with the path that the error names, for a caller that cannot tell which file was at fault. */
export function reasonWithPath(error: unknown): string {
  const path = error instanceof Error && "path" in error ? String(error.path) : "";
  const reason = reasonOf(error);
  return reason.includes(path) ? reason : `${path}: ${reason}`;
}
