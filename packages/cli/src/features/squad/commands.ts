import type { Command, Handler } from "../../shell/arguments/command.ts";

const fielding = (name: keyof typeof import("./run.ts")) => async (): Promise<Handler> =>
  (await import("./run.ts"))[name];
const step = (name: keyof typeof import("./steps.ts")) => async (): Promise<Handler> =>
  (await import("./steps.ts"))[name];
const planning = (name: keyof typeof import("./plans.ts")) => async (): Promise<Handler> =>
  (await import("./plans.ts"))[name];

const SQUAD: Command["flags"] = { squad: { value: "NAME", help: "Which squad, if the project has several" } };

const STAND_UP: Command["flags"] = {
  harness: { value: "H", help: "The harness, where the mission names none" },
  force: { help: "Field a squad even if the work does not call for one" },
  second: { help: "Field it beside the project's live squad" },
};

const ANSWER = {
  operands: ["[ID]"],
  details: [
    "ID is a gate's or a held edit's. It is needed if several wait, or to approve",
    "one that came since you last looked.",
  ],
  flags: SQUAD,
};

const VERBS: readonly Command[] = [
  {
    name: "init",
    operands: ["[NAME]"],
    summary: "Write a mission to start from",
    details: ["It writes NAME.yml in this folder, by default mission.yml."],
    flags: {},
    load: fielding("initCommand"),
  },
  {
    name: "run",
    operands: ["[MISSION]"],
    summary: "Run a mission to its end, leading by rule",
    details: [
      "MISSION is a YAML or Markdown file. A squad that it has already stood up goes",
      "on from where it stopped, and so does the live squad if no MISSION is given.",
      "It exits 0 only when the mission is complete. Ctrl+C leaves the squad running.",
    ],
    flags: { ...STAND_UP, ...SQUAD, demo: { help: "Play a small mission with scripted agents" } },
    load: fielding("runCommand"),
  },
  {
    name: "stand-up",
    operands: ["MISSION"],
    summary: "Stand a squad up, to lead it yourself",
    details: ["It returns when every teammate has its charter and is running."],
    flags: STAND_UP,
    load: fielding("standUpCommand"),
  },
  {
    name: "status",
    operands: [],
    summary: "Show all of a squad, and what to do next",
    flags: SQUAD,
    load: step("statusCommand"),
  },
  {
    name: "sweep",
    operands: [],
    summary: "Look the squad over, and read your messages",
    details: ["It reads edits back from the registry. Two silent sweeps bring a checkpoint."],
    flags: SQUAD,
    load: step("sweepCommand"),
  },
  {
    name: "wait",
    operands: [],
    summary: "Wait until the squad needs you",
    flags: { timeout: { value: "SECONDS", help: "Give up after that long (default: 600)" }, ...SQUAD },
    load: step("waitCommand"),
  },
  {
    name: "send",
    operands: ["TO", "TEXT"],
    summary: "Send a teammate a message",
    details: ["TO is a codename or an agent's id. A message lifts that teammate's blocker."],
    flags: SQUAD,
    load: step("sendCommand"),
  },
  { name: "approve", summary: "Open a gate, or confirm an edit", ...ANSWER, load: step("approveCommand") },
  { name: "deny", summary: "Refuse a gate, or turn an edit down", ...ANSWER, load: step("denyCommand") },
  {
    name: "rotate",
    operands: ["NAME"],
    summary: "Replace a teammate with a fresh one",
    details: ["It returns when the successor runs. To rotate the Forge, give --charter."],
    flags: {
      reason: { value: "TEXT", help: "What went wrong, for the Forge and the log" },
      strong: { help: "Give the successor the strong model" },
      "no-handoff": { help: "Do not ask the leaver for a handoff" },
      charter: { value: "FILE", help: "Your own next charter, in place of the Forge's" },
      ...SQUAD,
    },
    load: step("rotateCommand"),
  },
  {
    name: "add",
    operands: ["NAME"],
    summary: "Add a teammate in mid-mission",
    details: ["Give it work with `escouade squad task`."],
    flags: {
      archetype: { value: "KIND", help: "What it is (default: implementer)" },
      owns: { value: "GLOB", help: "Files that it alone may write. May be repeated" },
      harness: { value: "H", help: "Its harness (default: the mission's)" },
      model: { value: "M", help: "Its model (default: the mission's)" },
      charter: { value: "FILE", help: "Its charter, in place of the Forge's" },
      ...SQUAD,
    },
    load: planning("addCommand"),
  },
  {
    name: "task",
    operands: ["ID"],
    summary: "Add, change or reassign a task",
    details: ["A new task needs --title. What you leave out of a change stays as it is."],
    flags: {
      title: { value: "TEXT", help: "What is to be done" },
      details: { value: "TEXT", help: "All else that its owner must know" },
      owner: { value: "NAME", help: "Who does it. With none, anyone may claim it" },
      produces: { value: "PATH", help: "A file that must then exist. May be repeated" },
      check: { value: "COMMAND", help: "What must pass" },
      review: { value: "TEXT", help: "What a reviewer must find true" },
      after: { value: "ID", help: "A task that comes first. May be repeated" },
      ...SQUAD,
    },
    load: planning("taskCommand"),
  },
  {
    name: "own",
    operands: ["NAME", "[GLOB…]"],
    summary: "Set which files a teammate owns",
    details: ["The globs replace those that it had. Quote them, and start from the checkout."],
    flags: SQUAD,
    load: planning("ownCommand"),
  },
  {
    name: "budget",
    operands: [],
    summary: "Change the squad's budget",
    flags: {
      "max-usd": { value: "N", help: "The squad's cap, what it has spent included" },
      messages: { value: "N", help: "How many messages each teammate may send" },
      ...SQUAD,
    },
    load: planning("budgetCommand"),
  },
  { name: "log", operands: ["TEXT"], summary: "Log a decision", flags: SQUAD, load: step("logCommand") },
  {
    name: "take-over",
    operands: [],
    summary: "Become the lead of a live squad",
    flags: SQUAD,
    load: step("takeOverCommand"),
  },
  {
    name: "dissolve",
    operands: [],
    summary: "Check the exit criteria, stop and archive",
    flags: {
      abort: { help: "Dissolve it whether or not they are met" },
      reason: { value: "TEXT", help: "Why you abort, for the report" },
      ...SQUAD,
    },
    load: step("dissolveCommand"),
  },
];

export const SQUAD_COMMANDS: readonly Command[] = [
  {
    name: "squad",
    operands: [],
    summary: "Run a mission with a squad, or show where it stands",
    flags: SQUAD,
    load: step("statusCommand"),
  },
  ...VERBS.map((verb) => ({ ...verb, name: `squad ${verb.name}` })),
];
