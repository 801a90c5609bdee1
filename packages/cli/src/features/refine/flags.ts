import type { Command } from "../../shell/arguments/command.ts";

/** The flags of every `refine` command. */
export const REFINE_FLAGS: Command["flags"] = {
  harness: { value: "H", help: "Have an agent of this harness answer the task" },
  model: { value: "M", help: "Its model (default: the harness's)" },
  "max-usd": { value: "N", help: "Stop it once it has cost N dollars (default: 3)" },
  yes: { help: "Send the task without asking" },
  prompt: { help: "Print the task, for any other model" },
  from: { value: "FILE", help: "Take that model's answer, or - for standard input" },
  "dry-run": { help: "Show what the answer would change, and keep nothing" },
  drop: { help: "Drop the model's corrections, and leave your own" },
};
