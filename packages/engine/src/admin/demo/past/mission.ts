// The mission of the scripted history's squad, and what its agents do and say.

import type { Command } from "../../../domain/squad/command.ts";
import type { Mission, Task, Teammate } from "../../../domain/squad/mission.ts";
import type { SquadMember } from "../../../domain/squad/state.ts";
import type { Cast, Performer, Troupe } from "./cast.ts";

const teammate = (name: string, archetype: string, guide: string, troupe: Troupe, ...owns: string[]): Teammate => ({
  name,
  archetype,
  guide,
  owns,
  shell: true,
  ...troupe,
  tier: owns.length > 0 ? "flash" : "strong",
  charter: null,
});

const task = (id: string, owner: string, title: string, file: string, check: string, ...after: string[]): Task => ({
  id,
  title,
  details: null,
  owner,
  produces: [file],
  check,
  review: null,
  after,
});

export const missionFor = ({ troupes: [first, second] }: Cast): Mission => ({
  name: "order-export",
  objective: "A shopkeeper can download a month's orders as a spreadsheet.",
  exit: [
    { kind: "check", text: "npm test" },
    { kind: "review", text: "The guide matches what the export does" },
  ],
  budget: { usd: 15, messages: 4 },
  allow: [],
  gates: [],
  humanGates: ["npm run migrate*"],
  teammates: [
    teammate("mason", "implementer", "Write the export.", first, "src/export/**"),
    teammate("porter", "implementer", "Serve the export.", second, "src/routes/**", "db/**"),
    teammate("scribe", "implementer", "Explain the export.", first, "docs/**"),
  ],
  tasks: [
    task("T1", "mason", "Select a month's orders", "src/export/select.js", "npm test -- select"),
    task("T2", "mason", "Write orders as CSV", "src/export/csv.js", "npm test -- csv", "T1"),
    task("T3", "porter", "Index orders by date", "db/orders-by-date.sql", "npm test -- db"),
    task("T4", "porter", "Add the download route", "src/routes/export.js", "npm test -- routes", "T2", "T3"),
    task("T5", "scribe", "Write the shopkeeper's guide", "docs/export.md", "npm run lint:docs", "T1"),
  ],
  forge: teammate("forge", "forge", "Write each teammate's charter.", first),
  deputy: false,
  reviewer: teammate("warden", "validator", "Judge the work with fresh eyes.", second),
  worktree: false,
  sweepMs: 1_800_000,
  checkMs: 600_000,
});

/** What a check prints if it fails. Only a second charter gets the quoting right. */
export const failureOf = (subject: string, masonsCharter: number): string | undefined =>
  subject === "T2" && masonsCharter < 2 ? 'csv: "Smith, Jane" was split into two columns' : undefined;

const PURPOSES: Readonly<Record<string, string>> = {
  mason: "Turn a month's orders into a file that a spreadsheet opens.",
  porter: "Let a shopkeeper download the export, quickly even in a busy month.",
  scribe: "Tell a shopkeeper how to get the export, and what each column means.",
};
const LESSON =
  "Quote a field that holds a comma, a quote or a line break, and double its quotes. Write that test first.";

interface Scene {
  readonly member: SquadMember;
  readonly performer: Performer;

  readonly task: Task | undefined;
  readonly isRotating: boolean;
  /** Gives the squad a command, at the performer's time. */
  ask(command: Command): void;
  /** Notes a write outside its files. */
  stray(path: string): void;
}

function work({ member, performer, ask, stray }: Scene, { id, produces, check }: Task): string {
  const send = (to: string, text: string): void => {
    performer.use("squad_message", { to, text });
    ask({ type: "send", to, text });
  };
  performer.read("src/orders.js", ...produces).edit(...produces);
  if (id === "T1") send("scribe", "The columns are id, date, customer, total and tax, in that order.");
  if (id === "T2" && member.charter > 1) performer.edit("src/export/csv.test.js", ...produces);
  if (id === "T3") {
    performer.use("squad_request_gate", { action: "npm run migrate" });
    ask({ type: "request gate", action: "npm run migrate", forPerson: true });
    send("mason", "Filter on placed_at, which is getting an index. created_at has none.");
  }
  if (id === "T4") performer.run("npm run migrate").edit("src/routes/index.js");
  if (id === "T5") {
    performer.edit("README.md");
    stray("README.md");
    send("porter", "The guide gives the address as /orders/export?month=2026-03. Tell me if that changes.");
  }
  performer.run(id === "T2" && member.charter < 2 ? "npm run lint" : (check ?? "npm test"));
  return `DONE ${id}`;
}

/** Plays a turn, and gives its reply. */
export function turnOf(scene: Scene): string {
  const { member, performer, task: inHand, isRotating } = scene;
  const { purpose, subject } = member.turn ?? {};
  if (purpose === "work" && inHand) return work(scene, inHand);
  if (purpose === "handoff")
    return "## Lessons\nJoining fields with commas fails on customers' names. I tried it twice.";
  if (purpose === "charter") {
    const method = ["Read src/orders.js first.", isRotating ? LESSON : "Keep it as short as it can be."];
    return `## Purpose\n${PURPOSES[subject ?? ""]}\n\n## Method\n${method.map((line) => `- ${line}`).join("\n")}`;
  }
  if (purpose !== "review") return "Noted.";
  performer.read("docs/export.md", "src/export/csv.js", "src/routes/export.js");
  return "PASS";
}
