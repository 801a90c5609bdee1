import type { CommandSpec } from "../../shell/arguments/command.ts";
import { REFINE_FLAGS } from "./flags.ts";

export const REFINE_COMMANDS: readonly CommandSpec[] = [
  {
    name: "refine workflows",
    summary: "Have a model read your commands, and correct the workflows",
    details: [
      "Give one of --harness, --prompt, --from and --drop. Only what cites a real line",
      "is kept, and your own corrections always win.",
    ],
    flags: REFINE_FLAGS,
    load: async () => (await import("./workflows.ts")).refineWorkflowsCommand,
  },
  {
    name: "refine work",
    operands: ["[TARGET]"],
    summary: "Have a model judge the pieces of work and their rework",
    details: [
      "The model reads a digest of the newest 400 turns, with the start of each prompt",
      "and reply. TARGET is a piece of work, a run or a session. Give it again with",
      "--from. WHEN is as for `escouade replay`.",
    ],
    flags: {
      ...REFINE_FLAGS,
      since: { value: "WHEN", help: "Take only turns from then on" },
      until: { value: "WHEN", help: "Take only turns before then (a day is included)" },
    },
    load: async () => (await import("./work.ts")).refineWorkCommand,
  },
];
