import type { CommandSpec } from "../../shell/arguments/command.ts";

type Verb = keyof typeof import("./corrections.ts").HANDLERS;

const WHICH = { workflow: { value: "W", help: "Its name or id, if the project has several workflows" } };

const command = (verb: Verb, rest: Omit<CommandSpec, "name" | "load">): CommandSpec => ({
  name: `workflows ${verb}`,
  ...rest,
  load: async () => (await import("./corrections.ts")).HANDLERS[verb],
});

export const CORRECTION_COMMANDS: readonly CommandSpec[] = [
  command("rename", { operands: ["STEP", "NAME"], summary: "Give a step another name", flags: WHICH }),
  command("merge", {
    operands: ["STEP", "OTHER"],
    summary: "Make one step of two",
    flags: { as: { value: "NAME", help: "Its name (default: STEP's)" }, ...WHICH },
  }),
  command("order", {
    operands: ["STEP,STEP,…"],
    summary: "Put the steps in another order",
    details: ["Steps that are left out go last."],
    flags: WHICH,
  }),
  command("add", {
    operands: ["NAME"],
    summary: "Add a step, or bring back a removed one",
    flags: {
      command: { value: "C", help: "The command that enters it (default: its name)" },
      after: { value: "STEP", help: "The step before it (default: the last)" },
      ...WHICH,
    },
  }),
  command("remove", { operands: ["STEP"], summary: "Take a step out of its workflow", flags: WHICH }),
  command("signal", {
    operands: ["STEP"],
    summary: "Say what else shows that an agent is in a step",
    details: ["Give one of --command, --agent and --file."],
    flags: {
      command: { value: "C", help: "This command or skill is called" },
      agent: { value: "A", help: "This sub-agent is launched" },
      file: { value: "F", help: "This file is written. It may have * and **" },
      ...WHICH,
    },
  }),
  command("link", {
    operands: ["FROM", "TO"],
    summary: "Declare a way between two steps",
    details: ["It is a return if it goes back."],
    flags: WHICH,
  }),
  command("max", {
    operands: ["FROM", "TO", "N|none"],
    summary: "Set how many times a return may be taken",
    flags: WHICH,
  }),
  command("create", {
    operands: ["DOOR,DOOR,…"],
    summary: "Make a workflow of lone commands",
    flags: { as: { value: "NAME", help: "Its name (default: the first door's)" } },
  }),
  command("dismiss", { summary: "Say that this is not a workflow", flags: WHICH }),
  command("restore", { summary: "Follow a dismissed workflow again", flags: WHICH }),
  command("delete", { summary: "Delete a workflow's file, with its corrections", flags: WHICH }),
  command("keep", {
    operands: ["repository|machine"],
    summary: "Choose where this project's workflow files go",
  }),
];
