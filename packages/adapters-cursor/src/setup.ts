// Hooks go in the user's `hooks.json`, and the MCP server in `mcp.json`. The editor and the CLI share both.
import { join } from "node:path";
import type { Host, Setup } from "@escouade/engine/adapter";

/** One name that Cursor does not know turns off the whole file, the user's own hooks included. */
const EVENTS = [
  "sessionStart",
  "beforeSubmitPrompt",
  "preToolUse",
  "postToolUse",
  "postToolUseFailure",
  "afterFileEdit",
  "subagentStart",
  "subagentStop",
  "preCompact",
  "afterAgentThought",
  "afterAgentResponse",
  "stop",
  "sessionEnd",
];

const folder = ({ home }: Host): string => join(home, ".cursor");

export const setup: Setup = {
  programs: ["cursor-agent", "cursor"],
  folder,
  skills: (host) => join(folder(host), "skills"),
  additions(host, launcher) {
    const handler = { command: launcher.hook(launcher.shell, "cursor"), timeout: 10 };
    const [command, ...args] = launcher.argv("mcp");
    return [
      {
        kind: "hooks",
        path: join(folder(host), "hooks.json"),
        format: "jsonc",
        handlers: Object.fromEntries(EVENTS.map((event) => [event, handler])),
        required: { version: 1, hooks: {} },
      },
      {
        kind: "server",
        path: join(folder(host), "mcp.json"),
        format: "jsonc",
        table: "mcpServers",
        // The editor starts a user's servers outside the project, and fills in this variable.
        entry: { command, args, env: { ESCOUADE_START_IN: `\${workspaceFolder}` } },
      },
    ];
  },
  trust: "Approve the MCP server when Cursor asks, or run `cursor-agent mcp enable escouade`.",
};
