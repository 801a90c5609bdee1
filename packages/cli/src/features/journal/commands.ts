import type { CommandSpec } from "../../shell/arguments/command.ts";

const ONE_PROJECT = { value: "DIR", help: "Only that project (default: all)" };

export const JOURNAL_COMMANDS: readonly CommandSpec[] = [
  {
    name: "sync",
    summary: "Send this machine's facts to the team's database",
    details: [
      "ESCOUADE_SYNC, or `sync:` in config.yml, is the URL of a PostgreSQL database.",
      "Private projects are never sent.",
    ],
    flags: { project: ONE_PROJECT },
    load: async () => (await import("./sync.ts")).syncCommand,
  },
  {
    name: "export",
    operands: ["[FILE]"],
    summary: "Write the journal as JSONL, or send its runs as traces",
    details: ["With no FILE, to standard output. For a backup, add --private."],
    flags: {
      private: { help: "Include private projects" },
      rescue: { help: "Save all that can be read of a damaged journal" },
      otlp: { value: "URL", help: "Send what is new to an OpenTelemetry collector" },
      follow: { help: "With --otlp, keep sending until stopped" },
      project: ONE_PROJECT,
    },
    load: async () => (await import("./export.ts")).exportCommand,
  },
  {
    name: "import",
    operands: ["FILE"],
    summary: "Add what an export holds and the journal lacks",
    details: ["FILE is - for standard input."],
    load: async () => (await import("./export.ts")).importCommand,
  },
  {
    name: "verify",
    summary: "Check the journal, and all that is made from it",
    load: async () => (await import("./verify.ts")).verifyCommand,
  },
  {
    name: "forget",
    operands: ["[SESSION]"],
    summary: "Remove a session, an agent or a project for good",
    details: [
      "Give SESSION (its id, the start of it, or its title), the id of an agent or a",
      "team, or --project DIR. It shows what will go, and asks. The harnesses' own",
      "files are never touched.",
    ],
    flags: {
      project: { value: "DIR", help: "Forget that project, in place of a SESSION" },
      yes: { help: "Do not ask" },
    },
    load: async () => (await import("./forget.ts")).forgetCommand,
  },
  {
    name: "project private",
    summary: "Hide the project from other projects' agents",
    load: async () => (await import("./project.ts")).privateCommand,
  },
  {
    name: "project public",
    summary: "Stop hiding it",
    load: async () => (await import("./project.ts")).publicCommand,
  },
];
