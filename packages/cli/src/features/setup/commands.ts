import type { Command, CommandSpec } from "../../shell/arguments/command.ts";

const flags: Command["flags"] = { yes: { help: "Make the changes without asking" } };

export const SETUP_COMMANDS: readonly CommandSpec[] = [
  {
    name: "install",
    operands: ["[HARNESS…]"],
    summary: "Add the hooks, the MCP server and skills to your harnesses",
    details: [
      "HARNESS is claude, codex, opencode, copilot or cursor. With none, each that is",
      "on this machine. It shows the changes and asks first. Your own settings stay.",
    ],
    flags: { ...flags, tools: { value: "GROUPS", help: "Some of agents,squads,waves (default: all), or read" } },
    load: async () => (await import("./install.ts")).installCommand,
  },
  {
    name: "uninstall",
    operands: ["[HARNESS…]"],
    summary: "Remove what `install` added",
    details: ["With no HARNESS, from all of them. Your history stays."],
    flags,
    load: async () => (await import("./install.ts")).uninstallCommand,
  },
  {
    name: "doctor",
    summary: "Check each harness's history and hooks, and say what to fix",
    details: ["It saves any new history first, and changes no setting. It exits 1 on an error."],
    load: async () => (await import("./doctor.ts")).doctorCommand,
  },
  {
    name: "adapter list",
    summary: "Show what each harness lets be followed",
    load: async () => (await import("./adapter.ts")).listCommand,
  },
  {
    name: "adapter test",
    operands: ["PATH", "[SAMPLE]"],
    summary: "Run the conformance suite on an adapter",
    details: [
      "PATH is the adapter's module or its folder. This runs its code.",
      "SAMPLE is a folder with home/ and perhaps hooks.jsonl: sample/ beside the",
      "module by default.",
    ],
    load: async () => (await import("./adapter.ts")).testCommand,
  },
  {
    name: "prices update",
    summary: "Download the latest price table",
    flags: { from: { value: "URL|FILE", help: "Take it from there, and not from its publisher" } },
    load: async () => (await import("./prices.ts")).updateCommand,
  },
];
