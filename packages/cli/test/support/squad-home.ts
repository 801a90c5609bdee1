// A project with a mission, and the cues of its scripted teammates.
import { join } from "node:path";
import { put } from "../../../../test/support/scratch.ts";
import { AgentHome } from "./agent-home.ts";

export const MISSION = `
name: csv-export
objective: Orders can be exported as CSV.
harness: loading
models: { flash: small, strong: large }
exit:
  - check: grep -q quoted src/csv.txt
  - review: The guide matches the encoder
gates:
  - person: git push
teammates:
  - name: mason
    archetype: implementer
    owns: [src/**]
    tasks:
      - { id: T1, title: Write the encoder, produces: [src/csv.txt], check: grep quoted src/csv.txt }
  - name: scribe
    archetype: implementer
    owns: [docs/**]
    tasks:
      - { id: T2, title: Write the guide, produces: [docs/csv.md], review: It names the separator, after: [T1] }
`;

export const done = (task, path, text, ...before) => [
  ...before,
  { write: [path, text] },
  { say: `Written.\nDONE ${task}` },
];

const ROUTINE = [
  { name: "forge", on: "Refine the charter", steps: [{ say: "## Purpose\nQuote every field." }] },
  { name: "forge", on: "Draft the charter", steps: [{ say: "## Purpose\nDo your part." }] },
  { on: "You are being rotated", steps: [{ say: "Lessons: fields may hold commas." }] },
  { on: "Review, with fresh eyes", steps: [{ say: "PASS" }] },
  { on: "Task T1", steps: done("T1", "src/csv.txt", "quoted") },
  { on: "Task T2", steps: done("T2", "docs/csv.md", "Commas.") },
  { on: "Act on what bears", steps: [{ say: "Noted." }] },
];
export const SLOPPY = { on: "Task T1", model: "small", steps: done("T1", "src/csv.txt", "bare") };

export class SquadHome extends AgentHome {
  constructor(cues = [], mission = MISSION) {
    super();
    put(join(this.path, "cues.json"), JSON.stringify([...cues, ...ROUTINE]));
    put(join(this.project, "mission.yml"), mission);
    this.git("init", "--quiet");
  }

  /** Its exit status, its document and what it wrote to standard error. */
  async squad(...args) {
    const { status: exit, stdout, stderr } = await this.start(["squad", ...args, "--json"]);
    return { ...JSON.parse(stdout), exit, stderr };
  }

  async text(...args) {
    const { stdout, stderr } = await this.start(["squad", ...args]);
    return stdout + stderr;
  }

  prompts(part) {
    return this.heard("prompt")
      .flat()
      .filter((text) => text.includes(part));
  }
}
