import type { Command } from "../arguments/command.ts";

export const SURVEY_COMMANDS: readonly Command[] = [
  {
    name: "workflows",
    operands: [],
    summary: "Show the project's workflows",
    flags: {},
    load: async () => (await import("./survey.ts")).workflowsCommand,
  },
];
