import type { CommandSpec } from "../../shell/arguments/command.ts";

export const BRAKE_COMMANDS: readonly CommandSpec[] = [
  {
    name: "brake",
    summary: "Show the project's brakes, and what has tripped",
    load: async () => (await import("./brake.ts")).statusCommand,
  },
  {
    name: "brake set",
    summary: "Stop agents that loop or spend too much in the project",
    details: ["It adds to the brakes that are set. They need the hooks of `escouade install`."],
    flags: {
      returns: { help: "Refuse a return that would pass the workflow's maximum" },
      "run-usd": { value: "N", help: "Stop a run that has cost N dollars" },
      "session-usd": { value: "N", help: "Stop a session that has cost N dollars" },
      "day-usd": { value: "N", help: "Stop all agents once the day has cost N dollars" },
    },
    load: async () => (await import("./brake.ts")).setCommand,
  },
  {
    name: "brake lift",
    operands: ["[TRIP]"],
    summary: "Let an agent that a brake stopped go on",
    details: [
      "It allows the refused return, or the cap's amount once more. The brake stays",
      "set. TRIP is an id from `escouade brake`. With none, all of the project's.",
    ],
    load: async () => (await import("./brake.ts")).liftCommand,
  },
  {
    name: "brake off",
    operands: ["[BRAKE…]"],
    summary: "Turn the project's brakes off",
    details: ["BRAKE is returns, run, session or day. With none, all of them."],
    load: async () => (await import("./brake.ts")).offCommand,
  },
];
