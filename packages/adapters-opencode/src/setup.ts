// OpenCode has no command hooks, so a plugin stands in for them. The MCP server goes in the user's `opencode.json`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText, type Setup } from "@escouade/engine/adapter";
import { filesIn, MAX_CONFIG_BYTES } from "./config/config.ts";
import { configFolder } from "./folders.ts";
import { pluginText } from "./plugins/reporting.ts";

function hasServer(path: string): boolean {
  try {
    return /"escouade"\s*:/.test(readText(path, MAX_CONFIG_BYTES));
  } catch {
    return false;
  }
}

/** OpenCode reads both names. The entry stays in the file that has it, whichever appears later. */
function configIn(folder: string): string {
  const files = filesIn(folder);
  return files.find(hasServer) ?? files.find(existsSync) ?? join(folder, "opencode.json");
}

export const setup: Setup = {
  programs: ["opencode"],
  folder: configFolder,
  skills: (host) => join(configFolder(host), "skills"),
  shortfall: {
    message:
      "OpenCode 2 does not name a typed command, so it is recognised by its text. It also shows no warning from a brake.",
    fix: "Give each command at least 12 characters of fixed text. Run `escouade brake` to see what went unchecked.",
  },
  additions(host, launcher) {
    const folder = configFolder(host);
    return [
      {
        kind: "plugin",
        path: join(folder, "plugins", "escouade.js"),
        text: pluginText(launcher.argv("hook", "opencode")),
      },
      {
        kind: "server",
        path: configIn(folder),
        format: "jsonc",
        table: "mcp",
        entry: { type: "local", command: launcher.argv("mcp") },
      },
    ];
  },
};
