import type { Command } from "../../shell/arguments/command.ts";

export const PLAN_COMMANDS: readonly Command[] = [
  {
    name: "wave check",
    operands: ["PLAN"],
    summary: "Check a plan before any agent starts",
    details: ["PLAN is an IMPL document, in YAML or Markdown. It exits 1 if it cannot be run."],
    flags: {},
    load: async () => (await import("./plan-check.ts")).checkCommand,
  },
  {
    name: "wave plan",
    operands: ["[FEATURE]"],
    summary: "Have a planner split a feature into waves",
    details: [
      "FEATURE is its text, or - for standard input. The plan is written to",
      "docs/IMPL/IMPL-<slug>.yaml. It exits 1 if the work does not suit waves.",
    ],
    flags: {
      from: { value: "FILE", help: "Start from a plan written for another framework" },
      revise: { value: "PLAN", help: "Change that plan, with FEATURE as the reason" },
      out: { value: "FILE", help: "Write the plan to that new file" },
      harness: { value: "H", help: "The harness, or an ACP agent of config.yml" },
      model: { value: "M", help: "Its model (default: the harness's)" },
      "max-usd": { value: "N", help: "Stop it once it has cost N dollars" },
    },
    load: async () => (await import("./plan-draft.ts")).draftCommand,
  },
];
