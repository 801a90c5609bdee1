import type { Command, Handler } from "../../shell/arguments/command.ts";
import { PLAN_COMMANDS } from "./plan-commands.ts";

const step = (name: keyof typeof import("./steps.ts")) => async (): Promise<Handler> =>
  (await import("./steps.ts"))[name];

const PLAN: Command["flags"] = { plan: { value: "NAME", help: "Which plan, if several are under way" } };
const GATE = {
  operands: ["[AGENT]", "[GATE]"],
  details: [
    "AGENT is needed only if several wait. With no GATE, an approval is for the one",
    "that you were last shown.",
  ],
  flags: PLAN,
};

const VERBS: readonly Command[] = [
  {
    name: "run",
    operands: ["[PLAN]"],
    summary: "Run a plan, or go on with it",
    details: [
      "It shows the plan's commands and asks first. A run that was blocked or cut short",
      "goes on from where it stopped. With no PLAN, it takes the one under way.",
      "It exits 0 only when the work is on your branch. Ctrl+C leaves the run going.",
    ],
    flags: {
      harness: { value: "H", help: "The harness of the agents that name none" },
      model: { value: "M", help: "Their model (default: the harness's)" },
      "max-usd": { value: "N", help: "Stop an agent once it has cost N dollars" },
      yes: { help: "You have reviewed the plan: do not ask" },
      "keep-changes": { help: "Start although files that no agent owns are uncommitted" },
      demo: { help: "Play a small plan with scripted agents" },
    },
    load: async () => (await import("./run.ts")).runCommand,
  },
  {
    name: "status",
    operands: ["[PLAN]"],
    summary: "Show a run, and what to do next",
    flags: PLAN,
    load: step("statusCommand"),
  },
  {
    name: "send",
    operands: ["AGENT", "TEXT"],
    summary: "Send an agent a message",
    details: ["It does not interrupt the agent."],
    flags: PLAN,
    load: step("sendCommand"),
  },
  {
    name: "redirect",
    operands: ["AGENT", "TEXT"],
    summary: "Stop an agent's turn, and tell it what to do",
    details: ["It also gives another go to one that is held, or that has reported."],
    flags: PLAN,
    load: step("redirectCommand"),
  },
  {
    name: "replace",
    operands: ["AGENT"],
    summary: "Give an agent's worktree to a fresh one",
    flags: {
      harness: { value: "H", help: "Its harness (default: the same)" },
      model: { value: "M", help: "Its model" },
      ...PLAN,
    },
    load: step("replaceCommand"),
  },
  {
    name: "accept",
    operands: ["AGENT"],
    summary: "Take a held agent's branch as it stands",
    details: ["Only a person may. The branch must still pass the checks."],
    flags: PLAN,
    load: step("acceptCommand"),
  },
  { name: "approve", summary: "Open an agent's gate", ...GATE, load: step("approveCommand") },
  { name: "deny", summary: "Refuse an agent's gate", ...GATE, load: step("denyCommand") },
  {
    name: "abandon",
    operands: ["[PLAN]"],
    summary: "Stop a run for good, and land nothing",
    details: ["Branches and worktrees that hold work are kept, and listed."],
    flags: { discard: { help: "Also delete the branches and worktrees that hold work" }, ...PLAN },
    load: step("abandonCommand"),
  },
];

export const WAVE_COMMANDS: readonly Command[] = [
  {
    name: "wave",
    operands: [],
    summary: "Build a feature in waves of agents, or show where it stands",
    flags: PLAN,
    load: step("statusCommand"),
  },
  ...PLAN_COMMANDS,
  ...VERBS.map((verb) => ({ ...verb, name: `wave ${verb.name}` })),
];
