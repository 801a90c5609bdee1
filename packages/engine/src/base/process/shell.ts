// How each system's shell is given a command line, so that it runs that line as it was written.

import { win32 } from "node:path";

export interface ShellCall {
  readonly command: readonly string[];
  /** On Windows, the arguments are joined as they are. Node would put `\` before each quote, which `cmd` keeps. */
  readonly isVerbatim: boolean;
}

/** Undefined for several lines on Windows, where `cmd` would run the first alone and report its success. */
export function shellCallFor(
  line: string,
  platform: NodeJS.Platform,
  systemRoot = "C:\\Windows",
): ShellCall | undefined {
  if (platform !== "win32") return { command: ["/bin/sh", "-c", line], isVerbatim: false };
  if (/[\r\n]/.test(line.trim())) return undefined;
  // The path is whole, since Windows looks in the current folder first. With `/s`, only the outer quotes are dropped.
  const cmd = win32.join(systemRoot, "System32", "cmd.exe");
  return { command: [cmd, "/d", "/s", "/c", `"${line.trim()}"`], isVerbatim: true };
}
