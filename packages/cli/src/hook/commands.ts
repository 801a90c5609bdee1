import type { CommandSpec } from "../shell/arguments/command.ts";

export const HOOK_COMMANDS: readonly CommandSpec[] = [
  {
    name: "hook",
    operands: ["[HARNESS]", "[EVENT]"],
    summary: "Record the hook payload on standard input",
    details: [
      "Harnesses call it, after `escouade install`. EVENT is for one whose payloads do",
      "not name it. It prints a brake's refusal in the form that the harness reads,",
      "and exits 0, or 2 to send a teammate back for its report.",
    ],
    load: async () => (await import("./command.ts")).hookCommand,
  },
];
