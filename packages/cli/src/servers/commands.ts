import type { CommandSpec } from "../shell/arguments/command.ts";

export const SERVER_COMMANDS: readonly CommandSpec[] = [
  {
    name: "ui",
    summary: "Serve a live page of all projects, on this machine",
    details: ["It prints the page's address, which holds a token. Ctrl+C ends it."],
    flags: {
      port: { value: "N", help: "Listen on that port (default: 4747; 0 takes any)" },
      private: { help: "Include private projects" },
      everyone: { help: "Show the whole team's history, on port 4748" },
      "new-token": { help: "Replace the token, so that old addresses stop working" },
      demo: { help: "Show a scripted history in place of yours" },
    },
    load: async () => (await import("./ui/command.ts")).uiCommand,
  },
  {
    name: "mcp",
    summary: "Answer agents' questions, as an MCP server",
    details: ["It serves standard input and output, for the project that it starts in."],
    flags: { tools: { value: "GROUPS", help: "Also serve tools that act: some of agents,squads,waves" } },
    load: async () => (await import("./mcp/command.ts")).mcpCommand,
  },
];
