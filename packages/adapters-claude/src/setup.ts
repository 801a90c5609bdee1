// Hooks go in the user's `settings.json`, and the MCP server in `.claude.json`.

import { join } from "node:path";
import { asCount, asTime, type Host, type Setup } from "@escouade/engine/adapter";
import { configFolder } from "./folders.ts";
import { hookShell } from "./hook-shell.ts";
import { EVENTS } from "./hooks.ts";
import { compareReleases, installedRelease } from "./release.ts";
import { LEAVING_EVENTS } from "./reporting.ts";

const DAY_SECONDS = 24 * 3600;
const DEFAULT_RETENTION_DAYS = 30;

const FIRST_WITH_INTERRUPT = "2.1.335";
/** Before this release, one unknown event makes Claude Code ignore the whole settings file. */
const FIRST_TO_SKIP_UNKNOWN_EVENTS = "2.1.101";
const EARLY_EVENTS = /^(?:Session(?:Start|End)|UserPromptSubmit|(?:Pre|Post)ToolUse|(?:Subagent)?Stop)$/;

/** A release that cannot be told is taken for a recent one, though not for one with `Interrupt`. */
function knows(release: string | undefined, event: string): boolean {
  const isFrom = (first: string): boolean => compareReleases(release ?? FIRST_TO_SKIP_UNKNOWN_EVENTS, first) >= 0;
  return (
    EARLY_EVENTS.test(event) || isFrom(event === "Interrupt" ? FIRST_WITH_INTERRUPT : FIRST_TO_SKIP_UNKNOWN_EVENTS)
  );
}

export const stateOf = (host: Host) =>
  ({
    path: join(host.env.CLAUDE_CONFIG_DIR ? configFolder(host) : host.home, ".claude.json"),
    format: "json",
  }) as const;
export const settingsOf = (host: Host) =>
  ({ path: join(configFolder(host), "settings.json"), format: "json" }) as const;

export const setup: Setup = {
  programs: ["claude"],
  folder: configFolder,
  skills: (host) => join(configFolder(host), "skills"),
  additions(host, launcher) {
    const { shell, fields } = hookShell(host, launcher);
    const handler = { type: "command", command: launcher.hook(shell, "claude"), timeout: 10, ...fields };
    // The listener runs in the background, and its exit status 2 starts a turn.
    const listener = {
      type: "command",
      command: launcher.listener("claude", shell),
      asyncRewake: true,
      timeout: DAY_SECONDS,
      ...fields,
    };
    const check = { ...handler, command: launcher.reportCheck("claude", shell) };
    const release = installedRelease(host);
    const isKnown = (event: string): boolean => knows(release, event);
    const [command, ...args] = launcher.argv("mcp");
    return [
      {
        kind: "hooks",
        ...settingsOf(host),
        handlers: Object.fromEntries([
          ...EVENTS.filter(isKnown).map((event) => [event, handler]),
          ...LEAVING_EVENTS.filter(isKnown).map((event) => [event, check]),
        ]),
        listeners: { Stop: listener },
        isGrouped: true,
      },
      {
        kind: "server",
        ...stateOf(host),
        table: "mcpServers",
        entry: { type: "stdio", command, args },
      },
    ];
  },
  obstacles(host, read) {
    const file = settingsOf(host);
    if (read(file).disableAllHooks !== true) return [];
    return [{ message: "All hooks are turned off.", fix: `Remove "disableAllHooks" from ${file.path}.` }];
  },
  retention(host, read) {
    const file = settingsOf(host);
    return {
      days: asCount(read(file).cleanupPeriodDays) ?? DEFAULT_RETENTION_DAYS,
      firstUsedAt: asTime(read(stateOf(host)).firstStartTime),
      fix: `raise "cleanupPeriodDays" in ${file.path}`,
    };
  },
};
