import { PROJECTS_FLAGS } from "../../shell/arguments/audience.ts";
import type { CommandSpec } from "../../shell/arguments/command.ts";

export const REPLAY_COMMANDS: readonly CommandSpec[] = [
  {
    name: "replay",
    operands: ["[TARGET]"],
    summary: "Show what the agents worked on, what it cost and what was redone",
    details: [
      "TARGET is a piece of work, a run, a session, a squad, a plan or an agent team",
      "(its id, the start of it, or its name), `last`, the path of a transcript or an",
      "export, or a squad's registry or archive folder. With none, the whole project.",
      'WHEN is today, yesterday, monday, 7d, 12h, 2026-12-24 or "2026-12-24 14:30".',
      "WHAT is work, session, day, branch, model, harness, project, subagent or",
      "command, and with --everyone also person or machine.",
      "With --at, a time such as 14:32 is on the target's own day. CAP is usd=20,",
      "rounds=3 or returns=2. NAME is cost, rework or a cause of it, outside, a step,",
      "a stay's number or id, or a finding's kind.",
    ],
    flags: {
      ...PROJECTS_FLAGS,
      everyone: { help: "The whole team's history, from the database of `sync`" },
      limit: { value: "N", help: "With --everyone, list that many sessions or pieces (default: 100)" },
      since: { value: "WHEN", help: "Count only requests from then on" },
      until: { value: "WHEN", help: "Count only requests before then (a day is included)" },
      by: { value: "WHAT", help: "Group the cost in that way" },
      at: { value: "WHEN", help: "Show what was true then" },
      compare: { help: "Set the piece or the run against the ten before it" },
      "what-if": { value: "CAP", help: "Show where that cap would have stopped it (repeatable)" },
      explain: { help: "List the lines behind the cost, and behind a piece's rounds" },
      figure: { value: "NAME", help: "Explain that figure in place of the cost" },
      turns: { help: "List each turn, with its piece of work and whether it is rework" },
      markdown: { help: "Print a summary for a pull request" },
      csv: { help: "Print the stays as CSV, or with --by work or --turns those" },
      html: { value: "FILE", help: "Write it as one page that works offline" },
      check: { help: "Exit 1 if a rule of a workflow, squad or plan was broken" },
      demo: { help: "Replay a scripted history in place of yours" },
    },
    load: async () => (await import("./replay.ts")).replayCommand,
  },
];
