import type { CommandSpec } from "../../shell/arguments/command.ts";
import { CORRECTION_COMMANDS } from "./correction-commands.ts";

export const WORKFLOW_COMMANDS: readonly CommandSpec[] = [
  {
    name: "workflows",
    operands: ["[WORKFLOW]"],
    summary: "Show, explain and correct the project's workflows",
    details: [
      "A large workflow is shown as its main path and the returns that matter.",
      "WORKFLOW is a name or an id: that one is shown in full, with doubtful ways.",
    ],
    flags: {
      full: { help: "Show every workflow and lone command in full" },
      save: { help: "Start keeping them in .escouade/workflows/, to share" },
      mermaid: { help: "Print a Mermaid flowchart" },
    },
    load: async () => (await import("./list.ts")).workflowsCommand,
  },
  {
    name: "workflows explain",
    operands: ["NAME", "[TO]"],
    summary: "Show the lines behind a step, a way or a lone command",
    details: [
      "NAME is a step or a command, in any harness's spelling. With TO, it explains",
      "the way from NAME to TO and its maximum, or why there is no such way.",
    ],
    load: async () => (await import("./explain.ts")).explainCommand,
  },
  ...CORRECTION_COMMANDS,
];
