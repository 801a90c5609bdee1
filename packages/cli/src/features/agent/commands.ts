import { PROJECTS_FLAGS } from "../../shell/arguments/audience.ts";
import type { Command, Handler } from "../../shell/arguments/command.ts";

const spawning = (name: keyof typeof import("./spawn.ts")) => async (): Promise<Handler> =>
  (await import("./spawn.ts"))[name];
const errand = (name: keyof typeof import("./manage.ts")) => async (): Promise<Handler> =>
  (await import("./manage.ts"))[name];

const TERMS: Command["flags"] = {
  harness: { value: "H", help: "The harness, or an ACP agent of config.yml" },
  model: { value: "M", help: "Its model (default: the harness's)" },
  owns: { value: "GLOB", help: "Let it write these files too. May be repeated" },
  shell: { help: "Let it run shell commands" },
  "max-usd": { value: "N", help: "Stop it once it has cost N dollars" },
  "max-minutes": { value: "N", help: "Stop it after N minutes of work (default: 90)" },
  "silence-minutes": { value: "N", help: "Stop it after N silent minutes (default: 15)" },
  resume: { help: "Go on unattended when a usage limit is reset" },
};

function verbsOf(noun: "agent" | "team"): Command[] {
  const it = noun === "agent" ? "an agent" : "a team";
  const operands = ["ID"];
  const gate = {
    operands: ["ID", "[GATE]"],
    details: ["GATE is needed if several are open, or to approve one that opened since you", "last looked."],
    flags: {},
  };
  const verbs: Command[] = [
    { name: "check", operands, summary: `Show where ${it} stands`, flags: {}, load: errand("checkCommand") },
    {
      name: "wait",
      operands,
      summary: `Wait until ${it} settles or needs you`,
      flags: { timeout: { value: "SECONDS", help: "Give up after that long (default: 600)" } },
      load: errand("waitCommand"),
    },
    { name: "result", operands, summary: `Print what ${it} handed back`, flags: {}, load: errand("resultCommand") },
    {
      name: "cancel",
      operands,
      summary: `Stop ${it}, and all its processes`,
      flags: {},
      load: errand("cancelCommand"),
    },
    { name: "approve", ...gate, summary: `Let ${it} through a gate`, load: errand("approveCommand") },
    { name: "deny", ...gate, summary: `Refuse what ${it} asks at a gate`, load: errand("denyCommand") },
    {
      name: "resume",
      operands,
      summary: `Have ${it} go on after a usage limit`,
      flags: {},
      load: errand("resumeCommand"),
    },
  ];
  return verbs.map((verb) => ({ ...verb, name: `${noun} ${verb.name}` }));
}

const STATUS: Command["flags"] = {
  status: { value: "STATUS", help: "One of starting, working, waiting, done, failed, canceled" },
};

export const AGENT_COMMANDS: readonly Command[] = [
  {
    name: "agent spawn",
    operands: ["TASK"],
    summary: "Hand a task to a background agent",
    details: [
      "TASK is its text, or - for standard input. The agent knows nothing else. It may",
      "read anything, and write only in a folder of its own. This returns at once.",
    ],
    flags: { role: { value: "NAME", help: "What to call it" }, ...TERMS },
    load: spawning("spawnCommand"),
  },
  {
    name: "agent handoff",
    operands: [],
    summary: "Hand an agent work that you have begun",
    details: ["It needs --done and --remaining."],
    flags: {
      done: { value: "TEXT", help: "What is already done" },
      remaining: { value: "TEXT", help: "What remains to do" },
      context: { value: "TEXT", help: "All else that it must know" },
      ...TERMS,
    },
    load: spawning("handoffCommand"),
  },
  {
    name: "agent list",
    operands: [],
    summary: "List the background agents, newest first",
    flags: { ...STATUS, ...PROJECTS_FLAGS },
    load: errand("agentListCommand"),
  },
  ...verbsOf("agent"),
  {
    name: "team spawn",
    operands: ["TEAM"],
    summary: "Start several agents with a shared folder",
    details: [
      "TEAM is a pattern's name, a YAML or JSON file of members, or - for one on",
      "standard input. The options hold for each member.",
    ],
    flags: { set: { value: "NAME=VALUE", help: "An input of the pattern. Repeat it for a list" }, ...TERMS },
    load: spawning("teamCommand"),
  },
  {
    name: "team patterns",
    operands: [],
    summary: "List the patterns of teams",
    flags: {},
    load: spawning("patternsCommand"),
  },
  {
    name: "team list",
    operands: ["[ID]"],
    summary: "List the teams, or one team's members",
    flags: { ...STATUS, ...PROJECTS_FLAGS },
    load: errand("teamListCommand"),
  },
  ...verbsOf("team"),
];
