// Hooks go in the user's `settings.json`, and the MCP server in `.claude.json`.

import { join } from "node:path";
import { asCount, asTime, type Host, type Setup } from "@escouade/engine/adapter";
import { configFolder } from "./folders.ts";
import { hookShell } from "./hook-shell.ts";
import { EVENTS } from "./hooks.ts";
import { LEAVING_EVENTS } from "./reporting.ts";

const DAY_SECONDS = 24 * 3600;
const DEFAULT_RETENTION_DAYS = 30;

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
    const [command, ...args] = launcher.argv("mcp");
    return [
      {
        kind: "hooks",
        ...settingsOf(host),
        handlers: Object.fromEntries([
          ...EVENTS.map((event) => [event, handler]),
          ...LEAVING_EVENTS.map((event) => [event, check]),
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
