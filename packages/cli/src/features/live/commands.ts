import { PROJECTS_FLAGS } from "../../shell/arguments/audience.ts";
import type { CommandSpec } from "../../shell/arguments/command.ts";

export const LIVE_COMMANDS: readonly CommandSpec[] = [
  {
    name: "agents",
    summary: "Show where each agent is now, and who needs you",
    flags: PROJECTS_FLAGS,
    load: async () => (await import("./agents.ts")).agentsCommand,
  },
  {
    name: "watch",
    summary: "Keep showing that, and ring when an agent needs you",
    details: [
      "Ctrl+C ends it. With --json it prints a line at each change.",
      "`notify` in config.yml names a program to run in place of the bell.",
      "If a team's database is set, it keeps that up to date too.",
    ],
    flags: PROJECTS_FLAGS,
    load: async () => (await import("./watch.ts")).watchCommand,
  },
];
