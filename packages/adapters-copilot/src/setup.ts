// Hooks go in a file of their own in the user's `hooks/`, where they need no trust.
import { join } from "node:path";
import type { Setup } from "@escouade/engine/adapter";
import { configFolder } from "./folders.ts";

const EVENTS = [
  "sessionStart",
  "userPromptSubmitted",
  "preToolUse",
  "postToolUse",
  "notification",
  "preCompact",
  "errorOccurred",
  "agentStop",
  "sessionEnd",
];

export const setup: Setup = {
  programs: ["copilot"],
  folder: configFolder,
  skills: (host) => join(configFolder(host), "skills"),
  additions(host, launcher) {
    const handlerOf = (event: string) => ({
      type: "command",
      // Copilot CLI's payloads do not name their event, so the command does.
      [launcher.shell === "sh" ? "bash" : "powershell"]: launcher.hook(launcher.shell, "copilot", event),
      timeoutSec: 10,
    });
    const [command, ...args] = launcher.argv("mcp");
    return [
      {
        kind: "hooks",
        path: join(configFolder(host), "hooks", "escouade.json"),
        format: "json",
        handlers: Object.fromEntries(EVENTS.map((event) => [event, handlerOf(event)])),
        required: { version: 1 },
        isOwn: true,
      },
      {
        kind: "server",
        path: join(configFolder(host), "mcp-config.json"),
        format: "json",
        table: "mcpServers",
        entry: { type: "local", command, args, tools: ["*"] },
      },
    ];
  },
};
