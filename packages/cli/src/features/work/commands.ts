import type { CommandSpec } from "../../shell/arguments/command.ts";

const WORK = "WORK is a piece's id, the start of it, its name, or `last`.";
const TURN = "TURN is a number from `escouade replay WORK --turns`.";

export const WORK_COMMANDS: readonly CommandSpec[] = [
  {
    name: "work split",
    operands: ["WORK", "TURN"],
    summary: "Make two pieces of work of one",
    details: [WORK, TURN, "That turn and all after it become the second piece."],
    load: async () => (await import("./work.ts")).splitCommand,
  },
  {
    name: "work join",
    operands: ["WORK", "OTHER"],
    summary: "Make one piece of work of two",
    details: [WORK, "OTHER is another, of the same project."],
    load: async () => (await import("./work.ts")).joinCommand,
  },
  {
    name: "work mark",
    operands: ["WORK", "TURN…", "CAUSE"],
    summary: "Say whether some turns were rework, and why",
    details: [
      WORK,
      `${TURN} 3-5 is a range.`,
      "CAUSE is review, check or correction, or none for turns that were no rework.",
    ],
    load: async () => (await import("./work.ts")).markCommand,
  },
  {
    name: "run split",
    operands: ["RUN", "STAY"],
    summary: "Make two runs of one",
    details: ["STAY is the number, in `escouade replay RUN`, at which the second run begins."],
    load: async () => (await import("./work.ts")).splitRunCommand,
  },
  {
    name: "run join",
    operands: ["RUN", "OTHER"],
    summary: "Make one run of two",
    load: async () => (await import("./work.ts")).joinRunsCommand,
  },
];
