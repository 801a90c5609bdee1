// The script that harnesses call. Its path never changes, so an upgrade needs no new settings and no new trust.
import { join } from "node:path";
import type { Launcher, Shell } from "../../harness/kit/setup.ts";

const NAME = "escouade-launcher";

/** Given in place of an event, this word makes the hook a listener. */
export const LISTEN = "listen";
/** Given in place of an event, this word makes the hook send a teammate back, as a listener wakes a session. */
export const CHECK_REPORT = "report";
/** How a listener ends when it has printed a wake-up. No failure of Node's has this status, so none can wake a session. */
export const WOKEN_STATUS = 75;

/** What the launcher starts. */
export interface Program {
  readonly node: string;
  readonly script: string;
  readonly platform: NodeJS.Platform;
}

/** How our entries are told from the user's, whichever data folder they were installed from. */
export const callsLauncher = (value: unknown): boolean => JSON.stringify(value ?? null).includes(NAME);

/** How a line ends that must pass on a message and the status 2. The batch file sends the message to standard error. */
const WAKING_END: Readonly<Record<Shell, string>> = { sh: " >&2", powershell: "; exit $LASTEXITCODE" };

const HOOK_LINE = new RegExp(
  `^(?:test ! -x|&) .*${NAME}(?:\\.cmd)?'? hook(?: [\\w.-]+){1,2}(?:; exit 0|; exit \\$LASTEXITCODE| >&2)?$`,
  "s",
);

/** Whether a command line is exactly one of ours. A hook that the user wrote may call the launcher too. */
export const isHookLine = (value: unknown): boolean => typeof value === "string" && HOOK_LINE.test(value);

export const isListenerLine = (value: unknown): boolean =>
  isHookLine(value) && Object.values(WAKING_END).some((end) => String(value).endsWith(` ${LISTEN}${end}`));

const forSh = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const forPowerShell = (word: string): string => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
const forBatch = (word: string): string => word.replaceAll("%", "%%");

export function pathsIn(dataFolder: string, platform: NodeJS.Platform) {
  const sh = join(dataFolder, "bin", NAME);
  // On Windows, some harnesses give their hooks to Git Bash.
  return platform === "win32" ? { sh: sh.replaceAll("\\", "/"), batch: `${sh}.cmd` } : { sh };
}

/**
 * The words that make `cmd` run the batch file. A harness quotes only a word with a space, and unquoted, `cmd` reads
 * `&` and its like as syntax. So such a path gains a space, in a step that Windows drops before it looks at the disk.
 */
function throughCmd(batch: string): [string, ...string[]] {
  const isExposed = /[&^()%!,;=]/.test(batch) && !batch.includes(" ");
  const path = isExposed ? batch.replace(/[^\\/]+$/, "in quotes\\..\\$&") : batch;
  // A word must come first, or `cmd` strips the quotes. `call` would double each `^`.
  return ["cmd", "/d", "/c", batch.includes("^") ? "@" : "call", path];
}

export function launcherIn(dataFolder: string, platform = process.platform): Launcher {
  const { sh, batch } = pathsIn(dataFolder, platform);
  const call = (shell: Shell, harness: string, event?: string): string => {
    const args = ["hook", harness, ...(event ? [event] : [])].map(forSh).join(" ");
    // The guard comes first, since a harness may append a redirection that carries the payload.
    return shell === "sh"
      ? `test ! -x ${forSh(sh)} || ${forSh(sh)} ${args}`
      : `& ${forPowerShell(batch ?? sh)} ${args}`;
  };
  return {
    shell: batch ? "powershell" : "sh",
    argv: (...args) => (batch ? [...throughCmd(batch), ...args] : [sh, ...args]),
    hook: (shell, harness, event) => call(shell, harness, event) + (shell === "sh" ? "" : "; exit 0"),
    listener: (harness, shell = "sh") => call(shell, harness, LISTEN) + WAKING_END[shell],
    reportCheck: (harness, shell = "sh") => call(shell, harness, CHECK_REPORT) + WAKING_END[shell],
  };
}

const shScript = (dataFolder: string, { node, script }: Program): string => `#!/bin/sh
# ${NAME}, written by \`escouade install\`. Run that again after moving Node or Escouade.
node=${forSh(node)}
escouade=${forSh(script)}
[ -x "$node" ] || node=node
[ -n "$ESCOUADE_HOME" ] || export ESCOUADE_HOME=${forSh(dataFolder)}
if [ "$1" != hook ]; then
  [ ! -d "$ESCOUADE_START_IN" ] || cd "$ESCOUADE_START_IN" || exit
  exec "$node" "$escouade" "$@"
fi
# A hook that fails can block every tool, so take the payload and succeed. Only a wake-up exits 2.
exec 2>/dev/null
"$node" "$escouade" "$@" && exit 0
[ $? != ${WOKEN_STATUS} ] || exit 2
[ -t 0 ] || cat >/dev/null
exit 0
`;

const batchScript = (dataFolder: string, { node, script }: Program): string =>
  `@echo off
rem ${NAME}, written by "escouade install". Run that again after moving Node or Escouade.
setlocal DisableDelayedExpansion
${/[^ -~]/.test(node + script + dataFolder) ? "chcp 65001 >nul <nul\n" : ""}set "node=${forBatch(node)}"
set "escouade=${forBatch(script)}"
if not exist "%node%" set "node=node"
if not defined ESCOUADE_HOME set "ESCOUADE_HOME=${forBatch(dataFolder)}"
if "%~1"=="hook" goto hook
if defined ESCOUADE_START_IN cd /d "%ESCOUADE_START_IN%" 2>nul
"%node%" "%escouade%" %*
exit /b
:hook
if "%~3"=="${LISTEN}" goto wake
if "%~3"=="${CHECK_REPORT}" goto wake
"%node%" "%escouade%" %* 2>nul
exit /b 0
:wake
"%node%" "%escouade%" %* 1>&2 2>nul
if "%errorlevel%"=="${WOKEN_STATUS}" exit /b 2
exit /b 0
`.replaceAll("\n", "\r\n");

export function launcherScripts(dataFolder: string, program: Program): { path: string; text: string }[] {
  const { sh, batch } = pathsIn(dataFolder, program.platform);
  return [
    { path: sh, text: shScript(dataFolder, program) },
    ...(batch ? [{ path: batch, text: batchScript(dataFolder, program) }] : []),
  ];
}
