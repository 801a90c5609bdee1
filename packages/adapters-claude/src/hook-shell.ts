// Which shell runs the hooks. On Windows, Claude Code uses Git Bash if that is installed, and else PowerShell.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Host, Launcher } from "@escouade/engine/adapter";

/** Git for Windows puts `cmd` on the PATH, or `mingw64/bin` inside its own shell, and keeps Bash in `bin`. */
function hasGitBash({ env }: Host): boolean {
  const onPath = (env.PATH ?? env.Path ?? "").split(delimiter).filter((one) => one && existsSync(join(one, "git.exe")));
  const installs = [
    ...onPath.flatMap((folder) => [join(folder, ".."), join(folder, "..", "..")]),
    ...[env.ProgramFiles, env["ProgramFiles(x86)"]].flatMap((folder) => (folder ? join(folder, "Git") : [])),
  ];
  return [env.CLAUDE_CODE_GIT_BASH_PATH ?? "", ...installs.map((git) => join(git, "bin", "bash.exe"))].some(existsSync);
}

/** The shell to write the lines for, and the fields that name it in a handler. PowerShell starts more slowly. */
export function hookShell(host: Host, launcher: Launcher) {
  if (launcher.shell === "sh") return { shell: "sh", fields: {} } as const;
  return hasGitBash(host)
    ? ({ shell: "sh", fields: { shell: "bash" } } as const)
    : ({ shell: "powershell", fields: { shell: "powershell" } } as const);
}
