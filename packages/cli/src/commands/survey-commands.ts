import type { Command } from "../arguments/command.ts";

export const SURVEY_COMMANDS: readonly Command[] = [
  {
    name: "workflows",
    operands: ["[WORKFLOW]"],
    summary: "Show, explain and correct the project's workflows",
    details: ["WORKFLOW is a name or an id: only that one is shown, with no list cut short."],
    flags: {
      save: { help: "Start keeping them in .escouade/workflows/, to share" },
      mermaid: { help: "Print a Mermaid flowchart" },
    },
    load: async () => (await import("./survey.ts")).workflowsCommand,
  },
  {
    name: "workflows explain",
    operands: ["NAME", "[TO]"],
    summary: "Show the lines behind a step, a way or a lone command",
    details: [
      "NAME is a step or a command, in any harness's spelling. With TO, it explains",
      "the way from NAME to TO and its maximum, or why there is no such way.",
    ],
    flags: {},
    load: async () => (await import("./survey-explain.ts")).explainCommand,
  },
];
